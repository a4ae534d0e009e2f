#pragma once

#include <initializer_list>
#include <span>

namespace sprv {

/// A read-only view for parameters, which also binds to a braced list: `builder.make(op, type, {x, y})`.
template <class T>
class Span : public std::span<const T> {
 public:
  using std::span<const T>::span;
  constexpr Span() = default;
  constexpr Span(std::span<const T> items) : std::span<const T>(items) {}
  constexpr Span(const std::initializer_list<T>& items) : std::span<const T>(items.begin(), items.size()) {}
};

/// A pair of iterators for a range-based `for`.
template <class Iterator>
class Range {
 public:
  constexpr Range(Iterator first, Iterator last) : first_(first), last_(last) {}
  constexpr Iterator begin() const { return first_; }
  constexpr Iterator end() const { return last_; }
  constexpr bool empty() const { return first_ == last_; }

 private:
  Iterator first_;
  Iterator last_;
};

/// Walks a linked list of instructions or blocks. The current node may be moved, and any node may be erased.
template <class Node>
class ListIterator {
 public:
  explicit ListIterator(Node* node = nullptr) : node_(node), next_(node ? node->next() : nullptr) {}
  Node* operator*() const { return node_; }
  bool operator==(const ListIterator& other) const { return node_ == other.node_; }
  ListIterator& operator++() {
    while (next_ && next_->isErased()) next_ = next_->next();
    return *this = ListIterator(next_);
  }

 private:
  Node* node_;
  Node* next_;
};

}  // namespace sprv
