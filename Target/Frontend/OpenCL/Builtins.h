// The tables that say how each OpenCL built-in becomes IR.

#ifndef GEN_FRONTEND_OPENCL_BUILTINS_H
#define GEN_FRONTEND_OPENCL_BUILTINS_H

#include "Base/Intrinsics.h"
#include "Frontend/OpenCL/Signature.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// A call of a built-in, and a builder that inserts in front of it.
class BuiltinCall : public IRBuilder<> {
public:
  CallInst &Call;
  const Signature &Sig;
  /// What follows the prefix, for a built-in that stands for a family.
  StringRef Suffix;
  SmallVector<Value *, 6> Args;

  BuiltinCall(CallInst &Call, const Signature &Sig)
      : IRBuilder<>(&Call), Call(Call), Sig(Sig), Args(Call.args()) {}

  Value *operator[](unsigned Index) const { return Args[Index]; }
  llvm::Type *getResultType() const { return Call.getType(); }
  bool isSigned(unsigned Index = 0) const {
    return Sig.Parameters[Index].IsSigned;
  }
  bool isFloat(unsigned Index = 0) const {
    return Args[Index]->getType()->isFPOrFPVectorTy();
  }
  /// A constant with the type of the first argument.
  Constant *getReal(double V) const {
    return ConstantFP::get(Args[0]->getType(), V);
  }
  /// \p ID on all the arguments, which have one type.
  Value *apply(Intrinsic::ID ID) {
    return CreateIntrinsic(ID, Args[0]->getType(), Args);
  }
  Value *createGen(unsigned Opcode, llvm::Type *Ty,
                   ArrayRef<Value *> Ops = {}) {
    return createIntrinsic(*this, Opcode, Ty, Ops);
  }
  /// One of the i32 intrinsics without operands, such as the lane's index.
  Value *read(unsigned Opcode) { return createGen(Opcode, getInt32Ty()); }
  /// Stands for the result of a built-in that has none.
  Value *done() { return &Call; }
};

struct Builtin {
  /// A trailing * makes it a prefix.
  StringLiteral Name;
  /// A letter for each argument, where those after a ? may be left out:
  ///   i, f, n  integer, floating-point or either; all these have one type,
  ///            after scalars among them have been made vectors
  ///   k        integer, made a vector of their length if it is a scalar
  ///   s        scalar integer       v  any scalar or vector of numbers
  ///   p        pointer              .  anything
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
ArrayRef<Builtin> getIntegerBuiltins();
ArrayRef<Builtin> getMathBuiltins();
ArrayRef<Builtin> getMatrixBuiltins();
ArrayRef<Builtin> getWorkItemBuiltins();

/// The work-item's index in its group, and the size of that group, as i32.
Value *createLinearLocalId(BuiltinCall &C);
Value *createGroupSize(BuiltinCall &C);
/// A group barrier that orders the Gen::FenceMemory mask \p Memory.
void createGroupBarrier(BuiltinCall &C, unsigned Memory);
/// The first active lane's \p X. Block reads and writes take their operands so:
/// the specification wants all lanes to agree, but OpenVINO's kernels do not.
Value *createFirstLane(BuiltinCall &C, Value *X);
/// Fetches the cache line at each work-item's global \p Pointer.
void createPrefetch(BuiltinCall &C, Value *Pointer);

/// The order in argument \p Index; the strongest if it is absent or variable.
AtomicOrdering getOrder(BuiltinCall &C, unsigned Index);
/// The Gen::Scope of a memory_scope value; the widest if it is not constant.
Scope getScope(const Value *MemoryScope);

} // namespace llvm::Gen

#endif
