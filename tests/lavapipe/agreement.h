// Runs one shader on both the interpreter and lavapipe.
#pragma once

#include <span>
#include <string>

#include "sprv/execute.h"

namespace sprv::test {

/// How to read the buffers that a shader leaves.
struct Reading {
  uint32_t bytes = 4;
  bool isFloat = false;
  /// Floats may differ by this much, times their magnitude if that exceeds `floor`.
  double tolerance = 0;
  double floor = 0;
};

struct Agreement {
  /// The first scalar that differs; empty if none does.
  std::string difference;
  size_t offset = 0;
  /// Scalars that the shader changed, that the interpreter calls defined, and that agree.
  size_t count = 0;
};

/// Skips the test if there is no lavapipe.
Agreement runOnBoth(std::span<const uint32_t> words, ExecuteOptions options, const Reading& reading = {});

/// Independent of the interpreter's conversions. `value` is cut off towards zero to fit.
uint64_t floatBits(double value, uint32_t bytes);

}  // namespace sprv::test
