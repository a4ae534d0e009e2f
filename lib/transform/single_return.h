#pragma once

#include "sprv/function.h"

namespace sprv {

/// Leaves at most one return, outside every construct. Early returns become breaks from a one-case switch around the
/// body, which control-flow cleanup turns into plain selections where it can.
void makeSingleReturn(Function& function);

/// Whether that would take a phi of a type that allows none, which only HLSL legalization can mend.
bool singleReturnNeedsIllegalPhi(const Function& function);

}  // namespace sprv
