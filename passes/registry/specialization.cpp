#include "registry/specialization.h"

#include <algorithm>
#include <map>
#include <set>

#include "registry/registry.h"
#include "specialize/specialize.h"
#include "support/error.h"
#include "text/numbers.h"

namespace sprv {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

std::string trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(kBlanks) + 1));
}

Assignments split(std::string_view text, std::string_view separators, char sign, std::string_view usage) {
  Assignments assignments;
  for (size_t first = 0; first < text.size();) {
    const std::string_view item = text.substr(first, text.find_first_of(separators, first) - first);
    first += item.size() + 1;
    if (trimmed(item).empty()) continue;
    const size_t middle = std::min(item.find(sign), item.size());
    Assignment assignment{trimmed(item.substr(0, middle)), trimmed(item.substr(std::min(middle + 1, item.size())))};
    if (assignment.constant.empty() || assignment.value.empty()) fail("{}, not '{}'", usage, item);
    if (assignment.isById())
      assignment.constant = std::to_string(parseCount("a specialization id", assignment.constant));
    assignments.push_back(std::move(assignment));
  }
  return assignments;
}

uint64_t bitsFor(const Type* type, const Assignment& assignment) {
  const std::string& value = assignment.value;
  if (assignment.isBitPattern) return type->isBool() ? uint64_t{value != "0"} : std::stoull(value);
  if (type->isBool()) {
    if (value == "true" || value == "1") return 1;
    if (value == "false" || value == "0") return 0;
    fail("specialization constant {} takes true or false, not '{}'", assignment.constant, value);
  }
  const std::optional<text::NumberType> number =
      type->isInt()
          ? text::NumberType::integer(type->width(), type->isSigned())
          : text::NumberType::floating(type->width(), type->isFloat() ? std::nullopt : std::optional(type->literal(1)));
  if (!number) fail("specialization constant {} has a type whose values cannot be written", assignment.constant);
  const std::optional<uint64_t> bits = text::parseNumber(value, *number);
  if (!bits) fail("specialization constant {} takes a {}, not '{}'", assignment.constant, number->description(), value);
  return *bits;
}

/// Several constants may share an id. A name stands for its id, so it reaches them all too.
std::vector<Inst*> constantsOf(const Module& module, const Assignment& assignment) {
  std::vector<Inst*> constants = settableConstants(module);
  const uint32_t id = parseCount("", assignment.isById() ? assignment.constant : idOf(assignment, idsByName(module)));
  std::erase_if(constants, [&](const Inst* constant) { return constant->decorationValue(Decoration::SpecId) != id; });
  return constants;
}

/// Such a module is meant to be specialized: typically a workgroup size of 1 shares its id with a block size of 32.
void warnOfRivalDefaults(const Module& module, PassContext& context) {
  std::map<uint32_t, std::set<uint64_t>> defaults;
  for (const Inst* constant : settableConstants(module)) {
    defaults[*constant->decorationValue(Decoration::SpecId)].insert(defaultBits(constant));
  }
  for (const auto& [id, values] : defaults) {
    if (values.size() == 1) continue;
    context.report(
        Severity::Warning,
        fmt::format("the constants with specialization id {0} have different defaults, and each keeps its own; "
                    "--specialize {0}=VALUE gives them one value",
                    id));
  }
}

}  // namespace

IdsByName idsByName(const Module& module) {
  IdsByName ids;
  for (const Inst* constant : settableConstants(module)) {
    if (!constant->name().empty()) ids.emplace(constant->name(), *constant->decorationValue(Decoration::SpecId));
  }
  return ids;
}

std::string idOf(const Assignment& assignment, const IdsByName& ids) {
  if (assignment.isById()) return assignment.constant;
  const auto [first, last] = ids.equal_range(assignment.constant);
  if (first == last) {
    std::string known;
    for (const auto& [name, id] : ids) known += fmt::format("{}{} ({})", known.empty() ? "" : ", ", name, id);
    fail("no specialization constant is named '{}'; the module names {}", assignment.constant,
         known.empty() ? "none" : known);
  }
  if (std::any_of(first, last, [id = first->second](const auto& other) { return other.second != id; })) {
    fail("several specialization constants are named '{}'; give the id", assignment.constant);
  }
  return std::to_string(first->second);
}

Assignments parseAssignments(std::string_view text) {
  return split(text, ",", '=', "--specialize takes ID=VALUE or NAME=VALUE, separated by commas");
}

Assignments parseDefaults(std::string_view text) {
  constexpr std::string_view kUsage = "--set-spec-const-default-value takes ID:VALUE, separated by blanks";
  Assignments assignments = split(text, kBlanks, ':', kUsage);
  for (const Assignment& assignment : assignments) {
    if (!assignment.isById()) fail("{}, and '{}' is no id", kUsage, assignment.constant);
  }
  return assignments;
}

Pass setSpecDefaults(Assignments assignments) {
  auto run = [assignments = std::move(assignments)](Module& module, PassContext& /*context*/) {
    std::vector<NewDefault> defaults;
    for (const Assignment& assignment : assignments) {
      for (Inst* constant : constantsOf(module, assignment)) {
        std::erase_if(defaults, [&](const NewDefault& earlier) { return earlier.constant == constant; });
        defaults.push_back({constant, bitsFor(constant->type(), assignment)});
      }
    }
    setDefaults(module, defaults);
  };
  return {.name = "set-spec-const-default-value", .onModule = std::move(run), .runsOnce = true};
}

Pass freezeSpecConstants() {
  const auto run = [](Module& module, PassContext& context) {
    std::vector<Inst*> constants = module.globals;
    std::erase_if(constants, [](const Inst* node) {
      return !node->isSpecConstant() || node->operandCount() != 0 || !node->type()->isScalar();
    });
    warnOfRivalDefaults(module, context);
    const std::string problem = freezeConstants(module, constants);
    if (!problem.empty()) context.report(Severity::Warning, problem + "; it is left as it is");
  };
  return {.name = "freeze-spec-const", .onModule = run, .runsOnce = true};
}

Pass foldSpecConstants() {
  return {.name = "fold-spec-const-op-composite",
          .onModule = [](Module& module, PassContext&) { foldDerivedConstants(module); }};
}

Pass mergeSpecConstants() {
  return {.name = "unify-const", .onModule = [](Module& module, PassContext&) { mergeDerivedConstants(module); }};
}

Stage specialization(const Assignments& assignments, bool warnsOfAbsentIds) {
  const auto freeze = [assignments, warnsOfAbsentIds](Module& module, PassContext& context) {
    std::vector<Inst*> constants;
    for (const Assignment& assignment : assignments) {
      const std::vector<Inst*> named = constantsOf(module, assignment);
      constants.insert(constants.end(), named.begin(), named.end());
      if (named.empty() && warnsOfAbsentIds) {
        context.report(Severity::Warning, "the module has no specialization constant " + assignment.constant);
      }
    }
    if (const std::string problem = freezeConstants(module, constants); !problem.empty()) fail("{}", problem);
  };
  // In two steps, because --verify learns from a changed default which value to run the input with.
  return {.passes = {setSpecDefaults(assignments), {.name = "specialize", .onModule = freeze, .runsOnce = true}}};
}

}  // namespace sprv
