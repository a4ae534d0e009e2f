#include "bench/peer.h"

#include <spirv-tools/optimizer.hpp>

namespace sprv::bench {

test::Words optimizeWithPeer(const test::Words& words, bool validate) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.RegisterPerformancePasses();
  spvtools::ValidatorOptions validator;
  validator.SetScalarBlockLayout(true);
  test::Words output;
  if (!optimizer.Run(words.data(), words.size(), &output, validator, !validate)) output.clear();
  return output;
}

std::string peerVersion() { return spvSoftwareVersionString(); }

}  // namespace sprv::bench
