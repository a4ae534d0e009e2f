#include <stdexcept>

#include "sprv/optimize.h"
#include "support/spirv.h"

namespace sprv::test {

Result runFlags(std::span<const uint32_t> words, std::string_view flags) {
  Options options;
  Diagnostics diagnostics;
  if (!parseFlags(splitFlags(flags), options, diagnostics)) throw std::runtime_error(describeAll(diagnostics));
  options.settings.verifyEachPass = true;
  Result result = optimize(words, options);
  if (result.status != Status::Optimized) throw std::runtime_error(describeAll(result.diagnostics));
  if (!result.summary.converged) throw std::runtime_error("the passes did not converge");
  return result;
}

std::string optimizeText(std::string_view text, std::string_view flags) {
  return textOf(runFlags(wordsOf(text), flags).words);
}

}  // namespace sprv::test
