// Names come from the shader and may hold any bytes. These functions make them safe to show.
#pragma once

#include <string>
#include <string_view>

#include "sprv/diagnostic.h"

namespace sprv::cli {

/// Valid UTF-8: each byte that is part of no character becomes U+FFFD.
std::string validUtf8(std::string_view text);
/// Valid UTF-8 on one line, with control characters as `\x1b`, so that it cannot command a terminal.
std::string printable(std::string_view text);
/// `describe`, made printable, with a newline.
std::string messageOf(const Diagnostic& diagnostic, std::string_view fileName);

}  // namespace sprv::cli
