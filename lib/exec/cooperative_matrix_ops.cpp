// Cooperative matrices of subgroup scope. The elements are dealt out row by row, an equal run of them to each lane.
// Instructions that work on each element alone treat a lane's share as a vector, and are not here.
#include "exec/machine.h"
#include "exec/wave.h"

namespace sprv::exec {
namespace {

/// The bits of the CooperativeMatrixOperands mask.
enum MatrixOperand : uint32_t { kSignedA = 1, kSignedB = 2, kSignedC = 4, kSaturating = 16 };

class Matrix {
 public:
  Matrix(const Wave& wave, const Slot& slot) : slot_(slot), firstLane_(wave.firstLane()) {
    const Type* type = slot.shape->type;
    Program& program = wave.machine().program;
    if (!type->is(Op::TypeCooperativeMatrixKHR) ||
        static_cast<Scope>(program.evaluate(type->operand(1))) != Scope::Subgroup) {
      fail("cooperative matrices of a scope other than the subgroup are not supported");
    }
    rows = static_cast<uint32_t>(program.evaluate(type->operand(2)));
    columns = static_cast<uint32_t>(program.evaluate(type->operand(3)));
  }

  uint32_t laneOf(uint32_t row, uint32_t column) const { return firstLane_ + (row * columns + column) / slot_.size; }
  Cell& at(uint32_t row, uint32_t column) const {
    return slot_[laneOf(row, column)][(row * columns + column) % slot_.size];
  }

  uint32_t rows;
  uint32_t columns;

 private:
  const Slot& slot_;
  uint32_t firstLane_;
};

/// Every lane of a full subgroup must take part; if not, nothing that follows is defined.
bool allTakePart(const Wave& wave, const Step& step) {
  if (step.result.cells) eachComponent(wave, step, [](uint32_t, uint32_t) { return kUndefinedCell; });
  if (wave.isComplete() && wave.size() == wave.machine().scenario.subgroupSize) return true;
  const double error = wave.activityError(~uint64_t{0}) > 0 ? kUnstable : kUndefined;
  for (const uint32_t lane : wave.lanes()) wave.machine().losePath(lane, error);
  return false;
}

void transfer(const Wave& wave, const Step& step, bool isStore) {
  const Slot& value = isStore ? step[1] : step.result;
  const Matrix matrix(wave, value);
  const size_t layoutOperand = isStore ? 2 : 1;
  const uint32_t leader = wave.firstLane();
  const bool byRows = step[layoutOperand].first(leader).bits == 0;
  const Cell stride = step[layoutOperand + 1].first(leader);
  const Cell pointer = step[0].first(leader);
  const Shape& unit = *step[0].pointee;
  Memory& memory = wave.memory();
  Object& object = memory.objectOf(step[0], leader);

  // Memory may hold wider or narrower scalars than the matrix, so an element is a run of bits within them.
  const Scalar scalar = value.scalar();
  const Scalar stored = unit.inBytes ? scalar : unit.scalar;
  const uint64_t unitBits = uint64_t{unit.cells} * unit.scalar.width;
  if (stored.width < scalar.width || (isStore && stored.width != scalar.width)) {
    fail("a cooperative matrix in workgroup memory of another element width is not supported");
  }
  const double error = allOrNothing(pointer.error + stride.error);
  if (isStore && error != 0) return memory.spoil(object, leader, error);
  for (uint32_t row = 0; row < matrix.rows; ++row) {
    for (uint32_t column = 0; column < matrix.columns; ++column) {
      const uint64_t bit =
          (byRows ? row : column) * stride.bits * unitBits + uint64_t{byRows ? column : row} * scalar.width;
      const uint32_t lane = matrix.laneOf(row, column);
      const Memory::Place place{object, lane, offsetOf(pointer.bits) + bit / (unit.inBytes ? 8 : stored.width), stored};
      Cell& element = matrix.at(row, column);
      if (isStore) {
        memory.write(wave.accessor(lane), place, element);
        continue;
      }
      element = error != 0 ? Cell{0, error} : memory.read(wave.accessor(lane), place);
      if (stored.width == scalar.width) continue;
      element = {element.bits >> bit % stored.width & lowBits(scalar.width), allOrNothing(element.error)};
    }
  }
}

void multiplyAdd(const Wave& wave, const Step& step) {
  const Matrix a(wave, step[0]);
  const Matrix b(wave, step[1]);
  const Matrix c(wave, step[2]);
  const Matrix result(wave, step.result);
  if (a.columns != b.rows || a.rows != c.rows || b.columns != c.columns || c.rows != result.rows ||
      c.columns != result.columns) {
    fail("the sizes of cooperative matrices do not agree");
  }
  wave.machine().countSteps(uint64_t{a.rows} * a.columns * b.columns);
  const uint32_t flags = step.literals.empty() ? 0 : step.literals[0];
  const Scalar scalar = step.result.scalar();
  std::array<FloatRules, 4> rules;
  for (size_t at = 0; at < 4 && scalar.isFloat(); ++at)
    rules[at] = wave.rules(step, at < 3 ? step[at].scalar() : scalar);
  const auto real = [&](size_t operand, Cell cell) { return convert(rules[operand].read(cell), rules[3]); };
  const auto integer = [&](size_t operand, Cell cell, MatrixOperand isSigned) {
    return (flags & isSigned) != 0 ? static_cast<uint64_t>(signExtend(cell.bits, step[operand].width())) : cell.bits;
  };
  if ((flags & kSaturating) != 0) fail("saturating cooperative matrix accumulation is not supported");

  for (uint32_t row = 0; row < result.rows; ++row) {
    for (uint32_t column = 0; column < result.columns; ++column) {
      const Cell start = c.at(row, column);
      if (scalar.isFloat()) {
        Real sum = real(2, start);
        for (uint32_t k = 0; k < a.columns; ++k) sum = sum + real(0, a.at(row, k)) * real(1, b.at(k, column));
        result.at(row, column) = sum.cell();
        continue;
      }
      Cell sum{integer(2, start, kSignedC), start.error};
      for (uint32_t k = 0; k < a.columns; ++k) {
        sum.bits += integer(0, a.at(row, k), kSignedA) * integer(1, b.at(k, column), kSignedB);
        sum.error += a.at(row, k).error + b.at(k, column).error;
      }
      result.at(row, column) = {sum.bits & lowBits(scalar.width), allOrNothing(sum.error)};
    }
  }
}

}  // namespace

bool runCooperativeMatrix(Wave& wave, const Step& step) {
  switch (step.op) {
    case Op::CooperativeMatrixLengthKHR: {
      const Type* type = step.inst->operandCount() > 0 ? step.inst->operand(0)->asType() : nullptr;
      const uint32_t length = type ? wave.machine().program.shapes().ofValue(type)->cells : 0;
      return type && eachComponent(wave, step, [=](uint32_t, uint32_t) { return Cell{length, 0}; });
    }
    case Op::CooperativeMatrixLoadKHR:
    case Op::CooperativeMatrixStoreKHR:
      if (!step[0].pointee) return false;
      if (allTakePart(wave, step)) transfer(wave, step, step.op == Op::CooperativeMatrixStoreKHR);
      return true;
    case Op::CooperativeMatrixMulAddKHR:
      if (allTakePart(wave, step)) multiplyAdd(wave, step);
      return true;
    case Op::MatrixTimesScalar:
      return eachComponent(wave, step, [&](uint32_t lane, uint32_t at) {
        const Cell a = step[0][lane][at];
        const Cell b = step[1].first(lane);
        return Cell{a.bits * b.bits & lowBits(step.result.width()), allOrNothing(a.error + b.error)};
      });
    default: return false;
  }
}

}  // namespace sprv::exec
