#include "sprv/call_graph.h"

#include <algorithm>

#include "support/small_vector.h"

namespace sprv {

bool isExported(const Inst* value) {
  const DecorationEntry* linkage =
      value->decorations() ? value->decorations()->find(Decoration::LinkageAttributes) : nullptr;
  return linkage && linkage->literals.back() != static_cast<uint32_t>(LinkageType::Import);
}

CallGraph::CallGraph(const Module& module) : slots_(module.nodes().size()), nodes_(module.functions().size()) {
  const std::span<Function* const> functions = module.functions();
  for (uint32_t at = 0; at < functions.size(); ++at) slots_[functions[at]->index()] = at;
  const auto addRoot = [&](Function* function) {
    if (!nodeOf(function).finished) roots_.push_back(function);
    nodeOf(function).finished = true;
  };
  for (const EntryPoint& entry : module.entryPoints) addRoot(entry.function);
  for (Function* function : functions) {
    if (function->isErased()) continue;
    if (isExported(function) || function->isPinned()) addRoot(function);
    for (const Use& use : function->uses()) {
      if (use.user()->isLocal()) {
        nodeOf(&use.user()->function()).callees.push_back(function);
      } else {
        addRoot(function);
      }
    }
  }
  for (const Function* root : roots_) nodeOf(root).finished = false;
  for (Function* root : roots_) visit(root);
}

void CallGraph::visit(Function* root) {
  if (isReachable(root)) return;
  struct Visit {
    Function* function;
    size_t next;
  };
  SmallVector<Visit, 16> path{{root, 0}};
  nodeOf(root).reachable = true;
  while (!path.empty()) {
    Visit& top = path.back();
    Node& node = nodeOf(top.function);
    if (top.next < node.callees.size()) {
      Function* callee = node.callees[top.next++];
      if (!isReachable(callee)) path.push_back({callee, 0});
      nodeOf(callee).reachable = true;
      continue;
    }
    node.reachesRecursion = std::ranges::any_of(
        node.callees, [&](const Function* callee) { return !nodeOf(callee).finished || reachesRecursion(callee); });
    node.finished = true;
    bottomUp_.push_back(path.pop().function);
  }
}

std::vector<Function*> CallGraph::reachableFrom(Function* root) const {
  std::vector<Function*> found{root};
  std::vector<bool> seen(nodes_.size());
  seen[slots_[root->index()]] = true;
  for (size_t next = 0; next < found.size(); ++next) {
    for (Function* callee : callees(found[next])) {
      if (!seen[slots_[callee->index()]]) found.push_back(callee);
      seen[slots_[callee->index()]] = true;
    }
  }
  return found;
}

}  // namespace sprv
