// Readable names for ids, from OpName, built-ins, types and constants, after the conventions of spirv-dis.
#pragma once

#include <string>
#include <unordered_map>

#include "text/decoder.h"

namespace sprv::text {

class FriendlyNames {
 public:
  /// Names the ids of `module` that have no name yet. Any other id is called by its number.
  void learn(const DecodedModule& module);
  /// Without the percent sign. No two ids share a name.
  std::string operator[](uint32_t id) const;

 private:
  void suggest(uint32_t id, std::string name);
  /// Empty if a number serves as well.
  std::string describe(const DecodedInstruction& instruction, std::span<const DecodedOperand> operands) const;

  std::unordered_map<uint32_t, std::string> names_;
  std::unordered_map<std::string, uint32_t> nextSuffix_;  // of each name in use
};

}  // namespace sprv::text
