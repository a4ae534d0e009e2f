#pragma once

#include <unordered_map>

#include "sprv/module.h"

namespace sprv {

/// Keeps global variables visible to a debugger when they move into a function.
class GlobalDescriptions {
 public:
  explicit GlobalDescriptions(Module& module);

  /// Declares `local` under the name and type of `global`, if the debug information has those.
  void declareAsLocal(const Inst* global, Inst* local);

 private:
  Module& module_;
  std::unordered_map<const Inst*, const Inst*> descriptions_;
};

}  // namespace sprv
