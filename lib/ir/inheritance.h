// Which decorations an instruction takes over from those that it stands for.
#pragma once

#include "sprv/module.h"

namespace sprv {

/// `value` is about to take the uses of `original`: a resource stays marked as NonUniform.
void inheritOnReplacement(const Inst* original, Inst* value);

/// For one instruction that does the work of two: the restrictions of either, the freedoms of both.
const Decorations* commonFreedoms(Module& module, const Decorations* one, const Decorations* other);

/// The part of `set` that holds for a new instruction of type `type` that does some of its owner's work.
const Decorations* inheritedBy(Module& module, const Decorations* set, const Type* type);

/// NoSignedWrap and NoUnsignedWrap speak of one operation on particular operands.
const Decorations* withoutWrapPromises(Module& module, const Decorations* set);

}  // namespace sprv
