// Errors that point into a text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sprv::text {

struct TextPosition {
  size_t offset = 0;
  uint32_t line = 1;
  uint32_t column = 1;
};

/// Where `part`, a view into `text`, begins. Counting resumes from `earlier`.
TextPosition positionOf(std::string_view part, std::string_view text, TextPosition earlier = {});
[[noreturn]] void failAt(TextPosition position, std::string message);
/// `token` in quotes, cut short and made printable, for a message.
std::string excerpt(std::string_view token);

}  // namespace sprv::text
