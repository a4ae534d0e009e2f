// A subscript with one index and equal factors (strong SIV) is solved for its distance. Then each direction vector is
// tried on each equation with the GCD test and Banerjee's bounds test, of which the ZIV, weak-zero SIV and
// weak-crossing SIV tests are the cases with no or one index.
#include "analysis/loops/subscript_tests.h"

#include <algorithm>
#include <numeric>

#include "analysis/loops/modular.h"
#include "support/small_vector.h"

namespace sprv {
namespace {

using Level = Dependence::Level;

enum class Direction : uint8_t { Earlier, Same, Later, Any };
constexpr Direction kDirections[] = {Direction::Earlier, Direction::Same, Direction::Later};

/// Each level triples the work. Of a deeper nest, the innermost levels keep the directions that they have.
constexpr size_t kMostRefinedLevels = 5;
/// Numbers beyond this count as unbounded, which leaves room to add them up.
constexpr uint64_t kHuge = uint64_t{1} << 56;

bool& allows(Level& level, Direction direction) {
  return direction == Direction::Earlier ? level.earlier : direction == Direction::Same ? level.same : level.later;
}

/// The values that the left side of an equation can take: multiples of a divisor, in a range.
class ValueSet {
 public:
  /// Adds `factor * k` for any k from 0 to `last`.
  void addUnknown(int64_t factor, IterationLimit last) {
    if (factor == 0 || last == 0U) return;
    divisor_ = std::gcd(divisor_, magnitude(factor));
    if (fits(factor, last)) addOneOf({0, factor * static_cast<int64_t>(*last)});
  }

  /// Adds `first * i - second * j` for any i and j in this direction, of which there must be some.
  void addLevel(int64_t first, int64_t second, const LevelBounds& bounds, Direction direction) {
    if (magnitude(first) > kHuge || magnitude(second) > kHuge) {
      divisor_ = 1;
      bounded_ = false;
    } else if (direction == Direction::Any) {
      addUnknown(first, bounds.first);
      addUnknown(-second, bounds.second);
    } else if (direction == Direction::Same) {
      addUnknown(first - second, bounds.first && bounds.second ? std::min(bounds.first, bounds.second) : std::nullopt);
    } else if (direction == Direction::Earlier) {
      addOrderedPair(first, bounds.first, -second, bounds.second);
    } else {
      addOrderedPair(-second, bounds.second, first, bounds.first);
    }
  }

  bool mayHold(int64_t value, uint32_t width) const {
    if (!solveCongruence(divisor_, static_cast<uint64_t>(value), width)) return false;
    if (!bounded_) return true;
    // No two numbers of the range are congruent modulo a wider type.
    const bool isWide = lowBits(width) > 8 * kHuge;
    const uint64_t offset = (static_cast<uint64_t>(value) - static_cast<uint64_t>(least_)) & lowBits(width);
    const auto extent = static_cast<uint64_t>(most_ - least_);
    if (offset > extent) return false;
    const bool wraps = !isWide && extent - offset > lowBits(width);
    return wraps || divisor_ == 0 || magnitude(least_ + static_cast<int64_t>(offset)) % divisor_ == 0;
  }

 private:
  bool fits(int64_t factor, IterationLimit last) {
    bounded_ &= factor == 0 || (last && *last <= kHuge / magnitude(factor));
    return bounded_;
  }

  void addOneOf(std::initializer_list<int64_t> corners) {
    least_ += std::min(corners);
    most_ += std::max(corners);
    bounded_ &= magnitude(least_) <= kHuge && magnitude(most_) <= kHuge;
  }

  /// Adds `early * x + late * y` for x < y. The extremes lie at the corners of that region.
  void addOrderedPair(int64_t early, IterationLimit lastEarly, int64_t late, IterationLimit lastLate) {
    if (early == 0 && late == 0) return;
    divisor_ = std::gcd(divisor_, std::gcd(magnitude(early), magnitude(late)));
    if (!fits(early, lastLate) || !fits(late, lastLate)) return;
    const auto y = static_cast<int64_t>(*lastLate);
    const auto x = static_cast<int64_t>(std::min(lastEarly.value_or(*lastLate), *lastLate - 1));
    addOneOf({late, late * y, early * x + late * y, early * x + late * (x + 1)});
  }

  uint64_t divisor_ = 0;
  int64_t least_ = 0;
  int64_t most_ = 0;
  bool bounded_ = true;
};

/// Narrows `level` to the distances d with `factor * d == -constant`. False if there is none.
bool solveStrongSiv(const SubscriptEquation& equation, int64_t factor, const LevelBounds& bounds, Level& level) {
  const std::optional<Congruence> distances =
      solveCongruence(static_cast<uint64_t>(factor), 0 - static_cast<uint64_t>(equation.constant), equation.width);
  if (!distances) return false;
  const uint64_t mask = lowBits(distances->bits);
  // How far ahead and how far behind the nearest solutions lie, less one.
  const uint64_t ahead = (distances->residue - 1) & mask;
  const uint64_t behind = ~distances->residue & mask;
  const bool isEarlier = !bounds.second || ahead < *bounds.second;
  const bool isSame = distances->residue == 0;
  const bool isLater = !bounds.first || behind < *bounds.first;
  level.earlier &= isEarlier;
  level.same &= isSame;
  level.later &= isLater;

  const auto isOnlyOne = [&](uint64_t nearest, IterationLimit last) {
    return last && nearest < kHuge && *last - nearest - 1 <= mask;
  };
  std::optional<int64_t> distance;
  if (isEarlier && !isSame && !isLater && isOnlyOne(ahead, bounds.second)) distance = static_cast<int64_t>(ahead + 1);
  if (isLater && !isSame && !isEarlier && isOnlyOne(behind, bounds.first)) distance = -static_cast<int64_t>(behind + 1);
  if (distance && level.distance && distance != level.distance) return false;
  if (distance) level.distance = distance;
  return level.earlier || level.same || level.later;
}

/// The level of a strong SIV equation.
std::optional<size_t> strongLevelOf(const SubscriptEquation& equation) {
  std::optional<size_t> found;
  for (size_t at = 0; at < equation.levels.size(); ++at) {
    const auto [first, second] = equation.levels[at];
    if (first != second || (first != 0 && found)) return std::nullopt;
    if (first != 0) found = at;
  }
  return equation.unknowns.empty() ? found : std::nullopt;
}

/// Refines a direction vector level by level, and gathers the directions of those that pass.
class DirectionSearch {
 public:
  DirectionSearch(std::span<const SubscriptEquation> equations, std::span<const LevelBounds> bounds,
                  std::span<Level> levels)
      : equations_(equations),
        bounds_(bounds),
        levels_(levels),
        vector_(levels.size(), Direction::Any),
        passed_(std::min(levels.size(), kMostRefinedLevels), Level{nullptr, false, false, false}) {}

  bool run() {
    if (!refine(0)) return false;
    for (size_t at = 0; at < passed_.size(); ++at) {
      for (const Direction direction : kDirections) allows(levels_[at], direction) = allows(passed_[at], direction);
    }
    return true;
  }

 private:
  bool refine(size_t at) {
    if (!std::ranges::all_of(equations_, [&](const SubscriptEquation& equation) { return mayHold(equation); })) {
      return false;
    }
    if (at >= passed_.size() || at >= kMostRefinedLevels) return true;
    bool anyPassed = false;
    for (const Direction direction : kDirections) {
      vector_[at] = direction;
      if (allows(levels_[at], direction) && refine(at + 1)) anyPassed = allows(passed_[at], direction) = true;
    }
    vector_[at] = Direction::Any;
    return anyPassed;
  }

  bool mayHold(const SubscriptEquation& equation) const {
    ValueSet values;
    for (const auto& [factor, last] : equation.unknowns) values.addUnknown(factor, last);
    for (size_t at = 0; at < levels_.size(); ++at) {
      values.addLevel(equation.levels[at].first, equation.levels[at].second, bounds_[at], vector_[at]);
    }
    return values.mayHold(equation.constant, equation.width);
  }

  std::span<const SubscriptEquation> equations_;
  std::span<const LevelBounds> bounds_;
  std::span<Level> levels_;
  SmallVector<Direction> vector_;
  std::vector<Level> passed_;
};

}  // namespace

bool solveSubscripts(std::span<const SubscriptEquation> equations, std::span<const LevelBounds> bounds,
                     std::span<Level> levels) {
  for (size_t at = 0; at < levels.size(); ++at) {
    levels[at].earlier = bounds[at].second != 0U;
    levels[at].later = bounds[at].first != 0U;
  }
  for (const SubscriptEquation& equation : equations) {
    const std::optional<size_t> at = strongLevelOf(equation);
    if (at && !solveStrongSiv(equation, equation.levels[*at].first, bounds[*at], levels[*at])) return false;
  }
  if (!DirectionSearch(equations, bounds, levels).run()) return false;
  for (Level& level : levels) {
    if (!level.earlier && !level.later) level.distance = 0;
  }
  return true;
}

}  // namespace sprv
