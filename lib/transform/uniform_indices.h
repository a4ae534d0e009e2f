#pragma once

#include "sprv/type.h"

namespace sprv {

/// Whether Vulkan requires an index on the way to `pointer` to be the same in all the invocations that use it, as in an
/// array of descriptors or push constants. Such an access must not move to where more invocations run together.
bool needsUniformIndex(const Inst* pointer);

}  // namespace sprv
