#include "exec/specialization.h"

#include <algorithm>

#include "exec/real.h"

namespace sprv::exec {
namespace {

bool keepsDefaults(const SpecConstant& before, const SpecConstant& after) {
  return std::includes(before.defaults.begin(), before.defaults.end(), after.defaults.begin(), after.defaults.end());
}

bool isWorkgroupWidth(const Inst* constant) {
  for (const Use& use : constant->uses()) {
    const Inst* user = use.user();
    if (user->is(Op::ExecutionModeId) && use.index() == 1) {
      if (static_cast<ExecutionMode>(user->literal(0)) == ExecutionMode::LocalSizeId) return true;
    }
    if (use.index() == 0 && !user->isLocal() && user->hasDecoration(Decoration::BuiltIn)) return true;
  }
  return false;
}

/// A value near the default, since shaders expect their constants to be of a sensible size.
uint64_t vary(const SpecConstant& constant, uint64_t hash) {
  const uint64_t usual = constant.defaults.back();
  if (constant.scalar.kind == Scalar::Bool) return usual ^ 1;
  if (constant.scalar.isFloat()) {
    const FloatFormat& format = FloatFormat::of(constant.scalar);
    return format.encode(format.round(format.decode(usual) * (0.5 + fraction(hash)) + 0.25));
  }
  // Front ends give a workgroup size the default 1, which no application keeps.
  if (constant.isWorkgroupWidth && usual == 1) return uint64_t{32} << hash % 4;
  // A power of two is likely to be a tile size, which others must divide.
  if (usual >= 8 && std::has_single_bit(usual)) return hash % 3 == 0 ? usual * 2 : usual / 2;
  return usual >= 2 && hash % 3 == 0 ? usual - 1 : usual + 1 + hash / 3 % 2;
}

}  // namespace

SpecConstants findSpecConstants(const Module& module) {
  SpecConstants constants;
  for (const Inst* global : module.globals) {
    const std::optional<uint32_t> id = global->decorationValue(Decoration::SpecId);
    if (!id || global->isErased() || !global->isSpecConstant() || !global->type()->isScalar()) continue;
    uint64_t bits = global->is(Op::SpecConstantTrue) ? 1 : 0;
    for (size_t at = global->literals().size(); at-- > 0;) bits = bits << 32 | global->literals()[at];
    bits &= lowBits(global->type()->width());
    SpecConstant& constant = constants[*id];
    constant.scalar = scalarOf(global->type());
    constant.isWorkgroupWidth = constant.isWorkgroupWidth || isWorkgroupWidth(global);
    const auto place = std::lower_bound(constant.defaults.begin(), constant.defaults.end(), bits);
    if (place == constant.defaults.end() || *place != bits) constant.defaults.insert(place, bits);
  }
  return constants;
}

std::vector<SpecializationValue> changedDefaults(const SpecConstants& before, const SpecConstants& after) {
  std::vector<SpecializationValue> changed;
  for (const auto& [id, constant] : after) {
    const auto old = before.find(id);
    if (old != before.end() && !keepsDefaults(old->second, constant)) changed.push_back({id, constant.defaults.back()});
  }
  return changed;
}

std::vector<SpecializationValue> chooseSpecialization(const SpecConstants& original, const SpecConstants& other,
                                                      uint64_t variation) {
  std::vector<SpecializationValue> values;
  for (const auto& [id, constant] : original) {
    const auto twin = other.find(id);
    if (twin == other.end()) continue;
    // Two runs in a row change complementary halves of the constants.
    const uint64_t hash = scramble(variation / 2, id);
    if (variation != 0 && (hash >> 32) % 2 == variation % 2) {
      values.push_back({id, vary(constant, hash)});
    } else if (variation != 0 || keepsDefaults(constant, twin->second)) {
      values.push_back({id, constant.defaults.back()});
    }
  }
  return values;
}

}  // namespace sprv::exec
