// Tensor layouts and views (SPV_NV_tensor_addressing), and the cooperative matrix loads and stores that use them.
#include "exec/cooperative_matrix.h"
#include "exec/machine.h"

namespace sprv::exec {
namespace {

/// A layout or view is a table of these fields, each with a cell for every dimension.
enum Field : uint32_t { kSize, kStride, kBlockSize, kOffset, kSpan, kClampValue, kClip = kClampValue };
enum ClampMode : uint32_t { kUnclamped, kConstant, kToEdge, kRepeat, kMirror };
enum AddressingOperand : uint32_t { kHasView = 1, kHasDecoder = 2 };
static_assert((kClampValue + 1) * kMaxTensorRank == kTensorCells);

using Coordinates = std::array<uint32_t, kMaxTensorRank>;

class Table {
 public:
  Table(const Wave& wave, const Slot& slot, uint32_t lane)
      : program_(wave.machine().program), type_(slot.shape->type), cells_(slot[lane]) {
    if (slot.size != kTensorCells) fail("a tensor layout or view is expected where there is none");
    rank = std::min(parameter(0), kMaxTensorRank);
  }

  Cell& cell(Field field, uint32_t axis) const { return cells_[field * kMaxTensorRank + axis]; }
  uint32_t get(Field field, uint32_t axis) const { return static_cast<uint32_t>(cell(field, axis).bits); }
  uint32_t divisor(Field field, uint32_t axis) const { return std::max(get(field, axis), 1U); }
  double error() const { return allOrNothing(cells_.totalError()); }
  /// An operand of its type.
  uint32_t parameter(uint32_t at) const {
    return at < type_->operandCount() ? static_cast<uint32_t>(program_.evaluate(type_->operand(at))) : 0;
  }

  uint32_t rank;

 private:
  Program& program_;
  const Type* type_;
  Value cells_;
};

bool create(const Wave& wave, const Step& step) {
  return eachLane(wave, [&](uint32_t lane) {
    const Table table(wave, step.result, lane);
    step.result[lane].fill({0, 0});
    for (uint32_t axis = 0; axis < table.rank; ++axis) table.cell(kBlockSize, axis).bits = 1;
    if (step.op == Op::CreateTensorViewNV) table.cell(kClip, 1).bits = table.cell(kClip, 3).bits = lowBits(32);
  });
}

/// Copies the table, and gives one of its fields the values of the other operands.
bool set(const Wave& wave, const Step& step, Field field) {
  return eachLane(wave, [&](uint32_t lane) {
    step.result[lane].assign(step[0][lane]);
    const Table table(wave, step.result, lane);
    for (uint32_t at = 1; at < step.operands.size(); ++at) table.cell(field, at - 1) = step[at].first(lane);
    if (field != kSize) return;
    uint32_t stride = 1;
    for (uint32_t axis = table.rank; axis-- > 0;) {
      table.cell(kSpan, axis) = table.cell(kSize, axis);
      table.cell(kOffset, axis) = {0, 0};
      table.cell(kStride, axis) = {stride, 0};
      stride *= (table.get(kSize, axis) + table.divisor(kBlockSize, axis) - 1) / table.divisor(kBlockSize, axis);
    }
  });
}

bool slice(const Wave& wave, const Step& step) {
  return eachLane(wave, [&](uint32_t lane) {
    step.result[lane].assign(step[0][lane]);
    const Table table(wave, step.result, lane);
    for (uint32_t axis = 0; axis < table.rank; ++axis) {
      const Cell offset = step[1 + 2 * axis].first(lane);
      table.cell(kOffset, axis) = {(table.get(kOffset, axis) + offset.bits) & lowBits(32),
                                   table.cell(kOffset, axis).error + offset.error};
      table.cell(kSpan, axis) = step[2 + 2 * axis].first(lane);
    }
  });
}

/// Where in a tensor one element of a matrix lies.
struct Element {
  bool isClipped = false;
  bool isOutside = false;
  uint64_t index = 0;
  Coordinates block = {};
  Coordinates withinBlock = {};
};

class TensorAccess {
 public:
  TensorAccess(Wave& wave, const Step& step)
      : wave_(wave),
        step_(step),
        matrix_(wave, step[1]),
        memory_(wave, step[0], step[1].scalar()),
        layout_(wave, step[2], wave.firstLane()),
        mode_(layout_.parameter(1)),
        operands_(step.literals.empty() ? 0 : step.literals.back()) {
    // The view is the last value, since a decoding function is none.
    if ((operands_ & kHasView) != 0) view_.emplace(wave, step.operands.back(), wave.firstLane());
    error_ = layout_.error() + (view_ ? view_->error() : 0);
    wave.machine().countSteps(uint64_t{matrix_.rows} * matrix_.columns);
  }

  void load() const {
    for (uint32_t position = 0; position < step_.result.size; ++position) {
      uint64_t decoding = 0;
      matrix_.eachAt(position, [&](uint32_t lane, uint32_t row, uint32_t column) {
        const Element element = locate(row, column);
        Cell& cell = step_.result[lane][position];
        if (error_ != 0) {
          cell.error = error_;
        } else if (element.isClipped) {
          cell = matrix_.at(row, column);
        } else if (element.isOutside && mode_ <= kConstant) {
          if (mode_ == kConstant) cell = {layout_.get(kClampValue, 0) & lowBits(step_.result.width()), 0};
        } else if ((operands_ & kHasDecoder) != 0) {
          passToDecoder(lane, element);
          decoding |= wave_.bit(lane);
        } else {
          cell = memory_.read(lane, element.index * step_.result.width(), 0);
        }
      });
      if (decoding == 0) continue;
      wave_.callBack(step_, decoding);
      for (const uint32_t lane : wave_.lanes(decoding))
        step_.result[lane][position] = step_.callee().result.first(lane);
    }
  }

  void store() const {
    for (uint32_t position = 0; position < step_[1].size && !matrix_.isSpareCopy; ++position) {
      matrix_.eachAt(position, [&](uint32_t lane, uint32_t row, uint32_t column) {
        const Element element = locate(row, column);
        if (error_ == 0 && (element.isClipped || (element.isOutside && mode_ != kUnclamped))) return;
        const double error = error_ == 0 && element.isOutside ? kUndefined : error_;
        memory_.write(lane, element.index * step_[1].width(), error, matrix_.at(row, column));
      });
    }
  }

 private:
  /// The position among the elements that the layout spans, or nothing if the view clips the element.
  std::optional<uint32_t> throughView(uint32_t row, uint32_t column) const {
    const Table& view = *view_;
    row -= view.get(kClip, 0);
    column -= view.get(kClip, 2);
    if (row >= std::min(view.get(kClip, 1), matrix_.rows) || column >= std::min(view.get(kClip, 3), matrix_.columns))
      return std::nullopt;
    uint32_t index = row * std::min(matrix_.columns, view.get(kClip, 3)) + column;
    const bool hasSizes = view.parameter(1) != 0;
    const auto sizeOf = [&](uint32_t axis) {
      return hasSizes ? view.divisor(kSize, axis) : layout_.divisor(kSpan, axis);
    };
    Coordinates coordinates = {};
    for (uint32_t at = view.rank; at-- > 0;) {
      const uint32_t axis = view.parameter(2 + at) % kMaxTensorRank;
      coordinates[axis] = index % sizeOf(axis);
      index /= sizeOf(axis);
    }
    index = 0;
    for (uint32_t axis = 0; axis < view.rank; ++axis) {
      index = hasSizes ? index + coordinates[axis] * view.get(kStride, axis) : index * sizeOf(axis) + coordinates[axis];
    }
    return index;
  }

  uint32_t clamp(int64_t coordinate, int64_t size) const {
    if (mode_ == kToEdge || size == 1) return static_cast<uint32_t>(std::clamp<int64_t>(coordinate, 0, size - 1));
    const int64_t period = mode_ == kMirror ? 2 * size - 2 : size;
    const int64_t phase = (coordinate % period + period) % period;
    return static_cast<uint32_t>(phase < size ? phase : period - phase);
  }

  Element locate(uint32_t row, uint32_t column) const {
    std::optional<uint32_t> index = view_ ? throughView(row, column) : row * matrix_.columns + column;
    Element element{!index};
    for (uint32_t axis = layout_.rank; index && axis-- > 0;) {
      uint32_t coordinate = *index % layout_.divisor(kSpan, axis) + layout_.get(kOffset, axis);
      *index /= layout_.divisor(kSpan, axis);
      if (coordinate >= layout_.get(kSize, axis)) {
        element.isOutside = true;
        coordinate = clamp(signExtend(coordinate, 32), layout_.divisor(kSize, axis));
      }
      element.block[axis] = coordinate / layout_.divisor(kBlockSize, axis);
      element.withinBlock[axis] = coordinate % layout_.divisor(kBlockSize, axis);
      element.index += uint64_t{element.block[axis]} * layout_.get(kStride, axis);
    }
    return element;
  }

  void passToDecoder(uint32_t lane, const Element& element) const {
    const Callee& decoder = step_.callee();
    const Slot& block = decoder.parameter(0);
    if (!block.pointee || !step_[0].pointee->inBytes) throw Unsupported("decoding a tensor in workgroup memory");
    const Cell pointer = step_[0].first(lane);
    const uint64_t alias = step_[0].scalar().kind == Scalar::Address ? 0 : kLogicalAddress;
    block.first(lane) = {(pointer.bits | alias) + element.index * block.pointee->extent, pointer.error};
    for (uint32_t axis = 0; axis < layout_.rank; ++axis) {
      decoder.parameter(1)[lane][axis] = {element.block[axis], 0};
      decoder.parameter(2)[lane][axis] = {element.withinBlock[axis], 0};
    }
  }

  Wave& wave_;
  const Step& step_;
  /// What a store writes, or what a load leaves in the elements that are clipped.
  Matrix matrix_;
  MatrixMemory memory_;
  Table layout_;
  uint32_t mode_;
  uint32_t operands_;
  std::optional<Table> view_;
  double error_;
};

}  // namespace

bool runTensor(Wave& wave, const Step& step) {
  switch (step.op) {
    case Op::CreateTensorLayoutNV:
    case Op::CreateTensorViewNV: return create(wave, step);
    case Op::TensorLayoutSetDimensionNV:
    case Op::TensorViewSetDimensionNV: return set(wave, step, kSize);
    case Op::TensorLayoutSetStrideNV:
    case Op::TensorViewSetStrideNV: return set(wave, step, kStride);
    case Op::TensorLayoutSetBlockSizeNV: return set(wave, step, kBlockSize);
    case Op::TensorLayoutSetClampValueNV: return set(wave, step, kClampValue);
    case Op::TensorViewSetClipNV: return set(wave, step, kClip);
    case Op::TensorLayoutSliceNV: return slice(wave, step);
    case Op::CooperativeMatrixLoadTensorNV:
      if (allTakePart(wave, step)) TensorAccess(wave, step).load();
      return true;
    case Op::CooperativeMatrixStoreTensorNV:
      if (allTakePart(wave, step)) TensorAccess(wave, step).store();
      return true;
    default: return false;
  }
}

}  // namespace sprv::exec
