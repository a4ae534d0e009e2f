// sprv-opt --compare A B
#pragma once

#include "command.h"
#include "sprv/execute.h"

namespace sprv::cli {

/// Executes both inputs and prints the verdict.
Verdict compareFiles(const Command& command);

}  // namespace sprv::cli
