#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace sprv {

constexpr uint64_t mixHash(uint64_t hash, uint64_t value) {
  return (std::rotl(hash, 23) ^ value) * 0x9E3779B97F4A7C15U;
}

/// An open-addressing table whose caller supplies hash and equality. It cannot be iterated, so hashing an address
/// never shows in the output.
template <class T>
class HashTable {
 public:
  explicit HashTable(size_t expected = 8) : slots_(std::bit_ceil(expected * 2 + 2)) {}

  template <class Equal>
  T* find(uint64_t hash, const Equal& equal) {
    const uint32_t tag = tagOf(hash);
    for (size_t at = tag & mask(); slots_[at].tag != 0; at = (at + 1) & mask()) {
      if (slots_[at].tag == tag && equal(slots_[at].item)) return &slots_[at].item;
    }
    return nullptr;
  }

  T& insert(uint64_t hash, const T& item) {
    if (++count_ * 2 > slots_.size()) {
      std::vector<Slot> old(slots_.size() * 4);
      old.swap(slots_);
      for (const Slot& slot : old) {
        if (slot.tag != 0) place(slot);
      }
    }
    return place({item, tagOf(hash)});
  }

 private:
  struct Slot {
    T item{};
    uint32_t tag = 0;  // 0 marks a free slot
  };

  static uint32_t tagOf(uint64_t hash) { return static_cast<uint32_t>(hash >> 33) | 0x80000000U; }
  size_t mask() const { return slots_.size() - 1; }
  T& place(const Slot& slot) {
    size_t at = slot.tag & mask();
    while (slots_[at].tag != 0) at = (at + 1) & mask();
    slots_[at] = slot;
    return slots_[at].item;
  }

  std::vector<Slot> slots_;
  size_t count_ = 0;
};

inline uint64_t mixHash(uint64_t hash, const void* address) {
  return mixHash(hash, reinterpret_cast<uintptr_t>(address));
}

}  // namespace sprv
