// The text of a module as passes change it. The writer numbers ids afresh each time; here each keeps its first name.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "sprv/module.h"
#include "text/friendly_names.h"

namespace sprv::cli {

/// A printable line for each instruction.
struct Snapshot {
  std::vector<std::string> lines;
  /// With names, decorations and declarations sorted by id. The writer orders them by first use, which most passes
  /// change.
  std::vector<std::string> linesForDiff;
};

class Snapshots {
 public:
  /// It must be the same module each time.
  Snapshot take(const Module& module);

 private:
  void renumber(std::vector<uint32_t>& words, std::span<const void* const> owners);

  std::unordered_map<const void*, uint32_t> ids_;  // of instructions and blocks
  uint32_t nextId_ = 1;
  text::FriendlyNames names_;
};

}  // namespace sprv::cli
