// Counted loops in the forms that front ends emit, and runs of regular array loops for the loop transforms.
#include <algorithm>
#include <utility>

#include "random/generator.h"

namespace sprv::random {

Generator::Counting Generator::counting(bool regular) {
  Counting result{.type = dice_.pick({int_, int_, uint_}),
                  .form = dice_.pick({LoopForm::TestAfterHeader, LoopForm::TestAfterHeader, LoopForm::TestAfterHeader,
                                      LoopForm::TestInHeader, LoopForm::TestInHeader, LoopForm::DoWhile,
                                      LoopForm::SingleBlock, LoopForm::Endless}),
                  .start = dice_.pick({0, 0, 0, 1, 2}),
                  .step = dice_.pick({1, 1, 1, 1, 1, 2, 3}),
                  .comparison = {},
                  .limit = {},
                  .trips = regular ? dice_.between(2, 7) : dice_.between(0, 5),
                  .hint = dice_.pick({"None", "None", "None", "None", "Unroll", "Unroll", "DontUnroll"})};
  const uint32_t roll = dice_.below(100);
  if (roll < 8 && !regular) {  // The counter passes the largest signed or unsigned number.
    result.type = dice_.pick(integers_);
    result.wraps = true;
    result.trips = std::max(result.trips, 1);
    const uint64_t edge = dice_.percent(50) ? 0 : uint64_t{1} << (result.type->width - 1);
    const uint64_t start = edge - 1 - dice_.below(3);
    result.start = static_cast<int64_t>(start);
    result.comparison = "OpINotEqual";
    result.limit = constant(result.type, start + static_cast<uint64_t>(result.trips * result.step));
    return result;
  }
  const bool isSigned = result.type->isSigned;
  result.comparison = isSigned ? "OpSLessThan" : "OpULessThan";
  if (roll < 30) {  // The limit is not known, but it is at most 7.
    result.trips = (7 - static_cast<int>(result.start) + result.step - 1) / result.step;
    const bool isTriangular = !scope_.counters.empty() && scope_.counters.back().low >= 0 &&
                              scope_.counters.back().high <= 7 && dice_.percent(60);
    if (isTriangular) {
      result.limit = pinned(load(scope_.counters.back().variable));
    } else {
      result.limit = masked(regular || dice_.percent(50) ? uniformValue() : expression(int_, 1), 7);
    }
    return result;
  }
  if (result.step > 1) result.trips = std::min(result.trips, 4);
  if (roll < 48) {  // Downwards, and never below zero.
    result.start += int64_t{std::max(result.trips, 1)} * result.step;
    result.step = -result.step;
    result.comparison = isSigned ? "OpSGreaterThan" : "OpUGreaterThan";
  }
  int64_t limit = result.start + int64_t{result.trips} * result.step;
  if (result.trips > 0 && dice_.percent(15)) {
    result.comparison = "OpINotEqual";
  } else if (result.trips > 0 && dice_.percent(25)) {
    limit -= result.step;
    result.comparison = result.step > 0 ? (isSigned ? "OpSLessThanEqual" : "OpULessThanEqual")
                                        : (isSigned ? "OpSGreaterThanEqual" : "OpUGreaterThanEqual");
  }
  result.limit = constant(result.type, limit);
  return result;
}

Node Generator::loopBody(const Counting& counting, const Variable* counter) {
  const int trips = std::max(counting.trips, 1);
  if (!counting.wraps) {
    const auto first = static_cast<int>(counting.start);
    const int last = first + (trips - 1) * counting.step;
    scope_.counters.push_back({counter, std::min(first, last), std::max(first, last)});
  }
  scope_.executions *= trips;
  scope_.mayBreak = scope_.mayContinue = true;
  if (counting.form == LoopForm::SingleBlock) {
    scope_.isStraight = true;
    scope_.repeatable.clear();
  }
  return block(dice_.between(1, 4));
}

/// A block of the counter's declaration and the loop.
Node Generator::loop(const Counting& counting, bool regular) {
  const Scope outer = scope_;
  const Type* type = counting.type;
  const Variable* counter = addVariable(type, dice_.percent(registerPercent_) ? Storage::Register : Storage::Function);
  const Node declare{.kind = Node::Declare, .children = {constant(type, counting.start)}, .variable = counter};
  scope_.variables.push_back({counter, false});

  const Node value = pinned(load(counter));
  Node test = pinned(operation(counting.comparison, bool_, {value, counting.limit}));
  if (!regular && dice_.percent(12)) test = pinned(operation("OpLogicalAnd", bool_, {test, expression(bool_, 1)}));
  const bool subtracts = counting.step < 0 && dice_.percent(50);
  const Node step = constant(type, subtracts ? -counting.step : counting.step);
  Node continuing{Node::Block};
  if (!regular && dice_.percent(15)) continuing.children.push_back(assignment());
  continuing.children.push_back(
      pinned(store(value, pinned(operation(subtracts ? "OpISub" : "OpIAdd", type, {value, step})))));
  const Node afterwards = dice_.percent(regular ? 5 : 25) ? observation(value) : Node{};

  scope_.isRegular = regular;
  Node result{Node::Loop, nullptr, {test, loopBody(counting, counter), pinned(continuing)}, counting.hint};
  result.form = counting.form;
  // A while loop counts in its body, which is safe when nothing continues past that.
  Node& body = result.children[1];
  if (dice_.percent(20) && !body.any([](const Node& node) { return node.kind == Node::Continue; })) {
    body.children.push_back(pinned(std::exchange(result.children[2], Node{})));
    body.pinned = true;
  }
  scope_ = outer;
  return {Node::Block, nullptr, {declare, result, afterwards}};
}

/// a[i + 1] = b[i] * x, or a sum.
Node Generator::arrayStatement() {
  const std::optional<Node> target = place(int_, 1, true);
  const Node value = expression(int_, dice_.between(1, 2));
  if (!target) return observation(value);
  return store(*target, target->children.empty() ? operation("OpIAdd", int_, {*target, value}) : value);
}

/// One loop, or two or three that count alike. Each sees only some of the variables, so that many are independent.
Node Generator::regularLoops() {
  const Scope outer = scope_;
  Node result;
  for (int count = dice_.pick({0, 0, 1, 2}); count > 0; --count) {
    result.children.push_back(declaration(dice_.percent(50) ? int_ : arrayType(int_, 9)));
  }
  const Scope whole = scope_;
  const Counting shared = counting(true);
  const int loops = dice_.pick({1, 1, 2, 2, 2, 3});
  std::vector<uint32_t> owners;
  for (size_t at = 0; at < whole.variables.size(); ++at) owners.push_back(dice_.below(loops));
  const bool isPartitioned = dice_.percent(60);
  for (int number = 0; number < loops; ++number) {
    scope_.variables.clear();
    for (size_t at = 0; at < whole.variables.size(); ++at) {
      const bool isOwn = owners[at] == static_cast<uint32_t>(number);
      if (isOwn || !isPartitioned || !whole.variables[at].writable) scope_.variables.push_back(whole.variables[at]);
    }
    result.children.push_back(loop(shared, true));
  }
  for (size_t at = outer.variables.size(); at < whole.variables.size(); ++at) {
    result.children.push_back(observation(load(whole.variables[at].variable)));
  }
  scope_ = outer;
  return result;
}

}  // namespace sprv::random
