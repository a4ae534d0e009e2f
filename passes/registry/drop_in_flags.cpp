// The pipelines and passes of spirv-opt, beyond those that -O is made of.
#include <bit>

#include "dropin/dropin_passes.h"
#include "legalize/legalize_passes.h"
#include "registry/drop_in_pipelines.h"
#include "registry/pipelines.h"
#include "registry/registry.h"
#include "size/size_passes.h"
#include "support/error.h"
#include "text/numbers.h"

namespace sprv {
namespace {

template <Pass (*... Make)()>
void run(FlagState& state, std::string_view /*value*/) {
  (state.add(Make()), ...);
}

void applyConfigFile(FlagState& state, std::string_view path) {
  const std::vector<std::string> flags = readConfigFile(path);
  Diagnostics diagnostics;
  if (!guarded(diagnostics, [&] { applyFlags(flags, state); })) fail("{}: {}", path, diagnostics.front().message);
}

void legalize(FlagState& state, std::string_view /*value*/) {
  state.options.settings.beforeLegalization = true;
  state.add(legalizationPipeline());
}

void addLoadReduction(FlagState& state, std::string_view value) {
  const std::optional<uint64_t> bits =
      text::parseNumber(value.empty() ? "0.9" : value, *text::NumberType::floating(64));
  if (!bits || value.starts_with('-')) fail("--reduce-load-size needs a share such as 0.5, not '{}'", value);
  state.add(reduceLoadSize(std::bit_cast<double>(*bits)));
}

Pass allEqualStructs() { return mergeEqualStructs(false); }

/// The removal of unused globals, with everything in the interface kept.
Pass deadConstants() {
  const auto run = [removal = passes::deadGlobals()](Module& module, PassContext& context) {
    Settings settings = context.settings();
    settings.preserveBindings = settings.preserveInterface = true;
    Diagnostics none;
    PassContext cautious(settings, none);
    removal.onModule(module, cautious);
  };
  return {.name = "eliminate-dead-const", .onModule = run};
}

using namespace passes;
constexpr FlagGroup kPass = FlagGroup::Pass;

constexpr Flag kFlags[] = {
    {"-Os", FlagGroup::Pipeline, "Optimize for size. The result is never larger than the input.",
     [](FlagState& state, std::string_view) { state.add(sizePipeline()); }},
    {"--legalize-hlsl", FlagGroup::Pipeline,
     "Turn what an HLSL front end emits into SPIR-V for Vulkan, or say which instruction cannot be.", legalize},
    {"-Oconfig", FlagGroup::Pipeline, "Take the flags in this file, as if they stood here.", applyConfigFile,
     FlagValue::Required, "FILE"},

    {"--strip-debug", kPass, "Remove names, sources, lines and all other debug information.", run<stripDebug>},
    {"--strip-nonsemantic", kPass, "Remove non-semantic instructions and HLSL reflection.", run<stripNonSemantic>},
    {"--strip-reflect", kPass, "The same as --strip-nonsemantic.", run<stripNonSemantic>},
    {"--trim-capabilities", kPass, "Remove capabilities and extensions that nothing needs.", run<trimCapabilities>},
    {"--remove-unused-interface-variables", kPass,
     "Take the variables that an entry point never uses off its interface.", run<removeUnusedInterfaceVariables>},
    {"--remove-duplicates", kPass, "Merge equal structs. Other duplicate declarations never survive.",
     run<allEqualStructs>},
    {"--unify-const", kPass, "Merge equal expressions of specialization constants. Equal constants are always one.",
     run<mergeSpecConstants>},
    {"--eliminate-dead-const", kPass, "Remove unused specialization constants. Unused constants never survive.",
     run<deadConstants>},

    {"--set-spec-const-default-value", kPass, "Give specialization constants these defaults.",
     [](FlagState& state, std::string_view value) { state.add(setSpecDefaults(parseDefaults(value))); },
     FlagValue::Required, "\"ID:VALUE ...\""},
    {"--freeze-spec-const", kPass, "Make every specialization constant a constant with its default value.",
     run<freezeSpecConstants>},
    {"--fold-spec-const-op-composite", kPass,
     "Evaluate expressions of specialization constants as far as they are known.", run<foldSpecConstants>},

    {"--merge-return", kPass, "Give each function one return.", run<mergeReturns>},
    {"--wrap-opkill", kPass, "Move the kills that a continue construct reaches into a function of their own.",
     run<wrapKills>},
    {"--strength-reduction", kPass, "Multiply and divide by powers of two with shifts and masks.", run<reduceStrength>},
    {"--reduce-load-size", kPass,
     "Load only the used members of a struct or array, if they are less than this share of it (default 0.9).",
     addLoadReduction, FlagValue::Optional, "SHARE"},
    {"--combine-access-chains", kPass, "Make one access chain of a chain on a chain.", run<combineChains>},
    {"--convert-local-access-chains", kPass, "Turn constant accesses into local variables into extracts and inserts.",
     run<convertLocalChains>},

    {"--eliminate-dead-members", kPass,
     "Remove the members of buffers that nothing accesses; the rest keep their offsets.", run<eliminateDeadMembers>},
    {"--eliminate-dead-parameters", kPass, "Remove unused and constant parameters, and unused results.",
     run<pruneSignatures>},
    {"--merge-equal-functions", kPass, "Make one of the functions that have the same code.", run<mergeEqualFunctions>},
    {"--fix-storage-class", kPass, "Give pointers the storage class and layout of what they point into.",
     run<reconcileTypes>},
    {"--legalize-multidim-array", kPass, "Give arrays of descriptors one dimension.",
     run<combineChains, flattenResourceArrays>},
    {"--interpolate-fixup", kPass, "Interpolate inputs where their loaded values are interpolated.",
     run<interpolateInputs>},
    {"--fix-opextinst-opcodes", kPass, "Mark the debug information that refers forward.", run<markForwardReferences>},

    {"--eliminate-dead-branches", kPass, "The same as --cfg-cleanup.", run<controlFlowCleanup>},
    {"--eliminate-dead-inserts", kPass, "The same as --vector-dce.", run<deadComponents>},
    {"--eliminate-insert-extract", kPass, "The same as --simplify-instructions.", run<simplification>},
    {"--eliminate-local-multi-store", kPass, "The same as --ssa-rewrite.", run<ssa>},
    {"--eliminate-local-single-block", kPass, "The same as --ssa-rewrite, then --redundancy-elimination.",
     run<ssa, valueNumbering>},
    {"--eliminate-local-single-store", kPass, "The same as --ssa-rewrite.", run<ssa>},
    {"--local-redundancy-elimination", kPass, "The same as --redundancy-elimination.", run<valueNumbering>},
};

}  // namespace

std::span<const Flag> dropInFlags() { return kFlags; }

}  // namespace sprv
