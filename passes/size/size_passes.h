// The passes that only -Os needs, because it keeps functions and counts declarations. Each is described in its own
// file.
#pragma once

#include "sprv/pass.h"

namespace sprv {

Pass inlineForSize();
Pass passByValue();
Pass pruneSignatures();
Pass eliminateDeadCalls();
Pass mergeEqualFunctions();
Pass eliminateDeadMembers();
Pass shareIndexConstants();
Pass orderLoads();

}  // namespace sprv
