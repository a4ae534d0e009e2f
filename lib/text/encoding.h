#pragma once

#include <string>
#include <string_view>

namespace sprv::text {

/// The text of a file in UTF-8, without its byte-order mark. One that has none is taken as it is.
std::string toUtf8(std::string_view bytes);

}  // namespace sprv::text
