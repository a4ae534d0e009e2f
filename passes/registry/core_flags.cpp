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
};

}  // namespace

std::span<const Flag> coreFlags() { return kFlags; }

}  // namespace sprv
