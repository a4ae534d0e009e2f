// The passes that exist because spirv-opt has a flag for them. Each is described in its own file.
#pragma once

#include "sprv/pass.h"

namespace sprv {

Pass stripDebug();
Pass stripNonSemantic();
Pass trimCapabilities();
Pass removeUnusedInterfaceVariables();
/// With `keepsNames`, structs that reflection can tell apart by their names stay apart.
Pass mergeEqualStructs(bool keepsNames);
Pass mergeReturns();
Pass wrapKills();
Pass reduceStrength();
/// Narrows a load if the share of its members that is used lies below `threshold`.
Pass reduceLoadSize(double threshold);
Pass combineChains();
Pass convertLocalChains();

}  // namespace sprv
