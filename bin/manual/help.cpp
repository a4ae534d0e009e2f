#include "manual/help.h"

#include <algorithm>
#include <utility>

#include "manual/reference.h"
#include "sprv/version.h"
#include "support/error.h"

namespace sprv::cli {
namespace {

constexpr size_t kColumns = 100;
constexpr size_t kHelpColumn = 32;

/// `text` as lines that are indented to `indent`, with `lead` before them.
std::string wrapped(std::string lead, size_t indent, std::string_view text) {
  std::string lines;
  std::string line = std::move(lead);
  if (!line.empty() && line.size() + 2 > indent) lines = std::exchange(line, {}) + '\n';
  line.resize(indent, ' ');
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (line.size() > indent && line.size() + 1 + word.size() > kColumns) {
      lines += std::exchange(line, std::string(indent, ' ')) + '\n';
    }
    if (line.size() > indent) line += ' ';
    line += word;
  }
  return lines + line + '\n';
}

}  // namespace

std::string helpText() {
  std::string text = fmt::format("sprv-opt - {}\n\nUsage:\n", kPurpose);
  for (const std::string_view synopsis : kSynopses) text += fmt::format("  sprv-opt {}\n", synopsis);
  for (const std::string_view paragraph : kDescription) text += '\n' + wrapped({}, 0, paragraph);
  text += "\nExamples:\n";
  for (const Example& example : kExamples)
    text += fmt::format("  sprv-opt {}\n      {}\n", example.arguments, example.effect);
  for (const Section& section : referenceSections()) {
    text += fmt::format("\n{}:\n", section.title);
    for (const Entry& entry : section.entries) text += wrapped("  " + entry.synopsis(), kHelpColumn, entry.help);
  }
  return text + "\nExit status:\n" + wrapped({}, 2, kExitStatus);
}

std::string passList() {
  const std::vector<Entry> passes = entriesOf(FlagGroup::Pass);
  size_t width = 0;
  for (const Entry& pass : passes) width = std::max(width, pass.synopsis().size());
  std::string text;
  for (const Entry& pass : passes) text += fmt::format("{:<{}}  {}\n", pass.synopsis(), width, pass.help);
  return text;
}

std::string versionText() { return "sprv-opt " SPRV_VERSION; }

}  // namespace sprv::cli
