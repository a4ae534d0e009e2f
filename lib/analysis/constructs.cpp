#include "sprv/control_flow.h"

namespace sprv {

ConstructTree::ConstructTree(const Function& function) : order_(function.analysis<BlockOrder>()), nodes_(function) {
  const auto inside = [&](Block* header) {
    Node node = nodes_[header];
    node.parent = header;
    ++node.depth;
    if (header->isLoopHeader()) node.loop = header;
    if (header->isLoopHeader() || header->terminator()->is(Op::Switch)) node.breakable = header;
    node.inContinue |= header->continueTarget() == header;
    return node;
  };
  // Constructs are contiguous in the order, so the nesting changes only at headers, continue targets and merges.
  Node current;
  for (Block* block : order_) {
    const auto isEarlier = [&](const Block* header) {
      return header && order_.position(header) < order_.position(block);
    };
    if (isEarlier(block->continueOf())) {
      current = inside(block->continueOf());
      current.inContinue = true;
    } else if (isEarlier(block->mergeOf())) {
      current = nodes_[block->mergeOf()];
    }
    nodes_[block] = current;
    if (block->merge()) current = inside(block);
  }
}

std::span<Block* const> ConstructTree::blocksOf(const Block* header) const {
  const uint32_t first = order_.position(header);
  return order_.blocks().subspan(first, order_.position(header->merge()) - first);
}

}  // namespace sprv
