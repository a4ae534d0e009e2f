#pragma once

#include "sprv/function.h"

namespace sprv {

/// Whether a copy of the body can stand for a call: the call itself does nothing that the copy would not, and joining
/// the returns gives valid code.
bool isInlinable(const Function& callee);

}  // namespace sprv
