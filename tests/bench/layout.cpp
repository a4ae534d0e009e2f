#include <algorithm>

#include "bench/radv.h"
#include "sprv/module.h"

namespace sprv::bench {
namespace {

/// For an array whose length the module leaves open.
constexpr uint32_t kDescriptorsInOpenArray = 64;

VkDescriptorType imageDescriptorType(const Type* image) {
  const auto dimension = static_cast<Dim>(image->literal(0));
  const bool isStorage = image->literal(4) == 2;
  if (dimension == Dim::SubpassData) return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
  if (dimension == Dim::Buffer) {
    return isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  }
  return isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

VkDescriptorType descriptorType(const Type* type, StorageClass storage) {
  switch (type->op()) {
    case Op::TypeImage: return imageDescriptorType(type);
    case Op::TypeSampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
    case Op::TypeSampledImage: return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case Op::TypeAccelerationStructureKHR: return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    default:
      return storage == StorageClass::Uniform && !type->hasDecoration(Decoration::BufferBlock)
                 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                 : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  }
}

void addBinding(Layout& layout, const Inst* variable, uint32_t set, uint32_t binding) {
  const Type* type = variable->type()->pointee();
  uint32_t count = 1;
  for (; type->isArray() || type->is(Op::TypeRuntimeArray); type = type->member()) {
    count *= type->memberCount() != 0 ? type->memberCount() : kDescriptorsInOpenArray;
  }
  layout.sets.resize(std::max<size_t>(layout.sets.size(), set + 1));
  const VkDescriptorSetLayoutBinding wanted = {binding, descriptorType(type, variable->type()->storageClass()), count,
                                               VK_SHADER_STAGE_ALL, nullptr};
  VkDescriptorSetLayoutBinding& present = layout.sets[set].try_emplace(binding, wanted).first->second;
  // HLSL puts a texture and its sampler on one binding.
  const bool hasSampler =
      present.descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER || wanted.descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER;
  if (hasSampler && present.descriptorType != wanted.descriptorType) {
    present.descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  }
  present.descriptorCount = std::max(present.descriptorCount, count);
}

}  // namespace

std::optional<Layout> layoutOf(const Module& module) {
  const auto entry = std::find_if(module.entryPoints.begin(), module.entryPoints.end(), [](const EntryPoint& point) {
    return point.model == ExecutionModel::GLCompute || point.model == ExecutionModel::Fragment;
  });
  if (entry == module.entryPoints.end()) return std::nullopt;
  const bool isCompute = entry->model == ExecutionModel::GLCompute;
  Layout layout{isCompute ? VK_SHADER_STAGE_COMPUTE_BIT : VK_SHADER_STAGE_FRAGMENT_BIT, entry->name, {}};
  for (const Inst* variable : module.globals) {
    const std::optional<uint32_t> binding = variable->decorationValue(Decoration::Binding);
    if (variable->is(Op::Variable) && binding) {
      addBinding(layout, variable, variable->decorationValue(Decoration::DescriptorSet).value_or(0), *binding);
    }
  }
  return layout;
}

}  // namespace sprv::bench
