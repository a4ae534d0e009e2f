#pragma once

#include "sprv/control_flow.h"

namespace sprv {

/// Removes the selection at `header`, which always takes its edge `successor`. Breaks to its merge block become the
/// arms of plain selections. False, with nothing changed, where that would take flags or copies of code.
///
/// The analyses may predate other calls, as long as those were not for constructs around or inside this one.
bool dissolveSelection(Block* header, uint32_t successor, const ConstructTree& constructs,
                       const DominatorTree& dominators);

}  // namespace sprv
