#pragma once

#include <string>
#include <vector>

#include "analysis/loops/exit_tests.h"
#include "sprv/control_flow.h"

namespace sprv {

struct FusionPlan {
  /// Why the loops cannot be fused; empty if they can.
  std::string obstacle;
  Block* first = nullptr;
  Block* second = nullptr;
  ExitTest firstTest = {};
  ExitTest secondTest = {};
  /// What lies between the loops and goes before both. The rest of it goes after both.
  std::vector<Inst*> hoisted = {};
  uint32_t hints = 0;
};

/// The loop that follows `loop` with only straight-line code between them, or null.
const Loop* loopAfter(const Loop& loop);

/// `second` is `loopAfter(first)`.
FusionPlan planFusion(const Loop& first, const Loop& second, uint32_t mostLanes);

}  // namespace sprv
