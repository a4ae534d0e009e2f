// What the transforms that reorder the work of different iterations need to know of a loop, and how to say it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sprv/dependence.h"

namespace sprv {

/// Every pair of accesses is compared, so a loop with more than this is left alone.
inline constexpr size_t kMostAccesses = 512;

/// Why `inst` must keep its order with all else, as in "it has a barrier"; empty if dependences alone bind it.
std::string_view obstacleToReordering(const Inst* inst);
/// The same for all of `loop`, which must also be structured and have one way out.
std::string_view obstacleToReordering(const Loop& loop);

bool writesMemory(const Inst* inst);
/// Whether `inst` writes memory, or reads memory that can be written.
bool isAccess(const Inst* inst);
/// In program order.
std::vector<Inst*> accessesOf(const Loop& loop);

/// Such as "B[i + 1] is read in the next iteration, as B[i]". It speaks of the outermost level, and of the direction
/// that runs against program order if there is one. `first` precedes `second`.
std::string describeDependence(const Inst* first, const Inst* second, const Dependence& dependence);

/// Such as "lights[i].colour".
std::string describeAccess(const Inst* access);

}  // namespace sprv
