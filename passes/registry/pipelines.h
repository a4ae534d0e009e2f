// The passes by name, and the pipelines made of them.
#pragma once

#include "sprv/pass.h"

namespace sprv {

namespace passes {
Pass inlining();
Pass deadFunctions();
Pass deadGlobals();
Pass deadCode();
Pass deadComponents();
Pass controlFlowCleanup();
Pass blockMerging();
Pass privateToLocal();
Pass scalarReplacement(uint32_t maxMembers = 0);
Pass arrayCopies();
Pass ssa();
Pass deadStores();
Pass componentLoads();
Pass commonUniforms();
Pass outputBuffering();
Pass simplification();
Pass constantPropagation();
Pass constantsAfterFolding();
Pass valueNumbering();
Pass impliedConditions();
Pass reassociation();
Pass ifConversion();
Pass branchRedundancy();
Pass commonValues();
Pass loopInvariants();
Pass thriftyLoopInvariants();
}  // namespace passes

/// -O.
Pipeline performancePipeline();
/// What --explain adds after all else.
Pipeline explanationPipeline();

}  // namespace sprv
