#include "ir/logical_match.h"

namespace sprv {

bool matchLogically(const Type* one, const Type* other, ArrayLengths lengths) {
  if (one == other) return true;
  if (one->op() != other->op() || one->memberCount() != other->memberCount()) return false;
  if (one->isArray()) {
    return (lengths == ArrayLengths::EqualValue || one->operand(1) == other->operand(1)) &&
           matchLogically(one->member(), other->member(), lengths);
  }
  if (!one->isStruct()) return false;
  for (uint32_t at = 0; at < one->memberCount(); ++at) {
    const bool repeats = at > 0 && one->member(at) == one->member(at - 1) && other->member(at) == other->member(at - 1);
    if (!repeats && !matchLogically(one->member(at), other->member(at), lengths)) return false;
  }
  return true;
}

}  // namespace sprv
