// The text of single instructions, for tools that quote a module rather than print it whole.
#pragma once

#include <string>

#include "text/decoder.h"
#include "text/friendly_names.h"

namespace sprv::text {

/// Appends `%result = OpName operands`, without a newline.
void printInstruction(const DecodedModule& module, const DecodedInstruction& instruction, const FriendlyNames& names,
                      bool indent, std::string& text);

}  // namespace sprv::text
