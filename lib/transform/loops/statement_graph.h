#pragma once

#include <bitset>
#include <string>
#include <vector>

#include "sprv/control_flow.h"

namespace sprv {

/// The statements of an innermost loop, and the order that they must keep if each ran as a loop of its own.
///
/// A statement is a write, or a value that is used after the loop, with all that it takes: operands, the branches that
/// lead to it, and the exit test. Statements may share instructions, and each then computes them for itself.
class StatementGraph {
 public:
  static constexpr size_t kMostStatements = 256;
  using Set = std::bitset<kMostStatements>;

  struct Node {
    Inst* inst;
    /// The statements that it is part of.
    Set statements = {};
    bool isUsedAfterLoop = false;
  };

  /// `slots` is scratch space, which must last as long as the graph does.
  StatementGraph(const Loop& loop, InstMap<uint32_t>& slots);

  /// Why the loop cannot be split; empty if it has at least two components.
  const std::string& obstacle() const { return obstacle_; }
  const Loop& loop() const { return loop_; }
  /// The loop's instructions, in order.
  std::span<const Node> nodes() const { return nodes_; }
  /// The position in `nodes()`; nothing for a value from outside the loop.
  std::optional<uint32_t> find(const Inst* value) const;
  uint32_t statementCount() const { return static_cast<uint32_t>(successors_.size()); }
  /// The statements that cannot run in a later loop than `statement`, itself included.
  const Set& predecessors(uint32_t statement) const { return predecessors_[statement]; }
  /// The strongly connected component.
  Set componentOf(uint32_t statement) const { return predecessors_[statement] & successors_[statement]; }

 private:
  std::string build();
  bool findStatements();
  bool markSlices(std::span<const uint32_t> roots);
  void addSlice(uint32_t root, uint32_t statement);
  std::string addDependences();
  void closeTransitively();

  const Loop& loop_;
  InstMap<uint32_t>& slots_;
  std::vector<Node> nodes_;
  std::vector<Set> successors_;
  std::vector<Set> predecessors_;
  std::string obstacle_;
};

}  // namespace sprv
