#pragma once

#include "sprv/type.h"
#include "support/small_vector.h"

namespace sprv {

/// A pointer as all the indices of the access chains that make it.
struct AccessPath {
  const Inst* base;
  SmallVector<const Inst*> indices = {};

  /// How many leading indices choose a descriptor. Two descriptors may name one buffer, so these tell nothing apart.
  uint32_t descriptorDimensions() const;
};

AccessPath pathOf(const Inst* pointer);

/// Whether two pointers may overlap, whenever each of them was computed.
bool mayEverOverlap(const Inst* one, const Inst* other);

}  // namespace sprv
