// A module's five header words, and the comments that stand for them in assembly.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sprv::text {

inline constexpr size_t kVersionWord = 1;
inline constexpr size_t kGeneratorWord = 2;
inline constexpr size_t kBoundWord = 3;
inline constexpr size_t kSchemaWord = 4;

std::string formatHeader(std::span<const uint32_t> words);
/// The header that the comments at the top of `text` describe.
std::vector<uint32_t> parseHeader(std::string_view text, uint32_t defaultVersion);

}  // namespace sprv::text
