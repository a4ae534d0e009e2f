// The flags that hold for a whole run.
#include "registry/registry.h"

namespace sprv {
namespace {

template <bool Settings::*Setting>
void enable(FlagState& state, std::string_view /*value*/) {
  state.options.settings.*Setting = true;
}

void disable(FlagState& state, std::string_view names) {
  for (size_t first = 0; first <= names.size();) {
    const std::string_view name = names.substr(first, names.find(',', first) - first);
    state.disabled.emplace_back(name.starts_with("--") ? name.substr(2) : name);
    first += name.size() + 1;
  }
}

constexpr FlagGroup kSetting = FlagGroup::Setting;

constexpr Flag kFlags[] = {
    {"--fixed-point", kSetting, "Repeat all the passes given until none changes anything.",
     [](FlagState& state, std::string_view) { state.fixedPoint = true; }},
    {"--disable", kSetting, "Leave these passes out of every pipeline.", disable, FlagValue::Required, "PASS,..."},
    {"--strict-fp", kSetting, "Allow only floating-point rewrites that give the same bits.",
     enable<&Settings::strictFloat>},
    {"--preserve-bindings", kSetting, "Keep unused descriptors and push constants.",
     enable<&Settings::preserveBindings>},
    {"--preserve-interface", kSetting, "Keep unused inputs of the entry points.", enable<&Settings::preserveInterface>},
    {"--preserve-spec-constants", kSetting, "Keep unused specialization constants.",
     enable<&Settings::preserveSpecConstants>},
    {"--register-budget", kSetting,
     "Lengthen no live range where that takes the pressure above N 32-bit lanes (default 64).",
     [](FlagState& state, std::string_view value) {
       state.options.settings.registerBudget = parseCount("--register-budget", value);
     },
     FlagValue::Required, "N"},
    {"--explain", kSetting, "Describe each loop, and say what passes did or declined and why.",
     enable<&Settings::explain>},
    {"--verify", kSetting, "Execute input and output; if they differ, write nothing and name the pass.",
     [](FlagState& state, std::string_view) { state.options.verifyBehaviour = true; }},
    {"--validate-after-all", kSetting, "Run the verifier after each pass.", enable<&Settings::verifyEachPass>},
};

}  // namespace

std::span<const Flag> settingFlags() { return kFlags; }

}  // namespace sprv
