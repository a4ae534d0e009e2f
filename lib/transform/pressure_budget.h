#pragma once

#include "sprv/pass.h"
#include "sprv/pressure.h"

namespace sprv {

/// Decides for one run of a pass whether live ranges may grow. It measures the function when first asked, and counts
/// what it has granted since.
class PressureBudget {
 public:
  PressureBudget(const Function& function, PassContext& context) : function_(function), context_(context) {}

  /// Whether `value` may also live from the end of `from` through `to`, a later block; if so, that is booked.
  /// `purpose` completes the sentence "not ...", for --explain.
  bool grant(const Inst* value, const Block* from, const Block* to, std::string_view purpose);

 private:
  const Function& function_;
  PassContext& context_;
  const RegisterPressure* pressure_ = nullptr;
  const Uniformity* uniformity_ = nullptr;
  const BlockOrder* order_ = nullptr;
  std::vector<Pressure> booked_;  // by position in the order
  Pressure bookedEverywhere_;
};

/// Roughly how many simple operations a device needs for `inst`.
uint32_t costOf(const Inst* inst);

}  // namespace sprv
