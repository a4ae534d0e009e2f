#include "text/lexer.h"

#include <algorithm>
#include <utility>

#include "support/error.h"

namespace sprv::text {
namespace {

bool isSpace(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
bool endsWord(char letter) { return isSpace(letter) || letter == ';' || letter == '='; }
bool startsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) {
  linesEndInCrLf_ = text.substr(0, text.find('\n')).ends_with('\r');
  current_ = scan();
  following_ = scan();
}

std::string_view Lexer::take() { return std::exchange(current_, std::exchange(following_, scan())); }

bool Lexer::atInstructionBoundary() const {
  if (current_.empty() || following_ == "=") return true;
  return current_.size() > 2 && current_.starts_with("Op") && current_[2] >= 'A' && current_[2] <= 'Z';
}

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
    if (position_++ >= size) failAt(text_.substr(start), "this string has no closing quote");
  } else if (text_[start] != '=') {
    while (position_ < size && !endsWord(text_[position_])) ++position_;
  }
  return text_.substr(start, position_ - start);
}

std::string Lexer::unquote(std::string_view token) const {
  std::string value;
  for (size_t at = 1; at + 1 < token.size(); ++at) {
    if (token[at] == '\\') ++at;
    // Where every line ends so, the carriage return came from the editor and not from the string's author.
    if (linesEndInCrLf_ && token.substr(at).starts_with("\r\n")) ++at;
    if (token[at] == '\0') failAt(token.substr(at), "a string cannot hold a zero byte");
    value += token[at];
  }
  return value;
}

void Lexer::failAt(std::string_view token, std::string message) const {
  const std::string_view before = text_.substr(0, static_cast<size_t>(token.data() - text_.data()));
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  throw Failure({Severity::Error, std::move(message), std::nullopt,
                 static_cast<uint32_t>(std::ranges::count(before, '\n') + 1),
                 static_cast<uint32_t>(std::ranges::count_if(line, startsCharacter) + 1)});
}

std::string excerpt(std::string_view token) {
  constexpr size_t kLongest = 60;
  std::string text = "'";
  for (const char letter : token.substr(0, kLongest)) {
    const bool isPrintable = letter >= ' ' && letter <= '~';
    text += isPrintable ? std::string(1, letter) : fmt::format("\\x{:02x}", static_cast<unsigned char>(letter));
  }
  return text + (token.size() > kLongest ? "...'" : "'");
}

}  // namespace sprv::text
