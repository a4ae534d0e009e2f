#include "sprv/alias.h"

#include "support/small_vector.h"

namespace sprv {
namespace {

using Indices = SmallVector<const Inst*>;

/// The indices from the root to `pointer`, last first. False if pointer arithmetic lies on the way.
bool collectIndices(const Inst* pointer, Indices& indices) {
  for (; pointer->isAccessChain() || pointer->is(Op::CopyObject); pointer = pointer->pointer()) {
    for (uint32_t at = pointer->operandCount(); at-- > 1;) indices.push_back(pointer->operand(at));
  }
  return rootOf(pointer) == pointer;
}

/// An index as a value, which may be null, plus a constant.
struct Offset {
  const Inst* base;
  uint64_t constant;
};

Offset split(const Inst* index) {
  if (index->is(Op::Constant)) return {nullptr, static_cast<uint64_t>(index->signedValue())};
  if (index->is(Op::IAdd) && index->operand(1)->is(Op::Constant)) {
    return {index->operand(0), static_cast<uint64_t>(index->operand(1)->signedValue())};
  }
  return {index, 0};
}

Overlap compareIndices(const Inst* one, const Inst* other) {
  const Offset left = split(one);
  const Offset right = split(other);
  // Each use of an undefined value may see another.
  if (left.base != right.base || (left.base && left.base->is(Op::Undef))) return Overlap::Maybe;
  return left.constant == right.constant ? Overlap::Exactly : Overlap::Never;
}

/// Two elements of an array of descriptors may be one buffer.
bool isDescriptorArray(const Inst* root) {
  const Type* held = root->type()->pointee();
  return root->is(Op::Variable) && root->hasDecoration(Decoration::Binding) && !held->isStruct();
}

bool isAliased(const Inst* variable) {
  const Type* held = variable->type()->pointee();
  while (held->member() && !held->isStruct()) held = held->member();
  const bool isOverlay =
      variable->type()->storageClass() == StorageClass::Workgroup && held->hasDecoration(Decoration::Block);
  return isOverlay || variable->hasDecoration(Decoration::Aliased) ||
         (held->decorations() && held->decorations()->onAnyMember(Decoration::Aliased));
}

}  // namespace

bool addressEscapes(const Inst* variable) {
  SmallVector<const Inst*> pointers{variable};
  while (!pointers.empty()) {
    for (const Use& use : pointers.pop()->uses()) {
      const Inst* user = use.user();
      if (use.index() != 0 || !(user->is(Op::Load) || user->is(Op::Store) || user->isAccessChain())) return true;
      if (user->isAccessChain()) pointers.push_back(user);
    }
  }
  return false;
}

bool rootsMayOverlap(const Inst* one, const Inst* other) {
  if (one == other) return true;
  const bool bothVariables = one->is(Op::Variable) && other->is(Op::Variable);
  if (bothVariables && (one->isLocal() || other->isLocal())) return false;
  if ((memoryOf(one) & memoryOf(other)) == 0) return false;
  if (!bothVariables) {
    const Inst* variable = one->is(Op::Variable) ? one : other;
    return !variable->is(Op::Variable) || !variable->isLocal() || addressEscapes(variable);
  }
  const std::optional<uint32_t> binding = one->decorationValue(Decoration::Binding);
  const bool shareBinding =
      binding && binding == other->decorationValue(Decoration::Binding) &&
      one->decorationValue(Decoration::DescriptorSet) == other->decorationValue(Decoration::DescriptorSet);
  return shareBinding || isAliased(one) || isAliased(other) || memoryOf(one) == memory::kOther;
}

Overlap overlapOf(const Inst* one, const Inst* other) {
  if (one == other) return Overlap::Exactly;
  const Inst* root = rootOf(one);
  if (const Inst* otherRoot = rootOf(other); root != otherRoot)
    return rootsMayOverlap(root, otherRoot) ? Overlap::Maybe : Overlap::Never;
  Indices left;
  Indices right;
  if (!collectIndices(one, left) || !collectIndices(other, right)) return Overlap::Maybe;
  bool isExact = left.size() == right.size();
  for (bool isFirst = true; !left.empty() && !right.empty(); isFirst = false) {
    const Overlap step = compareIndices(left.pop(), right.pop());
    if (step == Overlap::Exactly) continue;
    if (isFirst && isDescriptorArray(root)) return Overlap::Maybe;
    if (step == Overlap::Never) return Overlap::Never;
    isExact = false;
  }
  return isExact ? Overlap::Exactly : Overlap::Maybe;
}

}  // namespace sprv
