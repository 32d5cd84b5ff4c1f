// How a shader's resources reach texture folding and promotion. Each one is a
// kernel argument: a global pointer, an image or a sampler. This file has the
// little that OpenCL C cannot say about them.

#ifndef GEN_IR_RESOURCES_SHADERRESOURCES_H
#define GEN_IR_RESOURCES_SHADERRESOURCES_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// Marks a pointer argument that must be promoted whatever the options say,
/// because the kernel relies on the bounds check. It starts where its surface
/// does, and its address never escapes.
constexpr StringLiteral SurfaceAttr = "gen-surface";

/// Marks an array image whose layers are the faces of cubes.
constexpr StringLiteral CubeAttr = "gen-cube";
constexpr unsigned NumCubeFaces = 6;

/// T gen.resource.element.*(T First, i32 Index, i32 Count)
///
/// The kernel argument that comes Index places after the argument First. The
/// constant Count is above Index, and that many arguments have First's type.
/// Lanes may disagree about Index.
constexpr StringLiteral ResourceElementName = "gen.resource.element";
/// A choice between plain values is a chain of selects instead.
Value *createResourceElement(IRBuilderBase &B, Argument &First, Value *Index,
                             unsigned Count);

/// i32 gen.buffer.width(ptr addrspace(1) Buffer, i32 Stride)
///
/// How many elements of the constant Stride bytes the argument Buffer holds.
constexpr StringLiteral BufferWidthName = "gen.buffer.width";
Value *createBufferWidth(IRBuilderBase &B, Argument &Buffer, unsigned Stride);

/// \p V if it calls a function whose name starts with \p Name.
inline CallInst *getCallOf(Value *V, StringRef Name) {
  auto *Call = dyn_cast<CallInst>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->getName().starts_with(Name) ? Call : nullptr;
}

} // namespace llvm::Gen

#endif
