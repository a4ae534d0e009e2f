// What the fuzzers do with one input. Both throw std::runtime_error if the library breaks a promise.
#pragma once

#include <string_view>

namespace sprv::fuzz {

/// Reads the bytes as a module and runs -O on it.
void optimizeBytes(std::string_view bytes);
/// Assembles the text, disassembles it and assembles it again.
void assembleText(std::string_view text);

}  // namespace sprv::fuzz
