// The entry points of the passes outside loops/ and the drop-in folders. Each is described in its own file.
#pragma once

#include "sprv/pass.h"

namespace sprv {

// inline/
void inlineFunctions(Module& module, PassContext& context);

// cleanup/
void eliminateDeadCode(Function& function, PassContext& context);
void eliminateDeadComponents(Function& function, PassContext& context);
void eliminateDeadFunctions(Module& module, PassContext& context);
void eliminateDeadGlobals(Module& module, PassContext& context);
void cleanUpControlFlow(Function& function, PassContext& context);
void mergeBlocks(Function& function, PassContext& context);

// memory/
void privateToLocal(Module& module, PassContext& context);
/// Splits no aggregate of more than `maxMembers` members, unless that is 0.
void replaceAggregates(Function& function, uint32_t maxMembers);
void propagateArrayCopies(Function& function, PassContext& context);
void constructSsa(Function& function, PassContext& context);
void eliminateDeadStores(Function& function, PassContext& context);
void mergeComponentLoads(Function& function, PassContext& context);
void eliminateCommonUniforms(Function& function, PassContext& context);
void bufferOutputs(Module& module, PassContext& context);

// scalar/
void simplifyInstructions(Function& function, PassContext& context);
void propagateConstants(Function& function, PassContext& context);
/// The same, skipped where instruction simplification has left nothing for it.
void propagateConstantsAfterFolding(Function& function, PassContext& context);
void numberValues(Function& function, PassContext& context);
void propagateConditions(Function& function, PassContext& context);
void reassociate(Function& function, PassContext& context);

// motion/
void convertIfs(Function& function, PassContext& context);
void eliminateBranchRedundancy(Function& function, PassContext& context);
void hoistCommonValues(Function& function, PassContext& context);
void hoistLoopInvariants(Function& function, PassContext& context);
/// Spends fewer registers on what gains little.
void hoistLoopInvariantsThriftily(Function& function, PassContext& context);

}  // namespace sprv
