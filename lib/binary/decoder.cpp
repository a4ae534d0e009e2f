#include "binary/decoder.h"

#include "ir/debug_info.h"
#include "support/error.h"

namespace sprv {

using grammar::Category;
using grammar::Tail;

namespace {

bool isUsualDecoration(std::span<const uint32_t> words) {
  if (words.empty()) return false;
  const Decoration kind{words[0]};
  if (words.size() == 1) {
    return kind == Decoration::RelaxedPrecision || (kind >= Decoration::Block && kind <= Decoration::ColMajor) ||
           (kind >= Decoration::NoPerspective && kind <= Decoration::NonReadable);
  }
  return words.size() == 2 && ((kind >= Decoration::Stream && kind <= Decoration::XfbStride) ||
                               kind == Decoration::ArrayStride || kind == Decoration::MatrixStride);
}

}  // namespace

IdSlot& IdTable::sparseAt(uint32_t id, size_t offset) {
  if (id == 0 || id >= bound_) failAt(offset, "id {} is outside the module's bound of {}", id, bound_);
  return sparse_[id];
}

uint32_t Decoder::lengthAt(size_t offset) const {
  const uint32_t length = words_[offset] >> 16;
  if (length == 0) failAt(offset, "an instruction has a length of zero");
  if (length > words_.size() - offset) {
    failAt(offset, "the module is cut off: an instruction needs {} words and {} remain", length,
           words_.size() - offset);
  }
  return length;
}

void Decoder::checkRemainingLengths() {
  while (!atEnd()) next_ += lengthAt(next_);
}

void Decoder::appendContinuations(Op continuation, SmallVector<uint32_t>& ids) {
  for (; isNext(continuation); next_ += lengthAt(next_)) ids.append(words_.subspan(next_ + 1, lengthAt(next_) - 1));
}

const Decoded& Decoder::next() {
  const uint32_t opcode = words_[next_] & 0xFFFF;
  current_.offset = static_cast<uint32_t>(next_);
  current_.words = words_.subspan(next_ + 1, lengthAt(next_) - 1);
  next_ += current_.words.size() + 1;
  const grammar::Instruction* info = current_.info = grammar::findInstruction(opcode);
  if (!info) declineAt(current_.offset, "opcode {} is not in this build's SPIR-V grammar", opcode);
  current_.op = static_cast<Op>(opcode);

  const size_t results = (info->hasType ? 1 : 0) + (info->hasResult ? 1 : 0);
  if (current_.words.size() < results + info->leadingIds)
    failAt(current_.offset, "{} lacks operands", info->name.view());
  current_.typeId = info->hasType ? current_.words[0] : 0;
  current_.resultId = info->hasResult ? current_.words[results - 1] : 0;
  const std::span<const uint32_t> operands = current_.words.subspan(results);
  if (current_.op == Op::ExtInst || current_.op == Op::ExtInstWithForwardRefsKHR) {
    decodeExtended(operands);
  } else if (current_.op == Op::Phi && operands.size() % 2 == 0) {
    current_.ids = operands;
    current_.literals = {};
  } else if (!splitPlainly(*info, operands)) {
    splitByGrammar(*info, operands);
  }
  return current_;
}

bool Decoder::splitPlainly(const grammar::Instruction& info, std::span<const uint32_t> operands) {
  if (operands.size() < info.leadingIds) return false;
  const size_t ids = info.tail == Tail::Ids ? operands.size() : info.leadingIds;
  current_.ids = operands.first(ids);
  current_.literals = operands.subspan(ids);
  return info.tail == Tail::Mixed ? hasUsualForm(operands) : info.tail == Tail::Integers || current_.literals.empty();
}

/// Spares the instructions that fill most modules a walk through the grammar.
bool Decoder::hasUsualForm(std::span<const uint32_t> operands) {
  const std::span<const uint32_t> rest = current_.literals;
  const auto isString = [](std::span<const uint32_t> words) {
    return !words.empty() && grammar::stringWordCount(words) == words.size();
  };
  switch (current_.op) {
    case Op::Load:
    case Op::Store: return rest.empty();
    case Op::Name:
    case Op::String: return isString(rest);
    case Op::MemberName: return !rest.empty() && isString(rest.subspan(1));
    case Op::Decorate: return isUsualDecoration(rest);
    case Op::MemberDecorate: return !rest.empty() && isUsualDecoration(rest.subspan(1));
    case Op::Constant: return rest.size() == wordsOfNumber();
    case Op::TypeFloat:
    case Op::TypeVector:
    case Op::TypeMatrix: return rest.size() == 1;
    case Op::TypeInt: return rest.size() == 2;
    case Op::SelectionMerge:
    case Op::LoopMerge: return rest.size() == 1 && rest[0] <= 2;
    case Op::TypePointer:
    case Op::Variable:
      if (operands.size() != (current_.op == Op::Variable ? 1 : 2)) return false;
      current_.literals = operands.first(1);
      current_.ids = operands.subspan(1);
      return StorageClass{operands[0]} <= StorageClass::StorageBuffer;
    default: return false;
  }
}

uint32_t Decoder::wordsOfNumber() {
  const bool isCase = current_.op == Op::Switch;
  const Inst* known = ids_.at(isCase ? current_.words[0] : current_.typeId, current_.offset).value;
  const Type* type = !known ? nullptr : isCase ? known->type() : known->asType();
  if (!type || !type->isScalar() || type->isBool()) {
    failAt(current_.offset, "{} needs a numeric type that is defined before it", current_.info->name.view());
  }
  return (type->width() + 31) / 32;
}

void Decoder::splitByGrammar(const grammar::Instruction& info, std::span<const uint32_t> operands) {
  idBuffer_.clear();
  literalBuffer_.clear();
  grammar::OperandCursor cursor(info.operands());
  const size_t offset = current_.offset;
  while (!operands.empty()) {
    const grammar::Kind* kind = cursor.next();
    if (!kind) failAt(offset, "{} has too many operands", info.name.view());
    size_t length = 1;
    switch (kind->category) {
      case Category::String: length = grammar::stringWordCount(operands); break;
      case Category::Number: length = wordsOfNumber(); break;
      case Category::Opcode: {
        const grammar::Instruction* operation = grammar::findInstruction(operands[0]);
        if (!operation) declineAt(offset, "opcode {} is not in this build's SPIR-V grammar", operands[0]);
        cursor.expectOperandsOf(*operation);
        break;
      }
      case Category::ValueEnum:
      case Category::BitEnum:
        if (!cursor.expectParameters(*kind, operands[0]) && kind != &grammar::capabilityKind()) {
          declineAt(offset, "{} {} is not in this build's SPIR-V grammar", kind->name.view(), operands[0]);
        }
        break;
      default: break;
    }
    if (length == 0 || length > operands.size()) failAt(offset, "the last operand of {} is cut off", info.name.view());
    (kind->category == Category::Id ? idBuffer_ : literalBuffer_).append(operands.first(length));
    operands = operands.subspan(length);
  }
  if (!cursor.mayEnd()) failAt(offset, "{} lacks operands", info.name.view());
  current_.ids = idBuffer_;
  current_.literals = literalBuffer_;
}

void Decoder::decodeExtended(std::span<const uint32_t> operands) {
  if (operands.size() < 2) failAt(current_.offset, "OpExtInst lacks operands");
  if (sets_[0].id != operands[0]) std::swap(sets_[0], sets_[1]);
  auto& set = sets_[0];
  if (set.id != operands[0] || set.id == 0) {
    const Inst* import = ids_.at(operands[0], current_.offset).value;
    if (!import || !import->is(Op::ExtInstImport)) failAt(current_.offset, "id {} is no instruction set", operands[0]);
    const std::string name = grammar::decodeString(import->literals());
    set = {operands[0], grammar::findExtendedSet(name), isNonSemanticSet(import)};
    if (!set.grammar && !set.isNonSemantic) {
      declineAt(current_.offset, "the instruction set '{}' is not in this build's SPIR-V grammar", name);
    }
  }
  const uint32_t number = operands[1];
  const std::span<const uint32_t> arguments = operands.subspan(2);
  current_.ids = arguments;
  current_.literals = {};
  if (!set.isNonSemantic) {
    const grammar::Instruction* info = set.grammar->find(number);
    if (!info) {
      declineAt(current_.offset, "instruction {} of {} is not in this build's SPIR-V grammar", number,
                set.grammar->name.view());
    }
    if (!splitPlainly(*info, arguments)) splitByGrammar(*info, arguments);
    if (set.grammar == &grammar::glslSet()) {
      current_.op = static_cast<Op>(kGlslOpBase + number);
      return;
    }
  }
  const auto prepend = [](SmallVector<uint32_t, 32>& buffer, uint32_t first, std::span<const uint32_t>& rest) {
    const SmallVector<uint32_t, 32> copy(rest);  // `rest` may be the buffer itself
    buffer.clear();
    buffer.push_back(first);
    buffer.append(copy);
    rest = buffer;
  };
  prepend(idBuffer_, operands[0], current_.ids);
  prepend(literalBuffer_, number, current_.literals);
}

}  // namespace sprv
