#pragma once

#include "sprv/pass.h"
#include "sprv/pressure.h"

namespace sprv {

/// Decides for one run of a pass whether live ranges may grow. It refuses only after measuring the function
/// afresh, which it does once. The control-flow graph must stay as it is meanwhile.
class PressureBudget {
 public:
  PressureBudget(const Function& function, PassContext& context) : function_(function), context_(context) {}

  /// Whether `value` may also live from the end of `from` through `to`, a later block; if so, that is booked.
  /// `purpose` completes the sentence "not ...", for --explain.
  bool grant(const Inst* value, const Block* from, const Block* to, std::string_view purpose);

 private:
  const Function& function_;
  PassContext& context_;
  bool hasMeasured_ = false;
};

/// Roughly how many simple operations a device needs for `inst`.
uint32_t costOf(const Inst* inst);

}  // namespace sprv
