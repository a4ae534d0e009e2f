// The passes that restructure loops. They work on structured loops whose counters are in SSA form.
#pragma once

#include "sprv/loop_fission.h"
#include "sprv/pass.h"

namespace sprv {

/// Removes loops that run at most once, and unrolls those with a constant trip count: hinted ones within a budget,
/// others where the result is no larger. Cheap enough for every round of -O.
Pass loopUnroll();
/// The same for -Os: a hint does not count, and the result must be smaller.
Pass loopUnrollForSize();

// These grow code, or undo one another, so each runs once in a stage. So does `loopFission`, which is public.
Pass loopUnrollPartial(uint32_t factor);
Pass loopPeeling();
Pass loopUnswitch();
/// `mostLanes` bounds the total pressure of a fused loop.
Pass loopFusion(uint32_t mostLanes);

/// Changes nothing: explains the trip count, pressure and dependences of every loop, and why it is still one.
Pass describeLoops();

}  // namespace sprv
