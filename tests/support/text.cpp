#include <iterator>
#include <sstream>
#include <stdexcept>

#include "sprv/assembly.h"
#include "support/spirv.h"

namespace sprv::test {

std::string describeAll(const Diagnostics& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += describe(diagnostic) + "\n";
  return text;
}

size_t countOf(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

std::vector<std::string> splitFlags(std::string_view flags) {
  std::istringstream stream{std::string(flags)};
  return {std::istream_iterator<std::string>(stream), {}};
}

Words wordsOf(std::string_view text) {
  Diagnostics diagnostics;
  std::optional<Words> words = assemble(text, diagnostics);
  if (!words) throw std::runtime_error(describeAll(diagnostics));
  return std::move(*words);
}

std::string textOf(std::span<const uint32_t> words) {
  Diagnostics diagnostics;
  std::optional<std::string> text = disassemble(words, diagnostics, {.header = false});
  if (!text) throw std::runtime_error(describeAll(diagnostics));
  return std::move(*text);
}

}  // namespace sprv::test
