// -O, and the flags of the passes that it is made of, loops aside.
#include "registry/pipelines.h"
#include "registry/registry.h"

namespace sprv {
namespace {

template <Pass (*... Make)()>
void run(FlagState& state, std::string_view /*value*/) {
  (state.add(Make()), ...);
}

using namespace passes;
constexpr FlagGroup kPass = FlagGroup::Pass;

constexpr Flag kFlags[] = {
    {"-O", FlagGroup::Pipeline, "Optimize for speed, until nothing changes.",
     [](FlagState& state, std::string_view) { state.add(performancePipeline()); }},
    {"--inline-entry-points-exhaustive", kPass, "Inline all calls, within a growth budget.", run<inlining>},
    {"--eliminate-dead-functions", kPass, "Remove functions that no entry point or export reaches.",
     run<deadFunctions>},
    {"--eliminate-dead-variables", kPass, "Remove unused global variables and specialization constants.",
     run<deadGlobals>},
    {"--eliminate-dead-code-aggressive", kPass,
     "Remove all that no result needs: instructions, ifs, switches, loops, functions, resources and inputs.",
     run<deadCode, deadFunctions, deadGlobals>},
    {"--vector-dce", kPass, "Stop computing the components and members that are never read.", run<deadComponents>},
    {"--cfg-cleanup", kPass, "Fold constant branches; remove unreachable blocks, empty blocks and needless constructs.",
     run<controlFlowCleanup>},
    {"--merge-blocks", kPass, "Join each block with its only successor where possible.", run<blockMerging>},
    {"--private-to-local", kPass, "Move Private variables into the entry points that use them.",
     run<passes::privateToLocal>},
    {"--scalar-replacement", kPass,
     "Split local structs and arrays of up to N members (default 100; 0 for any) into variables.",
     [](FlagState& state, std::string_view value) {
       state.add(scalarReplacement(value.empty() ? 100 : parseCount("--scalar-replacement", value)));
     },
     FlagValue::Optional, "N"},
    {"--ssa-rewrite", kPass, "Turn local variables into values and phis.", run<ssa>},
    {"--simplify-instructions", kPass, "Fold constants and apply the algebraic and composite rules.",
     run<simplification>},
    {"--ccp", kPass, "Propagate constants, through branches and round loops.", run<constantPropagation>},
    {"--redundancy-elimination", kPass, "Reuse equal values, loads and samples; forward stores to loads.",
     run<valueNumbering>},
    {"--copy-propagate-arrays", kPass, "Read a copied array at its source; make tables of constants initializers.",
     run<arrayCopies>},
    {"--eliminate-dead-stores", kPass, "Remove stores that are overwritten or that write what is there.",
     run<deadStores>},
    {"--merge-component-loads", kPass, "Load a read-only vector once where several of its components are read.",
     run<componentLoads>},
    {"--buffer-outputs", kPass, "Keep an output that is read back in a local variable, and store it at the end.",
     run<outputBuffering>},
    {"--eliminate-common-uniform", kPass, "Load each uniform block once and extract its members. Not part of -O.",
     run<commonUniforms>},
    {"--hoist-common-values", kPass, "Share uniform loads and cheap values between separate branches.",
     run<commonValues>},
    {"--propagate-conditions", kPass, "Use what a dominating branch has established.", run<impliedConditions>},
    {"--branch-redundancy-elimination", kPass,
     "Move what all arms of a branch compute before it, and common tails after it.", run<branchRedundancy>},
    {"--if-conversion", kPass, "Replace ifs whose arms are cheap with selects.", run<ifConversion>},
    {"--reassociate", kPass, "Regroup sums and products to share, fold and hoist their terms.", run<reassociation>},
    {"--loop-invariant-code-motion", kPass, "Move invariant computations out of loops, within the register budget.",
     run<loopInvariants>},
};

}  // namespace

std::span<const Flag> coreFlags() { return kFlags; }

}  // namespace sprv
