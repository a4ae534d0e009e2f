#pragma once

#include "command.h"

namespace sprv::cli {

/// Optimizes all that `command` names. False if some module failed; calls `fail` if the run as a whole does.
bool optimizeFiles(const Command& command);

}  // namespace sprv::cli
