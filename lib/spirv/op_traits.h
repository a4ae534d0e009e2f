// The role of an opcode in the layout of a module.
#pragma once

#include "sprv/spirv.h"

namespace sprv {

/// It ends the invocation, or at least the shader call, rather than the function.
constexpr bool endsInvocation(Op op) {
  return op == Op::Kill || op == Op::TerminateInvocation || op == Op::IgnoreIntersectionKHR ||
         op == Op::TerminateRayKHR || op == Op::EmitMeshTasksEXT || op == Op::AbortKHR;
}

constexpr bool isReturn(Op op) { return op == Op::Return || op == Op::ReturnValue; }

constexpr bool endsBlock(Op op) {
  return (op >= Op::Branch && op <= Op::Unreachable) || (op > Op::Unreachable && endsInvocation(op));
}

constexpr bool declaresConstant(Op op) {
  return op == Op::ConstantTrue || op == Op::ConstantFalse || op == Op::Constant || op == Op::ConstantComposite ||
         op == Op::ConstantNull || op == Op::ConstantCompositeReplicateEXT;
}

constexpr bool declaresSpecConstant(Op op) {
  return (op >= Op::SpecConstantTrue && op <= Op::SpecConstantOp) || op == Op::SpecConstantCompositeReplicateEXT;
}

/// The instruction that carries more operands of one that would be too long; Nop if there is none.
constexpr Op continuationOf(Op op) {
  switch (op) {
    case Op::TypeStruct: return Op::TypeStructContinuedINTEL;
    case Op::ConstantComposite: return Op::ConstantCompositeContinuedINTEL;
    case Op::SpecConstantComposite: return Op::SpecConstantCompositeContinuedINTEL;
    default: return Op::Nop;
  }
}

}  // namespace sprv
