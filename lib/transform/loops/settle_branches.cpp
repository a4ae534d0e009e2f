#include "transform/loops/settle_branches.h"

#include "analysis/loops/exit_tests.h"
#include "transform/cfg_edit.h"

namespace sprv {
namespace {

/// Whether the case at `start` gets to the end of its switch without a branch, so that it has no use for a break.
bool isStraightCase(const Block* start) {
  while (!hasStructuralRole(start) && start->terminator()->is(Op::Branch) && !start->merge())
    start = start->successor(0);
  return hasStructuralRole(start) && !start->isLoopHeader();
}

/// What the structure needs stays, with its constant condition.
void foldBranch(Block* block, uint32_t edge) {
  if (block->terminator()->is(Op::Switch) && !isStraightCase(block->successor(edge))) {
    Block* onlyCase = block->splitEdge(edge);
    Builder builder = Builder::atEnd(block);
    builder.terminate(Op::Switch, {builder.module().uintConstant(0)}, {onlyCase});
    return;
  }
  if (block->terminator()->is(Op::BranchConditional)) {
    Block* dropped = block->successor(1 - edge);
    if (block->isSelectionHeader() ? isLeftEarly(block) : dropped->isLoopHeader() && findLatch(dropped) == block)
      return;
  }
  if (block->isSelectionHeader()) block->setMerge(nullptr);
  keepOnlySuccessor(block, edge);
}

}  // namespace

void BranchSettler::settle(Block* block, uint32_t edge) {
  Inst* branch = block->terminator();
  const bool isTrue = branch->is(Op::BranchConditional) && edge == 0;
  branch->setOperand(0, function_.module().constant(branch->condition()->type(), isTrue ? 1 : 0));
  settled_.push_back({block, edge});
}

void BranchSettler::settle(Inst* condition, bool value, const Region& region) {
  conditions_.push_back(condition);
  for (const Block* block : region.blocks()) {
    for (Inst* user : *block) {
      if (user->is(Op::BranchConditional) && user->condition() == condition) settle(user->block(), value ? 0 : 1);
      // The phis of the header may also read it on the way in.
      if (user->is(Op::Phi) && block == region.entry()) continue;
      for (uint32_t at = 0; at < user->operandCount(); ++at) {
        if (user->operand(at) == condition) user->setOperand(at, function_.module().boolConstant(value));
      }
    }
  }
}

void BranchSettler::finish() {
  for (const auto& [block, edge] : settled_) {
    if (!block->isErased()) foldBranch(block, edge);
  }
  for (Inst* condition : conditions_) eraseIfDead(condition);
  if (function_.version() != version_) removeUnreachableBlocks(function_);
}

}  // namespace sprv
