// SPIRV-Tools, the optimizer that the benchmarks compare with.
#pragma once

#include "support/spirv.h"

namespace sprv::bench {

/// What `spirv-opt -O` makes of a module; empty on failure.
test::Words optimizeWithPeer(const test::Words& words, bool validate);

std::string peerVersion();

}  // namespace sprv::bench
