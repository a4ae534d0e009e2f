#pragma once

#include <functional>
#include <string>

namespace sprv::test {

struct Isolated {
  /// Empty, or how the process ended, such as "crash: Segmentation fault".
  std::string failure;
  std::string output;
};

/// Runs `work` in a child process, so that a crash or a hang is a finding like any other.
Isolated isolate(const std::function<std::string()>& work, unsigned seconds);

}  // namespace sprv::test
