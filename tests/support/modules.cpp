#include <stdexcept>

#include "sprv/binary.h"
#include "sprv/module.h"
#include "support/spirv.h"

namespace sprv::test {

Words wordsOf(const Module& module) {
  Diagnostics diagnostics;
  Words words = writeModule(module, diagnostics);
  if (words.empty()) throw std::runtime_error(describeAll(diagnostics));
  return words;
}

std::unique_ptr<Module> moduleOf(std::span<const uint32_t> words) {
  Diagnostics diagnostics;
  std::unique_ptr<Module> module = readModule(words, diagnostics);
  if (!module) throw std::runtime_error(describeAll(diagnostics));
  return module;
}

std::unique_ptr<Module> moduleOf(std::string_view text) { return moduleOf(wordsOf(text)); }

std::string textOf(const Module& module) { return textOf(wordsOf(module)); }

}  // namespace sprv::test
