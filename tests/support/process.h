#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace sprv::test {

struct ProcessResult {
  /// The exit status; as in a shell, 127 if there is no such program and 128 + N after signal N.
  int status = 0;
  std::string output;
  std::string errors;
};

/// Runs `command[0]`, looked up on PATH, with `input` as its standard input, in `folder` if one is given.
ProcessResult runProcess(const std::vector<std::string>& command, std::string_view input = {},
                         const std::filesystem::path& folder = {});

}  // namespace sprv::test
