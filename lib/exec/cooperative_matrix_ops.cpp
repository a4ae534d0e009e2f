// Instructions on cooperative matrices. Those that work on each element alone treat a lane's share as a vector, and
// are not here.
#include "exec/cooperative_matrix.h"
#include "exec/machine.h"

namespace sprv::exec {
namespace {

/// The bits of the CooperativeMatrixOperands mask.
enum MatrixOperand : uint32_t { kSignedA = 1, kSignedB = 2, kSignedC = 4, kSaturating = 16 };

void transfer(const Wave& wave, const Step& step, bool isStore) {
  const Slot& value = isStore ? step[1] : step.result;
  const Matrix matrix(wave, value);
  if (isStore && matrix.isSpareCopy) return;
  const MatrixMemory memory(wave, step[0], value.scalar());
  const bool byRows = step[isStore ? 2 : 1].first(wave.firstLane()).bits == 0;
  const Cell stride = step[isStore ? 3 : 2].first(wave.firstLane());
  for (uint32_t row = 0; row < matrix.rows; ++row) {
    for (uint32_t column = 0; column < matrix.columns; ++column) {
      const uint64_t bit =
          (byRows ? row : column) * stride.bits * memory.unitBits() + uint64_t{byRows ? column : row} * value.width();
      if (isStore) {
        memory.write(matrix.laneOf(row, column), bit, stride.error, matrix.at(row, column));
      } else {
        matrix.at(row, column) = memory.read(matrix.laneOf(row, column), bit, stride.error);
      }
    }
  }
}

void transpose(const Wave& wave, const Step& step) {
  const Matrix source(wave, step[0]);
  const Matrix result(wave, step.result);
  for (uint32_t row = 0; row < std::min(result.rows, source.columns); ++row) {
    for (uint32_t column = 0; column < std::min(result.columns, source.rows); ++column)
      result.at(row, column) = source.at(column, row);
  }
}

/// The function takes the row, the column, and the element of each matrix operand or the value of each other one.
void applyToElements(Wave& wave, const Step& step) {
  const Matrix result(wave, step.result);
  const Callee& function = step.callee();
  for (uint32_t position = 0; position < step.result.size; ++position) {
    uint64_t mask = 0;
    result.eachAt(position, [&](uint32_t lane, uint32_t row, uint32_t column) {
      mask |= wave.bit(lane);
      function.parameter(0).first(lane) = {row, 0};
      function.parameter(1).first(lane) = {column, 0};
      for (size_t at = 0; at < step.operands.size(); ++at) {
        const bool isMatrix = step[at].shape->type->is(Op::TypeCooperativeMatrixKHR);
        function.parameter(2 + at)[lane].assign(isMatrix ? step[at][lane].part(position, 1) : step[at][lane]);
      }
    });
    wave.callBack(step, mask);
    for (const uint32_t lane : wave.lanes(mask)) step.result[lane][position] = function.result.first(lane);
  }
}

void reduce(Wave& wave, const Step& step) {
  enum Extent : uint32_t { kRow = 1, kColumn = 2, kTwoByTwo = 4 };
  const uint32_t extent = step.literal(0);
  const Matrix source(wave, step[0]);
  const Matrix result(wave, step.result);
  const Callee& function = step.callee();
  const uint32_t side = extent == kTwoByTwo ? 2 : 1;
  const uint32_t width = (extent & kRow) != 0 ? source.columns : side;
  const uint32_t height = (extent & kColumn) != 0 ? source.rows : side;
  for (uint32_t position = 0; position < step.result.size; ++position) {
    for (uint32_t term = 0; term < width * height; ++term) {
      uint64_t mask = 0;
      result.eachAt(position, [&](uint32_t lane, uint32_t row, uint32_t column) {
        mask |= wave.bit(lane);
        function.parameter(0).first(lane) = step.result[lane][position];
        function.parameter(1).first(lane) =
            source.at((row * height + term / width) % source.rows, (column * width + term % width) % source.columns);
      });
      if (term > 0) wave.callBack(step, mask);
      for (const uint32_t lane : wave.lanes(mask))
        step.result[lane][position] = (term > 0 ? function.result : function.parameter(1)).first(lane);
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
  if ((flags & kSaturating) != 0) throw Unsupported("saturating cooperative matrix accumulation");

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
      if (allTakePart(wave, step)) transfer(wave, step, step.op == Op::CooperativeMatrixStoreKHR);
      return true;
    case Op::CooperativeMatrixMulAddKHR:
      if (allTakePart(wave, step)) multiplyAdd(wave, step);
      return true;
    case Op::CooperativeMatrixConvertNV:
      return eachLane(wave, [&](uint32_t lane) { step.result[lane].assign(step[0][lane]); });
    case Op::CooperativeMatrixTransposeNV:
      if (allTakePart(wave, step)) transpose(wave, step);
      return true;
    case Op::CooperativeMatrixPerElementOpNV:
      if (allTakePart(wave, step)) applyToElements(wave, step);
      return true;
    case Op::CooperativeMatrixReduceNV:
      if (allTakePart(wave, step)) reduce(wave, step);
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
