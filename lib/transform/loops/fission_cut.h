#pragma once

#include "transform/loops/statement_graph.h"

namespace sprv {

/// The statements for the first of two loops, such that the higher of their two pressures is lowest. The graph must
/// have no obstacle.
StatementGraph::Set chooseCut(const StatementGraph& graph);

}  // namespace sprv
