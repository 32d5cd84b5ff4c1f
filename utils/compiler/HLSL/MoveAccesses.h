// Moves the accesses to a buffer from Clang's offsets to the buffer's.

#ifndef GEN_COMPILER_HLSL_MOVEACCESSES_H
#define GEN_COMPILER_HLSL_MOVEACCESSES_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

struct Layout;

class AccessMover {
public:
  struct Object {
    const Layout *Type;
    Align Alignment;
    bool IsConstant;
  };
  /// Takes an instruction that cannot be moved.
  using Handler = function_ref<void(Instruction &, bool WritesConstant)>;

  AccessMover(Module &M, Handler Fail) : M(M), Fail(Fail) {}

  /// Gives a pointer of type \p Ty through which \p What, which lies at
  /// \p Address, seems to have Clang's layout.
  Instruction *addObject(IRBuilderBase &B, Value *Address, Type *Ty,
                         const Object &What);

  /// Replaces those pointers. The calls that take one are inlined.
  void run();

private:
  struct Place;

  void move(Instruction &Pointer, const Place &P);
  bool moveUse(Use &U, const Place &P);
  bool moveIndexing(GetElementPtrInst &GEP, Place P);
  bool inlineCall(CallInst &Call);

  Module &M;
  Handler Fail;
  SmallVector<Object> Objects;
  /// Each pointer is a call of this, so that inlining copies what it means.
  Function *Marker = nullptr;
  std::optional<DenseSet<const Function *>> Recursive;
};

} // namespace llvm::Gen

#endif
