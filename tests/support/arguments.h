#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sprv::test {

/// The command line of a test tool. Each call takes what it reads; a bad argument throws std::invalid_argument.
class Arguments {
 public:
  Arguments(int argc, char** argv, std::string_view usage);

  bool flag(std::string_view name);
  /// The value of each `name=VALUE`.
  std::vector<std::string> all(std::string_view name);
  std::string text(std::string_view name, const std::string& fallback);
  uint64_t number(std::string_view name, uint64_t fallback, uint64_t least = 0);
  /// The rest, of which none may be an option and no more than `most` may be left.
  std::vector<std::string> rest(size_t most = SIZE_MAX);

 private:
  [[noreturn]] void refuse(std::string_view argument) const;

  std::vector<std::string> arguments_;
  std::string_view usage_;
};

/// Runs the body of a tool's `main`, and turns an exception into a message and exit status 2.
int runTool(int argc, char** argv, std::string_view usage, int (*body)(Arguments&));

}  // namespace sprv::test
