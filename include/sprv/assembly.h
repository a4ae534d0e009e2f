// SPIR-V assembly, as spirv-as reads it and spirv-dis writes it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sprv/diagnostic.h"

namespace sprv {

struct AssembleOptions {
  /// The version word of the header, for text without a "; Version:" comment.
  uint32_t version = 0x00010600;
};

struct DisassembleOptions {
  bool header = true;
  bool friendlyNames = true;
  bool indent = true;
};

std::optional<std::vector<uint32_t>> assemble(std::string_view text, Diagnostics& diagnostics,
                                              const AssembleOptions& options = {});

std::optional<std::string> disassemble(std::span<const uint32_t> words, Diagnostics& diagnostics,
                                       const DisassembleOptions& options = {});

}  // namespace sprv
