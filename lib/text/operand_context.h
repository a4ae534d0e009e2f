// What earlier instructions decide about the operands of later ones: the types of literals, and extended sets.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include "spirv/grammar.h"
#include "text/numbers.h"

namespace sprv::text {

struct ImportedSet {
  const grammar::InstructionSet* grammar = nullptr;  ///< Null if unknown.
  /// Its operands are all ids, whether the grammar knows the instruction or not.
  bool isNonSemantic = false;
};

class OperandContext {
 public:
  /// Takes note of one whole instruction.
  void record(std::span<const uint32_t> words);
  /// The type of a literal of `kind`, in an instruction that begins with `words`. Nothing if it is unknown.
  std::optional<NumberType> literalType(const grammar::Kind& kind, std::span<const uint32_t> words) const;
  /// Null if `id` is no OpExtInstImport.
  const ImportedSet* importedSet(uint32_t id) const;

 private:
  std::unordered_map<uint32_t, NumberType> numberTypes_;  // of types, and of values that have them
  std::unordered_map<uint32_t, ImportedSet> sets_;
};

inline Op opcodeOf(std::span<const uint32_t> instruction) { return static_cast<Op>(instruction[0] & 0xFFFF); }

/// Makes `cursor` expect any number of ids, and nothing else.
void expectOnlyIds(grammar::OperandCursor& cursor);

}  // namespace sprv::text
