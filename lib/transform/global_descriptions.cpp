#include "transform/global_descriptions.h"

#include "ir/debug_info.h"
#include "support/small_vector.h"

namespace sprv {
namespace {

constexpr uint32_t kFlagIsLocal = 4;

/// A DebugGlobalVariable has name, type, source, line, column, scope, linkage name, variable and flags. A
/// DebugLocalVariable has the same without linkage name and variable. Only the shader set passes numbers as ids.
uint32_t scopeOperandOf(const Inst* description) { return isNonSemanticSet(description->operand(0)) ? 6 : 4; }

/// A place in the function's own source, as opposed to what was inlined into it.
const SourceLocation* firstOwnLocation(const Function& function) {
  for (const Inst* inst = function.entry()->first(); inst; inst = inst->next()) {
    const SourceLocation* location = inst->location();
    if (location && location->scope && !location->inlinedAt) return location;
  }
  return nullptr;
}

}  // namespace

GlobalDescriptions::GlobalDescriptions(Module& module) : module_(module) {
  for (const Inst* node : module.debugInfo) {
    if (!isDebugOp(node, DebugOp::GlobalVariable)) continue;
    const uint32_t variable = scopeOperandOf(node) + 2;
    if (variable < node->operandCount()) descriptions_.emplace(node->operand(variable)->survivor(), node);
  }
}

void GlobalDescriptions::declareAsLocal(const Inst* global, Inst* local) {
  const auto found = descriptions_.find(global);
  if (found == descriptions_.end()) return;
  const Inst* description = found->second;
  Inst* set = description->operand(0);
  const SourceLocation* place = firstOwnLocation(local->function());
  if (!place || place->scopeSet != set) return;

  const auto make = [&](DebugOp op, Span<Inst*> operands, Span<uint32_t> numbers) {
    SmallVector<uint32_t> literals{static_cast<uint32_t>(op)};
    literals.append(numbers);
    return module_.createDebugInfo(Op::ExtInst, description->type(), operands, literals);
  };
  const uint32_t scope = scopeOperandOf(description);
  SmallVector<Inst*> operands;
  for (uint32_t at = 0; at < scope; ++at) operands.push_back(description->operand(at));
  operands.push_back(place->scope);
  if (isNonSemanticSet(set)) operands.push_back(module_.uintConstant(kFlagIsLocal));
  Inst* variable =
      module_.debugInfo.emplace_back(make(DebugOp::LocalVariable, operands, description->literals().subspan(1)));
  Inst* expression = module_.debugInfo.emplace_back(make(DebugOp::Expression, {set}, {}));
  Inst* declaration = make(DebugOp::Declare, {set, variable, local, expression}, {});
  declaration->setLocation(place);
  local->addDebugRecord(declaration);
}

}  // namespace sprv
