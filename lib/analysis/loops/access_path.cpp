#include "analysis/loops/access_path.h"

#include <algorithm>

#include "sprv/alias.h"

namespace sprv {

AccessPath pathOf(const Inst* pointer) {
  AccessPath path{pointer};
  for (; path.base->isAccessChain() || path.base->is(Op::CopyObject); path.base = path.base->pointer()) {
    for (uint32_t at = path.base->operandCount(); at-- > 1;) path.indices.push_back(path.base->operand(at));
  }
  std::reverse(path.indices.begin(), path.indices.end());
  return path;
}

uint32_t AccessPath::descriptorDimensions() const {
  const StorageClass storage = base->type()->storageClass();
  if (!base->is(Op::Variable) || (storage != StorageClass::StorageBuffer && storage != StorageClass::Uniform)) return 0;
  uint32_t count = 0;
  for (const Type* type = base->type()->pointee(); type && !type->isStruct(); type = type->member()) ++count;
  return count;
}

bool mayEverOverlap(const Inst* one, const Inst* other) {
  if (!rootsMayOverlap(rootOf(one), rootOf(other))) return false;
  const AccessPath first = pathOf(one);
  const AccessPath second = pathOf(other);
  if (first.base != second.base || !first.base->is(Op::Variable)) return true;
  for (uint32_t at = first.descriptorDimensions(); at < std::min(first.indices.size(), second.indices.size()); ++at) {
    const Inst* left = first.indices[at];
    const Inst* right = second.indices[at];
    if (left->is(Op::Constant) && right->is(Op::Constant) && left->signedValue() != right->signedValue()) return false;
  }
  return true;
}

}  // namespace sprv
