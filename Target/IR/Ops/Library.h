// The device library, which Builtins/ builds and the plugin embeds. Its
// functions take scalars, have no side effects, and are named __gen_NAME_TYPE.

#ifndef GEN_IR_OPS_LIBRARY_H
#define GEN_IR_OPS_LIBRARY_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// Calls the function \p Name for the type of the first argument, which is also
/// the default type of the result. Halves are computed as floats.
Value *createMathCall(IRBuilderBase &B, StringRef Name, ArrayRef<Value *> Args,
                      llvm::Type *Result = nullptr);

/// Element \p Index of the two results of the function \p Name. A call with the
/// same arguments that is nearby in the block is shared.
Value *createSharedMathCall(IRBuilderBase &B, StringRef Name,
                            ArrayRef<Value *> Args, unsigned Index);
/// The first instruction in \p Block that uses \p V and satisfies \p Wanted.
/// Only the newest few users are looked at, which keeps the search linear.
Instruction *findNearbyUser(Value *V, const BasicBlock *Block,
                            function_ref<bool(Instruction &)> Wanted);

inline bool isLibraryFunction(const Function &F) {
  return F.hasFnAttribute("gen-library");
}

/// Defines the library functions that \p M calls, and gives the new ones.
SmallVector<Function *> linkLibrary(Module &M);

} // namespace llvm::Gen

#endif
