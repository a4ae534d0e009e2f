#include "text/position.h"

#include "support/error.h"

namespace sprv::text {

TextPosition positionOf(std::string_view part, std::string_view text, TextPosition earlier) {
  TextPosition position = earlier;
  for (; text.data() + position.offset < part.data(); ++position.offset) {
    const auto byte = static_cast<unsigned char>(text[position.offset]);
    if (byte == '\n' || (byte == '\r' && !text.substr(position.offset).starts_with("\r\n"))) {
      ++position.line;
      position.column = 1;
    } else if ((byte & 0xC0) != 0x80) {  // the first byte of a character
      ++position.column;
    }
  }
  return position;
}

void failAt(TextPosition position, std::string message) {
  throw Failure({Severity::Error, std::move(message), std::nullopt, position.line, position.column});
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
