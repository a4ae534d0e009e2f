// Promoting an extension renames its instructions and keeps their numbers. A disassembler may be newer than the
// grammar that sprv was built with, and then writes names that the grammar lacks.
#pragma once

#include <string_view>
#include <utility>

namespace sprv::text {

/// Each name of SPIRV-Tools 2026.4, and what SDK 1.4.350 calls the same number.
inline constexpr std::pair<std::string_view, std::string_view> kRenames[] = {
    {"CooperativeMatrixPerElementOperationsEXT", "CooperativeMatrixPerElementOperationsNV"},
    {"CooperativeMatrixReductionsEXT", "CooperativeMatrixReductionsNV"},
    {"OpControlBarrierArriveEXT", "OpControlBarrierArriveINTEL"},
    {"OpControlBarrierWaitEXT", "OpControlBarrierWaitINTEL"},
    {"OpCooperativeMatrixConvertUseEXT", "OpCooperativeMatrixConvertNV"},
    {"OpCooperativeMatrixPerElementOpEXT", "OpCooperativeMatrixPerElementOpNV"},
    {"OpCooperativeMatrixReduceEXT", "OpCooperativeMatrixReduceNV"},
    {"RayTracingOpacityMicromapKHR", "RayTracingOpacityMicromapEXT"},
    {"SplitBarrierEXT", "SplitBarrierINTEL"},
};

/// Looks `name` up in an instruction set or operand kind, under its earlier name too.
template <class Table>
auto findByAnyName(const Table& table, std::string_view name) {
  const auto* found = table.find(name);
  for (const auto& [newer, earlier] : kRenames) {
    if (!found && name == newer) found = table.find(earlier);
  }
  return found;
}

}  // namespace sprv::text
