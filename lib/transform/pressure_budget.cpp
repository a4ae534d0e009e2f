#include "transform/pressure_budget.h"

#include <algorithm>

#include "spirv/grammar.h"
#include "support/error.h"

namespace sprv {
namespace {

/// A longer stretch is judged by the function's peak, which keeps each question cheap.
constexpr uint32_t kMaxBlocksToInspect = 48;

/// An upper estimate of a function's peak that outlives edits of its instructions, so that a function far below the
/// budget is measured seldom or never.
class Headroom : public Analysis {
 public:
  static constexpr DependsOn kDependsOn = DependsOn::ControlFlow;

  /// As if all that has several users, or a distant one, were live at once.
  explicit Headroom(const Function& function) {
    constexpr uint32_t kTemporaries = 8;
    constexpr uint32_t kHopeless = 256;
    peak_ = kTemporaries;
    for (const Block* block : function.blocks()) {
      for (const Inst* inst = block->first(); inst && peak_ < kHopeless; inst = inst->next()) {
        if (inst->isUsed() && (!inst->hasOneUse() || inst->firstUser()->block() != block)) peak_ += lanesOf(inst);
      }
    }
    if (peak_ >= kHopeless) peak_ = UINT32_MAX;
  }

  void reset(uint32_t peak) const { peak_ = peak; }
  bool take(uint32_t lanes, uint32_t budget) const {
    if (peak_ + lanes > budget) return false;
    peak_ += lanes;
    return true;
  }

 private:
  mutable uint64_t peak_ = 0;
};

}  // namespace

bool PressureBudget::grant(const Inst* value, const Block* from, const Block* to, std::string_view purpose) {
  const uint32_t lanes = lanesOf(value);
  if (lanes == 0) return true;
  if (!pressure_ && function_.analysis<Headroom>().take(lanes, context_.settings().registerBudget)) return true;
  if (!pressure_) {
    pressure_ = &function_.analysis<RegisterPressure>();
    uniformity_ = &function_.analysis<Uniformity>();
    order_ = &function_.analysis<BlockOrder>();
    booked_.resize(order_->blocks().size());
    function_.analysis<Headroom>().reset(std::max(pressure_->inFunction().varying, pressure_->inFunction().uniform));
  }
  // Uniform values have registers of their own, about as many again.
  uint32_t Pressure::*const kind = uniformity_->isUniform(value) ? &Pressure::uniform : &Pressure::varying;
  const uint32_t first = order_->position(from);
  const uint32_t last = order_->position(to);
  const bool isLong = last - first >= kMaxBlocksToInspect || last >= booked_.size();
  uint32_t peak = isLong ? pressure_->inFunction().*kind : 0;
  for (uint32_t at = first; !isLong && at <= last; ++at) {
    const Block* block = order_->blocks()[at];
    const Pressure here =
        at == first && first != last ? pressure_->after(block->terminator()) : pressure_->inBlock(block);
    peak = std::max(peak, here.*kind + booked_[at].*kind);
  }
  peak += bookedEverywhere_.*kind + lanes;
  if (const uint32_t budget = context_.settings().registerBudget; peak > budget) {
    if (context_.settings().explain) {
      context_.explain(value, fmt::format("{} is not {}: {} lanes would be live, and the budget is {}",
                                          grammar::nameOf(value->op()), purpose, peak, budget));
    }
    return false;
  }
  function_.analysis<Headroom>().take(lanes, UINT32_MAX);
  if (isLong) bookedEverywhere_.*kind += lanes;
  for (uint32_t at = first; !isLong && at <= last; ++at) booked_[at].*kind += lanes;
  return true;
}

uint32_t costOf(const Inst* inst) {
  constexpr uint32_t kSlow = 4;
  const Op op = inst->op();
  if (inst->isAccessChain() || op == Op::Bitcast || (op >= Op::VectorShuffle && op <= Op::Transpose)) return 0;
  uint32_t lanes = std::max(inst->type() ? inst->type()->lanes() : 1, 1U);
  for (const Inst* operand : inst->operands()) lanes = std::max(lanes, operand->type() ? operand->type()->lanes() : 1);
  const bool isSlow = (op >= Op::UDiv && op <= Op::FMod) || (op >= Op::GlslSin && op <= Op::GlslMatrixInverse) ||
                      op == Op::GlslSmoothStep || (op >= Op::GlslPackSnorm4x8 && op <= Op::GlslRefract) ||
                      op == Op::MatrixTimesMatrix;
  return op == Op::Load ? 1 : isSlow ? lanes * kSlow : lanes;
}

}  // namespace sprv
