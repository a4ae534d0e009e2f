#include "transform/loops/structure_jumps.h"

#include <algorithm>

#include "sprv/builder.h"
#include "support/small_vector.h"
#include "transform/cfg_edit.h"
#include "transform/loops/loop_edit.h"

namespace sprv {
namespace {

/// Selections nest no deeper than this here; SPIR-V's limit is 1,023, and drivers recurse on it.
constexpr uint32_t kDeepestNesting = 128;

class JumpStructurer {
 public:
  JumpStructurer(const Region& region, Block* target) : region_(region), target_(target) {}

  void run() {
    if (!markSelectionsWithJumps()) return wrapInLoop();
    bypassEmptyMerges();
    if (!planSelections()) return wrapInSwitch();
    buildSelections();
  }

 private:
  /// A branch whose arms will not meet again before the target.
  struct Selection {
    Block* header;
    uint32_t parent;
    uint32_t depth;
    SmallVector<Edge, 2> jumps = {};
  };

  bool holdsJump(const Block* header) const { return holdsJump_[region_.position(header)]; }

  /// False if a jump comes from a switch.
  bool markSelectionsWithJumps() {
    holdsJump_.resize(region_.size(), false);
    for (const Edge& jump : target_->predecessors()) {
      uint32_t at = region_.position(jump.block);
      if (region_.nesting(at).inSwitch) return false;
      for (; at != Region::kNone && !holdsJump_[at]; at = region_.nesting(at).parent) holdsJump_[at] = true;
    }
    return true;
  }

  /// Where a merge block only leads on to the target, the arms may as well jump there themselves.
  void bypassEmptyMerges() {
    for (uint32_t at = region_.size(); at-- > 1;) {
      Block* merge = region_.blocks()[at];
      if (!merge->mergeOf() || !holdsJump(merge->mergeOf()) || merge->predecessorCount() < 2 || !onlyForwards(merge) ||
          merge->successor(0) != target_ || !mayAllEdgesSkip(merge)) {
        continue;
      }
      while (merge->predecessorCount() > 0) {
        skipEmptyTarget(merge->predecessor(0), merge->predecessors()[0].index);
      }
      Builder::atEnd(merge).terminate(Op::Unreachable);
      removeTrivialPhis(merge);
    }
  }

  /// Once the selections that hold jumps lose their merge blocks, what is left must be a tree with the jumps as leaves.
  bool planSelections() {
    struct Step {
      Block* block;
      uint32_t selection;
    };
    uint32_t innerDepth = 0;
    for (uint32_t at = 0; at < region_.size(); ++at) innerDepth = std::max(innerDepth, region_.nesting(at).depth);
    selections_.push_back({nullptr, 0, innerDepth});
    SmallVector<Step> steps{{region_.entry(), 0}};
    while (!steps.empty()) {
      auto [block, selection] = steps.pop();
      while (block->merge() && !holdsJump(block)) block = block->merge();
      if (needsMerge(block)) {
        selections_.push_back({block, selection, selections_[selection].depth + 1});
        selection = static_cast<uint32_t>(selections_.size() - 1);
        if (selections_[selection].depth > kDeepestNesting) return false;
      }
      for (uint32_t at = 0; at < block->successorCount(); ++at) {
        Block* next = block->successor(at);
        if (next == target_) {
          selections_[selection].jumps.push_back({block, at});
        } else if (region_.contains(next)) {
          if (next->predecessorCount() > (next->isLoopHeader() ? 2U : 1U)) return false;
          steps.push_back({next, selection});
        }
      }
    }
    return true;
  }

  bool needsMerge(const Block* block) const {
    const auto stays = [&](const Edge& edge) { return edge.block == target_ || region_.contains(edge.block); };
    return block->merge() || (block->successorCount() > 1 && std::ranges::all_of(block->successors(), stays));
  }

  void buildSelections() {
    for (size_t at = selections_.size(); at-- > 1;) {
      const Selection& selection = selections_[at];
      Block* oldMerge = selection.header->merge();
      Block* merge = selection.parent == 0 ? target_ : addMergeBefore(target_, selection.jumps);
      selection.header->setMerge(merge);
      if (oldMerge && oldMerge->predecessorCount() == 0) oldMerge->erase();
      if (!selection.jumps.empty()) selections_[selection.parent].jumps.push_back({merge, 0});
    }
  }

  void wrapInSwitch() {
    Block* header = region_.entry();
    Block* body = header->splitBefore(header->terminator());
    Builder builder = Builder::atEnd(header);
    builder.terminate(Op::Switch, {builder.module().uintConstant(0)}, {body});
    header->setMerge(target_);
  }

  void wrapInLoop() {
    Block* header = region_.entry()->splitBefore(region_.entry()->terminator());
    header->splitBefore(header->terminator());
    Block* latch = header->function().addBlock();
    Builder::atEnd(latch).branch(header);
    header->setMerge(target_, latch);
  }

  const Region& region_;
  Block* target_;
  SmallVector<bool, 64> holdsJump_;
  /// The first stands for the top level.
  std::vector<Selection> selections_;
};

}  // namespace

void structureJumps(Block* entry, Block* target, const Block* otherExit, Region& scratch) {
  scratch.assign(entry, target, otherExit);
  JumpStructurer(scratch, target).run();
}

}  // namespace sprv
