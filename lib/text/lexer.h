// Splits assembly into tokens.
#pragma once

#include <string>
#include <string_view>

#include "text/position.h"

namespace sprv::text {

constexpr bool looksLikeOpcode(std::string_view word) {
  return word.size() > 2 && word.starts_with("Op") && word[2] >= 'A' && word[2] <= 'Z';
}

/// A token is a view into the text, which tells where it stands. The empty token marks the end.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  std::string_view peek() const { return current_; }
  std::string_view take();
  /// Whether an opcode or `%result =` comes next, or nothing.
  bool atInstructionBoundary() const;
  /// What a quoted token stands for.
  std::string unquote(std::string_view token) const;
  TextPosition positionOf(std::string_view token, TextPosition earlier = {}) const {
    return text::positionOf(token, text_, earlier);
  }

 private:
  std::string_view scan();

  std::string_view text_;
  size_t position_ = 0;
  std::string_view lineEnd_;  // that of the first line
  std::string_view current_;
  std::string_view following_;
};

}  // namespace sprv::text
