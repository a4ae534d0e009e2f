// Decides in which pairs of iterations two linear subscripts can be equal, modulo 2^width.
#pragma once

#include <optional>
#include <vector>

#include "sprv/dependence.h"

namespace sprv {

/// The last iteration in which something runs; nothing if that is not known.
using IterationLimit = std::optional<uint64_t>;

/// A loop around both accesses.
struct LevelBounds {
  IterationLimit first;
  IterationLimit second;
};

/// One dimension of a pair of accesses. With i and j their iterations at a level, and k the value of an unknown, they
/// meet where the sum of all `first * i - second * j` and all `factor * k` is `constant`.
struct SubscriptEquation {
  struct Factors {
    int64_t first = 0;
    int64_t second = 0;
  };
  /// A number from 0 to `last`.
  struct Unknown {
    int64_t factor;
    IterationLimit last;
  };

  uint32_t width;
  int64_t constant;
  std::vector<Factors> levels;
  std::vector<Unknown> unknowns = {};
};

/// Narrows `levels` to what satisfies all the equations at once. False if nothing does.
bool solveSubscripts(std::span<const SubscriptEquation> equations, std::span<const LevelBounds> bounds,
                     std::span<Dependence::Level> levels);

}  // namespace sprv
