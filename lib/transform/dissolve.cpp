// `switch (0) { default: if (c) { A; break; } B; }` is `if (c) { A } else { B }`: the if's construct is stretched over
// all that follows it, which is possible when only one of its paths goes on.
#include "transform/dissolve.h"

#include <algorithm>

#include "support/small_vector.h"
#include "transform/cfg_edit.h"

namespace sprv {
namespace {

/// Each stretched selection nests one deeper than the one before.
constexpr uint32_t kMaxStretched = 32;
constexpr uint32_t kMaxDepth = 950;

class Dissolver {
 public:
  Dissolver(Block* header, const ConstructTree& constructs, const DominatorTree& dominators)
      : header_(header), exit_(header->merge()), constructs_(constructs), dominators_(dominators) {}

  bool plan() {
    for (const Edge& edge : exit_->predecessors()) {
      Block* source = edge.block;
      if (source == header_ || !constructs_.contains(header_, source)) continue;
      const bool forks = source->successorCount() > 1;
      const bool isDirect = constructs_.parent(source) == header_;
      if (source->merge() || (forks && isDirect)) {
        if (!stretch(source)) return false;
      }
      for (Block* around = constructs_.parent(source); around != header_; around = constructs_.parent(around)) {
        if (!stretch(around)) return false;
      }
    }
    return stretched_.empty() || constructs_.depth(header_) < kMaxDepth;
  }

  void apply(uint32_t successor) {
    keepOnlySuccessor(header_, successor);
    header_->setMerge(nullptr);
    for (Block* merge : skipped_) {
      while (merge->predecessorCount() > 0) skipEmptyTarget(merge->predecessor(0), merge->predecessors()[0].index);
      Builder::atEnd(merge).terminate(Op::Unreachable);
    }
    // Inner ones first: each then finds the edges of those that it encloses already gathered.
    std::ranges::sort(stretched_, std::greater(),
                      [&](const Block* block) { return dominators_.preorderPosition(block); });
    for (Block* header : stretched_) {
      SmallVector<Edge> inside;
      for (const Edge& edge : exit_->predecessors()) {
        if (dominators_.dominates(header, edge.block->mergeOf() && !dominators_.contains(edge.block)
                                              ? edge.block->mergeOf()
                                              : edge.block)) {
          inside.push_back(edge);
        }
      }
      header->setMerge(gatherEdges(exit_, inside));
    }
  }

 private:
  bool leadsStraightOut(const Block* merge) const {
    return merge->predecessorCount() > 1 && onlyForwards(merge) && merge->successor(0) == exit_ &&
           phisStayLocal(merge) && mayAllEdgesSkip(merge);
  }

  bool phisStayLocal(const Block* merge) const {
    for (const Inst* phi : merge->phis()) {
      for (const Use& use : phi->uses()) {
        if (use.user()->block() != exit_ || !use.user()->is(Op::Phi) || exit_->predecessor(use.index()) != merge)
          return false;
      }
    }
    return true;
  }

  bool stretch(Block* header) {
    if (stretched_.contains(header)) return true;
    if (stretched_.size() == kMaxStretched || header->isLoopHeader() ||
        !header->terminator()->is(Op::BranchConditional))
      return false;
    stretched_.push_back(header);
    Block* merge = header->merge();
    if (!merge) return true;
    if (leadsStraightOut(merge)) {
      skipped_.push_back(merge);
      return true;
    }
    uint32_t ways = 0;
    for (const Edge& edge : merge->predecessors()) {
      const Block* source = edge.block;
      if (!constructs_.contains(header, source)) continue;
      const bool mayFork =
          source == header || source->successorCount() == 1 || source->successor(1 - edge.index) == exit_;
      if (++ways > 1 || !mayFork) return false;
    }
    return true;
  }

  Block* header_;
  Block* exit_;
  const ConstructTree& constructs_;
  const DominatorTree& dominators_;
  SmallVector<Block*> stretched_;
  SmallVector<Block*> skipped_;
};

}  // namespace

bool dissolveSelection(Block* header, uint32_t successor, const ConstructTree& constructs,
                       const DominatorTree& dominators) {
  Dissolver dissolver(header, constructs, dominators);
  if (!dissolver.plan()) return false;
  dissolver.apply(successor);
  return true;
}

}  // namespace sprv
