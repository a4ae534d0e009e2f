#include "registry/drop_in_pipelines.h"

#include <algorithm>

#include "dropin/dropin_passes.h"
#include "legalize/legalize_passes.h"
#include "loops/loop_passes.h"
#include "registry/pipelines.h"
#include "registry/specialization.h"
#include "size/size_passes.h"

namespace sprv {
namespace {

using namespace passes;

/// Narrows every load of which some member is unused.
constexpr double kAnyUnusedMember = 1;

std::vector<Pass> joined(std::vector<Pass> first, const std::vector<Pass>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

Pipeline sizePipeline() {
  // clang-format off
  const std::vector<Pass> shrinking = {
      // Memory to values.
      passByValue(), passes::privateToLocal(), scalarReplacement(), ssa(), arrayCopies(), componentLoads(),
      // What is known.
      simplification(), constantPropagation(), loopUnrollForSize(), controlFlowCleanup(),
      // What is repeated.
      valueNumbering(), impliedConditions(), branchRedundancy(), commonValues(), ifConversion(), reassociation(),
      // What is not needed.
      deadStores(), deadComponents(), eliminateDeadCalls(), deadCode(), blockMerging(),
      // Across functions.
      pruneSignatures(), mergeEqualFunctions(), deadFunctions(), deadGlobals()};
  // clang-format on
  return {
      {.passes = {deadFunctions(), foldSpecConstants(), mergeEqualStructs(true)}},
      // Only once functions are as small as they get is it known which are equal, and which are worth keeping.
      {.passes = shrinking, .toFixedPoint = true},
      {.passes = joined({inlineForSize()}, shrinking), .toFixedPoint = true},
      {.passes = {eliminateDeadMembers(), mergeEqualStructs(true), deadGlobals(), shareIndexConstants(), orderLoads(),
                  trimCapabilities()}},
  };
}

bool isStageForSize(const Stage& stage) {
  return std::ranges::any_of(sizePipeline(), [&](const Stage& own) {
    return std::ranges::equal(own.passes, stage.passes, {}, &Pass::name, &Pass::name);
  });
}

Pipeline legalizationPipeline() {
  // clang-format off
  const std::vector<Pass> resolving = {
      // Every resource into one function, and out of memory.
      inlineIllegalCalls(), reconcileTypes(), deadFunctions(), passes::privateToLocal(), scalarReplacement(), ssa(),
      reconcileTypes(), arrayCopies(), forwardTexelPointers(),
      // Which resource is meant.
      simplification(), constantPropagation(), loopUnroll(), controlFlowCleanup(), reduceLoadSize(kAnyUnusedMember),
      interpolateInputs(), useConstantOffsets(), valueNumbering(),
      // Which are not.
      deadComponents(), deadCode(), blockMerging(), deadGlobals()};
  // clang-format on
  return {
      {.passes = {deadFunctions(), wrapKills(), inlining(), reconcileTypes()}},
      {.passes = resolving, .toFixedPoint = true},
      // Choices among resources that are still there are real. They cost branches, so they come last.
      {.passes = joined({splitResourceAggregates()}, resolving), .toFixedPoint = true},
      {.passes = joined({branchOnResourceChoices(), deadCode(), flattenResourceArrays()}, resolving),
       .toFixedPoint = true},
      {.passes = {placeInterlocks(), markForwardReferences(), checkLegality()}},
  };
}

}  // namespace sprv
