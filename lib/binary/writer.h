#pragma once

#include "sprv/binary.h"

namespace sprv {

/// Also tells which Inst or Block got each id, for a view that follows them from one writing to the next.
std::vector<uint32_t> writeModule(const Module& module, Diagnostics& diagnostics, std::vector<const void*>& owners);

}  // namespace sprv
