#include <algorithm>

#include "sprv/control_flow.h"
#include "support/small_vector.h"

namespace sprv {
namespace {

/// What is visited first ends up last: the merge block, the continue target, then the successors backwards.
Block* structuredSuccessor(const Block* block, uint32_t step) {
  if (step == 0) return block->merge();
  if (step == 1) return block->continueTarget();
  return block->successor(block->successorCount() + 1 - step);
}

}  // namespace

BlockOrder::BlockOrder(const Function& function) : positions_(function, kAbsent) {
  if (!function.entry()) return;
  struct Visit {
    Block* block;
    uint32_t step;
  };
  blocks_.reserve(function.blockIndexBound());
  SmallVector<Visit, 64> path{{function.entry(), 0}};
  positions_[function.entry()] = 0;
  while (!path.empty()) {
    Visit& visit = path.back();
    if (visit.step == visit.block->successorCount() + 2) {
      blocks_.push_back(path.pop().block);
    } else if (Block* next = structuredSuccessor(visit.block, visit.step++); next && positions_[next] == kAbsent) {
      positions_[next] = 0;
      path.push_back({next, next->merge() ? 0U : 2U});
    }
  }
  std::ranges::reverse(blocks_);
  for (uint32_t at = 0; at < blocks_.size(); ++at) positions_[blocks_[at]] = at;
  for (const Block* block : blocks_) {
    for (const Edge& edge : block->successors()) hasCycles_ |= isBackEdge(block, edge.block);
  }
}

}  // namespace sprv
