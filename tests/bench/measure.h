#pragma once

#include <functional>
#include <string>
#include <vector>

namespace sprv::bench {

/// The most bytes that `work` holds at once from operator new, which this program replaces.
size_t peakHeapOf(const std::function<void()>& work);

/// The median wall-clock seconds from a process's start to its end. It must succeed.
double processSeconds(const std::vector<std::string>& command);

}  // namespace sprv::bench
