#pragma once

#include "sprv/type.h"

namespace sprv {

/// Input may have equal lengths from two constants. What we make must not: spirv-val compares their ids.
enum class ArrayLengths : uint8_t { EqualValue, SameConstant };

/// Whether two types differ only in their decorations, so that OpCopyLogical converts between them.
bool matchLogically(const Type* one, const Type* other, ArrayLengths lengths);

}  // namespace sprv
