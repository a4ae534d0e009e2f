#pragma once

#include "sprv/input.h"

namespace sprv::text {

/// Like `assemble`, with the position of each instruction. Throws a Failure on an error.
Input parseAssembly(std::string_view text, const AssembleOptions& options);

}  // namespace sprv::text
