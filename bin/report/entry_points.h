#pragma once

#include <string>

#include "sprv/module.h"

namespace sprv::cli {

/// The JSON array that says, for each entry point, what became of its resources, inputs and outputs.
std::string entryPointsJson(const Module& before, const Module& after);

}  // namespace sprv::cli
