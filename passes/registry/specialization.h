// The passes that take values for specialization constants, which are text until a module gives them their types.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sprv/pass.h"

namespace sprv {

struct Assignment {
  /// A SpecId in decimal, or a name.
  std::string constant;
  std::string value;
  /// `value` is the constant's bit pattern, whatever its type.
  bool isBitPattern = false;

  bool isById() const { return constant.find_first_not_of("0123456789") == std::string::npos; }
};
using Assignments = std::vector<Assignment>;

/// "ID=VALUE,NAME=VALUE". Calls `fail` on bad text, as does the next.
Assignments parseAssignments(std::string_view text);
/// "ID:VALUE ID:VALUE".
Assignments parseDefaults(std::string_view text);

/// The module's named specialization constants.
using IdsByName = std::multimap<std::string, uint32_t>;
IdsByName idsByName(const Module& module);
/// The id, in decimal, that `assignment` is for. Calls `fail` if it has a name that means none or several.
std::string idOf(const Assignment& assignment, const IdsByName& ids);

/// Ids that a module lacks are ignored, as Vulkan ignores them.
Pass setSpecDefaults(Assignments assignments);
Pass freezeSpecConstants();
Pass foldSpecConstants();
Pass mergeSpecConstants();
/// Freezes the constants named, with the values given; of two values the later counts. A name that the module lacks is
/// an error, and an id gets a warning if `warnsOfAbsentIds`.
Stage specialization(const Assignments& assignments, bool warnsOfAbsentIds);

}  // namespace sprv
