#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace sprv::random {

/// Seeded choices. The standard fixes this engine's numbers, but not those of its distributions.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  uint32_t below(size_t limit) { return static_cast<uint32_t>(engine_() % limit); }
  int between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }
  bool percent(uint32_t chance) { return below(100) < chance; }

  template <class T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }
  template <class T>
  const T& pick(const std::vector<T>& items) {
    return items[below(items.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace sprv::random
