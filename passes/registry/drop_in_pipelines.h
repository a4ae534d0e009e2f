#pragma once

#include "sprv/pass.h"

namespace sprv {

/// -Os.
Pipeline sizePipeline();
/// Whether it is one of those of -Os, and so has no purpose but a smaller module.
bool isStageForSize(const Stage& stage);
/// --legalize-hlsl.
Pipeline legalizationPipeline();

}  // namespace sprv
