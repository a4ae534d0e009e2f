#include "fuzz/damage.h"

#include <algorithm>

#include "spirv/grammar.h"

namespace sprv::fuzz {
namespace {

using test::Words;

constexpr uint32_t kOpcodeMask = 0xFFFF;

std::vector<Words> instructionsOf(const Words& words) {
  std::vector<Words> instructions;
  for (auto rest = std::span(words).subspan(grammar::kHeaderWords); !rest.empty();) {
    const size_t length = std::clamp<size_t>(rest[0] >> 16, 1, rest.size());
    instructions.emplace_back(rest.begin(), rest.begin() + static_cast<ptrdiff_t>(length));
    rest = rest.subspan(length);
  }
  return instructions;
}

/// Mostly one with the same opcode, whose operands are the likeliest to fit.
const Words& pickRelative(const std::vector<Words>& instructions, const Words& of, random::Dice& dice) {
  const Words* relative = &dice.pick(instructions);
  for (uint32_t tries = dice.percent(70) ? 50 : 0; tries > 0 && (*relative)[0] != of[0]; --tries) {
    relative = &dice.pick(instructions);
  }
  return *relative;
}

uint32_t pickOperand(const Words& relative, size_t at, uint32_t old, uint32_t idBound, random::Dice& dice) {
  if (at < relative.size() && dice.percent(55)) return relative[at];
  if (dice.percent(50)) return dice.below(size_t{idBound} + 1);
  return dice.pick<uint32_t>({0, 1, 2, 3, 4, 8, 16, 64, old + 1, old - 1, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF});
}

uint32_t pickOpcode(uint32_t old, random::Dice& dice) {
  if (dice.percent(50)) return old + dice.between(-3, 3);
  const auto all = grammar::coreSet().instructions();
  constexpr size_t kCommonOpcodes = 350;
  return all[dice.below(dice.percent(80) ? kCommonOpcodes : all.size())].opcode;
}

}  // namespace

Words damageInstruction(const Words& words, random::Dice& dice) {
  if (words.size() <= grammar::kHeaderWords) return words;
  Words result(words.begin(), words.begin() + grammar::kHeaderWords);
  uint32_t& idBound = result[3];
  std::vector<Words> instructions = instructionsOf(words);
  const auto place = instructions.begin() + dice.below(instructions.size());
  Words victim = *place;
  const size_t at = dice.below(victim.size());
  const uint32_t operand = pickOperand(pickRelative(instructions, victim, dice), at, victim[at], idBound, dice);

  const uint32_t roll = dice.below(100);
  if (roll < 65) {
    (*place)[at] = at == 0 ? pickOpcode(victim[0] & kOpcodeMask, dice) : operand;
  } else if (roll < 70) {
    place->push_back(operand);
  } else if (roll < 75) {
    place->resize(at + 1);
  } else if (roll < 90) {
    instructions.erase(place);
    if (dice.percent(50)) instructions.insert(instructions.begin() + dice.below(instructions.size() + 1), victim);
  } else {
    // A copy with a result of its own, and perhaps another operation.
    const grammar::Instruction* info = grammar::findInstruction(victim[0] & kOpcodeMask);
    const size_t resultAt = info && info->hasType ? 2 : 1;
    if (info && info->hasResult && resultAt < victim.size()) victim[resultAt] = idBound++;
    if (dice.percent(50)) victim[0] = pickOpcode(victim[0] & kOpcodeMask, dice);
    instructions.insert(place + 1, victim);
  }

  for (Words& instruction : instructions) {
    instruction[0] = static_cast<uint32_t>(instruction.size()) << 16 | (instruction[0] & kOpcodeMask);
    result.insert(result.end(), instruction.begin(), instruction.end());
  }
  return result;
}

}  // namespace sprv::fuzz
