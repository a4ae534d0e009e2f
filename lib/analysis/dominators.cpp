// Dominators and post-dominators, by the iterative algorithm of Cooper, Harvey and Kennedy.
#include <algorithm>
#include <functional>
#include <utility>

#include "sprv/control_flow.h"
#include "support/small_vector.h"

namespace sprv {
namespace {

constexpr uint32_t kNone = 0xFFFFFFFF;
using Positions = SmallVector<uint32_t, 64>;

/// The immediate dominators of the nodes 0 to `count` - 1, which are in reverse postorder with the root first.
/// `forEachSource(node, visit)` names the nodes with an edge to `node`.
template <class ForEachSource>
Positions solve(uint32_t count, const ForEachSource& forEachSource) {
  Positions parents(count, kNone);
  parents[0] = 0;
  const auto meet = [&](uint32_t one, uint32_t other) {
    while (one != other) {
      if (one > other) {
        one = parents[one];
      } else {
        other = parents[other];
      }
    }
    return one;
  };
  Positions sources;
  for (bool again = true, first = true; again; first = false) {
    bool changed = false;
    bool sawBackEdge = false;
    for (uint32_t node = 1; node < count; ++node) {
      sources.clear();
      forEachSource(node, [&](uint32_t source) {
        sawBackEdge |= source >= node;
        if (source < count && parents[source] != kNone) sources.push_back(source);
      });
      // Latest first: a block that many exits of one chain lead to then costs one walk up that chain.
      if (sources.size() > 2) std::ranges::sort(sources, std::greater());
      uint32_t parent = kNone;
      for (const uint32_t source : sources) parent = parent == kNone ? source : meet(parent, source);
      changed |= parent != parents[node];
      parents[node] = parent;
    }
    again = first ? sawBackEdge : changed;
  }
  return parents;
}

/// The blocks that reach the end of the function, in reverse postorder of the reversed graph, after one null.
std::vector<Block*> reverseOrder(const Function& function, const BlockOrder& order) {
  std::vector<Block*> blocks;
  BlockMap<bool> seen(function);
  SmallVector<Edge, 64> path;
  for (Block* exit : order) {
    if (exit->successorCount() == 0) path.push_back({exit, 0});
    while (!path.empty()) {
      Edge& visit = path.back();
      if (visit.index == visit.block->predecessorCount()) {
        blocks.push_back(path.pop().block);
      } else if (Block* next = visit.block->predecessor(visit.index++); !std::exchange(seen[next], true)) {
        path.push_back({next, 0});
      }
    }
  }
  blocks.push_back(nullptr);
  std::ranges::reverse(blocks);
  return blocks;
}

}  // namespace

void BlockTree::build(const Function& function, std::span<Block* const> order, std::span<const uint32_t> parents) {
  nodes_ = BlockMap<Node>(function);
  const auto count = static_cast<uint32_t>(order.size());
  Positions sizes(count, 1);
  for (uint32_t at = count; at-- > 0;) {
    if (parents[at] < at) sizes[parents[at]] += sizes[at];
  }
  preorder_.resize(count);
  Positions nextFree(count, 0);
  uint32_t nextRoot = 0;
  for (uint32_t at = 0; at < count; ++at) {
    Node node{.size = sizes[at]};
    if (parents[at] < at) {
      node.parent = order[parents[at]];
      node.depth = nodes_[node.parent].depth + 1;
    }
    uint32_t& free = node.parent ? nextFree[parents[at]] : nextRoot;
    node.position = free;
    free += node.size;
    nextFree[at] = node.position + 1;
    nodes_[order[at]] = node;
    preorder_[node.position] = order[at];
  }
}

Block* BlockTree::commonAncestor(Block* one, const Block* other) const {
  while (one && !dominates(one, other)) one = parent(one);
  return one;
}

DominatorTree::DominatorTree(const Function& function) {
  if (!function.entry()) return;
  const auto& order = function.analysis<BlockOrder>();
  const std::span<Block* const> blocks = order.blocks();
  const Positions parents = solve(static_cast<uint32_t>(blocks.size()), [&](uint32_t node, const auto& visit) {
    for (const Edge& edge : blocks[node]->predecessors()) visit(order.position(edge.block));
  });
  // Merge blocks and continue targets that nothing reaches are in the order, but not in the tree.
  SmallVector<Block*, 64> reached;
  Positions reachedParents;
  Positions newPositions(blocks.size(), kNone);
  for (uint32_t at = 0; at < blocks.size(); ++at) {
    if (parents[at] == kNone) continue;
    reachedParents.push_back(at == 0 ? kNone : newPositions[parents[at]]);
    newPositions[at] = reached.size();
    reached.push_back(blocks[at]);
  }
  build(function, reached, reachedParents);
}

PostDominatorTree::PostDominatorTree(const Function& function) {
  const std::vector<Block*> blocks = reverseOrder(function, function.analysis<BlockOrder>());
  BlockMap<uint32_t> positions(function, kNone);
  for (uint32_t at = 1; at < blocks.size(); ++at) positions[blocks[at]] = at;
  Positions parents = solve(static_cast<uint32_t>(blocks.size()), [&](uint32_t node, const auto& visit) {
    // A path into an endless loop counts as leaving the function.
    if (blocks[node]->successorCount() == 0) visit(0);
    for (const Edge& edge : blocks[node]->successors())
      visit(positions[edge.block] == kNone ? 0 : positions[edge.block]);
  });
  for (uint32_t& parent : parents) --parent;  // node 0, the function's end, is no block
  build(function, std::span(blocks).subspan(1), std::span<const uint32_t>(parents).subspan(1));
}

ControlDependence::ControlDependence(const Function& function) : controllers_(function) {
  const auto& postDominators = function.analysis<PostDominatorTree>();
  for (Block* branch : function.analysis<BlockOrder>()) {
    if (branch->successorCount() < 2) continue;
    for (const Edge& edge : branch->successors()) {
      for (Block* block = edge.block; block && block != postDominators.parent(branch);
           block = postDominators.parent(block)) {
        std::vector<Block*>& known = controllers_[block];
        if (!known.empty() && known.back() == branch) break;
        known.push_back(branch);
      }
    }
  }
}

}  // namespace sprv
