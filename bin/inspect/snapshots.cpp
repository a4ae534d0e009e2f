#include "inspect/snapshots.h"

#include "binary/writer.h"
#include "inspect/printable.h"
#include "text/disassembler.h"

namespace sprv::cli {

std::vector<std::string> Snapshots::take(const Module& module) {
  Diagnostics diagnostics;
  std::vector<const void*> owners;
  std::vector<uint32_t> words = writeModule(module, diagnostics, owners);
  if (words.empty()) return {"; cannot be written: " + printable(diagnostics.front().message)};
  renumber(words, owners);

  const text::DecodedModule decoded = text::decode(words);
  names_.learn(decoded);
  std::vector<std::string> lines;
  for (const text::DecodedInstruction& instruction : decoded.instructions) {
    std::string line;
    text::printInstruction(decoded, instruction, names_, true, line);
    lines.push_back(printable(line));
  }
  return lines;
}

void Snapshots::renumber(std::vector<uint32_t>& words, std::span<const void* const> owners) {
  std::vector<uint32_t> lastingIds(owners.size());
  for (size_t id = 1; id < owners.size(); ++id) {
    lastingIds[id] = owners[id] ? ids_.try_emplace(owners[id], nextId_).first->second : nextId_;
    if (lastingIds[id] == nextId_) ++nextId_;
  }
  const auto replace = [&](const uint32_t& id) { words[static_cast<size_t>(&id - words.data())] = lastingIds.at(id); };
  const text::DecodedModule decoded = text::decode(words);
  for (const text::DecodedInstruction& instruction : decoded.instructions) {
    if (instruction.hasResult()) replace(instruction.result());
  }
  for (const text::DecodedOperand& operand : decoded.operands) {
    if (operand.form == text::DecodedOperand::Form::Id) replace(operand.words[0]);
  }
}

}  // namespace sprv::cli
