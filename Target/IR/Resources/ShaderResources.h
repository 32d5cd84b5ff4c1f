// How a shader's resources reach texture folding and promotion. Each one is a
// kernel argument: a global pointer, or a buffer image. This file has the
// little that OpenCL C cannot say about them.

#ifndef GEN_IR_RESOURCES_SHADERRESOURCES_H
#define GEN_IR_RESOURCES_SHADERRESOURCES_H

#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"

namespace llvm::Gen {

/// Marks a pointer argument that must be promoted whatever the options say,
/// because the kernel relies on the bounds check. It starts where its surface
/// does, and its address never escapes.
constexpr StringLiteral SurfaceAttr = "gen-surface";

/// T gen.resource.element.*(T First, i32 Index, i32 Count)
///
/// The kernel argument that comes Index places after the argument First. The
/// constant Count is above Index, and that many arguments have First's type.
/// Lanes may disagree about Index.
constexpr StringLiteral ResourceElementName = "gen.resource.element";

/// i32 gen.buffer.width(ptr addrspace(1) Buffer, i32 Stride)
///
/// How many elements of the constant Stride bytes the argument Buffer holds.
constexpr StringLiteral BufferWidthName = "gen.buffer.width";

/// \p V if it calls a function whose name starts with \p Name.
inline CallInst *getCallOf(Value *V, StringRef Name) {
  auto *Call = dyn_cast<CallInst>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->getName().starts_with(Name) ? Call : nullptr;
}

} // namespace llvm::Gen

#endif
