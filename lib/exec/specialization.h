// Which values specialization constants take in a comparison.
#pragma once

#include <map>
#include <vector>

#include "exec/shape.h"
#include "sprv/execute.h"

namespace sprv::exec {

struct SpecConstant {
  Scalar scalar;
  /// In ascending order. Several constants may share an id and yet differ in their defaults.
  std::vector<uint64_t> defaults;
  bool isWorkgroupWidth = false;
};

using SpecConstants = std::map<uint32_t, SpecConstant>;

SpecConstants findSpecConstants(const Module& module);

/// The ids that `after` gives a default which `before` does not, with that default.
std::vector<SpecializationValue> changedDefaults(const SpecConstants& before, const SpecConstants& after);

/// Values for the ids that both modules have. An id that only one has was frozen or is unused, and keeps its default.
/// `variation` is 0 for the defaults, or the seed of other values.
std::vector<SpecializationValue> chooseSpecialization(const SpecConstants& original, const SpecConstants& other,
                                                      uint64_t variation);

}  // namespace sprv::exec
