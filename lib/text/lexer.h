// Splits assembly into tokens, and turns positions into lines and columns.
#pragma once

#include <string>
#include <string_view>

namespace sprv::text {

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
  [[noreturn]] void failAt(std::string_view token, std::string message) const;

 private:
  std::string_view scan();

  std::string_view text_;
  size_t position_ = 0;
  bool linesEndInCrLf_ = false;
  std::string_view current_;
  std::string_view following_;
};

/// `token` in quotes, cut short and made printable, for a message.
std::string excerpt(std::string_view token);

}  // namespace sprv::text
