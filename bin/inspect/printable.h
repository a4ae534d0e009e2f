// Names come from the shader and may hold any bytes. These functions make them safe to show.
#pragma once

#include <string>
#include <string_view>

namespace sprv::cli {

/// Valid UTF-8: each byte that is part of no character becomes U+FFFD.
std::string validUtf8(std::string_view text);
/// Valid UTF-8 on one line, with control characters as `\x1b`, so that it cannot command a terminal.
std::string printable(std::string_view text);

}  // namespace sprv::cli
