// What the fuzzers do with one input. Both throw std::runtime_error if the library breaks a promise.
#pragma once

#include <string_view>

#include "support/spirv.h"

namespace sprv::fuzz {

/// The header's generator word, which means nothing to the library, picks the flags.
inline constexpr size_t kFlagsWord = 2;

test::Words wordsIn(std::string_view bytes);
/// Reads the bytes as a module and runs -O, or now and then other passes, on it.
void optimizeBytes(std::string_view bytes);
/// Assembles the text, disassembles it and assembles it again.
void assembleText(std::string_view text);

}  // namespace sprv::fuzz
