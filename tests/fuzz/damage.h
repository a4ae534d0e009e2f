#pragma once

#include "random/dice.h"
#include "support/spirv.h"

namespace sprv::fuzz {

/// Makes one change that leaves the lengths of the instructions sound, so that the module gets past the decoder and
/// may reach the passes, as one with random bytes changed rarely does.
test::Words damageInstruction(const test::Words& words, random::Dice& dice);

}  // namespace sprv::fuzz
