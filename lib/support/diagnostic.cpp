#include "sprv/diagnostic.h"

#include "support/error.h"

namespace sprv {

std::string describe(const Diagnostic& diagnostic, std::string_view fileName) {
  std::string text(fileName);
  if (diagnostic.line != 0) text += fmt::format("{}{}:{}", text.empty() ? "" : ":", diagnostic.line, diagnostic.column);
  if (!text.empty()) text += ": ";
  if (diagnostic.wordOffset) text += fmt::format("word {}: ", *diagnostic.wordOffset);
  switch (diagnostic.severity) {
    case Severity::Error: text += "error: "; break;
    case Severity::Warning: text += "warning: "; break;
    case Severity::Note: text += "note: "; break;
  }
  return text + diagnostic.message;
}

void throwFailure(Severity severity, std::optional<size_t> wordOffset, fmt::string_view format,
                  fmt::format_args arguments) {
  throw Failure({severity, fmt::vformat(format, arguments), wordOffset});
}

}  // namespace sprv
