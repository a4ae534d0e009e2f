// Gives each function one return.
//
//   if (c) return a;
//   return b;          =>   switch (0) { default: if (c) { r = a; break; } r = b; }  return r;
#include "dropin/dropin_passes.h"
#include "spirv/op_traits.h"
#include "transform/single_return.h"

namespace sprv {

Pass mergeReturns() {
  const auto run = [](Function& function, PassContext& /*context*/) {
    uint32_t returns = 0;
    for (const Block* block : function.blocks()) returns += isReturn(block->terminator()->op()) ? 1 : 0;
    if (returns > 1 && !singleReturnNeedsIllegalPhi(function)) makeSingleReturn(function);
  };
  return {.name = "merge-return", .onFunction = run, .runsOnce = true};
}

}  // namespace sprv
