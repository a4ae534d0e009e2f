#include "sprv/scalar_evolution.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "analysis/loops/modular.h"
#include "analysis/loops/trip_count.h"
#include "sprv/effects.h"
#include "support/hash.h"

namespace sprv {
namespace {

using Term = Evolution::Term;

/// A longer sum becomes a symbol, which keeps the analysis linear.
constexpr size_t kMostTerms = 8;
/// How many additions may lie between an induction variable and its next value.
constexpr uint32_t kLongestIncrement = 64;

auto rankOf(const Term& term) {
  return std::tuple(term.loop ? term.loop->depth : 0, term.loop ? term.loop->header->index() : 0,
                    term.symbol ? 1 + int{term.symbol->isLocal()} : 0, term.symbol ? term.symbol->index() : 0);
}

void addTerm(Evolution& sum, Term term, int64_t factor) {
  auto at = std::ranges::lower_bound(sum.terms, rankOf(term), {}, rankOf);
  if (at == sum.terms.end() || rankOf(*at) != rankOf(term)) at = sum.terms.insert(at, {0, term.symbol, term.loop});
  at->factor = addProduct(at->factor, term.factor, factor, sum.width);
  if (at->factor == 0) sum.terms.erase(at);
}

/// Nothing if the product is not linear.
std::optional<Evolution> multiply(const Evolution& left, const Evolution& right) {
  Evolution product = Evolution{left.width}.plus(left, right.constant);
  for (const Term& one : right.terms) {
    addTerm(product, one, left.constant);
    for (const Term& other : left.terms) {
      if ((one.symbol && other.symbol) || (one.loop && other.loop)) return std::nullopt;
      addTerm(product, {one.factor, one.symbol ? one.symbol : other.symbol, one.loop ? one.loop : other.loop},
              other.factor);
    }
  }
  return product;
}

bool isIntegerCopy(const Inst* inst) {
  return (inst->is(Op::Bitcast) || inst->is(Op::CopyObject)) && inst->operand(0)->type()->isInt();
}

/// Numbers the values that nothing changes while the function runs, such as loads of uniforms, so that a bound or an
/// offset is one symbol however often it is computed.
class FixedValues {
 public:
  explicit FixedValues(InstMap<const Inst*>& leaders) : leaders_(leaders) {}

  void visit(const Inst* inst) {
    if (!inst->type() || inst->is(Op::Phi) || inst->is(Op::Undef)) return;
    uint64_t hash = mixHash(static_cast<uint64_t>(inst->op()), inst->type());
    for (const Inst* operand : inst->operands()) {
      if (!leaderOf(operand)) return;
      hash = mixHash(hash, leaderOf(operand));
    }
    const Effects effects = effectsOf(inst);
    if (!effects.isPure() || effects.needsDerivatives) return;
    const Inst* const* twin = table_.find(hash, [&](const Inst* other) { return areTwins(inst, other); });
    leaders_[inst] = twin ? *twin : table_.insert(hash, inst);
  }

 private:
  const Inst* leaderOf(const Inst* value) const {
    return !value->isLocal() || value->is(Op::FunctionParameter) ? value : std::as_const(leaders_)[value];
  }

  bool areTwins(const Inst* one, const Inst* other) const {
    if (one->op() != other->op() || one->type() != other->type() || one->operandCount() != other->operandCount() ||
        one->decorations() != other->decorations() || !std::ranges::equal(one->literals(), other->literals())) {
      return false;
    }
    for (uint32_t at = 0; at < one->operandCount(); ++at) {
      if (leaderOf(one->operand(at)) != leaderOf(other->operand(at))) return false;
    }
    return true;
  }

  InstMap<const Inst*>& leaders_;
  HashTable<const Inst*> table_;
};

}  // namespace

Evolution Evolution::plus(const Evolution& other, int64_t factor) const {
  Evolution sum = *this;
  sum.constant = addProduct(constant, other.constant, factor, width);
  for (const Term& term : other.terms) addTerm(sum, term, factor);
  return sum;
}

Evolution Evolution::startIn(const Loop& loop) const {
  Evolution start = *this;
  std::erase_if(start.terms, [&](const Term& term) { return term.loop == &loop; });
  return start;
}

Evolution Evolution::stepIn(const Loop& loop) const {
  Evolution step{width};
  for (const Term& term : terms) {
    if (term.loop != &loop) continue;
    if (term.symbol) {
      addTerm(step, {term.factor, term.symbol}, 1);
    } else {
      step.constant = term.factor;
    }
  }
  return step;
}

ScalarEvolution::ScalarEvolution(const Function& function)
    : forest_(function.analysis<LoopForest>()), leaders_(function), slots_(function), tripCounts_(function) {
  const BlockOrder& order = function.analysis<BlockOrder>();
  FixedValues fixedValues(leaders_);
  for (const Block* block : order) {
    for (const Inst* inst : *block) fixedValues.visit(inst);
  }
  for (const Block* block : order) {
    for (const Inst* inst : *block) {
      if (!inst->type() || !inst->type()->isInt()) continue;
      std::optional<Evolution> evolution = evolve(inst);
      if (!evolution || evolution->terms.size() > kMostTerms) continue;
      evolutions_.push_back(std::move(*evolution));
      slots_[inst] = static_cast<uint32_t>(evolutions_.size());
    }
  }
  for (const Loop& loop : forest_.loops()) tripCounts_[loop.header] = countTrips(loop, forest_, *this);
}

Evolution ScalarEvolution::symbolFor(const Inst* value) const {
  const Inst* leader = value->isLocal() && leaders_[value] ? leaders_[value] : value;
  return {value->type()->width(), 0, {{1, leader}}};
}

Evolution ScalarEvolution::of(const Inst* value, const Block* block) const {
  if (value->is(Op::Constant)) return {value->type()->width(), value->signedValue()};
  if (!value->isLocal() || slots_[value] == 0) return symbolFor(value);
  const Evolution& evolution = evolutions_[slots_[value] - 1];
  const auto hasEnded = [&](const Term& term) { return term.loop && !forest_.contains(*term.loop, block); };
  return std::ranges::any_of(evolution.terms, hasEnded) ? symbolFor(value) : evolution;
}

bool ScalarEvolution::isInvariant(const Loop& loop, const Inst* value) const {
  return forest_.isInvariant(loop, value) || leaders_[value] != nullptr;
}

bool ScalarEvolution::isLinearIn(const Loop& loop, const Evolution& evolution) const {
  return std::ranges::all_of(evolution.terms, [&](const Term& term) {
    return (!term.symbol || isInvariant(loop, term.symbol)) &&
           (!term.loop || forest_.contains(*term.loop, loop.header));
  });
}

std::optional<Evolution> ScalarEvolution::evolve(const Inst* inst) const {
  const auto operand = [&](uint32_t at) { return of(inst->operand(at), inst->block()); };
  const Evolution zero{inst->type()->width()};
  switch (inst->op()) {
    case Op::Phi: return evolveInductionVariable(inst);
    case Op::IAdd: return operand(0).plus(operand(1));
    case Op::ISub: return operand(0).plus(operand(1), -1);
    case Op::IMul: return multiply(operand(0), operand(1));
    case Op::SNegate: return zero.plus(operand(0), -1);
    case Op::Not: return Evolution{zero.width, -1}.plus(operand(0), -1);
    case Op::ShiftLeftLogical: {
      const Inst* amount = inst->operand(1);
      if (!amount->is(Op::Constant) || amount->bits() >= zero.width) return std::nullopt;
      return zero.plus(operand(0), static_cast<int64_t>(uint64_t{1} << amount->bits()));
    }
    default: return isIntegerCopy(inst) ? std::optional(operand(0)) : std::nullopt;
  }
}

std::optional<Evolution> ScalarEvolution::evolveInductionVariable(const Inst* phi) const {
  const Loop* loop = forest_.loopOf(phi->block());
  if (!loop || loop->header != phi->block() || !loop->latch || loop->latch->successorCount() > 2) return std::nullopt;
  const Inst* initial = initialValue(phi, loop->latch);
  if (!initial) return std::nullopt;

  Evolution step{phi->type()->width()};
  const Inst* value = nextValue(phi, loop->latch);
  for (uint32_t length = 0; value != phi; ++length) {
    if (length == kLongestIncrement || !value->isLocal()) return std::nullopt;
    if (isIntegerCopy(value)) {
      value = value->operand(0);
      continue;
    }
    if (!value->is(Op::IAdd) && !value->is(Op::ISub)) return std::nullopt;
    const uint32_t addend = value->is(Op::IAdd) && isInvariant(*loop, value->operand(0)) ? 0 : 1;
    if (!isInvariant(*loop, value->operand(addend))) return std::nullopt;
    Evolution amount = of(value->operand(addend), phi->block());
    if (std::ranges::any_of(amount.terms, &Term::loop)) amount = symbolFor(value->operand(addend));
    step = step.plus(amount, value->is(Op::IAdd) ? 1 : -1);
    value = value->operand(1 - addend);
  }
  return of(initial, phi->block()).plus(*multiply(step, {step.width, 0, {{1, nullptr, loop}}}));
}

}  // namespace sprv
