// Splits the words of a module into instructions, and their operands into ids and literals.
#pragma once

#include <unordered_map>
#include <vector>

#include "spirv/grammar.h"
#include "sprv/module.h"

namespace sprv {

/// What the reader knows about one id.
struct IdSlot {
  Inst* value = nullptr;
  Block* block = nullptr;
  const DebugName* names = nullptr;
  uint32_t lastAnnotation = 0;  ///< Counted from 1.
  uint32_t owner = 0;           ///< The function that it is local to, counted from 1.
};

/// A vector where the bound is credible for the module's size, else a hash map.
class IdTable {
 public:
  IdTable(uint32_t bound, size_t words) : bound_(bound), dense_(bound <= words * 2 ? bound : 0) {}

  /// `offset` is where the id stands, for the error if it is out of bounds.
  IdSlot& at(uint32_t id, size_t offset) { return id != 0 && id < dense_.size() ? dense_[id] : sparseAt(id, offset); }

 private:
  IdSlot& sparseAt(uint32_t id, size_t offset);

  uint32_t bound_;
  std::vector<IdSlot> dense_;
  std::unordered_map<uint32_t, IdSlot> sparse_;
};

/// One instruction, with its ids still numbers. Its spans last until the next is decoded.
struct Decoded {
  Op op = Op::Nop;
  const grammar::Instruction* info = nullptr;
  uint32_t offset = 0;
  uint32_t typeId = 0;
  uint32_t resultId = 0;
  std::span<const uint32_t> ids;
  std::span<const uint32_t> literals;
  /// All the words after the opcode, in the module's own memory.
  std::span<const uint32_t> words;
};

class Decoder {
 public:
  Decoder(std::span<const uint32_t> words, IdTable& ids) : words_(words), ids_(ids) {}

  bool atEnd() const { return next_ == words_.size(); }
  const Decoded& next();
  /// Whether the instruction that `next` would decode has this opcode.
  bool isNext(Op op) const { return !atEnd() && (words_[next_] & 0xFFFF) == static_cast<uint32_t>(op); }
  /// Skips the instructions with this opcode that follow, and appends their words to `ids`.
  void appendContinuations(Op continuation, SmallVector<uint32_t>& ids);
  /// Fails if the rest of the module is cut off, which is worse than whatever sprv does not know.
  void checkRemainingLengths();

 private:
  uint32_t lengthAt(size_t offset) const;
  bool splitPlainly(const grammar::Instruction& info, std::span<const uint32_t> operands);
  bool hasUsualForm(std::span<const uint32_t> operands);
  void splitByGrammar(const grammar::Instruction& info, std::span<const uint32_t> operands);
  void decodeExtended(std::span<const uint32_t> operands);
  uint32_t wordsOfNumber();

  std::span<const uint32_t> words_;
  IdTable& ids_;
  size_t next_ = grammar::kHeaderWords;
  Decoded current_;
  SmallVector<uint32_t, 32> idBuffer_;
  SmallVector<uint32_t, 32> literalBuffer_;
  struct {
    uint32_t id = 0;
    const grammar::InstructionSet* grammar = nullptr;
    bool isNonSemantic = false;
  } sets_[2];  // the two imports used last
};

}  // namespace sprv
