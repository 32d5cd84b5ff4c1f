// gen-legalize-integers: replaces integers of widths that the hardware lacks.
// Such a value becomes one limb of the next width up or, beyond 64 bits,
// several i64 limbs, the lowest first. Bits above the value's own width are
// always zero. gen-expand-scalars has already removed division, conversions
// to and from floats, and intrinsics.

#include "IR/Legalize/Expansion.h"
#include "IR/Legalize/ValueSplitter.h"
#include "IR/Passes.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
class IntegerSplitter final : public ValueSplitter {
  bool isSplit(llvm::Type *Ty) const override { return isOddInteger(Ty); }
  Parts decompose(Value *V) override;
  Value *compose(llvm::Type *Ty, ArrayRef<Value *> Pieces) override;
  std::optional<Parts> rewrite(Instruction &I) override;

  IntegerType *getLimbType(llvm::Type *Ty);
  Parts clearExcess(Parts Limbs, llvm::Type *Ty);
  Parts getSignedParts(Value *V);
  Value *getFill(const Parts &Limbs, bool Signed);
  Parts resize(Value *V, llvm::Type *Ty, bool Signed);
  Parts add(const Parts &X, const Parts &Y, bool Subtract);
  Parts multiply(const Parts &X, const Parts &Y);
  Parts shift(BinaryOperator &I);
  Parts rewriteBinary(BinaryOperator &I);
  Value *compare(ICmpInst &I);
  void
  forEachPiece(Instruction &Access,
               function_ref<void(llvm::Type *, Value *, Align, unsigned)> Do);
  Parts rewriteLoad(LoadInst &Load);
  void rewriteStore(StoreInst &Store);
  void rewriteSwitch(SwitchInst &Switch);

public:
  using ValueSplitter::ValueSplitter;
};
} // namespace

using Parts = ValueSplitter::Parts;

static unsigned countLimbs(llvm::Type *Ty) {
  return divideCeil(Ty->getIntegerBitWidth(), 64);
}

static bool isZero(Value *V) {
  return isa<ConstantInt>(V) && cast<ConstantInt>(V)->isZero();
}

IntegerType *IntegerSplitter::getLimbType(llvm::Type *Ty) {
  if (!isSplit(Ty))
    return cast<IntegerType>(Ty);
  return Ty->getIntegerBitWidth() <= 32 ? B.getInt32Ty() : B.getInt64Ty();
}

Parts IntegerSplitter::decompose(Value *V) {
  Parts Limbs;
  for (unsigned Index : seq(countLimbs(V->getType())))
    Limbs.push_back(B.CreateZExtOrTrunc(Index ? B.CreateLShr(V, 64 * Index) : V,
                                        getLimbType(V->getType())));
  return Limbs;
}

Value *IntegerSplitter::compose(llvm::Type *Ty, ArrayRef<Value *> Pieces) {
  Value *Whole = B.CreateZExtOrTrunc(Pieces[0], Ty);
  for (unsigned Index : seq<unsigned>(1, Pieces.size()))
    Whole = B.CreateOr(
        Whole, B.CreateShl(B.CreateZExt(Pieces[Index], Ty), 64 * Index));
  return Whole;
}

Parts IntegerSplitter::clearExcess(Parts Limbs, llvm::Type *Ty) {
  if (unsigned Used = Ty->getIntegerBitWidth() % 64; Used && isSplit(Ty))
    Limbs.back() = B.CreateAnd(Limbs.back(), maskTrailingOnes<uint64_t>(Used));
  return Limbs;
}

/// The limbs with the sign copied into the excess bits.
Parts IntegerSplitter::getSignedParts(Value *V) {
  Parts Limbs = getParts(V);
  unsigned Excess = Limbs.size() * Limbs[0]->getType()->getIntegerBitWidth() -
                    V->getType()->getIntegerBitWidth();
  if (Excess)
    Limbs.back() = B.CreateAShr(B.CreateShl(Limbs.back(), Excess), Excess);
  return Limbs;
}

/// The limb that continues \p Limbs upwards.
Value *IntegerSplitter::getFill(const Parts &Limbs, bool Signed) {
  return Signed ? B.CreateAShr(Limbs.back(), 63) : B.getInt64(0);
}

Parts IntegerSplitter::resize(Value *V, llvm::Type *Ty, bool Signed) {
  Parts Limbs = Signed ? getSignedParts(V) : getParts(V);
  Limbs[0] = B.CreateIntCast(Limbs[0], getLimbType(Ty), Signed);
  if (Limbs.size() < countLimbs(Ty))
    Limbs.resize(countLimbs(Ty), getFill(Limbs, Signed));
  Limbs.truncate(countLimbs(Ty));
  return clearExcess(Limbs, Ty);
}

Parts IntegerSplitter::add(const Parts &X, const Parts &Y, bool Subtract) {
  Parts Result;
  Value *Carry = B.getInt64(0);
  for (auto [Limb, Other] : zip(X, Y)) {
    Value *Sum = Limb, *Out = B.getFalse();
    for (Value *Term : {Other, Carry}) {
      if (isZero(Term))
        continue;
      Value *Next = Subtract ? B.CreateSub(Sum, Term) : B.CreateAdd(Sum, Term);
      Out = B.CreateOr(B.CreateICmpULT(Subtract ? Sum : Next, Term), Out);
      Sum = Next;
    }
    Result.push_back(Sum);
    Carry = B.CreateZExt(Out, B.getInt64Ty());
  }
  return Result;
}

/// Long multiplication in 32-bit digits, where no partial sum exceeds 64 bits.
Parts IntegerSplitter::multiply(const Parts &X, const Parts &Y) {
  auto Low = [&](Value *V) {
    return B.CreateZExt(B.CreateTrunc(V, B.getInt32Ty()), B.getInt64Ty());
  };
  auto GetDigits = [&](const Parts &Limbs) {
    Parts Digits;
    for (Value *Limb : Limbs)
      Digits.append({Low(Limb), B.CreateLShr(Limb, 32)});
    return Digits;
  };
  auto Add = [&](Value *V, Value *W) {
    return isZero(W) ? V : isZero(V) ? W : B.CreateAdd(V, W);
  };
  Parts Left = GetDigits(X), Right = GetDigits(Y);
  Parts Digits(Left.size(), B.getInt64(0));
  for (auto [Row, Factor] : enumerate(Left)) {
    Value *Carry = B.getInt64(0);
    for (unsigned Column : seq(Digits.size() - Row)) {
      Value *Sum = Add(Digits[Row + Column], Carry);
      if (!isZero(Factor) && !isZero(Right[Column]))
        Sum = Add(B.CreateMul(Factor, Right[Column]), Sum);
      Digits[Row + Column] = Low(Sum);
      Carry = B.CreateLShr(Sum, 32);
    }
  }
  Parts Result;
  for (unsigned Index : seq(X.size()))
    Result.push_back(
        B.CreateOr(B.CreateShl(Digits[2 * Index + 1], 32), Digits[2 * Index]));
  return Result;
}

Parts IntegerSplitter::shift(BinaryOperator &I) {
  bool Signed = I.getOpcode() == Instruction::AShr;
  bool Left = I.getOpcode() == Instruction::Shl;
  Parts Limbs =
      Signed ? getSignedParts(I.getOperand(0)) : getParts(I.getOperand(0));
  Value *Count = getParts(I.getOperand(1))[0];
  if (Limbs.size() == 1)
    return {B.CreateBinOp(I.getOpcode(), Limbs[0], Count)};

  // With the limbs reversed, a left shift too draws from the later ones.
  Value *Fill = getFill(Limbs, Signed);
  if (Left)
    std::reverse(Limbs.begin(), Limbs.end());
  auto Get = [&](unsigned Index) {
    return Index < Limbs.size() ? Limbs[Index] : Fill;
  };
  for (unsigned Step = 1; Step < Limbs.size(); Step *= 2) {
    Value *Moves = B.CreateIsNotNull(B.CreateAnd(Count, 64 * Step));
    for (auto [Index, Limb] : enumerate(Limbs))
      if (!isZero(Moves))
        Limb = isa<ConstantInt>(Moves)
                   ? Get(Index + Step)
                   : B.CreateSelect(Moves, Get(Index + Step), Limb);
  }
  if (!isZero(B.CreateAnd(Count, 63)))
    for (auto [Index, Limb] : enumerate(Limbs))
      Limb = Left ? B.CreateIntrinsic(Intrinsic::fshl, B.getInt64Ty(),
                                      {Limb, Get(Index + 1), Count})
                  : B.CreateIntrinsic(Intrinsic::fshr, B.getInt64Ty(),
                                      {Get(Index + 1), Limb, Count});
  if (Left)
    std::reverse(Limbs.begin(), Limbs.end());
  return Limbs;
}

Parts IntegerSplitter::rewriteBinary(BinaryOperator &I) {
  if (I.isShift())
    return clearExcess(shift(I), I.getType());
  Parts X = getParts(I.getOperand(0)), Y = getParts(I.getOperand(1));
  if (X.size() == 1 || I.isBitwiseLogicOp()) {
    for (auto [Limb, Other] : zip(X, Y))
      Limb = B.CreateBinOp(I.getOpcode(), Limb, Other);
    return I.isBitwiseLogicOp() ? X : clearExcess(X, I.getType());
  }
  return clearExcess(I.getOpcode() == Instruction::Mul
                         ? multiply(X, Y)
                         : add(X, Y, I.getOpcode() == Instruction::Sub),
                     I.getType());
}

/// The highest limb that differs decides.
Value *IntegerSplitter::compare(ICmpInst &I) {
  auto Get = [&](unsigned Index) {
    Value *V = I.getOperand(Index);
    return I.isSigned() ? getSignedParts(V) : getParts(V);
  };
  Parts X = Get(0), Y = Get(1);
  Value *Result = nullptr;
  for (unsigned Index : seq(X.size())) {
    Value *Here = B.CreateICmp(Index + 1 == X.size() ? I.getPredicate()
                                                     : I.getUnsignedPredicate(),
                               X[Index], Y[Index]);
    Result = Result ? B.CreateSelect(B.CreateICmpEQ(X[Index], Y[Index]), Result,
                                     Here)
                    : Here;
  }
  return Result;
}

/// Covers the bytes of an access exactly. \p Do gets each piece's type,
/// address, alignment and first bit.
void IntegerSplitter::forEachPiece(
    Instruction &Access,
    function_ref<void(llvm::Type *, Value *, Align, unsigned)> Do) {
  unsigned Bytes = DL.getTypeStoreSize(getLoadStoreType(&Access));
  for (unsigned Offset = 0; Offset != Bytes;) {
    unsigned Size = std::min(8u, bit_floor(Bytes - Offset));
    Do(B.getIntNTy(8 * Size),
       B.CreateInBoundsPtrAdd(getLoadStorePointerOperand(&Access),
                              B.getInt64(Offset)),
       commonAlignment(getLoadStoreAlignment(&Access), Offset), 8 * Offset);
    Offset += Size;
  }
}

Parts IntegerSplitter::rewriteLoad(LoadInst &Load) {
  Parts Limbs;
  forEachPiece(
      Load, [&](llvm::Type *Ty, Value *Address, Align A, unsigned Bit) {
        Value *Piece =
            B.CreateZExt(B.CreateAlignedLoad(Ty, Address, A, Load.isVolatile()),
                         getLimbType(Load.getType()));
        if (Bit % 64 == 0)
          Limbs.push_back(Piece);
        else
          Limbs.back() = B.CreateOr(Limbs.back(), B.CreateShl(Piece, Bit % 64));
      });
  return clearExcess(Limbs, Load.getType());
}

void IntegerSplitter::rewriteStore(StoreInst &Store) {
  Parts Limbs = getParts(Store.getValueOperand());
  forEachPiece(Store, [&](llvm::Type *Ty, Value *Address, Align A,
                          unsigned Bit) {
    Value *Piece = B.CreateTrunc(B.CreateLShr(Limbs[Bit / 64], Bit % 64), Ty);
    B.CreateAlignedStore(Piece, Address, A, Store.isVolatile());
  });
}

void IntegerSplitter::rewriteSwitch(SwitchInst &Switch) {
  Parts Limbs = getParts(Switch.getCondition());
  // A wide condition is replaced by the number of the case that it matches.
  Value *Condition = Limbs.size() == 1 ? Limbs[0] : B.getInt32(0);
  SmallVector<ConstantInt *> Labels;
  for (const auto &Case : Switch.cases()) {
    Parts Label = getParts(Case.getCaseValue());
    if (Limbs.size() > 1) {
      Value *Equal = B.getTrue();
      for (auto [Limb, Expected] : zip(Limbs, Label))
        Equal = B.CreateAnd(B.CreateICmpEQ(Limb, Expected), Equal);
      Label[0] = B.getInt32(Labels.size() + 1);
      Condition = B.CreateSelect(Equal, Label[0], Condition);
    }
    Labels.push_back(cast<ConstantInt>(Label[0]));
  }
  SwitchInst *New = B.CreateSwitch(Condition, Switch.getDefaultDest());
  for (const auto &Case : Switch.cases())
    New->addCase(Labels[Case.getCaseIndex()], Case.getCaseSuccessor());
}

std::optional<Parts> IntegerSplitter::rewrite(Instruction &I) {
  if (I.isAtomic() || I.isIntDivRem())
    return std::nullopt;
  if (auto *Binary = dyn_cast<BinaryOperator>(&I))
    return rewriteBinary(*Binary);
  Value *First = I.getOperand(0);
  switch (I.getOpcode()) {
  case Instruction::ICmp:
    return Parts{compare(cast<ICmpInst>(I))};
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
    return resize(First, I.getType(), isa<SExtInst>(I));
  case Instruction::PtrToInt:
    return resize(B.CreatePtrToInt(First, B.getInt64Ty()), I.getType(), false);
  case Instruction::IntToPtr:
    return Parts{
        B.CreateIntToPtr(resize(First, B.getInt64Ty(), false)[0], I.getType())};
  case Instruction::BitCast:
    if (First->getType() != I.getType())
      return std::nullopt;
    return getParts(First);
  case Instruction::Freeze: {
    Parts Limbs = getParts(First);
    for (Value *&Limb : Limbs)
      Limb = B.CreateFreeze(Limb);
    return clearExcess(Limbs, I.getType());
  }
  case Instruction::Select: {
    Parts Limbs = getParts(I.getOperand(1));
    for (auto [Limb, Other] : zip(Limbs, getParts(I.getOperand(2))))
      Limb = B.CreateSelect(First, Limb, Other);
    return Limbs;
  }
  case Instruction::GetElementPtr:
    for (Use &Index : I.operands())
      if (isSplit(Index->getType()))
        Index = resize(Index, B.getInt64Ty(), true)[0];
    return std::nullopt;
  case Instruction::Load:
    return rewriteLoad(cast<LoadInst>(I));
  case Instruction::Store:
    rewriteStore(cast<StoreInst>(I));
    return Parts();
  case Instruction::Switch:
    rewriteSwitch(cast<SwitchInst>(I));
    return Parts();
  default:
    return std::nullopt;
  }
}

PreservedAnalyses LegalizeIntegersPass::run(Function &F,
                                            FunctionAnalysisManager &) {
  return IntegerSplitter(F).run() ? PreservedAnalyses::none()
                                  : PreservedAnalyses::all();
}
