// The table of flags: the only place that names passes. Help, manual and completions are generated from it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "registry/specialization.h"
#include "sprv/optimize.h"

namespace sprv {

enum class FlagGroup : uint8_t { Pipeline, Setting, Pass };

enum class FlagValue : uint8_t {
  None,
  Optional,  ///< Only as `--flag=value`.
  Required,  ///< As `--flag=value` or `--flag value`.
};

/// What the flags have asked for so far.
struct FlagState {
  Options& options;
  std::vector<std::string> disabled = {};
  bool fixedPoint = false;
  /// Passes named one by one gather in this stage, the last of the pipeline.
  bool hasOpenStage = false;
  Assignments specialized = {};

  void add(Pass pass);
  void add(Pipeline pipeline);
};

struct Flag {
  std::string_view name;  ///< With its dashes.
  FlagGroup group;
  std::string_view help;
  /// Calls `fail` on a bad value.
  void (*apply)(FlagState& state, std::string_view value);
  FlagValue value = FlagValue::None;
  std::string_view valueName = {};
};

// The tables, one to a file.
std::span<const Flag> settingFlags();
std::span<const Flag> coreFlags();
std::span<const Flag> loopFlags();
std::span<const Flag> dropInFlags();
std::span<const Flag> dropInSettingFlags();

/// Every flag of the tables above, in their order.
std::vector<const Flag*> allFlags();
/// Takes `--flag` or `--flag=value`; null if there is no such flag.
const Flag* findFlag(std::string_view argument);
/// How many letters must change to make one word of the other, for suggestions.
size_t editDistance(std::string_view one, std::string_view other);
/// A flag of spirv-opt that sprv does not have.
bool isUnsupportedFlag(std::string_view name);
/// The flags in the file that -Oconfig names; calls `fail` if it cannot be read.
std::vector<std::string> readConfigFile(std::string_view path);
/// Calls `fail` on a bad flag.
void applyFlags(Span<std::string> flags, FlagState& state);
/// The value of a numeric flag; calls `fail`, naming `flag`, if it is not one.
uint32_t parseCount(std::string_view flag, std::string_view value);

}  // namespace sprv
