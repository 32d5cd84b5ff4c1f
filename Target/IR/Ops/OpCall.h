// The call that a row of a front end's table replaces.
//
// Every operation in this folder inserts at a builder, which must stand in
// front of an instruction, and leaves it there even if it adds blocks.
// Operations take values and enumerations, never the names of a language.

#ifndef GEN_IR_OPS_OPCALL_H
#define GEN_IR_OPS_OPCALL_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// A call, and a builder that inserts in front of it with its fast-math flags.
class OpCall : public IRBuilder<> {
public:
  CallInst &Call;
  SmallVector<Value *, 6> Args;

  explicit OpCall(CallInst &Call);

  Value *operator[](unsigned Index) const { return Args[Index]; }
  /// Null if the call leaves the argument out.
  Value *getOptional(unsigned Index) const {
    return Index < Args.size() ? Args[Index] : nullptr;
  }
  llvm::Type *getResultType() const { return Call.getType(); }
  bool isFloat(unsigned Index = 0) const {
    return Args[Index]->getType()->isFPOrFPVectorTy();
  }
  /// \p ID on all the arguments, which have one type.
  Value *apply(Intrinsic::ID ID) {
    return CreateIntrinsic(ID, Args[0]->getType(), Args);
  }
  /// Stands for the result of an operation that has none.
  Value *done() { return &Call; }

  /// Checks the arguments, and widens scalars to vectors. \p Pattern has a
  /// letter for each argument, where those after a ? may be left out:
  ///   i, f, n  integer, floating-point or either; all these have one type,
  ///            after scalars among them have been made vectors
  ///   k        integer, made a vector of their length if it is a scalar
  ///   s        scalar integer       v  any scalar or vector of numbers
  ///   b        the same as v, or of i1
  ///   p        pointer              .  anything
  bool match(StringRef Pattern);

  /// Erases the call, unless it has users and \p Result is not of its type.
  bool replaceWith(Value *Result);
};

/// Declares a function that takes \p Args and always returns, for an operation
/// that a later pass lowers.
Function *declareCallee(IRBuilderBase &B, StringRef Name, llvm::Type *Result,
                        ArrayRef<Value *> Args);

} // namespace llvm::Gen

#endif
