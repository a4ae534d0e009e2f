// The few things that standard C++ cannot ask of the operating system.
#pragma once

#include <cstdint>
#include <cstdio>

namespace sprv::cli {

#ifdef _WIN32
constexpr bool isPathSeparator(char letter) { return letter == '/' || letter == '\\'; }
#else
constexpr bool isPathSeparator(char letter) { return letter == '/'; }
#endif

/// Call it first: makes the standard streams binary, and tunes the allocator.
void prepareProcess();
bool isTerminal(std::FILE* stream);
uint64_t processId();

inline constexpr size_t kHugePageBytes = size_t{2} << 20;
/// Memory that is never freed, in one huge page if the system obliges. Null if it has no such thing.
void* mapHugePage();

/// A rename that may replace `target`. Sets errno on failure.
bool replaceFile(const char* source, const char* target);

}  // namespace sprv::cli
