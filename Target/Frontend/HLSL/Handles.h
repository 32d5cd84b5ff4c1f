// Lowers the handles of a shader's resources. A handle becomes a number (see
// Resource::FirstNumber), so it may pass through selects, phis and memory.

#ifndef GEN_FRONTEND_HLSL_HANDLES_H
#define GEN_FRONTEND_HLSL_HANDLES_H

#include "Frontend/HLSL/Bindings.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// What a handle or a pointer may lead to.
struct Targets {
  ResourceSet Resources;
  /// Allocas and globals.
  SmallSetVector<Value *, 2> Objects;
  bool HasCast = false;
  bool HasUnknown = false;
};

inline bool isHandle(const Value *V) {
  return V->getType()->isTargetExtTy() && !isPadding(V->getType());
}

/// Whether \p V is the pointer to a texel of a texture.
bool isTexelPointer(const Value *V);

/// What is derived from a constant folds, and needs no place.
void setInsertPointAfter(IRBuilderBase &B, Value *V);

class HandleNumbers {
  const Bindings &All;
  IRBuilderBase &B;
  /// The calls that make handles, which is where those in memory come from.
  SmallVector<CallInst *> Creations;
  DenseMap<Value *, Value *> Numbers;

  Value *getIndex(Value *Number, const Resource &R);
  Value *choose(Value *Number, const ResourceSet &Resources,
                function_ref<Value *(const Resource &)> Get);

public:
  HandleNumbers(const Bindings &All, IRBuilderBase &B, Function &Entry);

  Targets findTargets(Value *V) const;
  Value *getNumber(Value *Handle);

  Value *isOneOf(Value *Number, const Resource &R);
  /// Whether the index that \p Number stands for is inside its array.
  Value *isInRange(Value *Number, const ResourceSet &Resources);
  /// The one of \p Arguments that belongs to \p Number.
  Value *getArgument(Value *Number, const ResourceSet &Resources,
                     const ShaderKernel::ArgumentMap &Arguments);
};

} // namespace llvm::Gen

#endif
