#include "text/lexer.h"

#include <algorithm>
#include <utility>

namespace sprv::text {
namespace {

bool isSpace(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
bool endsWord(char letter) { return isSpace(letter) || letter == ';' || letter == '='; }

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) {
  lineEnd_ = text.substr(std::min(text.find_first_of("\r\n"), text.size()), 2);
  if (lineEnd_ != "\r\n") lineEnd_ = lineEnd_.starts_with('\r') ? "\r" : "\n";
  current_ = scan();
  following_ = scan();
}

std::string_view Lexer::take() { return std::exchange(current_, std::exchange(following_, scan())); }

bool Lexer::atInstructionBoundary() const { return current_.empty() || following_ == "=" || looksLikeOpcode(current_); }

std::string_view Lexer::scan() {
  const size_t size = text_.size();
  while (position_ < size && (isSpace(text_[position_]) || text_[position_] == ';')) {
    position_ = text_[position_] == ';' ? std::min(text_.find_first_of("\r\n", position_), size) : position_ + 1;
  }
  const size_t start = position_;
  if (start == size) return text_.substr(size);
  ++position_;
  if (text_[start] == '"') {
    while (position_ < size && text_[position_] != '"') position_ += text_[position_] == '\\' ? 2 : 1;
    if (position_++ >= size) failAt(positionOf(text_.substr(start)), "this string has no closing quote");
  } else if (text_[start] != '=') {
    while (position_ < size && !endsWord(text_[position_])) ++position_;
  }
  return text_.substr(start, position_ - start);
}

std::string Lexer::unquote(std::string_view token) const {
  std::string value;
  for (size_t at = 1; at + 1 < token.size(); ++at) {
    if (token[at] == '\\') ++at;
    if (token[at] == '\0') failAt(positionOf(token.substr(at)), "a string cannot hold a zero byte");
    // How the lines end is the editor's choice, and not that of the string's author.
    const bool endsLine = token.substr(at).starts_with(lineEnd_);
    value += endsLine ? '\n' : token[at];
    if (endsLine) at += lineEnd_.size() - 1;
  }
  return value;
}

}  // namespace sprv::text
