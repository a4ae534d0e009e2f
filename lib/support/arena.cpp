#include "support/arena.h"

namespace sprv {
namespace {

// Below the size at which allocators map fresh pages, so that one module's chunks serve the next.
constexpr size_t kChunkSize = size_t{60} * 1024;

}  // namespace

Arena::~Arena() {
  while (last_) {
    Chunk* previous = last_->previous;
    ::operator delete(last_);
    last_ = previous;
  }
}

void Arena::grow(size_t size) {
  const size_t room = std::max(size, kChunkSize);
  last_ = new (::operator new(sizeof(Chunk) + room)) Chunk{last_};
  next_ = reinterpret_cast<std::byte*>(last_ + 1);
  end_ = next_ + room;
}

}  // namespace sprv
