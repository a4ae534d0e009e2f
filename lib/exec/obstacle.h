// The reasons for which a run stops that a comparison must tell apart.
#pragma once

#include "support/error.h"

namespace sprv::exec {

/// Other inputs may do better.
class StepLimitReached : public Failure {
 public:
  explicit StepLimitReached(uint64_t limit)
      : Failure({Severity::Error, fmt::format("it does not finish within {} steps", limit)}) {}
};

/// Other inputs could only avoid the code that needs testing.
class Unsupported : public Failure {
 public:
  explicit Unsupported(std::string_view what)
      : Failure({Severity::Error, fmt::format("the interpreter does not support {}", what)}) {}
};

}  // namespace sprv::exec
