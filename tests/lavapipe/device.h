// Runs compute shaders on lavapipe, Mesa's Vulkan driver for the CPU.
#pragma once

#include <vulkan/vulkan.h>

#include <span>
#include <vector>

#include "sprv/execute.h"

namespace sprv::test {

class Lavapipe {
 public:
  /// Null if the loader does not offer it.
  static const Lavapipe* find();
  Lavapipe(const Lavapipe&) = delete;
  Lavapipe& operator=(const Lavapipe&) = delete;
  ~Lavapipe();

  uint32_t subgroupSize() const { return subgroupSize_; }
  /// Returns `options.buffers` as the shader leaves them. All are in set 0; that of kUniformBinding is a uniform
  /// buffer and the others are storage buffers.
  std::vector<BufferContents> run(std::span<const uint32_t> words, const ExecuteOptions& options) const;

  static constexpr uint32_t kUniformBinding = 2;

 private:
  Lavapipe();
  void createDevice(VkPhysicalDevice physical);

  VkInstance instance_ = VK_NULL_HANDLE;
  VkDevice device_ = VK_NULL_HANDLE;
  uint32_t subgroupSize_ = 0;
};

}  // namespace sprv::test
