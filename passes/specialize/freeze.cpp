// Gives specialization constants other defaults, or makes their defaults final.
//
//   layout(constant_id = 0) const int N = 4;
//   float taps[N * 2];                          =>   float taps[8];
#include <algorithm>

#include "specialize/specialize.h"
#include "support/error.h"

namespace sprv {
namespace {

/// The ordinary constant that equals the default of `constant`.
Inst* defaultOf(Module& module, const Inst* constant) {
  return module.constant(constant->type(), defaultBits(constant));
}

std::string describeSize(const Inst* constant, const Inst* value) {
  const std::optional<uint32_t> id = constant->decorationValue(Decoration::SpecId);
  const std::string subject = !constant->name().empty() ? fmt::format("'{}'", constant->name())
                              : id                      ? fmt::format("specialization constant {}", *id)
                                                        : "a value computed from specialization constants";
  return fmt::format("{} is the size of an array or workgroup, and cannot be {}", subject,
                     value ? std::to_string(value->signedValue()) : "below 1");
}

/// An array length that folding has left alone, though all its operands are known.
const Inst* findImpossibleLength(const Module& module) {
  for (const Inst* global : module.globals) {
    if (global->isErased() || !global->is(Op::SpecConstantOp)) continue;
    bool isKnown = true;
    for (const Inst* operand : global->operands()) isKnown &= operand->isConstant();
    for (const Use& use : global->uses()) {
      if (isKnown && use.user()->is(Op::TypeArray)) return global;
    }
  }
  return nullptr;
}

}  // namespace

std::vector<Inst*> settableConstants(const Module& module) {
  std::vector<Inst*> constants;
  for (Inst* global : module.globals) {
    if (global->isErased() || !global->isSpecConstant() || !global->type()->isScalar()) continue;
    if (global->hasDecoration(Decoration::SpecId)) constants.push_back(global);
  }
  return constants;
}

uint64_t defaultBits(const Inst* constant) {
  uint64_t bits = constant->is(Op::SpecConstantTrue) ? 1 : 0;
  for (size_t at = constant->literals().size(); at-- > 0;) bits = bits << 32 | constant->literals()[at];
  return bits;
}

void setDefaults(Module& module, Span<NewDefault> defaults) {
  bool changed = false;
  for (const auto& [original, bits] : defaults) {
    Inst* constant = original->survivor();
    const Inst* value = module.constant(constant->type(), bits);
    if (value == defaultOf(module, constant)) continue;
    if (isImpossibleSize(constant, value)) fail("{}", describeSize(constant, value));
    const Op op = value->is(Op::Constant) ? Op::SpecConstant
                  : value->bits() != 0    ? Op::SpecConstantTrue
                                          : Op::SpecConstantFalse;
    Inst* fresh = module.create(op, constant->type(), {}, value->literals(), constant->decorations());
    fresh->setNames(constant->names());
    std::ranges::replace(module.globals, constant, fresh);
    constant->replaceWith(fresh);
    changed = true;
  }
  if (changed) module.reintern();
}

std::string freezeConstants(Module& module, Span<Inst*> constants) {
  if (constants.empty()) return {};
  std::string problem;
  for (Inst* constant : constants) {
    if (constant->isErased()) continue;
    Inst* value = defaultOf(module, constant);
    if (isImpossibleSize(constant, value)) {
      problem = describeSize(constant, value);
    } else {
      constant->replaceWith(value);
    }
  }
  module.reintern();
  foldDerivedConstants(module);
  settleWorkgroupSizes(module);
  const Inst* length = findImpossibleLength(module);
  return length ? describeSize(length, nullptr) : problem;
}

}  // namespace sprv
