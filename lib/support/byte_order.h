#pragma once

#include <cstdint>

namespace sprv {

constexpr uint32_t swapBytes(uint32_t word) {
  return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

}  // namespace sprv
