#include "text/friendly_names.h"

#include <algorithm>

#include "support/error.h"
#include "text/operand_context.h"

namespace sprv::text {
namespace {

// The names of types contain each other, and every use repeats a name: unbounded, the text could dwarf the module.
constexpr size_t kLongestName = 256;

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }
bool isLetter(char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; }

std::string builtInName(BuiltIn builtIn, std::string_view spelling) {
  switch (builtIn) {
    case BuiltIn::NumWorkgroups: return "gl_NumWorkGroups";
    case BuiltIn::WorkgroupSize: return "gl_WorkGroupSize";
    case BuiltIn::WorkgroupId: return "gl_WorkGroupID";
    default: break;
  }
  const bool isOpenCl = builtIn >= BuiltIn::WorkDim && builtIn <= BuiltIn::SubgroupLocalInvocationId;
  if (isOpenCl) return std::string(spelling);
  std::string name = fmt::format("gl_{}", spelling);
  if (name.ends_with("Id")) name.back() = 'D';
  return name;
}

std::string integerName(uint32_t width, bool isSigned) {
  const std::string prefix = isSigned ? "" : "u";
  switch (width) {
    case 8: return prefix + "char";
    case 16: return prefix + "short";
    case 32: return prefix + "int";
    case 64: return prefix + "long";
    default: return fmt::format("{}{}", isSigned ? 'i' : 'u', width);
  }
}

std::string floatName(uint32_t width, std::string_view encoding) {
  if (encoding.starts_with("BFloat16")) return "bfloat16";
  if (encoding.starts_with("Float8E4M3")) return "fp8e4m3";
  if (encoding.starts_with("Float8E5M2")) return "fp8e5m2";
  switch (width) {
    case 16: return "half";
    case 32: return "float";
    case 64: return "double";
    default: return fmt::format("fp{}", width);
  }
}

}  // namespace

void FriendlyNames::learn(const DecodedModule& module) {
  for (const DecodedInstruction& instruction : module.instructions) {
    const auto operands = module.operandsOf(instruction);
    const auto words = instruction.words;
    if (!instruction.grammar || (!operands.empty() && operands.back().form == DecodedOperand::Form::Raw)) continue;
    if (opcodeOf(words) == Op::Name) {
      suggest(words[1], grammar::decodeString(words.subspan(2)));
    } else if (opcodeOf(words) == Op::Decorate && Decoration{words[2]} == Decoration::BuiltIn) {
      suggest(words[1], builtInName(BuiltIn{words[3]}, operands[2].name));
    } else if (std::string name = describe(instruction, operands); !name.empty()) {
      suggest(instruction.result(), std::move(name));
    }
  }
}

std::string FriendlyNames::operator[](uint32_t id) const {
  const auto found = names_.find(id);
  return found == names_.end() ? std::to_string(id) : found->second;
}

void FriendlyNames::suggest(uint32_t id, std::string name) {
  if (names_.contains(id)) return;
  name.resize(std::min(name.size(), kLongestName));
  std::ranges::replace_if(
      name, [](char letter) { return !isLetter(letter) && !isDigit(letter); }, '_');
  if (std::ranges::all_of(name, isDigit)) name.insert(name.begin(), '_');
  std::string unique = name;
  while (!nextSuffix_.emplace(unique, 0).second) unique = fmt::format("{}_{}", name, nextSuffix_[name]++);
  names_.emplace(id, std::move(unique));
}

std::string FriendlyNames::describe(const DecodedInstruction& instruction,
                                    std::span<const DecodedOperand> operands) const {
  const auto words = instruction.words;
  const auto nameAt = [&](size_t at) { return (*this)[words[at]]; };
  if (instruction.grammar->name.view() == "OpTypeUntypedPointerKHR") return fmt::format("_ptr_{}", operands[0].name);
  switch (opcodeOf(words)) {
    case Op::TypeVoid: return "void";
    case Op::TypeBool: return "bool";
    case Op::TypeInt: return integerName(words[2], words[3] != 0);
    case Op::TypeFloat: return floatName(words[2], operands.back().name);
    case Op::TypeVector: return fmt::format("v{}{}", words[3], nameAt(2));
    case Op::TypeMatrix: return fmt::format("mat{}{}", words[3], nameAt(2));
    case Op::TypeArray: return fmt::format("_arr_{}_{}", nameAt(2), nameAt(3));
    case Op::TypeRuntimeArray: return fmt::format("_runtimearr_{}", nameAt(2));
    case Op::TypePointer: return fmt::format("_ptr_{}_{}", operands[0].name, nameAt(3));
    case Op::TypeStruct: return fmt::format("_struct_{}", words[1]);
    case Op::TypeOpaque: return "Opaque_" + grammar::decodeString(words.subspan(2));
    case Op::TypePipe: return fmt::format("Pipe{}", operands[0].name);
    case Op::TypeEvent:
    case Op::TypeDeviceEvent:
    case Op::TypeReserveId:
    case Op::TypeQueue:
    case Op::TypePipeStorage:
    case Op::TypeNamedBarrier: return std::string(instruction.grammar->name.view().substr(sizeof "OpType" - 1));
    case Op::ConstantTrue: return "true";
    case Op::ConstantFalse: return "false";
    case Op::Constant: {
      std::string value = formatNumber(operands[1].bits(), operands[1].numberType);
      std::ranges::replace(value, '-', 'n');
      return fmt::format("{}_{}", nameAt(1), value);
    }
    default: return {};
  }
}

}  // namespace sprv::text
