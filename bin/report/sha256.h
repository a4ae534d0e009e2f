#pragma once

#include <string>
#include <string_view>

namespace sprv::cli {

/// The SHA-256 of FIPS 180-4, as 64 hexadecimal digits.
std::string sha256(std::string_view bytes);

}  // namespace sprv::cli
