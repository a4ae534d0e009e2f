// The steps of HLSL legalization that ordinary optimization does not take. Each is described in its own file.
#pragma once

#include "sprv/pass.h"

namespace sprv {

Pass reconcileTypes();
Pass inlineIllegalCalls();
Pass splitResourceAggregates();
Pass branchOnResourceChoices();
Pass flattenResourceArrays();
Pass interpolateInputs();
Pass useConstantOffsets();
Pass forwardTexelPointers();
Pass placeInterlocks();
Pass markForwardReferences();
/// Fails, naming the instruction, if anything is left that Vulkan forbids and legalization should have removed.
Pass checkLegality();

}  // namespace sprv
