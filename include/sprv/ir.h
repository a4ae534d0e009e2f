// The whole IR: modules, functions, blocks, instructions, types, and the builder.
#pragma once

#include "sprv/builder.h"
#include "sprv/module.h"
