// Instructions that only move cells.
#include "exec/machine.h"
#include "exec/wave.h"

namespace sprv::exec {
namespace {

/// The first cell of the part that literal indices select; beyond the value if there is no such part.
uint64_t offsetOfPart(const Shape* shape, std::span<const uint32_t> indices) {
  const uint64_t outside = shape->cells;
  uint64_t offset = 0;
  for (const uint32_t index : indices) {
    if (index >= shape->partCount()) return outside;
    const Shape::Member part = shape->part(index);
    offset += part.offset;
    shape = part.shape;
  }
  return offset;
}

bool extract(const Wave& wave, const Step& step) {
  const Slot source = step[0];
  const uint64_t offset = offsetOfPart(source.shape, step.literals);
  const bool exists = offset + step.result.size <= source.size;
  return eachComponent(wave, step,
                       [&](uint32_t lane, uint32_t at) { return exists ? source[lane][offset + at] : kUndefinedCell; });
}

bool insert(const Wave& wave, const Step& step) {
  const uint64_t offset = offsetOfPart(step.result.shape, step.literals);
  return eachLane(wave, [&](uint32_t lane) {
    step.result[lane].assign(step[1][lane], offset + step[0].size <= step.result.size ? 0 : kUndefined);
    step.result[lane].part(offset, step[0].size).assign(step[0][lane]);
  });
}

/// A lone operand is repeated to fill a cooperative matrix or a replicated composite.
bool construct(const Wave& wave, const Step& step) {
  if (step.operands.size() == 1 && step[0].size > 0) {
    return eachComponent(wave, step, [&](uint32_t lane, uint32_t at) { return step[0][lane][at % step[0].size]; });
  }
  uint64_t offset = 0;
  for (const Slot& part : step.operands) {
    for (const uint32_t lane : wave.lanes()) step.result[lane].part(offset, part.size).assign(part[lane]);
    offset += part.size;
  }
  return true;
}

bool shuffle(const Wave& wave, const Step& step) {
  const Slot first = step[0];
  const Slot second = step[1];
  return eachComponent(wave, step, [&](uint32_t lane, uint32_t at) {
    const uint32_t index = step.literal(at);
    if (index < first.size) return first[lane][index];
    return index - first.size < second.size ? second[lane][index - first.size] : kUndefinedCell;
  });
}

/// What is left of `cell` when it was picked by an index into `count` components.
Cell picked(Cell cell, Cell index, uint32_t count) {
  if (index.error != 0) return {cell.bits, allOrNothing(index.error)};
  return index.bits < count ? cell : kUndefinedCell;
}

bool select(const Wave& wave, const Step& step) {
  const Slot conditions = step[0];
  const Slot ifTrue = step[1];
  const Slot ifFalse = step[2];
  return eachComponent(wave, step, [&](uint32_t lane, uint32_t at) {
    const Cell condition = conditions[lane][at];
    const Cell chosen = (condition.bits != 0 ? ifTrue : ifFalse)[lane][at];
    if (condition.error == 0) return chosen;
    const Cell other = (condition.bits != 0 ? ifFalse : ifTrue)[lane][at];
    // Sides that agree by chance in the original need not once it is rewritten: one zero may change its sign.
    const bool keepsUndefined = wave.machine().isOriginal() && isUndefined(condition.error);
    if (!keepsUndefined && chosen.bits == other.bits && isBounded(chosen.error + other.error)) {
      return Cell{chosen.bits, std::max(chosen.error, other.error)};
    }
    return Cell{chosen.bits, allOrNothing(condition.error)};
  });
}

}  // namespace

bool runComposite(Wave& wave, const Step& step) {
  switch (step.op) {
    case Op::CopyObject:
    case Op::CopyLogical:
    case Op::ExpectKHR:
    case Op::Image: return eachLane(wave, [&](uint32_t lane) { step.result[lane].assign(step[0][lane]); });
    case Op::Undef: return eachLane(wave, [&](uint32_t lane) { step.result[lane].fill(kUndefinedCell); });
    case Op::CompositeExtract: return extract(wave, step);
    case Op::CompositeInsert: return insert(wave, step);
    case Op::CompositeConstructReplicateEXT:
    case Op::CompositeConstruct: return construct(wave, step);
    case Op::VectorShuffle: return shuffle(wave, step);
    case Op::Select: return select(wave, step);
    case Op::VectorExtractDynamic:
      return eachComponent(wave, step, [&](uint32_t lane, uint32_t /*component*/) {
        const Cell index = step[1].first(lane);
        return picked(step[0][lane][index.bits], index, step[0].size);
      });
    case Op::VectorInsertDynamic:
      return eachComponent(wave, step, [&](uint32_t lane, uint32_t at) {
        const Cell index = step[2].first(lane);
        return picked(at == index.bits ? step[1].first(lane) : step[0][lane][at], index, step[0].size);
      });
    default: return false;
  }
}

}  // namespace sprv::exec
