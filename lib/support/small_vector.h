#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <new>
#include <span>
#include <type_traits>

namespace sprv {

/// A vector of trivially copyable items whose first `N` need no allocation.
template <class T, size_t N = 8>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  SmallVector() {}  // NOLINT(modernize-use-equals-default): `SmallVector v{}` must not clear the storage
  explicit SmallVector(size_t count, T value = T()) { resize(count, value); }
  SmallVector(std::initializer_list<T> items) { append({items.begin(), items.size()}); }
  explicit SmallVector(std::span<const T> items) { append(items); }
  SmallVector(const SmallVector& other) { append(other); }
  SmallVector& operator=(const SmallVector& other) {
    if (this == &other) return *this;
    clear();
    append(other);
    return *this;
  }
  ~SmallVector() { release(); }

  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](size_t at) { return data_[at]; }
  const T& operator[](size_t at) const { return data_[at]; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }
  bool contains(const T& item) const { return std::find(begin(), end(), item) != end(); }
  bool operator==(const SmallVector& other) const { return std::equal(begin(), end(), other.begin(), other.end()); }

  void clear() { size_ = 0; }
  void push_back(T item) {
    if (size_ == capacity_) [[unlikely]]
      grow(size_ + 1);
    data_[size_++] = item;
  }
  T pop() { return data_[--size_]; }
  void append(std::span<const T> items) {
    if (size_ + items.size() > capacity_) [[unlikely]]
      grow(size_ + items.size());
    for (const T& item : items) data_[size_++] = item;
  }
  void resize(size_t count, T value = T()) {
    if (count > capacity_) [[unlikely]]
      grow(count);
    if (count > size_) std::fill(end(), data_ + count, value);
    size_ = static_cast<uint32_t>(count);
  }
  void erase(size_t at) {
    std::copy(data_ + at + 1, end(), data_ + at);
    --size_;
  }

 private:
  static constexpr size_t kItemSize = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer

  void release() {
    if (capacity_ > N) [[unlikely]]
      ::operator delete(data_);
  }
  void grow(size_t needed) {
    const size_t capacity = std::max(needed, size_t{capacity_} * 2);
    void* larger = ::operator new(capacity* kItemSize);
    std::memcpy(larger, data_, size_ * kItemSize);
    release();
    data_ = static_cast<T*>(larger);
    capacity_ = static_cast<uint32_t>(capacity);
  }

  alignas(T) std::byte storage_[N * kItemSize];
  T* data_ = reinterpret_cast<T*>(storage_);
  uint32_t size_ = 0;
  uint32_t capacity_ = N;
};

}  // namespace sprv
