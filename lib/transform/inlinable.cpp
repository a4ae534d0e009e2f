#include "transform/inlinable.h"

#include "transform/single_return.h"

namespace sprv {
namespace {

bool changesItsArgument(const Inst* parameter) {
  if (!parameter->decorations()) return false;
  constexpr uint32_t kByVal = 2;
  for (const DecorationEntry& entry : parameter->decorations()->entries()) {
    const bool isCopied = entry.kind == Decoration::FuncParamAttr && entry.literals[0] == kByVal;
    // A handle or local variable that is passed is no more volatile for it.
    const bool isSharedPointer = parameter->type()->isPointer() &&
                                 parameter->type()->storageClass() != StorageClass::UniformConstant &&
                                 parameter->type()->storageClass() != StorageClass::Function;
    if (isCopied || (isSharedPointer && (entry.kind == Decoration::Volatile || entry.kind == Decoration::Coherent)))
      return true;
  }
  return false;
}

}  // namespace

bool isInlinable(const Function& callee) {
  for (const Inst* parameter : callee.parameters()) {
    if (changesItsArgument(parameter)) return false;
  }
  return !singleReturnNeedsIllegalPhi(callee);
}

}  // namespace sprv
