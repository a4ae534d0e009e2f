#include <algorithm>

#include "sprv/control_flow.h"
#include "sprv/module.h"

namespace sprv {
namespace {

/// Sets the latch and the entering block, where each is unique.
void findEdges(const LoopForest& forest, Loop& loop) {
  uint32_t latches = 0;
  uint32_t entries = 0;
  for (const Edge& edge : loop.header->predecessors()) {
    const bool isInside = forest.contains(loop, edge.block);
    Block*& known = isInside ? loop.latch : loop.entering;
    if (known != edge.block) ++(isInside ? latches : entries);
    known = edge.block;
  }
  if (latches != 1) loop.latch = nullptr;
  if (entries != 1) loop.entering = nullptr;
}

}  // namespace

LoopForest::LoopForest(const Function& function) : order_(function.analysis<BlockOrder>()) {
  if (!order_.hasCycles()) return;
  if (function.module().isStructured) {
    for (Block* block : order_) {
      if (!block->isLoopHeader()) continue;
      const uint32_t first = order_.position(block);
      loops_.push_back(
          {.header = block, .blocks = order_.blocks().subspan(first, order_.position(block->merge()) - first)});
    }
  } else {
    findNaturalLoops(function);
  }
  innermost_ = BlockMap<const Loop*>(function);
  for (Loop& loop : loops_) {
    if (const Loop* parent = innermost_[loop.header]) {
      loop.parent = parent;
      loop.depth = parent->depth + 1;
      loops_[static_cast<size_t>(parent - loops_.data())].isInnermost = false;
    }
    for (const Block* block : loop.blocks) innermost_[block] = &loop;
  }
  for (Loop& loop : loops_) findEdges(*this, loop);
}

void LoopForest::findNaturalLoops(const Function& function) {
  const auto& dominators = function.analysis<DominatorTree>();
  BlockMap<const Block*> claimedBy(function);
  for (Block* header : order_) {
    std::vector<Block*> body{header};
    claimedBy[header] = header;
    bool hasBackEdge = false;
    for (size_t next = 0; next < body.size(); ++next) {
      for (const Edge& edge : body[next]->predecessors()) {
        if (!dominators.dominates(header, edge.block)) continue;
        hasBackEdge = true;
        if (claimedBy[edge.block] != header) body.push_back(edge.block);
        claimedBy[edge.block] = header;
      }
    }
    if (!hasBackEdge) continue;
    std::ranges::sort(body, {}, [&](const Block* block) { return order_.position(block); });
    loops_.push_back({.header = header, .blocks = naturalBodies_.emplace_back(std::move(body))});
  }
}

bool LoopForest::contains(const Loop& loop, const Block* block) const {
  if (loop.isStructured()) return order_.position(block) - order_.position(loop.header) < loop.blocks.size();
  const Loop* around = loopOf(block);
  while (around && around->depth > loop.depth) around = around->parent;
  return around == &loop;
}

}  // namespace sprv
