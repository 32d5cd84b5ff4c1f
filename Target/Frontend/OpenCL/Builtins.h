// The tables that say which operation each OpenCL built-in is.

#ifndef GEN_FRONTEND_OPENCL_BUILTINS_H
#define GEN_FRONTEND_OPENCL_BUILTINS_H

#include "Base/Intrinsics.h"
#include "Frontend/Signature.h"
#include "IR/Ops/OpCall.h"

namespace llvm::Gen {

class BuiltinCall : public OpCall {
public:
  const Signature &Sig;
  /// What follows the prefix, for a built-in that stands for a family.
  StringRef Suffix;

  BuiltinCall(CallInst &Call, const Signature &Sig) : OpCall(Call), Sig(Sig) {}

  bool isSigned(unsigned Index = 0) const {
    return Sig.Parameters[Index].IsSigned;
  }
  /// The int that OpenCL C has for a truth value.
  Value *toInt(Value *V) { return CreateZExtOrTrunc(V, getInt32Ty()); }
};

struct Builtin {
  /// A trailing * makes it a prefix.
  StringLiteral Name;
  /// As OpCall::match takes them.
  StringLiteral Arguments;
  /// Gives null, before it changes anything, if the call is no known overload.
  Value *(*Lower)(BuiltinCall &);
};

/// A table entry whose result is the expression that follows, in terms of C.
#define GEN_BUILTIN(NAME, ARGUMENTS, ...)                                      \
  Builtin {                                                                    \
    NAME, ARGUMENTS, [](BuiltinCall &C) -> Value * { return __VA_ARGS__; }     \
  }

ArrayRef<Builtin> getAtomicBuiltins();
ArrayRef<Builtin> getConversionBuiltins();
ArrayRef<Builtin> getGroupBuiltins();
ArrayRef<Builtin> getImageBuiltins();
ArrayRef<Builtin> getIntegerBuiltins();
ArrayRef<Builtin> getIntelBuiltins();
ArrayRef<Builtin> getMathBuiltins();
ArrayRef<Builtin> getMatrixBuiltins();
ArrayRef<Builtin> getWorkItemBuiltins();

/// Computes the built-in \p Sig of \p Args in front of \p Call, whose result
/// type and flags it takes. Gives null if there is no such overload.
Value *expandBuiltin(CallInst &Call, const Signature &Sig,
                     ArrayRef<Value *> Args);

/// The calls whose callee is \p F.
SmallVector<CallInst *> getCalls(Function &F);

/// The order in argument \p Index; the strongest if it is absent or variable.
AtomicOrdering getOrder(BuiltinCall &C, unsigned Index);
/// The Gen::Scope of a memory_scope value; the widest if it is not constant.
Scope getScope(const Value *MemoryScope);

} // namespace llvm::Gen

#endif
