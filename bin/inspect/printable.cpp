#include "inspect/printable.h"

#include <bit>

#include "support/error.h"

namespace sprv::cli {
namespace {

/// The bytes of the character at the start of `text`; 0 if there is none.
size_t characterSize(std::string_view text) {
  constexpr uint32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto size = static_cast<size_t>(std::countl_one(lead));
  if (size == 0) return 1;
  if (size == 1 || size > 4 || size > text.size()) return 0;
  uint32_t code = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xC0) != 0x80) return 0;
    code = code << 6 | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  const bool isSurrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= kSmallest[size] && code <= 0x10FFFF && !isSurrogate ? size : 0;
}

}  // namespace

std::string validUtf8(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const size_t size = characterSize(text);
    result += size == 0 ? "\xEF\xBF\xBD" : text.substr(0, size);
    text.remove_prefix(size == 0 ? 1 : size);
  }
  return result;
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char letter : validUtf8(text)) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool isUpperControl = result.ends_with('\xC2') && byte < 0xA0;
    if (isUpperControl) result.pop_back();
    if (byte < ' ' || byte == 0x7F || isUpperControl) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += letter;
    }
  }
  return result;
}

std::string messageOf(const Diagnostic& diagnostic, std::string_view fileName) {
  return printable(describe(diagnostic, fileName)) + '\n';
}

}  // namespace sprv::cli
