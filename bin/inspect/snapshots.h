// The text of a module as passes change it. The writer numbers ids afresh each time; here each keeps its first name.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "sprv/module.h"
#include "text/friendly_names.h"

namespace sprv::cli {

class Snapshots {
 public:
  /// A printable line for each instruction. It must be the same module each time.
  std::vector<std::string> take(const Module& module);

 private:
  void renumber(std::vector<uint32_t>& words, std::span<const void* const> owners);

  std::unordered_map<const void*, uint32_t> ids_;  // of instructions and blocks
  uint32_t nextId_ = 1;
  text::FriendlyNames names_;
};

}  // namespace sprv::cli
