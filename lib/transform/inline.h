#pragma once

#include <functional>

#include "sprv/call_graph.h"

namespace sprv {

/// Replaces the calls of the functions that `shouldInline` accepts with their bodies, starting from the roots, so that
/// the cost is linear in the result. Recursive and imported functions stay calls, as does a function that may end the
/// invocation where it is called from a continue construct. A function that loses its last call is erased.
/// Only legalization, which repairs what follows from it, may accept a function that is not `isInlinable`.
void inlineCalls(const CallGraph& graph, const std::function<bool(const Function&)>& shouldInline);

}  // namespace sprv
