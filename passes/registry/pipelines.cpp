#include "registry/pipelines.h"

#include "core_passes.h"
#include "loops/loop_passes.h"
#include "registry/specialization.h"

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
Pass constantsAfterFolding() { return {"ccp", propagateConstantsAfterFolding}; }
Pass valueNumbering()      { return {"redundancy-elimination", numberValues}; }
Pass outputBuffering()     { return {.name = "buffer-outputs", .onModule = bufferOutputs}; }
Pass arrayCopies()         { return {"copy-propagate-arrays", propagateArrayCopies}; }
Pass deadStores()          { return {"eliminate-dead-stores", eliminateDeadStores}; }
Pass componentLoads()      { return {"merge-component-loads", mergeComponentLoads}; }
Pass commonUniforms()      { return {.name = "eliminate-common-uniform", .onFunction = eliminateCommonUniforms, .runsOnce = true}; }
Pass impliedConditions()   { return {"propagate-conditions", propagateConditions}; }
Pass reassociation()       { return {.name = "reassociate", .onFunction = reassociate, .repeatsItself = true}; }
Pass ifConversion()        { return {.name = "if-conversion", .onFunction = convertIfs, .repeatsItself = true}; }
Pass branchRedundancy()    { return {.name = "branch-redundancy-elimination", .onFunction = eliminateBranchRedundancy, .repeatsItself = true}; }
Pass commonValues()        { return {.name = "hoist-common-values", .onFunction = hoistCommonValues, .repeatsItself = true}; }
Pass loopInvariants()      { return {.name = "loop-invariant-code-motion", .onFunction = hoistLoopInvariants, .repeatsItself = true}; }
Pass thriftyLoopInvariants() { return {.name = "loop-invariant-code-motion", .onFunction = hoistLoopInvariantsThriftily, .repeatsItself = true}; }
// clang-format on

Pass scalarReplacement(uint32_t maxMembers) {
  return {"scalar-replacement",
          [maxMembers](Function& function, PassContext&) { replaceAggregates(function, maxMembers); }};
}
}  // namespace passes

Pipeline performancePipeline() {
  using namespace passes;
  // clang-format off
  return {
      // Callees are cheaper to copy once their variables are values.
      {.passes = {deadFunctions(), foldSpecConstants(), ssa(), inlining(), passes::privateToLocal(), outputBuffering()}},
      {.passes = {
           // Memory to values.
           scalarReplacement(), ssa(), arrayCopies(), componentLoads(),
           // What is known.
           simplification(), constantsAfterFolding(), loopUnroll(), controlFlowCleanup(),
           valueNumbering(), ifConversion(), blockMerging(),
           // What is better done elsewhere, or once.
           reassociation(), thriftyLoopInvariants(), commonValues(), branchRedundancy(),
           // What is not needed.
           impliedConditions(), deadStores(), deadComponents(), deadCode(),
           // What all that has made possible across functions.
           inlining(), deadFunctions(), passes::privateToLocal(), deadGlobals()},
       .toFixedPoint = true},
  };
  // clang-format on
}

Pipeline explanationPipeline() { return {{.passes = {describeLoops()}}}; }

}  // namespace sprv
