// Splits a module's words into instructions and operands, without judging them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "spirv/grammar.h"
#include "text/numbers.h"

namespace sprv::text {

struct DecodedOperand {
  enum class Form : uint8_t { Id, Number, String, Name, Mask, Raw };

  Form form;
  std::span<const uint32_t> words;
  NumberType numberType = {};           ///< Of a Number.
  std::string_view name = {};           ///< Of a Name.
  const grammar::Kind* kind = nullptr;  ///< Of a Mask.

  uint64_t bits() const { return words.size() > 1 ? uint64_t{words[1]} << 32 | words[0] : words[0]; }
};

struct DecodedInstruction {
  std::span<const uint32_t> words;
  /// Null if the words fit no instruction of the grammar.
  const grammar::Instruction* grammar = nullptr;
  size_t firstOperand = 0;
  size_t operandCount = 0;

  bool hasResult() const { return grammar && grammar->hasResult; }
  const uint32_t& result() const { return words[grammar->hasType ? 2 : 1]; }
};

struct DecodedModule {
  std::vector<DecodedInstruction> instructions;
  std::vector<DecodedOperand> operands;
  /// Some raw words may be ids, so ids must keep their numbers.
  bool hasHiddenIds = false;

  /// The result type comes first; the result id is left out.
  std::span<const DecodedOperand> operandsOf(const DecodedInstruction& instruction) const {
    return std::span(operands).subspan(instruction.firstOperand, instruction.operandCount);
  }
};

/// Takes a whole module in host byte order, and refers to it. Calls `fail` if the word counts do not add up.
DecodedModule decode(std::span<const uint32_t> words);

}  // namespace sprv::text
