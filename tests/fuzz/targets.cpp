#include "fuzz/targets.h"

#include <cstring>
#include <stdexcept>

#include "sprv/assembly.h"
#include "sprv/optimize.h"
#include "support/spirv.h"

namespace sprv::fuzz {
namespace {

void require(bool holds, const char* promise) {
  if (!holds) throw std::runtime_error(promise);
}

}  // namespace

void optimizeBytes(std::string_view bytes) {
  test::Words words(bytes.size() / sizeof(uint32_t));
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
  const Result result = optimize(words, {"-O"});
  require(result.status == Status::Optimized || !result.diagnostics.empty(), "a module was refused without a reason");
  require(result.status != Status::PassedThrough || result.words == words, "a module that passed through was changed");
  require(result.status != Status::Failed || result.words.empty(), "a failure has output");
  Diagnostics ignored;
  disassemble(words, ignored);
}

void assembleText(std::string_view text) {
  Diagnostics diagnostics;
  const std::optional<test::Words> words = assemble(text, diagnostics);
  require(words || !diagnostics.empty(), "text was refused without a reason");
  // Raw words let text say what no module can.
  if (!words || text.find('!') != std::string_view::npos) return;
  const std::optional<std::string> printed = disassemble(*words, diagnostics, {.friendlyNames = false});
  if (!printed) return;
  const std::optional<test::Words> again = assemble(*printed, diagnostics);
  require(again.has_value(), "the assembler refuses what the disassembler wrote");
  require(again->size() == words->size(), "a round trip through text changes the size");
}

}  // namespace sprv::fuzz
