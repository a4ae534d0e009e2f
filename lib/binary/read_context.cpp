#include "binary/read_context.h"

#include "ir/storage.h"
#include "support/error.h"

namespace sprv {

const Decoded* ReadContext::next() {
  while (!decoder.atEnd()) {
    current_ = &decoder.next();
    if (current_->op == Op::Line) {
      const Span<Inst*> file = lookUp(current_->ids);
      if (!file[0] || !file[0]->is(Op::String)) reject("its file is not an OpString");
      editLocation().line = module.createDebugInfo(Op::Line, nullptr, file, current_->literals);
    } else if (current_->op == Op::NoLine) {
      editLocation().line = nullptr;
    } else if (current_->op != Op::Nop) {
      return current_;
    }
  }
  return nullptr;
}

void ReadContext::reject(std::string_view reason) const {
  failAt(current_->offset, "invalid {}: {}", current_->info->name.view(), reason);
}

Type* ReadContext::resultType() {
  if (!current_->info->hasType) return nullptr;
  Inst* type = slot(current_->typeId).value;
  if (!type || !type->isType()) reject(fmt::format("its result type, id {}, is not a type", current_->typeId));
  return type->asType();
}

Inst* ReadContext::valueOf(uint32_t id, uint32_t owner, size_t offset) {
  const IdSlot& known = ids.at(id, offset);
  if (!known.value) failAt(offset, known.block ? "id {} is a label, not a value" : "id {} is not defined", id);
  if (known.owner != 0 && known.owner != owner) failAt(offset, "id {} belongs to another function", id);
  return known.value;
}

Span<Inst*> ReadContext::lookUp(std::span<const uint32_t> operandIds) {
  operands_.clear();
  unresolved_.clear();
  for (const uint32_t id : operandIds) {
    const IdSlot& known = slot(id);
    const bool isVisible = known.value && (known.owner == 0 || known.owner == function);
    if (!isVisible) unresolved_.push_back({nullptr, operands_.size(), id, function});
    operands_.push_back(isVisible ? known.value : nullptr);
  }
  return operands_;
}

void ReadContext::alias(Inst* node) {
  IdSlot& result = slot(current_->resultId);
  if (result.value || result.block) reject(fmt::format("id {} is defined twice", current_->resultId));
  result.value = node;
  if (!node->names()) node->setNames(result.names);
  if (node->wordOffset() == 0) node->setWordOffset(current_->offset);
}

void ReadContext::define(Inst* inst) {
  inst->setWordOffset(current_->offset);
  for (ForwardReference& reference : unresolved_) {
    reference.user = inst;
    forwardReferences_.push_back(reference);
  }
  unresolved_.clear();
  if (!current_->info->hasResult) return;
  alias(inst);
  IdSlot& result = slot(current_->resultId);
  result.owner = function;
  if (result.lastAnnotation != 0 && !inst->decorations()) inst->setDecorations(collectDecorations(result));
}

void ReadContext::resolveForwardReferences() {
  for (const ForwardReference& reference : forwardReferences_) {
    Inst* user = reference.user;
    Inst* value = valueOf(reference.id, reference.owner, user->wordOffset());
    const bool mayLookAhead = value->is(Op::Function) || value->is(Op::GraphARM) || user->isDebugInfo() ||
                              user->is(Op::ExtInstWithForwardRefsKHR) || user->is(Op::ExecutionModeId) ||
                              user->is(Op::GraphEntryPointARM) || user->is(Op::Source);
    if (!mayLookAhead) failAt(user->wordOffset(), "id {} is used before its definition", reference.id);
    user->setOperand(reference.operand, value);
  }
}

void ReadContext::readName() {
  const bool isMember = current_->op == Op::MemberName;
  IdSlot& target = slot(current_->ids[0]);
  const uint32_t member = isMember ? current_->literals[0] : kNoMember;
  if (target.names && target.names->member == member) return;
  Arena& arena = arenaOf(module);
  if (!target.names) annotatedIds_.push_back(current_->ids[0]);
  target.names = arena.make(DebugName{member, arena.copy(current_->literals.subspan(isMember ? 1 : 0)), target.names});
}

void ReadContext::annotate(uint32_t target, Annotation annotation) {
  // Groups multiply their decorations by their targets.
  constexpr size_t kAnnotationsPerWord = 16;
  if (annotations_.size() > wordCount_ * kAnnotationsPerWord)
    reject("decoration groups expand beyond any sensible size");
  IdSlot& decorated = slot(target);
  if (decorated.lastAnnotation == 0) annotatedIds_.push_back(target);
  if (annotation.hasIds) idDecorated_.push_back(target);
  annotation.previous = decorated.lastAnnotation;
  annotations_.push_back(annotation);
  decorated.lastAnnotation = annotations_.size();
}

void ReadContext::readDecoration() {
  const Op op = current_->op;
  if (op == Op::GroupDecorate || op == Op::GroupMemberDecorate) return groupUses_.push_back(*current_);
  const bool isMember = op == Op::MemberDecorate || op == Op::MemberDecorateString || op == Op::MemberDecorateIdEXT;
  const std::span<const uint32_t> words = current_->words.subspan(isMember ? 2 : 1);
  const size_t idCount = current_->ids.size() - 1;
  if (idCount != 0 && idCount != words.size() - 1) {
    declineAt(current_->offset, "a decoration that mixes ids and literals is not supported");
  }
  const DecorationEntry entry{static_cast<Decoration>(words[0]), isMember ? current_->words[1] : kNoMember,
                              words.subspan(1)};
  annotate(current_->words[0], {entry, 0, idCount != 0});
}

void ReadContext::expandDecorationGroups() {
  for (const Decoded& use : groupUses_) {
    const size_t stride = use.op == Op::GroupMemberDecorate ? 2 : 1;
    const uint32_t last = ids.at(use.words[0], use.offset).lastAnnotation;
    for (size_t at = 1; at < use.words.size(); at += stride) {
      for (uint32_t next = last; next != 0; next = annotations_[next - 1].previous) {
        Annotation copy = annotations_[next - 1];
        if (stride == 2) copy.entry.member = use.words[at + 1];
        annotate(use.words[at], copy);
      }
    }
  }
}

const Decorations* ReadContext::collectDecorations(const IdSlot& target) {
  SmallVector<DecorationEntry, 32> entries;
  for (uint32_t next = target.lastAnnotation; next != 0; next = annotations_[next - 1].previous) {
    if (!annotations_[next - 1].hasIds) entries.push_back(annotations_[next - 1].entry);
  }
  std::reverse(entries.begin(), entries.end());
  return module.internDecorations(entries);
}

bool ReadContext::awaitsIdDecorations(const IdSlot& target) const {
  if (idDecorated_.empty()) return false;
  for (uint32_t next = target.lastAnnotation; next != 0; next = annotations_[next - 1].previous) {
    if (annotations_[next - 1].hasIds) return true;
  }
  return false;
}

void ReadContext::applyIdDecorations() {
  std::ranges::sort(idDecorated_);
  for (const uint32_t id : std::span(idDecorated_.begin(), std::unique(idDecorated_.begin(), idDecorated_.end()))) {
    const IdSlot& target = slot(id);
    if (!target.value) continue;
    SmallVector<DecorationEntry, 32> entries;
    for (uint32_t next = target.lastAnnotation; next != 0; next = annotations_[next - 1].previous) {
      DecorationEntry entry = annotations_[next - 1].entry;
      if (annotations_[next - 1].hasIds) {
        SmallVector<Inst*> values;
        for (const uint32_t operand : entry.literals) values.push_back(valueOf(operand, 0, target.value->wordOffset()));
        entry = {entry.kind, entry.member, {}, arenaOf(module).copy<Inst*>(values)};
      }
      entries.push_back(entry);
    }
    target.value->setDecorations(module.internDecorations(entries));
  }
}

void ReadContext::checkAnnotatedIds() {
  for (const uint32_t id : annotatedIds_) {
    const IdSlot& target = slot(id);
    if (!target.value && !target.block) fail("id {} has a name or decoration but is never defined", id);
  }
}

SourceLocation& ReadContext::editLocation() {
  placeChanged_ = true;
  return place_;
}

const SourceLocation* ReadContext::location() {
  if (placeChanged_)
    sharedPlace_ = place_.line || place_.debugLine || place_.scope ? module.addLocation(place_) : nullptr;
  placeChanged_ = false;
  return sharedPlace_;
}

}  // namespace sprv
