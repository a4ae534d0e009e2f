// --dump-cfg
#pragma once

#include "inspect/listing.h"

namespace sprv::cli {

/// For Graphviz: a box around each function and construct, and blocks that are the darker the higher their pressure.
std::string controlFlowGraph(const Listing& listing);

}  // namespace sprv::cli
