// The entry point for libFuzzer. The build names the target in SPRV_FUZZ_TARGET.
#include <cstdint>

#include "fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  sprv::fuzz::SPRV_FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
}
