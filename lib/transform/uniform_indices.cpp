#include "transform/uniform_indices.h"

#include "sprv/effects.h"

namespace sprv {

bool needsUniformIndex(const Inst* pointer) {
  const Inst* root = rootOf(pointer);
  const bool isPushConstant = root->type()->storageClass() == StorageClass::PushConstant;
  if (!isPushConstant && pointer->hasDecoration(Decoration::NonUniform)) return false;
  const Type* held = root->type()->pointee();
  const bool isDescriptorArray = root->hasDecoration(Decoration::Binding) && held && !held->isStruct();
  for (; pointer != root; pointer = pointer->pointer()) {
    for (uint32_t at = 1; at < pointer->operandCount(); ++at) {
      const bool matters = isPushConstant || (isDescriptorArray && at == 1 && pointer->pointer() == root);
      if (matters && pointer->operand(at)->isLocal()) return true;
    }
  }
  return false;
}

}  // namespace sprv
