#pragma once

#include "analysis/loops/exit_tests.h"
#include "sprv/scalar_evolution.h"

namespace sprv {

/// A comparison of a counter, which is linear in a loop, with a bound that does not change there.
struct CounterComparison {
  Relation relation;
  Evolution start;
  Evolution step;
  Evolution bound;
  bool operator==(const CounterComparison&) const = default;

  /// What holds if `condition` is `outcome`; nothing if it is no such comparison.
  static std::optional<CounterComparison> of(const Inst* condition, bool outcome, const Loop& loop,
                                             const ScalarEvolution& evolution);
  /// The first iteration in which it does not hold, if that is one number.
  std::optional<uint64_t> firstFailure() const;
};

/// `evolution` must know the values of `loop` and the counts of the loops around it.
TripCount countTrips(const Loop& loop, const LoopForest& forest, const ScalarEvolution& evolution);

}  // namespace sprv
