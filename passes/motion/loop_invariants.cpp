// Moves what gives the same result in every iteration out of its loop, as far as the register budget allows.
//
//   for (...) { x += a * b; }   =>   t = a * b; for (...) { x += t; }
#include "core_passes.h"
#include "sprv/alias.h"
#include "transform/pressure_budget.h"

namespace sprv {
namespace {

class InvariantHoister {
 public:
  InvariantHoister(Function& function, PassContext& context, bool isThrifty)
      : function_(function),
        isThrifty_(isThrifty),
        loops_(function.analysis<LoopForest>()),
        dominators_(function.analysis<DominatorTree>()),
        budget_(function, context) {}

  void run() {
    for (Block* block : dominators_.preorder()) {
      if (!loops_.loopOf(block)) continue;
      bool followsEffects = false;
      for (Inst* inst : *block) {
        if (block != loops_.loopOf(block)->header && !hasInvariantOperands(inst, *loops_.loopOf(block))) continue;
        const Effects effects = effectsOf(inst);
        followsEffects |= !effects.removable;
        if (!effects.mergeable || effects.convergent || effects.needsDerivatives || inst->is(Op::SampledImage))
          continue;
        // The start of a header runs whenever its loop is entered.
        const bool surelyRuns = block == loops_.loopOf(block)->header && !followsEffects;
        if (isSpeculatable(inst) || surelyRuns) hoist(inst, effects);
      }
    }
  }

 private:
  bool hasInvariantOperands(const Inst* inst, const Loop& loop) const {
    for (const Inst* operand : inst->operands()) {
      if (!loops_.isInvariant(loop, operand)) return false;
    }
    return true;
  }

  bool isInvariant(const Inst* inst, Effects effects, const Loop& loop) {
    if (!hasInvariantOperands(inst, loop)) return false;
    if ((effects.reads & memory::kWritable) == 0) return true;
    if (!states_) states_ = &function_.analysis<MemoryStates>();
    const Block* origin = states_->seenBy(inst).block;
    return origin && !loops_.contains(loop, origin);
  }

  PressureBudget::Gain gainOf(const Inst* inst, const Loop& loop) const {
    const bool runsEveryTime = loop.latch && dominators_.dominates(inst->block(), loop.latch);
    return !isThrifty_ || (runsEveryTime && costOf(inst) > 1) ? PressureBudget::Gain::Large
                                                              : PressureBudget::Gain::Slight;
  }

  void hoist(Inst* inst, Effects effects) {
    for (const Loop* loop = loops_.loopOf(inst->block()); loop && isInvariant(inst, effects, *loop);
         loop = loop->parent) {
      Block* before = dominators_.parent(loop->header);
      if (loops_.loopOf(before) != loop->parent) return;
      if (!isSpeculatable(inst) &&
          (loop->header != inst->block() || before->successorCount() != 1 || loop->entering != before))
        return;
      if (!budget_.grant(inst, before, loop->blocks.back(), "moved out of its loop", gainOf(inst, *loop))) return;
      inst->moveBefore(before->terminator());
    }
  }

  Function& function_;
  bool isThrifty_;
  const LoopForest& loops_;
  const DominatorTree& dominators_;
  const MemoryStates* states_ = nullptr;
  PressureBudget budget_;
};

bool hasLoops(const Function& function) {
  return !function.hasOneBlock() && function.analysis<BlockOrder>().hasCycles();
}

}  // namespace

void hoistLoopInvariants(Function& function, PassContext& context) {
  if (hasLoops(function)) InvariantHoister(function, context, /*isThrifty=*/false).run();
}

void hoistLoopInvariantsThriftily(Function& function, PassContext& context) {
  if (hasLoops(function)) InvariantHoister(function, context, /*isThrifty=*/true).run();
}

}  // namespace sprv
