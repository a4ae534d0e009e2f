// Recognizes what people pass in place of SPIR-V, so that the error can say what to do.
#pragma once

#include <string_view>

namespace sprv::text {

/// The message for a file that holds no SPIR-V. Text must be in UTF-8, without a byte-order mark.
std::string_view describeForeignFile(std::string_view contents);

}  // namespace sprv::text
