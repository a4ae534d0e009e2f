#pragma once

#include <vector>

#include "sprv/builder.h"

namespace sprv {

/// Copies instructions and blocks of one function into the same or another one. One cloner serves many copies, each
/// at a cost proportional to its own size.
class Cloner {
 public:
  explicit Cloner(Function& target) : target_(target) {}

  /// Forgets all mappings.
  void reset() { ++generation_; }
  void map(const Inst* original, Inst* copy) { values_[original] = {copy, generation_}; }
  /// The copy, or `original` itself if it has none.
  Inst* valueOf(Inst* original) const {
    return original->isLocal() && values_[original].generation == generation_ ? values_[original].copy : original;
  }
  Block* blockOf(Block* original) const {
    return original && blocks_[original].generation == generation_ ? blocks_[original].copy : original;
  }

  /// Copies `blocks`, which must be in structured order, with their merge declarations and all their edges out. An
  /// edge that leaves them brings its operand to the target's phis. Edges that enter them are not copied.
  /// An instruction that is mapped beforehand is not copied.
  void cloneBlocks(Span<Block*> blocks);
  /// Copies one instruction other than a phi or branch, with its debug records, to just before `position`.
  Inst* cloneBefore(Inst* original, Inst* position);
  /// Gives `heir` copies of the debug records that stand before `original`.
  void cloneRecords(const Inst* original, Inst* heir);

 private:
  template <class T>
  struct Mapping {
    T* copy = nullptr;
    uint32_t generation = 0;
  };

  Inst* copyOf(Inst* original);

  Function& target_;
  uint32_t generation_ = 1;
  InstMap<Mapping<Inst>> values_;
  BlockMap<Mapping<Block>> blocks_;
};

}  // namespace sprv
