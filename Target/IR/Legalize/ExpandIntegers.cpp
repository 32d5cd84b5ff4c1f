// The integer operations that the hardware lacks: division, and the intrinsics
// that it has only for some widths or not at all.

#include "IR/Legalize/Expansion.h"
#include "IR/Ops/Library.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

static unsigned getBits(const Value *V) {
  return V->getType()->getIntegerBitWidth();
}

/// Whether arithmetic on \p Ty must be done in another type.
static bool lacksArithmetic(const llvm::Type *Ty) {
  return Ty->isIntegerTy(1) || isOddInteger(Ty);
}

static Value *createNegateIf(IRBuilderBase &B, Value *X, Value *SignMask) {
  return B.CreateSub(B.CreateXor(X, SignMask), SignMask);
}

/// Picks the shortest exact sequence that the operands' ranges allow.
static Value *expandDivision(IRBuilderBase &B, BinaryOperator &I) {
  Value *X = I.getOperand(0), *Y = I.getOperand(1);
  unsigned Opcode = I.getOpcode();
  bool Signed = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  bool Quotient = Opcode == Instruction::SDiv || Opcode == Instruction::UDiv;
  if (auto *Divisor = dyn_cast<ConstantInt>(Y))
    return Divisor->isZero() ? Y : nullptr;

  // Gives the bits that the magnitude needs, and whether there may be a sign.
  auto Analyze = [&](Value *V) -> std::pair<unsigned, bool> {
    KnownBits Known = computeKnownBits(V, I.getDataLayout());
    if (!Signed || Known.isNonNegative())
      return {Known.countMaxActiveBits(), false};
    return {ComputeMaxSignificantBits(V, I.getDataLayout()), true};
  };
  auto [DividendBits, DividendHasSign] = Analyze(X);
  auto [DivisorBits, DivisorHasSign] = Analyze(Y);
  if (std::max(DividendBits, DivisorBits) > 32)
    return createSharedMathCall(
        B, DividendHasSign || DivisorHasSign ? "sdivrem" : "udivrem", {X, Y},
        !Quotient);

  // Gives the magnitude as a dword, and the mask of the sign if any.
  auto Split = [&](Value *V, bool HasSign) -> std::pair<Value *, Value *> {
    Value *Size =
        HasSign ? B.CreateBinaryIntrinsic(Intrinsic::abs, V, B.getFalse()) : V;
    Value *Sign = HasSign ? B.CreateAShr(V, getBits(V) - 1) : nullptr;
    return {B.CreateZExtOrTrunc(Size, B.getInt32Ty()), Sign};
  };
  auto [Dividend, Sign] = Split(X, DividendHasSign);
  auto [Divisor, DivisorSign] = Split(Y, DivisorHasSign);
  StringRef Name = Quotient ? "udiv" : "urem";
  if (DividendBits <= 20)
    Name = Quotient ? "udiv20" : "urem20";
  Value *Result = B.CreateZExtOrTrunc(
      createMathCall(B, Name, {Dividend, Divisor}), I.getType());
  if (Quotient && DivisorSign)
    Sign = Sign ? B.CreateXor(Sign, DivisorSign) : DivisorSign;
  return Sign ? createNegateIf(B, Result, Sign) : Result;
}

/// The optimiser writes a remainder beside its quotient as X - X / Y * Y. A
/// 64-bit division gives both, which saves the product.
static Value *restoreRemainder(IRBuilderBase &B, Instruction &I) {
  Value *X, *Y;
  BinaryOperator *Division;
  if (!I.getType()->isIntegerTy(64) ||
      !match(&I, m_Sub(m_Value(X),
                       m_OneUse(m_c_Mul(
                           m_CombineAnd(m_BinOp(Division),
                                        m_IDiv(m_Deferred(X), m_Value(Y))),
                           m_Deferred(Y))))) ||
      isa<Constant>(Y) || Division->getParent() != I.getParent())
    return nullptr;
  return Division->getOpcode() == Instruction::SDiv ? B.CreateSRem(X, Y)
                                                    : B.CreateURem(X, Y);
}

/// Does \p I, a binary operator or comparison, in a wider type.
static Value *promote(IRBuilderBase &B, Instruction &I) {
  auto *Compare = dyn_cast<ICmpInst>(&I);
  bool Signed = Compare ? Compare->isSigned()
                        : is_contained({Instruction::SDiv, Instruction::SRem,
                                        Instruction::AShr},
                                       I.getOpcode());
  llvm::Type *Ty = B.getIntNTy(getBits(I.getOperand(0)) <= 32 ? 32 : 64);
  Value *X = B.CreateIntCast(I.getOperand(0), Ty, Signed);
  Value *Y = B.CreateIntCast(I.getOperand(1), Ty, Signed);
  if (Compare)
    return B.CreateICmp(Compare->getPredicate(), X, Y);
  return B.CreateTrunc(
      B.CreateBinOp(Instruction::BinaryOps(I.getOpcode()), X, Y), I.getType());
}

static SmallVector<Value *> getWords(IRBuilderBase &B, Value *X) {
  SmallVector<Value *> Words;
  for (unsigned Bit = 0; Bit < getBits(X); Bit += 64)
    Words.push_back(B.CreateZExtOrTrunc(B.CreateLShr(X, Bit), B.getInt64Ty()));
  return Words;
}

static Value *expandCount(IRBuilderBase &B, Intrinsic::ID ID, Value *X) {
  SmallVector<Value *> Words = getWords(B, X);
  if (ID == Intrinsic::cttz)
    std::reverse(Words.begin(), Words.end());
  Value *Count = B.getInt64(0);
  for (Value *Word : Words) {
    if (ID == Intrinsic::ctpop) {
      Count = B.CreateAdd(B.CreateUnaryIntrinsic(ID, Word), Count);
      continue;
    }
    Value *Further = B.CreateSelect(B.CreateIsNull(Word), Count, B.getInt64(0));
    Count =
        B.CreateAdd(B.CreateBinaryIntrinsic(ID, Word, B.getFalse()), Further);
  }
  if (ID == Intrinsic::ctlz)
    Count = B.CreateSub(Count, B.getInt64(64 * Words.size() - getBits(X)));
  if (ID == Intrinsic::cttz)
    Count =
        B.CreateBinaryIntrinsic(Intrinsic::umin, Count, B.getInt64(getBits(X)));
  return B.CreateZExtOrTrunc(Count, X->getType());
}

static Value *expandReversal(IRBuilderBase &B, Intrinsic::ID ID, Value *X) {
  llvm::Type *Ty = B.getIntNTy(alignTo(getBits(X), 64));
  Value *Result = nullptr;
  for (Value *Word : getWords(B, X)) {
    Word = B.CreateZExt(B.CreateUnaryIntrinsic(ID, Word), Ty);
    Result = Result ? B.CreateOr(B.CreateShl(Result, 64), Word) : Word;
  }
  return B.CreateTrunc(B.CreateLShr(Result, getBits(Result) - getBits(X)),
                       X->getType());
}

static Value *expandFunnelShift(IRBuilderBase &B, IntrinsicInst &I) {
  unsigned Bits = getBits(&I);
  llvm::Type *Ty = I.getType()->getExtendedType();
  auto Get = [&](unsigned Index) {
    return B.CreateZExt(I.getArgOperand(Index), Ty);
  };
  Value *High = B.CreateShl(Get(0), Bits);
  Value *Both = B.CreateOr(High, Get(1));
  Value *Count = I.getArgOperand(2);
  Count = isPowerOf2_32(Bits)
              ? B.CreateAnd(Count, Bits - 1)
              : B.CreateURem(Count, ConstantInt::get(I.getType(), Bits));
  Count = B.CreateZExt(Count, Ty);
  if (I.getIntrinsicID() == Intrinsic::fshl)
    Count = B.CreateSub(ConstantInt::get(Ty, Bits), Count);
  return B.CreateTrunc(B.CreateLShr(Both, Count), I.getType());
}

/// The exact result of a saturating or overflowing operation.
static Value *createExact(IRBuilderBase &B, IntrinsicInst &I,
                          Instruction::BinaryOps Opcode, bool Signed) {
  unsigned Bits = getBits(I.getArgOperand(0));
  llvm::Type *Ty = B.getIntNTy(std::max(32u, 2 * Bits));
  Value *X = B.CreateIntCast(I.getArgOperand(0), Ty, Signed);
  return B.CreateBinOp(Opcode, X,
                       B.CreateIntCast(I.getArgOperand(1), Ty, Signed));
}

static Value *expandOverflow(IRBuilderBase &B, WithOverflowInst &I) {
  llvm::Type *Ty = I.getLHS()->getType();
  if (I.getBinaryOp() != Instruction::Mul && !lacksArithmetic(Ty))
    return nullptr;
  Value *Exact = createExact(B, I, I.getBinaryOp(), I.isSigned());
  Value *Result = B.CreateTrunc(Exact, Ty);
  Value *Back = B.CreateIntCast(Result, Exact->getType(), I.isSigned());
  return createPair(B, Result, B.CreateICmpNE(Back, Exact));
}

/// An intrinsic that the hardware has, on a type that it lacks.
static Value *expandForWidth(IRBuilderBase &B, IntrinsicInst &I) {
  Value *X = I.getArgOperand(0);
  if (auto *Pick = dyn_cast<MinMaxIntrinsic>(&I))
    return B.CreateSelect(B.CreateICmp(Pick->getPredicate(), X, Pick->getRHS()),
                          X, Pick->getRHS());
  if (auto *Sum = dyn_cast<SaturatingInst>(&I))
    return createSaturatingCast(
        B, createExact(B, I, Sum->getBinaryOp(), Sum->isSigned()),
        /*FromSigned=*/true, I.getType(), Sum->isSigned());
  switch (Intrinsic::ID ID = I.getIntrinsicID()) {
  case Intrinsic::abs:
    return createNegateIf(B, X, B.CreateAShr(X, getBits(X) - 1));
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
  case Intrinsic::ctpop:
    return expandCount(B, ID, X);
  case Intrinsic::bswap:
  case Intrinsic::bitreverse:
    return expandReversal(B, ID, X);
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return expandFunnelShift(B, I);
  default:
    return nullptr;
  }
}

static Value *expandIntrinsic(IRBuilderBase &B, IntrinsicInst &I) {
  if (auto *Overflow = dyn_cast<WithOverflowInst>(&I))
    return expandOverflow(B, *Overflow);
  if (auto *Order = dyn_cast<CmpIntrinsic>(&I)) {
    auto Test = [&](CmpInst::Predicate Predicate) {
      return B.CreateZExt(
          B.CreateICmp(Predicate, Order->getLHS(), Order->getRHS()),
          I.getType());
    };
    Value *Greater = Test(Order->getGTPredicate());
    return B.CreateSub(Greater, Test(Order->getLTPredicate()));
  }
  switch (Intrinsic::ID ID = I.getIntrinsicID()) {
  case Intrinsic::sshl_sat:
  case Intrinsic::ushl_sat: {
    bool Signed = ID == Intrinsic::sshl_sat;
    return createSaturatingCast(B, createExact(B, I, Instruction::Shl, Signed),
                                Signed, I.getType(), Signed);
  }
  case Intrinsic::smul_fix:
  case Intrinsic::umul_fix:
  case Intrinsic::smul_fix_sat:
  case Intrinsic::umul_fix_sat: {
    bool Signed = ID == Intrinsic::smul_fix || ID == Intrinsic::smul_fix_sat;
    Value *Exact = createExact(B, I, Instruction::Mul, Signed);
    Exact = B.CreateBinOp(
        Signed ? Instruction::AShr : Instruction::LShr, Exact,
        B.CreateZExtOrTrunc(I.getArgOperand(2), Exact->getType()));
    if (ID == Intrinsic::smul_fix || ID == Intrinsic::umul_fix)
      return B.CreateTrunc(Exact, I.getType());
    return createSaturatingCast(B, Exact, Signed, I.getType(), Signed);
  }
  case Intrinsic::ptrmask: {
    Value *Pointer = I.getArgOperand(0), *Mask = I.getArgOperand(1);
    Value *Address = B.CreatePtrToInt(Pointer, Mask->getType());
    return B.CreatePtrAdd(Pointer,
                          B.CreateSub(B.CreateAnd(Address, Mask), Address));
  }
  default:
    return lacksArithmetic(I.getType()) && !I.arg_empty() ? expandForWidth(B, I)
                                                          : nullptr;
  }
}

Value *Gen::expandIntegerOperation(IRBuilderBase &B, Instruction &I) {
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return expandIntrinsic(B, *Call);
  if (I.isIntDivRem())
    return lacksArithmetic(I.getType())
               ? promote(B, I)
               : expandDivision(B, cast<BinaryOperator>(I));
  if (Value *Remainder = restoreRemainder(B, I))
    return Remainder;
  if (isa<PtrToAddrInst>(I))
    return B.CreatePtrToInt(I.getOperand(0), I.getType());

  // Flags have only logic, and take a byte in memory.
  if (isa<BinaryOperator, ICmpInst>(I) && !I.isBitwiseLogicOp() &&
      I.getOperand(0)->getType()->isIntegerTy(1))
    return promote(B, I);
  if (!isa<LoadInst, StoreInst>(I) || !getLoadStoreType(&I)->isIntegerTy(1))
    return nullptr;
  Value *Address = getLoadStorePointerOperand(&I);
  Align Alignment = getLoadStoreAlignment(&I);
  if (isa<StoreInst>(I))
    return B.CreateAlignedStore(B.CreateZExt(I.getOperand(0), B.getInt8Ty()),
                                Address, Alignment, I.isVolatile());
  return B.CreateTrunc(
      B.CreateAlignedLoad(B.getInt8Ty(), Address, Alignment, I.isVolatile()),
      I.getType());
}
