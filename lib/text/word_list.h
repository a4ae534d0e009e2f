// Modules written out as numbers, for a C array: `glslang -x` and `--vn`, `glslc -mfmt=c` and `num`, `xxd -i`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sprv::text {

/// The bytes of the module that `text` lists; nothing if no list in it begins with the magic number. Throws a Failure
/// if the list is malformed.
std::optional<std::string> parseWordList(std::string_view text);

}  // namespace sprv::text
