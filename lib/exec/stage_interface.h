// Input and Output variables, seen as the locations and built-ins that they occupy.
#pragma once

#include <map>
#include <string>

#include "exec/machine.h"

namespace sprv::exec {

/// One scalar of the interface, named in a way that does not depend on how variables divide it up.
struct InterfaceKey {
  bool isBuiltIn = false;
  /// The location or the built-in.
  uint32_t number = 0;
  uint32_t blendIndex = 0;
  uint32_t component = 0;

  auto operator<=>(const InterfaceKey&) const = default;
  std::string describe() const;
};

struct InterfaceScalar {
  Slot variable;
  uint32_t cell;
  Scalar scalar;
  bool isFlat;

  Cell& of(uint32_t lane) const { return variable[lane][cell]; }
};

void fillInputs(Machine& machine, const std::array<uint32_t, 3>& workgroupId);
std::map<InterfaceKey, InterfaceScalar> findOutputs(Machine& machine);
/// Such as "vertex 3".
std::string describeInvocation(const Machine& machine, uint32_t lane);

}  // namespace sprv::exec
