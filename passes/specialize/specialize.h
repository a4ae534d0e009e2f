// Specialization constants: their defaults, freezing them, and folding what is computed from them.
#pragma once

#include "sprv/module.h"
#include "sprv/pass.h"

namespace sprv {

/// The scalar constants that an application can set: those with a SpecId.
std::vector<Inst*> settableConstants(const Module& module);

/// Of a scalar specialization constant.
uint64_t defaultBits(const Inst* constant);

struct NewDefault {
  Inst* constant;
  uint64_t bits;
};
void setDefaults(Module& module, Span<NewDefault> defaults);

/// Makes ordinary constants of scalar specialization constants, with their defaults, and folds what follows from them.
/// The result describes an array or workgroup whose size is now below 1, which stays unfolded; else it is empty.
std::string freezeConstants(Module& module, Span<Inst*> constants);

/// Evaluates the OpSpecConstantOp and OpSpecConstantComposite that known operands decide, and merges equal ones.
void foldDerivedConstants(Module& module);
void mergeDerivedConstants(Module& module);

/// States a workgroup size that is known by now in a plain LocalSize mode.
void settleWorkgroupSizes(Module& module);

/// Whether `value` would be below 1 where `constant` gives the size of an array or of the workgroup.
bool isImpossibleSize(const Inst* constant, const Inst* value);

}  // namespace sprv
