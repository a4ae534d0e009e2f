// The options of spirv-opt that hold for a whole run, and the flags of it that sprv refuses.
#include <algorithm>

#include "registry/registry.h"
#include "sprv/module.h"
#include "support/error.h"

namespace sprv {
namespace {

struct Environment {
  std::string_view name;
  uint32_t newestMinorVersion;
};

// clang-format off
constexpr Environment kEnvironments[] = {
    {"vulkan1.0", 0}, {"vulkan1.1", 3}, {"vulkan1.1spv1.4", 4}, {"vulkan1.2", 5}, {"vulkan1.3", 6}, {"vulkan1.4", 6},
    {"spv1.0", 0}, {"spv1.1", 1}, {"spv1.2", 2}, {"spv1.3", 3}, {"spv1.4", 4}, {"spv1.5", 5}, {"spv1.6", 6},
    {"opencl1.2", 0}, {"opencl2.0", 0}, {"opencl2.1", 0}, {"opencl2.2", 2},
    {"opencl1.2embedded", 0}, {"opencl2.0embedded", 0}, {"opencl2.1embedded", 0}, {"opencl2.2embedded", 2},
    {"opengl4.0", 0}, {"opengl4.1", 0}, {"opengl4.2", 0}, {"opengl4.3", 0}, {"opengl4.5", 0},
};

constexpr std::string_view kUnsupported[] = {
    "--amd-ext-to-khr", "--code-sink", "--convert-relaxed-to-half", "--convert-to-sampled-image",
    "--descriptor-array-scalar-replacement", "--descriptor-composite-scalar-replacement",
    "--descriptor-scalar-replacement", "--eliminate-dead-input-components", "--fix-func-call-param",
    "--graphics-robust-access", "--inline-entry-points-opaque", "--loop-peeling-threshold",
    "--modify-maximal-reconvergence", "--relax-float-ops", "--remove-dont-inline",
    "--replace-desc-array-access-using-var-index", "--replace-invalid-opcode", "--resolve-binding-conflicts",
    "--split-combined-image-sampler", "--spread-volatile-semantics", "--struct-packing", "--switch-descriptorset",
    "--upgrade-memory-model", "--workaround-1209",
};
// clang-format on

void setEnvironment(FlagState& state, std::string_view name) {
  const Environment* found = std::ranges::find(kEnvironments, name, &Environment::name);
  if (found == std::end(kEnvironments)) {
    std::string names;
    for (const Environment& environment : kEnvironments) names += fmt::format(" {}", environment.name);
    fail("--target-env: unknown environment '{}'; it must be one of{}", name, names);
  }
  state.options.maxVersion = spirvVersion(1, found->newestMinorVersion);
}

void setIdBound(FlagState& state, std::string_view value) {
  state.options.maxIdBound = parseCount("--max-id-bound", value);
  if (state.options.maxIdBound == 0) fail("--max-id-bound needs a number above 0");
}

void specialize(FlagState& state, std::string_view value) {
  for (Assignment& assignment : parseAssignments(value)) state.specialized.push_back(std::move(assignment));
}

void relaxTypes(FlagState& state, std::string_view /*value*/) { state.options.settings.beforeLegalization = true; }

/// For what holds without being asked for.
void alwaysSo(FlagState& /*state*/, std::string_view /*value*/) {}

constexpr FlagGroup kSetting = FlagGroup::Setting;
constexpr std::string_view kLayoutHelp = "Accept such layouts. Always so: layouts are neither checked nor changed.";

constexpr Flag kFlags[] = {
    {"--specialize", kSetting,
     "Before any pass, freeze these specialization constants, given by id or name, with these values.", specialize,
     FlagValue::Required, "ID=VALUE,..."},
    {"--target-env", kSetting, "Refuse a SPIR-V version that this environment, such as vulkan1.3, does not take.",
     setEnvironment, FlagValue::Required, "ENV"},
    {"--max-id-bound", kSetting, "Refuse an input or result whose id bound is above N (default 4194303).", setIdBound,
     FlagValue::Required, "N"},
    {"--skip-validation", kSetting, "Pass an invalid module through with a warning, instead of refusing it.",
     [](FlagState& state, std::string_view) { state.options.skipValidation = true; }},
    {"--before-hlsl-legalization", kSetting, "Accept what HLSL front ends emit before legalization.", relaxTypes},
    {"--relax-logical-pointer", kSetting, "Accept pointers in variables and results, and in the wrong storage class.",
     relaxTypes},
    {"--relax-struct-store", kSetting, "Accept the store of a struct to another struct type with the same members.",
     relaxTypes},
    {"--relax-block-layout", kSetting, kLayoutHelp, alwaysSo},
    {"--scalar-block-layout", kSetting, kLayoutHelp, alwaysSo},
    {"--workgroup-scalar-block-layout", kSetting, kLayoutHelp, alwaysSo},
    {"--skip-block-layout", kSetting, kLayoutHelp, alwaysSo},
    {"--compact-ids", kSetting, "Number ids from 1 without gaps. Always so.", alwaysSo},
    {"--canonicalize-ids", kSetting, "Give equal code equal ids, whatever the input's were. Always so.", alwaysSo},
    {"--flatten-decorations", kSetting, "Replace decoration groups with plain decorations. Always so.", alwaysSo},
};

}  // namespace

std::span<const Flag> dropInSettingFlags() { return kFlags; }

bool isUnsupportedFlag(std::string_view name) {
  return std::ranges::find(kUnsupported, name) != std::end(kUnsupported);
}

}  // namespace sprv
