#include "inspect/need_chains.h"

#include <utility>

#include "sprv/call_graph.h"
#include "sprv/control_flow.h"
#include "sprv/effects.h"

namespace sprv::cli {
namespace {

bool pointsToOwnMemory(const Inst* value) {
  if (!value->type() || !value->type()->isPointer()) return false;
  const Inst* root = rootOf(value);
  const bool isKnown = root->is(Op::Variable) || root->is(Op::FunctionParameter);
  return isKnown && (memoryOf(value) & ~(memory::kFunction | memory::kPrivate)) == 0;
}

bool callsKnownCode(const Inst* inst) { return inst->is(Op::FunctionCall) && inst->callee()->entry(); }

bool onlyPassesControl(const Inst* inst) {
  return inst->block()->successorCount() > 0 || inst->is(Op::Return) || inst->is(Op::Unreachable);
}

}  // namespace

NeedChains::NeedChains(const Module& module, const EntryPoint& entryPoint) {
  const CallGraph graph(module);
  for (const Function* function : graph.reachableFrom(entryPoint.function)) {
    if (!function->entry()) continue;
    for (const Block* block : function->analysis<BlockOrder>()) {
      for (const Inst* inst : *block) survey(inst);
    }
  }
  for (; !pending_.empty(); pending_.pop_front()) follow(pending_.front());
}

const NeedChains::Link* NeedChains::linkOf(const Inst* inst) const {
  const auto found = links_.find(inst);
  return found == links_.end() ? nullptr : &found->second;
}

void NeedChains::survey(const Inst* inst) {
  if (callsKnownCode(inst)) {
    calls_[inst->callee()].push_back(inst);
    uint32_t operand = 1;
    for (const Inst* parameter : inst->callee()->parameters()) {
      const Inst* argument = inst->operand(operand++);
      sources_[parameter].push_back({Need::Argument, argument});
      if (pointsToOwnMemory(argument)) sources_[rootOf(argument)].push_back({Need::Contents, parameter});
    }
  } else if (inst->is(Op::ReturnValue)) {
    sources_[&inst->function()].push_back({Need::Result, inst});
  } else if ((inst->is(Op::Store) || inst->is(Op::CopyMemory)) && pointsToOwnMemory(inst->pointer())) {
    sources_[rootOf(inst->pointer())].push_back({Need::Contents, inst});
  } else if (inst->isTerminator() ? !onlyPassesControl(inst)
                                  : !inst->is(Op::Phi) && !inst->is(Op::Variable) && !effectsOf(inst).removable) {
    mark(inst, Need::Effect, nullptr);
  }
}

void NeedChains::follow(const Inst* inst) {
  if (callsKnownCode(inst)) {
    // Only a use of its value needs the callee's result, and arguments are needed through their parameters.
    if (inst->isUsed()) {
      for (const Link& source : sources_[inst->callee()]) mark(source.next, source.need, inst);
    }
  } else {
    for (const Inst* operand : inst->operands()) mark(operand, Need::Operand, inst);
    for (const Link& source : sources_[inst]) mark(source.next, source.need, inst);
  }
  if (!inst->isLocal() || inst->is(Op::Variable) || inst->is(Op::FunctionParameter)) return;

  if (inst->is(Op::Phi)) {
    for (const Edge& edge : inst->block()->predecessors()) mark(edge.block->terminator(), Need::PhiEdge, inst);
  }
  for (const Block* controller : inst->function().analysis<ControlDependence>().controllers(inst->block())) {
    mark(controller->terminator(), Need::Branch, inst);
  }
  for (const Inst* call : std::exchange(calls_[&inst->function()], {})) mark(call, Need::Call, inst);
}

void NeedChains::mark(const Inst* inst, Need need, const Inst* next) {
  if (!inst->isType() && links_.try_emplace(inst, Link{need, next}).second) pending_.push_back(inst);
}

}  // namespace sprv::cli
