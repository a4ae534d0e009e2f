// Mesa's RADV driver as a compiler for an AMD GPU that need not be there.
#pragma once

#include <vulkan/vulkan.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/spirv.h"

namespace sprv::bench {

/// What a pipeline needs to know of a module.
struct Layout {
  VkShaderStageFlagBits stage;
  std::string entryPoint;
  std::vector<std::map<uint32_t, VkDescriptorSetLayoutBinding>> sets;
};

/// Of the first compute or fragment entry point, if there is one.
std::optional<Layout> layoutOf(const Module& module);

struct MachineCode {
  uint64_t instructions = 0;
  uint64_t vgprs = 0;
  /// Spilled vector and scalar registers.
  uint64_t spills = 0;
  uint64_t wavesPerSimd = 0;
};

class Radv {
 public:
  /// Takes a name for RADV_FORCE_FAMILY, such as "navi21".
  explicit Radv(const std::string& family);
  Radv(const Radv&) = delete;
  Radv& operator=(const Radv&) = delete;
  ~Radv();

  const std::string& description() const { return description_; }
  /// Nothing if the driver refuses the module or crashes on it.
  std::optional<MachineCode> compile(const test::Words& words, const Layout& layout) const;

 private:
  VkPipelineShaderStageCreateInfo stage(const test::Words& words, VkShaderStageFlagBits kind, const char* name) const;
  VkPipelineLayout pipelineLayout(const Layout& layout) const;
  VkPipeline pipeline(const test::Words& words, const Layout& layout) const;
  std::map<std::string, uint64_t> statistics(VkPipeline pipeline, VkShaderStageFlagBits stage) const;

  VkInstance instance_ = VK_NULL_HANDLE;
  VkDevice device_ = VK_NULL_HANDLE;
  std::string description_;
  test::Words vertexShader_;
};

}  // namespace sprv::bench
