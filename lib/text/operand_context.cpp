#include "text/operand_context.h"

namespace sprv::text {

void OperandContext::record(std::span<const uint32_t> words) {
  const grammar::Instruction* instruction = grammar::findInstruction(words[0] & 0xFFFF);
  if (!instruction || words.size() < 3) return;
  const auto note = [this](uint32_t id, std::optional<NumberType> type) {
    if (type) numberTypes_[id] = *type;
  };
  const auto last = words.size() > 3 ? std::optional(words[3]) : std::nullopt;
  if (opcodeOf(words) == Op::TypeInt) {
    note(words[1], NumberType::integer(words[2], last.value_or(0) != 0));
  } else if (opcodeOf(words) == Op::TypeFloat) {
    note(words[1], NumberType::floating(words[2], last));
  } else if (opcodeOf(words) == Op::ExtInstImport) {
    const std::string name = grammar::decodeString(words.subspan(2));
    sets_[words[1]] = {grammar::findExtendedSet(name), name.starts_with("NonSemantic.")};
  } else if (instruction->hasType && instruction->hasResult) {
    if (const auto type = numberTypes_.find(words[1]); type != numberTypes_.end()) note(words[2], type->second);
  }
}

std::optional<NumberType> OperandContext::literalType(const grammar::Kind& kind,
                                                      std::span<const uint32_t> words) const {
  if (kind.category == grammar::Category::Float) return NumberType::floating(32);
  if (kind.category != grammar::Category::Number) return NumberType{};
  // The first operand is a constant's result type, and a switch's selector.
  const auto found = words.size() > 1 ? numberTypes_.find(words[1]) : numberTypes_.end();
  return found == numberTypes_.end() ? std::nullopt : std::optional(found->second);
}

const ImportedSet* OperandContext::importedSet(uint32_t id) const {
  const auto found = sets_.find(id);
  return found == sets_.end() ? nullptr : &found->second;
}

void expectOnlyIds(grammar::OperandCursor& cursor) {
  cursor.expectOperandsOf(*grammar::findInstruction(static_cast<uint32_t>(Op::TypeStruct)));
}

}  // namespace sprv::text
