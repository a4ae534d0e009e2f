#include "registry/pipelines.h"

#include "core_passes.h"
#include "loops/loop_passes.h"

namespace sprv {

namespace passes {
// clang-format off
Pass inlining()            { return {.name = "inline-entry-points-exhaustive", .onModule = inlineFunctions}; }
Pass deadFunctions()       { return {.name = "eliminate-dead-functions", .onModule = eliminateDeadFunctions}; }
Pass deadGlobals()         { return {.name = "eliminate-dead-variables", .onModule = eliminateDeadGlobals}; }
Pass privateToLocal()      { return {.name = "private-to-local", .onModule = sprv::privateToLocal}; }
Pass deadCode()            { return {"eliminate-dead-code-aggressive", eliminateDeadCode}; }
Pass deadComponents()      { return {"vector-dce", eliminateDeadComponents}; }
Pass controlFlowCleanup()  { return {"cfg-cleanup", cleanUpControlFlow}; }
Pass blockMerging()        { return {"merge-blocks", mergeBlocks}; }
Pass ssa()                 { return {"ssa-rewrite", constructSsa}; }
Pass simplification()      { return {"simplify-instructions", simplifyInstructions}; }
Pass constantPropagation() { return {"ccp", propagateConstants}; }
Pass valueNumbering()      { return {"redundancy-elimination", numberValues}; }
// clang-format on

Pass scalarReplacement(uint32_t maxMembers) {
  return {"scalar-replacement",
          [maxMembers](Function& function, PassContext&) { replaceAggregates(function, maxMembers); }};
}
}  // namespace passes

Pipeline performancePipeline() {
  using namespace passes;
  return {
      {.passes = {deadFunctions(), ssa(), inlining()}},
      {.passes = {passes::privateToLocal(), scalarReplacement(), ssa(), simplification(), constantPropagation(),
                  loopUnroll(), controlFlowCleanup(), valueNumbering(), deadComponents(), deadCode(), blockMerging(),
                  inlining(), deadFunctions(), deadGlobals()},
       .toFixedPoint = true},
  };
}

Pipeline explanationPipeline() { return {{.passes = {describeLoops()}}}; }

}  // namespace sprv
