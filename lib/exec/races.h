// Which accesses of different invocations a barrier puts in order.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sprv/spirv.h"

namespace sprv::exec {

/// The latest accesses to a location: when they were, and a range that holds the invocations that made them.
struct Stamp {
  /// 0 if there was none.
  uint32_t time = 0;
  uint32_t first = 0;
  uint32_t last = 0;
};

struct History {
  Stamp write;
  Stamp read;
  /// The atomic that wrote last, or Nop if a store did.
  Op atomic = Op::Nop;
};

/// Invocations that pass barriers together.
struct Team {
  uint32_t first = 0;
  uint32_t size = 0;
  uint32_t lastBarrier = 0;

  bool hasOrdered(const Stamp& stamp) const {
    return stamp.time < lastBarrier && stamp.first >= first && stamp.last < first + size;
  }
};

/// One invocation at one moment.
struct Accessor {
  uint32_t invocation;
  uint32_t time;
  const Team& subgroup;
  const Team& workgroup;

  bool follows(const Stamp& stamp) const {
    return stamp.time == 0 || (stamp.first == invocation && stamp.last == invocation) || workgroup.hasOrdered(stamp) ||
           subgroup.hasOrdered(stamp);
  }
  void join(Stamp& stamp) const {
    stamp = follows(stamp) ? Stamp{time, invocation, invocation}
                           : Stamp{time, std::min(stamp.first, invocation), std::max(stamp.last, invocation)};
  }
};

}  // namespace sprv::exec
