#include "fuzz/targets.h"

#include <cstring>
#include <stdexcept>

#include "sprv/assembly.h"
#include "sprv/execute.h"
#include "sprv/optimize.h"
#include "support/spirv.h"

namespace sprv::fuzz {
namespace {

void require(bool holds, const char* promise) {
  if (!holds) throw std::runtime_error(promise);
}

constexpr uint32_t kExecuted = 15;

uint32_t choiceOf(const test::Words& words) { return words.size() > kFlagsWord ? words[kFlagsWord] % 256 / 16 : 0; }

std::vector<std::string> flagsFor(const test::Words& words) {
  switch (choiceOf(words)) {
    case 9:
    case 10: return {"-Os"};
    case 11:
    case 12:
      return {"-O",
              "--loop-fission=1",
              "--loop-peeling",
              "--loop-unswitch",
              "--loop-fusion=64",
              "--loop-unroll-partial=2",
              "--explain"};
    case 13: return {"--before-hlsl-legalization", "--legalize-hlsl"};
    case 14: return {"--freeze-spec-const", "--merge-return", "-O", "--strip-debug", "--trim-capabilities"};
    case kExecuted: return {"--strict-fp", "-O"};
    default: return {"-O"};
  }
}

}  // namespace

test::Words wordsIn(std::string_view bytes) {
  test::Words words(bytes.size() / sizeof(uint32_t));
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
  return words;
}

void optimizeBytes(std::string_view bytes) {
  const test::Words words = wordsIn(bytes);
  const Result result = optimize(words, flagsFor(words));
  require(result.status == Status::Optimized || !result.diagnostics.empty(), "a module was refused without a reason");
  require(result.status != Status::PassedThrough || result.words == words, "a module that passed through was changed");
  require(result.status != Status::Failed || result.words.empty(), "a failure has output");
  // The usual step limit would pass for a hang under sanitizers. A damaged module may well behave differently.
  if (choiceOf(words) == kExecuted && result.succeeded())
    compareModules(words, result.words, {.runs = 1, .maxRuns = 2, .stepLimit = 20'000});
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
