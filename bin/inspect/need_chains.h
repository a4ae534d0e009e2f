// Traces each instruction of an entry point to an effect that needs it, by the shortest chain.
#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "sprv/module.h"

namespace sprv::cli {

/// How one instruction matters to the next in a chain.
enum class Need : uint8_t {
  Effect,    ///< It matters by itself, and ends the chain.
  Operand,   ///< The next uses its value.
  Branch,    ///< It decides whether the next runs.
  PhiEdge,   ///< It decides which value the next, a phi, takes.
  Contents,  ///< It writes the next, a variable or parameter.
  Argument,  ///< It is passed as the next, a parameter.
  Result,    ///< It gives the next, a call, its value.
  Call,      ///< It calls the function that holds the next.
};

class NeedChains {
 public:
  struct Link {
    Need need;
    const Inst* next;
  };

  NeedChains(const Module& module, const EntryPoint& entryPoint);

  /// Null if no effect needs `inst`.
  const Link* linkOf(const Inst* inst) const;

 private:
  void survey(const Inst* inst);
  void follow(const Inst* inst);
  void mark(const Inst* inst, Need need, const Inst* next);

  /// What a variable, parameter or function needs, once something needs it.
  std::unordered_map<const Inst*, std::vector<Link>> sources_;
  std::unordered_map<const Function*, std::vector<const Inst*>> calls_;
  std::unordered_map<const Inst*, Link> links_;
  std::deque<const Inst*> pending_;
};

}  // namespace sprv::cli
