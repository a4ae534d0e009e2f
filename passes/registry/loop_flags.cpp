#include "loops/loop_passes.h"
#include "registry/registry.h"
#include "support/error.h"

namespace sprv {
namespace {

uint32_t parsePositive(std::string_view flag, std::string_view value) {
  const uint32_t count = parseCount(flag, value);
  if (count == 0) fail("{} needs a number above 0", flag);
  return count;
}

void addFission(FlagState& state, std::string_view value) {
  const uint32_t mostLanes = parsePositive("--loop-fission", value);
  state.add(loopFission([mostLanes](const Pressure& pressure) { return pressure.total > mostLanes; }));
}

void addFusion(FlagState& state, std::string_view value) {
  state.add(loopFusion(parsePositive("--loop-fusion", value)));
}

void addPartialUnrolling(FlagState& state, std::string_view value) {
  state.add(loopUnrollPartial(parsePositive("--loop-unroll-partial", value)));
}

template <Pass (*kMake)()>
void add(FlagState& state, std::string_view /*value*/) {
  state.add(kMake());
}

constexpr Flag kFlags[] = {
    {"--loop-unroll", FlagGroup::Pass,
     "Fully unroll loops with a constant trip count that are marked Unroll or get no larger.", add<loopUnroll>},
    {"--loop-unroll-partial", FlagGroup::Pass, "Repeat the body of each loop marked Unroll N times.",
     addPartialUnrolling, FlagValue::Required, "N"},
    {"--loop-peeling", FlagGroup::Pass,
     "Move the first or last few iterations out of a loop where that removes a branch from it.", add<loopPeeling>},
    {"--loop-unswitch", FlagGroup::Pass,
     "Move branches on invariant, uniform conditions out of loops, with a copy of the loop for each arm.",
     add<loopUnswitch>},
    {"--loop-fission", FlagGroup::Pass, "Split innermost loops in which more than N 32-bit lanes are live.", addFission,
     FlagValue::Required, "N"},
    {"--loop-fusion", FlagGroup::Pass,
     "Join neighbouring loops with equal trip counts while at most N 32-bit lanes are live.", addFusion,
     FlagValue::Required, "N"},
};

}  // namespace

std::span<const Flag> loopFlags() { return kFlags; }

}  // namespace sprv
