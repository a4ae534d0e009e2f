#pragma once

#include <span>
#include <string>

namespace sprv::cli {

/// The hunks of a unified diff; empty if the lines are equal. It is anchored on the lines that occur once on each side,
/// as every definition in assembly does, and so takes O(n log n).
std::string unifiedDiff(std::span<const std::string> before, std::span<const std::string> after);

}  // namespace sprv::cli
