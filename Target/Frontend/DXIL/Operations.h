// The tables that say which operation each of DXIL's opcodes is.

#ifndef GEN_FRONTEND_DXIL_OPERATIONS_H
#define GEN_FRONTEND_DXIL_OPERATIONS_H

#include "Frontend/DXIL/Handles.h"
#include "IR/Ops/OpCall.h"

namespace llvm::Gen {

/// A call of dx.op.*. Its Args leave out the opcode.
struct DXILCall : OpCall {
  const DXILMetadata &Info;
  DXILHandles &Handles;
  bool IsPrecise;

  DXILCall(CallInst &Call, const DXILMetadata &Info, DXILHandles &Handles);

  /// Checks the arguments against \p Signature, which has a letter for each:
  ///   F, I, N  a float, an integer of 16 to 64 bits, or either or an i1; all
  ///            these have one type
  ///   b, i     i1, i32              h, f, d  half, float, double
  ///   c        a constant integer   H        a handle
  ///   .        anything
  bool hasSignature(StringRef Signature) const;

  /// Whether \p Ty is one that F or I stands for.
  static bool isNumber(const llvm::Type *Ty);

  uint64_t getConstant(unsigned Index) const {
    return cast<ConstantInt>(Args[Index])->getLimitedValue();
  }
  const DXILHandle &getHandle(unsigned Index = 0) const {
    return *Handles.find(Args[Index]);
  }
  /// The one of \p Options that the constant argument \p Index names.
  template <typename T, size_t N>
  std::optional<T> choose(unsigned Index, const T (&Options)[N]) const {
    uint64_t Which = getConstant(Index);
    return Which < N ? std::optional(Options[Which]) : std::nullopt;
  }

  /// The type of the first member of the result, if that is a struct of at
  /// least \p Count like numbers.
  llvm::Type *getMemberType(unsigned Count) const;
  /// A bit for each member of the result that is used.
  unsigned getUsedMembers() const;
  /// The result, a struct of \p Members. Those that are null or left out are
  /// zero. Gives null if the types differ.
  Value *createResult(ArrayRef<Value *> Members);
};

struct DXILOperation {
  unsigned Opcode;
  StringLiteral Name, Signature;
  /// Gives null if the operands make no sense together.
  Value *(*Lower)(DXILCall &);
};

#define GEN_DXIL_OP(OPCODE, NAME, SIGNATURE, ...)                              \
  {OPCODE, #NAME, SIGNATURE, [](DXILCall &C) -> Value * { return __VA_ARGS__; }}

/// Each table is sorted by opcode.
ArrayRef<DXILOperation> getDXILArithmetic();
ArrayRef<DXILOperation> getDXILThreadOperations();
ArrayRef<DXILOperation> getDXILResourceOperations();

/// What Direct3D lets a compiler do to a value that is not precise. It defines
/// what NaN and infinity do even so.
inline FastMathFlags getImpreciseFlags() {
  FastMathFlags Flags = FastMathFlags::getFast();
  Flags.setNoNaNs(false);
  Flags.setNoInfs(false);
  return Flags;
}

} // namespace llvm::Gen

#endif
