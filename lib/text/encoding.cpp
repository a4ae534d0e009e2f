#include "text/encoding.h"

#include <filesystem>

#include "support/error.h"

namespace sprv::text {

std::string toUtf8(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  const bool isBigEndian = bytes.starts_with("\xFE\xFF");
  if (!isBigEndian && !bytes.starts_with("\xFF\xFE")) return std::string(bytes);

  if (bytes.size() % 2 != 0) fail("this UTF-16 file is cut off in the middle of a character; write it again");
  std::u16string units;
  for (size_t at = 2; at < bytes.size(); at += 2) {
    const auto low = static_cast<unsigned char>(bytes[at + (isBigEndian ? 1 : 0)]);
    const auto high = static_cast<unsigned char>(bytes[at + (isBigEndian ? 0 : 1)]);
    units += static_cast<char16_t>(high << 8 | low);
  }
  try {
    // The standard library's one conversion that is not deprecated.
    const std::u8string text = std::filesystem::path(units).u8string();
    return {text.begin(), text.end()};
  } catch (const std::system_error&) {
    fail("the file begins like UTF-16 text but is not; save it as UTF-8");
  }
}

}  // namespace sprv::text
