#include "spirv/grammar.h"

#include <algorithm>
#include <bit>

namespace sprv::grammar {
namespace {

#include "sprv/grammar_tables.inc"

template <class T, size_t N>
std::span<const T> slice(const T (&table)[N], Slice part) {
  return {table + part.first, part.count};
}

const Name* findName(Slice part, std::string_view spelling) {
  const auto names = slice(kNames, part);
  const auto found = std::ranges::lower_bound(names, spelling, {}, [](const Name& name) { return name.text.view(); });
  return found != names.end() && found->text.view() == spelling ? &*found : nullptr;
}

}  // namespace

std::string_view Text::view() const { return {kText + offset, size}; }
std::span<const Capability> Requirements::capabilities() const { return slice(kCapabilities, capabilitySlice); }
std::span<const Text> Requirements::extensions() const { return slice(kExtensions, extensionSlice); }
std::span<const Operand> Enumerant::parameters() const { return slice(kOperands, parameterSlice); }
std::span<const Operand> Instruction::operands() const { return slice(kOperands, operandSlice); }
std::span<const Instruction> InstructionSet::instructions() const { return slice(kInstructions, instructionSlice); }

const Enumerant* Kind::find(uint32_t value) const {
  const auto all = slice(kEnumerants, enumerantSlice);
  if (value < all.size() && all[value].value == value) return &all[value];
  const auto found = std::ranges::lower_bound(all, value, {}, &Enumerant::value);
  return found != all.end() && found->value == value ? &*found : nullptr;
}

const Enumerant* Kind::find(std::string_view spelling) const {
  const Name* found = findName(nameSlice, spelling);
  return found ? find(found->value) : nullptr;
}

const Instruction* InstructionSet::find(uint32_t opcode) const {
  const auto all = instructions();
  if (opcode - 1 < all.size() && all[opcode - 1].opcode == opcode) return &all[opcode - 1];
  const auto found = std::ranges::lower_bound(all, opcode, {}, &Instruction::opcode);
  return found != all.end() && found->opcode == opcode ? &*found : nullptr;
}

const Instruction* InstructionSet::find(std::string_view spelling) const {
  const Name* found = findName(nameSlice, spelling);
  return found ? find(found->value) : nullptr;
}

const InstructionSet& coreSet() { return kSets[0]; }
const InstructionSet& glslSet() { return kSets[1]; }
const Kind& capabilityKind() { return kKinds[kCapabilityKind]; }
const Kind& decorationKind() { return kKinds[kDecorationKind]; }

const InstructionSet* findExtendedSet(std::string_view importName) {
  for (const InstructionSet& set : std::span(kSets).subspan(1)) {
    const std::string_view name = set.name.view();
    if (name.ends_with('.') ? importName.starts_with(name) : importName == name) return &set;
  }
  return nullptr;
}

const Instruction* findInstruction(uint32_t opcode) {
  if (opcode >= std::size(kCorePositions) || kCorePositions[opcode] == 0) return nullptr;
  return &kInstructions[kCorePositions[opcode] - 1];
}

const Kind* findKind(std::string_view name) {
  const Kind* found = std::ranges::find(kKinds, name, [](const Kind& kind) { return kind.name.view(); });
  return found == std::end(kKinds) ? nullptr : found;
}

std::string_view nameOf(Op op) {
  const auto code = static_cast<uint32_t>(op);
  const Instruction* found = isGlsl(op) ? glslSet().find(code - kGlslOpBase) : findInstruction(code);
  return found ? found->name.view() : "an unknown instruction";
}

std::string nameOf(std::string_view kindName, uint32_t value) {
  const Kind* kind = findKind(kindName);
  const Enumerant* found = kind ? kind->find(value) : nullptr;
  return found ? std::string(found->name.view()) : std::to_string(value);
}

size_t stringWordCount(std::span<const uint32_t> words) {
  for (size_t at = 0; at < words.size(); ++at) {
    const bool hasZeroByte = ((words[at] - 0x01010101U) & ~words[at] & 0x80808080U) != 0;
    if (hasZeroByte) return at + 1;
  }
  return 0;
}

std::string decodeString(std::span<const uint32_t> words) {
  std::string text;
  for (const uint32_t word : words) {
    for (int shift = 0; shift < 32; shift += 8) {
      const auto letter = static_cast<char>(word >> shift);
      if (letter == 0) return text;
      text += letter;
    }
  }
  return text;
}

void encodeString(std::string_view text, std::vector<uint32_t>& words) {
  const size_t first = words.size();
  words.resize(first + text.size() / 4 + 1);
  for (size_t at = 0; at < text.size(); ++at) {
    words[first + at / 4] |= uint32_t{static_cast<unsigned char>(text[at])} << (at % 4 * 8);
  }
}

void OperandCursor::push(std::span<const Operand> operands) {
  for (size_t at = operands.size(); at-- > 0;) pending_.push_back(operands[at]);
}

const Kind* OperandCursor::next() {
  if (pending_.empty()) return nullptr;
  const Operand operand = pending_.back();
  if (operand.quantifier != Quantifier::Many) pending_.pop();
  const auto pair = [this](uint16_t first, uint16_t second) {
    pending_.push_back({second, Quantifier::One});
    return &kKinds[first];
  };
  switch (kKinds[operand.kind].category) {
    case Category::NumberIdPair: return pair(kNumberKind, kIdKind);
    case Category::IdIntegerPair: return pair(kIdKind, kIntegerKind);
    case Category::IdIdPair: return pair(kIdKind, kIdKind);
    default: return &kKinds[operand.kind];
  }
}

bool OperandCursor::expectParameters(const Kind& kind, uint32_t value) {
  const auto expect = [&](uint32_t single) {
    const Enumerant* enumerant = kind.find(single);
    if (enumerant) push(enumerant->parameters());
    return enumerant != nullptr;
  };
  if (kind.category == Category::ValueEnum) return expect(value);
  // The lowest bit's parameters come first, so they are pushed last.
  for (; value != 0; value ^= std::bit_floor(value)) {
    if (!expect(std::bit_floor(value))) return false;
  }
  return true;
}

void OperandCursor::expectOperandsOf(const Instruction& instruction) {
  pending_.clear();
  push(instruction.operands());
}

}  // namespace sprv::grammar
