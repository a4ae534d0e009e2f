// A text case: assembly whose comments say how to optimize it and what must hold. See tests/cases/README.md.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sprv::test {

/// `; COUNT: <=2 OpLoad`
struct LineCount {
  std::string relation;
  size_t wanted = 0;
  std::string pattern;

  size_t countIn(const std::string& text) const;
  bool accepts(size_t count) const;
};

struct CaseFile {
  std::string text;
  std::vector<std::string> flags;
  std::vector<LineCount> counts;
  /// Empty for the universal rules of the module's version.
  std::string environment;
  std::string validatorFlags;
  bool hasInvalidInput = false;
  bool isExecuted = true;

  /// Throws std::runtime_error on a malformed directive.
  static CaseFile load(const std::filesystem::path& path);
};

}  // namespace sprv::test
