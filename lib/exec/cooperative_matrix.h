// How a cooperative matrix is spread over lanes: row by row, an equal run of elements to each lane of a subgroup.
// Of a matrix of workgroup scope, every subgroup holds a whole copy, and the first one stores it.
#pragma once

#include "exec/wave.h"

namespace sprv::exec {

class Matrix {
 public:
  Matrix(const Wave& wave, const Slot& slot);

  uint32_t laneOf(uint32_t row, uint32_t column) const { return firstLane_ + (row * columns + column) / slot_.size; }
  Cell& at(uint32_t row, uint32_t column) const {
    return slot_[laneOf(row, column)][(row * columns + column) % slot_.size];
  }
  /// Calls `visit(lane, row, column)` for the element that each lane holds at `position` of its share.
  template <class Visit>
  void eachAt(uint32_t position, const Visit& visit) const {
    for (uint32_t index = position; index < rows * columns; index += slot_.size) {
      visit(firstLane_ + index / slot_.size, index / columns, index % columns);
    }
  }

  uint32_t rows;
  uint32_t columns;
  bool isSpareCopy;

 private:
  const Slot& slot_;
  uint32_t firstLane_;
};

/// Every lane of a full subgroup must take part; if not, nothing that follows is defined. Clears the result.
bool allTakePart(const Wave& wave, const Step& step);

/// The memory behind the pointer of a matrix load or store, which may hold wider scalars than the matrix.
class MatrixMemory {
 public:
  MatrixMemory(const Wave& wave, const Slot& pointer, Scalar element);

  /// The width of what the pointer points to.
  uint64_t unitBits() const { return uint64_t{unit_.cells} * unit_.scalar.width; }
  /// `bit` counts from the pointer, and `error` is that of the address.
  Cell read(uint32_t lane, uint64_t bit, double error) const;
  void write(uint32_t lane, uint64_t bit, double error, Cell cell) const;

 private:
  const Wave& wave_;
  const Slot& pointer_;
  const Shape& unit_;
  Scalar element_;
  Scalar stored_;
};

}  // namespace sprv::exec
