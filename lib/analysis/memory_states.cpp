// Memory in SSA form, one chain of states for each of a few regions: the variables that the function reads most
// readily get a region each, and the rest share one for each memory class.
#include <bit>

#include "sprv/alias.h"
#include "sprv/module.h"
#include "support/small_vector.h"

namespace sprv {
namespace {

using RegionSet = uint32_t;
constexpr uint32_t kMaxRegions = 32;
constexpr uint32_t kMaxVariableRegions = 20;
/// How many stores to other places a read looks past.
constexpr uint32_t kMaxSkippedStores = 24;

class StateFinder {
 public:
  StateFinder(const Function& function, InstMap<MemoryStates::State>& seen) : function_(function), seen_(seen) {}

  void run() {
    SmallVector<Block*, 1> onlyBlock{function_.entry()};
    if (!function_.hasOneBlock()) order_ = &function_.analysis<BlockOrder>();
    const std::span<Block* const> blocks = order_ ? order_->blocks() : onlyBlock;
    for (Block* block : blocks) collect(block);
    if (regions_.empty()) return;

    writtenIn_.resize(blocks.size(), 0);
    for (Event& event : events_) {
      if (event.effects.writes != memory::kNone) event.written = regionsWrittenBy(event.inst, event.effects);
      writtenIn_[positionOf(event.inst->block())] |= event.written;
    }
    links_.push_back({{nullptr, function_.entry()}, 0});
    atEnd_.resize(blocks.size() * regions_.size(), 0);
    const Event* event = events_.begin();
    for (Block* block : blocks) {
      uint32_t* states = &atEnd_[positionOf(block) * regions_.size()];
      if (block != function_.entry()) enter(block, states);
      for (; event != events_.end() && event->inst->block() == block; ++event) apply(*event, states);
    }
  }

 private:
  static constexpr uint32_t kNoRegion = kMaxRegions;
  struct Region {
    const Inst* root;  // null for whole classes
    MemorySet classes;
    bool isHidden;  // a local variable that only its own loads and stores reach
  };
  struct Event {
    Inst* inst;
    Effects effects;
    uint32_t read;
    RegionSet written;
  };
  struct Link {
    MemoryStates::State state;
    uint32_t previous;
  };

  size_t positionOf(const Block* block) const { return order_ ? order_->position(block) : 0; }

  uint32_t regionOf(const Inst* root, MemorySet classes) {
    for (uint32_t at = 0; at < regions_.size(); ++at) {
      if (regions_[at].root == root && (root || regions_[at].classes == classes)) return at;
    }
    if (root && regions_.size() >= kMaxVariableRegions) return regionOf(nullptr, classes);
    if (regions_.size() + 1 >= kMaxRegions && classes != memory::kWritable) return regionOf(nullptr, memory::kWritable);
    regions_.push_back({root, classes, root && root->isLocal() && root->is(Op::Variable) && !addressEscapes(root)});
    return regions_.size() - 1;
  }

  void collect(Block* block) {
    for (Inst* inst = block->first(); inst; inst = inst->next()) {
      const Effects effects = effectsOf(inst);
      const auto reads = static_cast<MemorySet>(effects.reads & memory::kWritable);
      if (effects.reads == memory::kReadOnly) seen_[inst] = {nullptr, function_.entry()};
      if (reads == memory::kNone && effects.writes == memory::kNone) continue;
      const bool isAsked = reads != memory::kNone && effects.removable;
      events_.push_back({inst, effects,
                         isAsked ? regionOf(effects.plainAccess ? rootOf(inst->pointer()) : nullptr, reads) : kNoRegion,
                         0});
    }
  }

  RegionSet regionsWrittenBy(const Inst* write, Effects effects) const {
    // A volatile or coherent store is no plain access, yet it does reach a hidden variable.
    const Inst* root = write->is(Op::Store) ? rootOf(write->pointer()) : nullptr;
    RegionSet written = 0;
    for (uint32_t at = 0; at < regions_.size(); ++at) {
      const Region& region = regions_[at];
      if ((region.classes & effects.writes) == 0 || (region.isHidden && region.root != root)) continue;
      if (!effects.plainAccess || !region.root || rootsMayOverlap(region.root, root)) written |= RegionSet{1} << at;
    }
    return written;
  }

  /// What may be written on the way round from `header` back to it.
  RegionSet writtenAround(const Block* header) const {
    const size_t first = header->isLoopHeader() ? positionOf(header) : 0;
    const size_t end = header->isLoopHeader() ? positionOf(header->merge()) : writtenIn_.size();
    RegionSet written = 0;
    for (size_t at = first; at < end; ++at) written |= writtenIn_[at];
    return written;
  }

  void enter(Block* block, uint32_t* states) {
    RegionSet unsettled = 0;
    bool isFirst = true;
    for (const Edge& edge : block->predecessors()) {
      if (order_->isBackEdge(edge.block, block)) {
        unsettled |= writtenAround(block);
        continue;
      }
      const uint32_t* incoming = &atEnd_[positionOf(edge.block) * regions_.size()];
      for (uint32_t at = 0; at < regions_.size(); ++at) {
        if (!isFirst && states[at] != incoming[at]) unsettled |= RegionSet{1} << at;
        states[at] = incoming[at];
      }
      isFirst = false;
    }
    if (unsettled == 0) return;
    links_.push_back({{nullptr, block}, 0});
    for (; unsettled != 0; unsettled &= unsettled - 1) states[std::countr_zero(unsettled)] = links_.size() - 1;
  }

  void apply(const Event& event, uint32_t* states) {
    if (event.read != kNoRegion) {
      const Link* link = &links_[states[event.read]];
      for (uint32_t skipped = 0; event.effects.plainAccess && skipped < kMaxSkippedStores; ++skipped) {
        const Inst* write = link->state.write;
        if (!write || !write->is(Op::Store) || !write->literals().empty() ||
            overlapOf(write->pointer(), event.inst->pointer()) != Overlap::Never) {
          break;
        }
        link = &links_[link->previous];
      }
      seen_[event.inst] = link->state;
    }
    for (RegionSet written = event.written; written != 0; written &= written - 1) {
      uint32_t& state = states[std::countr_zero(written)];
      links_.push_back({{event.inst, event.inst->block()}, state});
      state = links_.size() - 1;
    }
  }

  const Function& function_;
  InstMap<MemoryStates::State>& seen_;
  const BlockOrder* order_ = nullptr;
  SmallVector<Region, kMaxRegions> regions_;
  SmallVector<Event, 64> events_;
  SmallVector<Link, 64> links_;
  SmallVector<RegionSet, 64> writtenIn_;
  SmallVector<uint32_t, 128> atEnd_;
};

}  // namespace

MemoryStates::MemoryStates(const Function& function) : seen_(function) { StateFinder(function, seen_).run(); }

}  // namespace sprv
