#include "random/program.h"

#include <algorithm>

namespace sprv::random {
namespace {

uint32_t roundUp(uint32_t value, uint32_t unit) { return (value + unit - 1) / unit * unit; }

}  // namespace

bool Type::holds(Kind scalarKind) const {
  if (element) return element->holds(scalarKind);
  return kind == scalarKind ||
         std::any_of(members.begin(), members.end(), [&](const Type* type) { return type->holds(scalarKind); });
}

uint32_t Type::alignment() const {
  if (!isComposite()) return width / 8;
  uint32_t result = kind == Vector && element->width == 64 ? 32 : 16;
  if (kind == Array) result = std::max(result, element->alignment());
  for (const Type* type : members) result = std::max(result, type->alignment());
  return result;
}

uint32_t Type::size() const {
  if (kind == Array) return count * stride();
  if (kind == Struct) return roundUp(offsetOf(count - 1) + members.back()->size(), alignment());
  return count * scalar()->width / 8;
}

uint32_t Type::stride() const { return roundUp(element->size(), alignment()); }

uint32_t Type::offsetOf(size_t at) const {
  return at == 0 ? 0 : roundUp(offsetOf(at - 1) + members[at - 1]->size(), members[at]->alignment());
}

uint32_t Type::locations() const {
  uint32_t sum = 0;
  for (uint32_t at = 0; at < count && isAggregate(); ++at) sum += member(at)->locations();
  return std::max(sum, 1U);
}

bool Node::any(const std::function<bool(const Node&)>& predicate) const {
  return predicate(*this) ||
         std::any_of(children.begin(), children.end(), [&](const Node& child) { return child.any(predicate); });
}

const Type* Program::intern(const Type& type) {
  const auto found = std::find(types.begin(), types.end(), type);
  return found != types.end() ? &*found : &types.emplace_back(type);
}

}  // namespace sprv::random
