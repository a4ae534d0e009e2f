// Has libFuzzer change whole operands and instructions most of the time, rather than bytes.
#include <cstring>

#include "fuzz/damage.h"
#include "fuzz/targets.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t maxSize);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t maxSize, unsigned seed) {
  using namespace sprv;
  random::Dice dice(seed);
  test::Words words = fuzz::damageInstruction(fuzz::wordsIn({reinterpret_cast<const char*>(data), size}), dice);
  const size_t newSize = words.size() * sizeof(uint32_t);
  if (words.size() <= fuzz::kFlagsWord || newSize > maxSize || dice.percent(10)) {
    return LLVMFuzzerMutate(data, size, maxSize);
  }
  if (dice.percent(20)) words[fuzz::kFlagsWord] = dice.below(256);
  std::memcpy(data, words.data(), newSize);
  return newSize;
}
