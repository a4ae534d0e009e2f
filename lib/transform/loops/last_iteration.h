#pragma once

#include <optional>

#include "analysis/loops/exit_tests.h"
#include "transform/loops/iteration_folder.h"

namespace sprv {

/// The iteration, counted from 0, in which a loop ends at the latest.
struct LastIteration {
  uint64_t number = 0;
  /// What ends it then. Without a block if nothing branches to the continue target.
  ExitTest test = {};
  /// The test is the last thing in an iteration, so this one runs in full.
  bool isWhole = true;

  uint64_t tripCount() const { return number + (isWhole ? 1 : 0); }
  /// What is known of that test in an iteration.
  IterationFolder::Decision decisionIn(uint64_t iteration) const;
};

/// Of a structured loop with an exit test that depends on constants alone. A plain counter is solved for; any other
/// recurrence, such as `x *= 0.5`, is followed up to iteration `patience`. This looks at little but the tests, so
/// failing is cheap.
std::optional<LastIteration> findLastIteration(Block* header, uint32_t patience, const FloatRules& rules);

}  // namespace sprv
