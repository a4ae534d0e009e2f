// The components are put in a topological order in which those that share values are neighbours, and every cut of that
// order is priced.
#include "transform/loops/fission_cut.h"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "sprv/pressure.h"

namespace sprv {
namespace {

using Set = StatementGraph::Set;
using Node = StatementGraph::Node;

/// What a loop of some of the statements needs, apart from the values that live through all of them.
struct PieceCost {
  uint32_t peak = 0;
  /// Lanes that live in the other piece too: inputs while it comes first, results while it comes second.
  uint32_t inputs = 0;
  uint32_t initialValues = 0;
  uint32_t results = 0;
  uint32_t size = 0;
};

PieceCost costOf(const StatementGraph& graph, const Set& piece) {
  const Liveness& liveness = graph.loop().header->function().analysis<Liveness>();
  const std::span<const Node> nodes = graph.nodes();
  const auto end = static_cast<uint32_t>(nodes.size());
  const uint32_t afterLoop = liveness.pointAfter(nodes.back().inst) + 1;
  PieceCost cost;
  std::vector<uint32_t> lastUse(end, 0);
  std::unordered_set<const Inst*> inputs;
  for (uint32_t at = 0; at < end; ++at) {
    if ((nodes[at].statements & piece).none()) continue;
    const Inst* inst = nodes[at].inst;
    ++cost.size;
    if (nodes[at].isUsedAfterLoop) cost.results += lanesOf(inst);
    const bool isCarried = inst->is(Op::Phi) && inst->block() == graph.loop().header;
    for (const Inst* operand : inst->operands()) {
      if (const std::optional<uint32_t> definition = graph.find(operand)) {
        lastUse[*definition] = std::max(lastUse[*definition], isCarried ? end : at);
      } else if (operand->isLocal() && liveness.lifeOf(operand).end <= afterLoop && inputs.insert(operand).second) {
        (isCarried ? cost.initialValues : cost.inputs) += lanesOf(operand);
      }
    }
  }
  std::vector<uint32_t> freed(end + 1, 0);
  uint32_t live = 0;
  for (uint32_t at = 0; at < end; ++at) {
    live -= freed[at];
    if (lastUse[at] <= at) continue;
    live += lanesOf(nodes[at].inst);
    freed[lastUse[at]] += lanesOf(nodes[at].inst);
    cost.peak = std::max(cost.peak, live);
  }
  return cost;
}

/// Lower is better: the peak pressure, then the code that both loops hold, then the difference of their sizes.
auto priceOf(const StatementGraph& graph, const Set& firstPiece) {
  const PieceCost first = costOf(graph, firstPiece);
  const PieceCost second = costOf(graph, ~firstPiece);
  const uint32_t peak = std::max(first.peak + first.inputs + second.inputs + second.initialValues,
                                 second.peak + second.inputs + first.results);
  return std::tuple(peak, first.size + second.size, std::max(first.size, second.size));
}

/// Of the components that wait for nothing outside `taken`, the one that shares the most instructions with it.
Set nextComponent(const StatementGraph& graph, const Set& taken, std::span<const uint32_t> shared) {
  std::optional<uint32_t> best;
  for (uint32_t statement = 0; statement < graph.statementCount(); ++statement) {
    const bool isReady = (graph.predecessors(statement) & ~taken) == graph.componentOf(statement);
    if (isReady && (!best || shared[statement] > shared[*best])) best = statement;
  }
  return graph.componentOf(*best);
}

}  // namespace

Set chooseCut(const StatementGraph& graph) {
  Set taken;
  Set best;
  decltype(priceOf(graph, taken)) bestPrice;
  std::vector<uint32_t> shared(graph.statementCount(), 0);
  while (true) {
    const Set component = nextComponent(graph, taken, shared);
    for (const Node& node : graph.nodes()) {
      if ((node.statements & taken).any() || (node.statements & component).none()) continue;
      for (uint32_t statement = 0; statement < shared.size(); ++statement)
        shared[statement] += node.statements[statement] ? 1 : 0;
    }
    taken |= component;
    if (taken.count() == graph.statementCount()) return best;
    const auto price = priceOf(graph, taken);
    if (best.none() || price < bestPrice) std::tie(best, bestPrice) = std::tie(taken, price);
  }
}

}  // namespace sprv
