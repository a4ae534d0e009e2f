#include "support/arguments.h"

#include <charconv>
#include <iostream>
#include <stdexcept>

namespace sprv::test {

Arguments::Arguments(int argc, char** argv, std::string_view usage)
    : arguments_(argv + 1, argv + argc), usage_(usage) {}

void Arguments::refuse(std::string_view argument) const {
  throw std::invalid_argument(std::string("cannot use ").append(argument).append("\n").append(usage_));
}

bool Arguments::flag(std::string_view name) { return std::erase(arguments_, name) > 0; }

std::vector<std::string> Arguments::all(std::string_view name) {
  const std::string prefix = std::string(name) + "=";
  std::vector<std::string> values;
  for (const std::string& argument : arguments_) {
    if (argument.starts_with(prefix)) values.push_back(argument.substr(prefix.size()));
  }
  std::erase_if(arguments_, [&](const std::string& argument) { return argument.starts_with(prefix); });
  return values;
}

std::string Arguments::text(std::string_view name, const std::string& fallback) {
  const std::vector<std::string> values = all(name);
  return values.empty() ? fallback : values.back();
}

uint64_t Arguments::number(std::string_view name, uint64_t fallback, uint64_t least) {
  const std::string digits = text(name, std::to_string(fallback));
  const char* end = digits.data() + digits.size();
  uint64_t value = 0;
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error != std::errc() || stop != end || value < least) refuse(std::string(name) + "=" + digits);
  return value;
}

std::vector<std::string> Arguments::rest(size_t most) {
  for (size_t at = 0; at < arguments_.size(); ++at) {
    if (at >= most || arguments_[at].starts_with("-")) refuse(arguments_[at]);
  }
  return arguments_;
}

int runTool(int argc, char** argv, std::string_view usage, int (*body)(Arguments&)) {
  try {
    Arguments arguments(argc, argv, usage);
    if (!arguments.flag("--help")) return body(arguments);
    std::cout << usage;
    return 0;
  } catch (const std::exception& error) {
    std::cerr << argv[0] << ": " << error.what() << "\n";
    return 2;
  }
}

}  // namespace sprv::test
