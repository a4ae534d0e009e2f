#include "transform/loops/statement_graph.h"

#include "analysis/loops/exit_tests.h"
#include "transform/loops/loop_memory.h"

namespace sprv {

StatementGraph::StatementGraph(const Loop& loop, InstMap<uint32_t>& slots) : loop_(loop), slots_(slots) {
  obstacle_ = build();
}

std::optional<uint32_t> StatementGraph::find(const Inst* value) const {
  if (!value->isLocal()) return std::nullopt;
  const uint32_t slot = slots_[value];
  return slot < nodes_.size() && nodes_[slot].inst == value ? std::optional(slot) : std::nullopt;
}

std::string StatementGraph::build() {
  if (const std::string_view obstacle = obstacleToReordering(loop_); !obstacle.empty()) return std::string(obstacle);
  for (const Block* block : loop_.blocks) {
    for (Inst* inst : *block) {
      slots_[inst] = static_cast<uint32_t>(nodes_.size());
      nodes_.push_back({inst});
    }
  }
  if (accessesOf(loop_).size() > kMostAccesses || !findStatements())
    return "it has more statements than the budget allows";
  if (statementCount() < 2) return "it is a single statement";
  std::string backwardDependence = addDependences();
  closeTransitively();
  return componentOf(0).count() == statementCount() ? backwardDependence : "";
}

bool StatementGraph::findStatements() {
  std::vector<uint32_t> roots;
  std::vector<uint32_t> results;
  for (uint32_t at = 0; at < nodes_.size(); ++at) {
    if (writesMemory(nodes_[at].inst)) roots.push_back(at);
    for (const Use& use : nodes_[at].inst->uses()) nodes_[at].isUsedAfterLoop |= !find(use.user());
    if (nodes_[at].isUsedAfterLoop) results.push_back(at);
  }
  // A result that the exit test or another statement computes anyway is no statement of its own.
  if (!markSlices(roots)) return false;
  for (const uint32_t result : results) {
    if (nodes_[result].statements.any()) continue;
    if (roots.size() == kMostStatements) return false;
    addSlice(result, static_cast<uint32_t>(roots.size()));
    roots.push_back(result);
  }
  std::erase_if(roots, [&](uint32_t root) { return nodes_[root].statements.count() > 1; });
  markSlices(roots);
  for (uint32_t statement = 0; statement < roots.size(); ++statement) successors_.emplace_back().set(statement);
  for (Node& node : nodes_) node.statements &= ~Set() >> (kMostStatements - roots.size());
  return true;
}

bool StatementGraph::markSlices(std::span<const uint32_t> roots) {
  if (roots.size() > kMostStatements) return false;
  for (Node& node : nodes_) node.statements.reset();
  // The exit test is part of every statement.
  addSlice(*find(findExitTests(loop_.header, loop_.latch)[0].block->terminator()), 0);
  for (Node& node : nodes_) {
    if (node.statements.any()) node.statements.set();
  }
  for (uint32_t statement = 0; statement < roots.size(); ++statement) addSlice(roots[statement], statement);
  return true;
}

void StatementGraph::addSlice(uint32_t root, uint32_t statement) {
  const ControlDependence& control = loop_.header->function().analysis<ControlDependence>();
  SmallVector<const Inst*, 32> pending{nodes_[root].inst};
  while (!pending.empty()) {
    const Inst* inst = pending.pop();
    const std::optional<uint32_t> at = find(inst);
    if (!at || nodes_[*at].statements[statement]) continue;
    nodes_[*at].statements.set(statement);
    for (const Inst* operand : inst->operands()) pending.push_back(operand);
    for (const Block* controller : control.controllers(inst->block())) pending.push_back(controller->terminator());
    if (!inst->is(Op::Phi)) continue;
    for (const Edge& edge : inst->block()->predecessors()) pending.push_back(edge.block->terminator());
  }
}

/// Returns the description of one that runs backwards, as some part of every cycle does.
std::string StatementGraph::addDependences() {
  const auto order = [&](const Inst* earlier, const Inst* later) {
    const Set& from = nodes_[*find(earlier)].statements;
    const Set& to = nodes_[*find(later)].statements;
    for (uint32_t statement = 0; statement < statementCount(); ++statement) {
      if (from[statement]) successors_[statement] |= to;
    }
    return from.any() && to.any() && (from | to).count() > 1;
  };
  std::string description;
  const std::vector<Inst*> accesses = accessesOf(loop_);
  for (size_t second = 1; second < accesses.size(); ++second) {
    for (size_t first = 0; first < second; ++first) {
      if (!writesMemory(accesses[first]) && !writesMemory(accesses[second])) continue;
      const Dependence dependence = dependenceBetween(accesses[first], accesses[second], loop_);
      if (dependence.kind == Dependence::Kind::None) continue;
      const Dependence::Level& level = dependence.levels[0];
      if (level.earlier || level.same) order(accesses[first], accesses[second]);
      if (level.later && order(accesses[second], accesses[first]) && description.empty()) {
        description = describeDependence(accesses[first], accesses[second], dependence);
      }
    }
  }
  return description.empty() ? "each of its statements overwrites what another reads" : description;
}

void StatementGraph::closeTransitively() {
  for (uint32_t via = 0; via < statementCount(); ++via) {
    for (Set& successors : successors_) {
      if (successors[via]) successors |= successors_[via];
    }
  }
  predecessors_.resize(statementCount());
  for (uint32_t from = 0; from < statementCount(); ++from) {
    for (uint32_t to = 0; to < statementCount(); ++to) predecessors_[to][from] = successors_[from][to];
  }
}

}  // namespace sprv
