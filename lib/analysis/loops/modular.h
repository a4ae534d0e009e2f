// Arithmetic modulo a power of two, which is the arithmetic of SPIR-V's integers.
#pragma once

#include <bit>
#include <optional>

#include "sprv/type.h"

namespace sprv {

/// The numbers whose low `bits` bits are `residue`.
struct Congruence {
  uint64_t residue;
  uint32_t bits;
};

/// Every x with `factor * x == product` modulo 2^width; nothing if there is none.
constexpr std::optional<Congruence> solveCongruence(uint64_t factor, uint64_t product, uint32_t width) {
  factor &= lowBits(width);
  product &= lowBits(width);
  if (factor == 0) return product == 0 ? std::optional(Congruence{0, 0}) : std::nullopt;
  const auto twos = static_cast<uint32_t>(std::countr_zero(factor));
  if ((product & lowBits(twos)) != 0) return std::nullopt;
  const uint64_t odd = factor >> twos;
  uint64_t inverse = odd;  // Newton's iteration doubles the number of right bits each time
  while (odd * inverse != 1) inverse *= 2 - odd * inverse;
  return Congruence{((product >> twos) * inverse) & lowBits(width - twos), width - twos};
}

constexpr uint64_t magnitude(int64_t value) {
  return value < 0 ? 0 - static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
}

/// `base + factor * count` modulo 2^width, sign-extended.
constexpr int64_t addProduct(int64_t base, int64_t factor, int64_t count, uint32_t width) {
  return signExtend(static_cast<uint64_t>(base) + static_cast<uint64_t>(factor) * static_cast<uint64_t>(count), width);
}

}  // namespace sprv
