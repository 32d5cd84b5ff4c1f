// Lowers a shader's system values, barriers, wave operations and arithmetic
// intrinsics to generic IR and llvm.gen.* calls, and records its group and wave
// sizes as an OpenCL kernel has them. A wave is a hardware thread.

#include "Base/Device.h"
#include "Base/Diagnostics.h"
#include "Base/Intrinsics.h"
#include "IR/Passes.h"
#include "IR/Resources/Shader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::Gen;

using Sizes = std::array<unsigned, 3>;
using Operands = ArrayRef<Value *>;

namespace {
/// Each lower* function gives null for an operation that it does not know.
class IntrinsicLowering {
  IRBuilder<> B;
  Sizes GroupSize;
  Type *Ty;
  SmallVector<Value *> Args;

  Value *gen(unsigned Opcode, Type *Result, Operands Args = {}) {
    return createIntrinsic(B, Opcode, Result, Args);
  }
  Value *real(Value *Like, double X) {
    return ConstantFP::get(Like->getType(), X);
  }
  Value *mad(Value *X, Value *Y, Value *Z) {
    return B.CreateIntrinsic(Intrinsic::fmuladd, X->getType(), {X, Y, Z});
  }
  Value *clamp(Intrinsic::ID Max, Intrinsic::ID Min, Operands X) {
    return B.CreateBinaryIntrinsic(
        Min, B.CreateBinaryIntrinsic(Max, X[0], X[1]), X[2]);
  }
  Value *saturate(Value *X) {
    return clamp(Intrinsic::maxnum, Intrinsic::minnum,
                 {X, real(X, 0), real(X, 1)});
  }
  Value *ballot(Value *X) { return gen(G_GEN_BALLOT, B.getInt32Ty(), X); }

  SmallVector<Value *> getComponents(Value *V);
  Value *splat(Value *Scalar, Value *Like);
  Value *forEach(Value *V, function_ref<Value *(Value *)> Function);
  Value *dot(Operands X, Operands Y, Value *Sum = nullptr);
  Value *dot(Value *X, Value *Y);
  Value *length(Value *X);

  Value *getLocalID(unsigned Dim);
  Value *lowerSystemValue(StringRef Name);

  Value *moveAcrossLanes(unsigned Opcode, Value *X, Value *Lane = nullptr);
  Value *combineLanes(unsigned Opcode, Value *X, ReduceOp Op);
  Value *reduceHalves(Value *X, ReduceOp Op);
  Value *lowerWave(StringRef Name);
  Value *lowerHeaderCall(StringRef Name);

  Value *lowerInteger(StringRef Name);
  Value *lowerFloat(StringRef Name);
  Value *lowerGeometric(StringRef Name);

public:
  IntrinsicLowering(CallInst &Call, Sizes GroupSize)
      : B(&Call), GroupSize(GroupSize), Ty(Call.getType()), Args(Call.args()) {
    if (isa<FPMathOperator>(Call))
      B.setFastMathFlags(Call.getFastMathFlags());
  }

  /// For an operation without a result, returns the last instruction.
  Value *lower(StringRef Name) {
    for (auto Lower :
         {&IntrinsicLowering::lowerSystemValue, &IntrinsicLowering::lowerWave,
          &IntrinsicLowering::lowerHeaderCall, &IntrinsicLowering::lowerInteger,
          &IntrinsicLowering::lowerFloat, &IntrinsicLowering::lowerGeometric})
      if (Value *Result = (this->*Lower)(Name))
        return Result;
    return nullptr;
  }
};
} // namespace

SmallVector<Value *> IntrinsicLowering::getComponents(Value *V) {
  auto *Vector = dyn_cast<FixedVectorType>(V->getType());
  if (!Vector)
    return {V};
  SmallVector<Value *> Components;
  for (unsigned N = 0; N != Vector->getNumElements(); ++N)
    Components.push_back(B.CreateExtractElement(V, N));
  return Components;
}

Value *IntrinsicLowering::splat(Value *Scalar, Value *Like) {
  auto *Vector = dyn_cast<VectorType>(Like->getType());
  return Vector ? B.CreateVectorSplat(Vector->getElementCount(), Scalar)
                : Scalar;
}

Value *IntrinsicLowering::forEach(Value *V,
                                  function_ref<Value *(Value *)> Function) {
  if (!V->getType()->isVectorTy())
    return Function(V);
  Value *Result = PoisonValue::get(V->getType());
  for (auto [N, Component] : enumerate(getComponents(V)))
    Result = B.CreateInsertElement(Result, Function(Component), N);
  return Result;
}

Value *IntrinsicLowering::dot(Operands X, Operands Y, Value *Sum) {
  for (auto [Left, Right] : zip(X, Y)) {
    if (Left->getType()->isFloatingPointTy()) {
      Sum = Sum ? mad(Left, Right, Sum) : B.CreateFMul(Left, Right);
    } else {
      Value *Product = B.CreateMul(Left, Right);
      Sum = Sum ? B.CreateAdd(Product, Sum) : Product;
    }
  }
  return Sum;
}

Value *IntrinsicLowering::dot(Value *X, Value *Y) {
  SmallVector<Value *> Left = getComponents(X);
  return dot(Left, getComponents(Y));
}

Value *IntrinsicLowering::length(Value *X) {
  return B.CreateUnaryIntrinsic(Intrinsic::sqrt, dot(X, X));
}

//===-- System values -----------------------------------------------------===//

Value *IntrinsicLowering::getLocalID(unsigned Dim) {
  if (GroupSize[Dim] == 1)
    return B.getInt32(0);
  auto *ID =
      cast<CallInst>(gen(G_GEN_LOCAL_ID, B.getInt32Ty(), B.getInt32(Dim)));
  ID->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, GroupSize[Dim])));
  return ID;
}

Value *IntrinsicLowering::lowerSystemValue(StringRef Name) {
  if (Name == "flattened.thread.id.in.group") {
    Value *Index = getLocalID(2);
    for (unsigned Dim : {1, 0}) {
      Index = B.CreateNUWMul(Index, B.getInt32(GroupSize[Dim]));
      Index = B.CreateNUWAdd(Index, getLocalID(Dim));
    }
    return Index;
  }
  bool IsGlobal = Name == "thread.id", IsLocal = Name == "thread.id.in.group";
  if (!IsGlobal && !IsLocal && Name != "group.id")
    return nullptr;
  auto *Known = dyn_cast<ConstantInt>(Args[0]);
  if (!Known || Known->getValue().uge(3))
    return nullptr;
  unsigned Dim = Known->getZExtValue();
  Value *ID =
      IsLocal ? getLocalID(Dim) : gen(G_GEN_GROUP_ID, B.getInt32Ty(), Known);
  if (IsGlobal) {
    ID = B.CreateMul(ID, B.getInt32(GroupSize[Dim]));
    ID = B.CreateAdd(ID, getLocalID(Dim));
  }
  return B.CreateZExtOrTrunc(ID, Ty);
}

//===-- Waves -------------------------------------------------------------===//

Value *IntrinsicLowering::moveAcrossLanes(unsigned Opcode, Value *X,
                                          Value *Lane) {
  return forEach(X, [&](Value *V) {
    Type *Scalar = V->getType();
    Type *Bits = B.getIntNTy(Scalar->getScalarSizeInBits());
    bool IsNarrow = Scalar->getScalarSizeInBits() < 32;
    if (IsNarrow)
      V = B.CreateZExt(B.CreateBitCast(V, Bits), B.getInt32Ty());
    V = Lane ? gen(Opcode, V->getType(), {V, Lane})
             : gen(Opcode, V->getType(), V);
    return IsNarrow ? B.CreateBitCast(B.CreateTrunc(V, Bits), Scalar) : V;
  });
}

/// A 64-bit minimum, maximum or bitwise reduction, from two of 32 bits.
Value *IntrinsicLowering::reduceHalves(Value *X, ReduceOp Op) {
  Value *Low = B.CreateTrunc(X, B.getInt32Ty());
  Value *High = B.CreateTrunc(B.CreateLShr(X, 32), B.getInt32Ty());
  Value *Best = combineLanes(G_GEN_REDUCE, High, Op);
  if (Op < ReduceOp::And) {
    // Only the lanes with the best high half compete on the low one.
    bool IsMin = Op == ReduceOp::SMin || Op == ReduceOp::UMin;
    Low = B.CreateSelect(B.CreateICmpEQ(High, Best), Low,
                         B.getInt32(IsMin ? ~0u : 0));
    Op = IsMin ? ReduceOp::UMin : ReduceOp::UMax;
  }
  Low = B.CreateZExt(combineLanes(G_GEN_REDUCE, Low, Op), X->getType());
  return B.CreateOr(B.CreateShl(B.CreateZExt(Best, X->getType()), 32), Low);
}

/// \p Op is an integer operation, which stands for its like on floats.
Value *IntrinsicLowering::combineLanes(unsigned Opcode, Value *X, ReduceOp Op) {
  if (X->getType()->isFPOrFPVectorTy())
    Op = Op == ReduceOp::Add    ? ReduceOp::FAdd
         : Op == ReduceOp::Mul  ? ReduceOp::FMul
         : Op == ReduceOp::SMin ? ReduceOp::FMin
                                : ReduceOp::FMax;
  return forEach(X, [&](Value *V) {
    Type *Scalar = V->getType();
    if (Scalar->isIntegerTy(64) && Op > ReduceOp::Mul)
      return reduceHalves(V, Op);
    if (Scalar->isIntegerTy() && Scalar->getIntegerBitWidth() < 32)
      V = B.CreateIntCast(V, B.getInt32Ty(),
                          Op == ReduceOp::SMin || Op == ReduceOp::SMax);
    V = gen(Opcode, V->getType(), {V, B.getInt32(unsigned(Op))});
    return B.CreateTruncOrBitCast(V, Scalar);
  });
}

Value *IntrinsicLowering::lowerWave(StringRef Name) {
  if (Name == "group.memory.barrier.with.group.sync") {
    gen(G_GEN_FENCE, Ty,
        {B.getInt32(FenceLocal), B.getInt32(unsigned(Scope::Group))});
    return gen(G_GEN_BARRIER, Ty);
  }
  if (Name == "wave.getlaneindex" || Name == "subgroup.local.invocation.id")
    return gen(G_GEN_LANE_ID, B.getInt32Ty());
  if (Name == "wave.get.lane.count" || Name == "subgroup.size")
    return gen(G_GEN_SIMD_WIDTH, B.getInt32Ty());
  if (Name == "wave.is.first.lane") {
    Value *Lane = gen(G_GEN_LANE_ID, B.getInt32Ty());
    return B.CreateICmpEQ(Lane, moveAcrossLanes(G_GEN_READ_FIRST, Lane));
  }
  if (Name == "wave.any")
    return B.CreateIsNotNull(ballot(Args[0]));
  if (Name == "wave.all")
    return B.CreateIsNull(ballot(B.CreateNot(Args[0])));
  if (Name == "wave.active.countbits")
    return B.CreateUnaryIntrinsic(Intrinsic::ctpop, ballot(Args[0]));
  if (Name == "wave.ballot")
    return B.CreateInsertElement(Constant::getNullValue(Ty), ballot(Args[0]),
                                 uint64_t(0));
  if (!Ty->isIntOrIntVectorTy() && !Ty->isFPOrFPVectorTy())
    return nullptr;
  if (Name == "wave.readlane")
    return moveAcrossLanes(G_GEN_SHUFFLE, Args[0], Args[1]);
  if (!Name.consume_front("wave.reduce."))
    return nullptr;
  return combineLanes(G_GEN_REDUCE, Args[0],
                      StringSwitch<ReduceOp>(Name)
                          .Case("min", ReduceOp::SMin)
                          .Case("max", ReduceOp::SMax)
                          .Case("umin", ReduceOp::UMin)
                          .Case("umax", ReduceOp::UMax)
                          .Default(ReduceOp::Add));
}

/// The functions that hlsl.h declares for what Clang has no built-in for.
Value *IntrinsicLowering::lowerHeaderCall(StringRef Name) {
  if (!Name.consume_front("__gen_"))
    return nullptr;
  if (Ty->isVoidTy()) {
    if (Name == "sync_group")
      return gen(G_GEN_BARRIER, Ty);
    if (Name == "fence_group")
      return gen(G_GEN_FENCE, Ty,
                 {B.getInt32(FenceLocal), B.getInt32(unsigned(Scope::Group))});
    if (Name == "fence_device")
      return gen(G_GEN_FENCE, Ty,
                 {B.getInt32(FenceGlobal | FenceImage),
                  B.getInt32(unsigned(Scope::Device))});
    return nullptr;
  }
  if (Name == "half_bits" && Args.size() == 1 &&
      Args[0]->getType()->isFloatTy()) {
    Value *Half = B.CreateFPTrunc(Args[0], B.getHalfTy());
    return B.CreateZExt(B.CreateBitCast(Half, B.getInt16Ty()), B.getInt32Ty());
  }
  if (Args.size() != 1 || Args[0]->getType() != Ty ||
      (!Ty->isIntOrIntVectorTy() && !Ty->isFPOrFPVectorTy()))
    return nullptr;
  if (Name == "read_first")
    return moveAcrossLanes(G_GEN_READ_FIRST, Args[0]);
  auto [Kind, Operator] = Name.split('_');
  auto Op = StringSwitch<std::optional<ReduceOp>>(Operator)
                .Case("add", ReduceOp::Add)
                .Case("mul", ReduceOp::Mul)
                .Case("umin", ReduceOp::UMin)
                .Case("umax", ReduceOp::UMax)
                .Case("and", ReduceOp::And)
                .Case("or", ReduceOp::Or)
                .Case("xor", ReduceOp::Xor)
                .Default(std::nullopt);
  if (!Op || (Op == ReduceOp::Mul && Ty->isIntOrIntVectorTy(64)))
    return nullptr;
  if (Kind != "prefix")
    return combineLanes(G_GEN_REDUCE, Args[0], *Op);

  // A scan includes the lane's own value, so read the previous enabled lane's.
  Value *Lane = gen(G_GEN_LANE_ID, B.getInt32Ty());
  Value *Below = B.CreateNot(B.CreateShl(B.getInt32(~0u), Lane));
  Below = B.CreateAnd(Below, ballot(B.getTrue()));
  Value *Previous =
      B.CreateXor(B.CreateBinaryIntrinsic(Intrinsic::ctlz, B.CreateOr(Below, 1),
                                          B.getTrue()),
                  31);
  Value *Scan = combineLanes(G_GEN_SCAN, Args[0], *Op);
  Scan = moveAcrossLanes(G_GEN_SHUFFLE, Scan, Previous);
  unsigned Identity = Op == ReduceOp::Mul;
  return B.CreateSelect(B.CreateIsNotNull(Below), Scan,
                        Ty->isFPOrFPVectorTy()
                            ? real(Scan, Identity)
                            : ConstantInt::get(Ty, Identity));
}

//===-- Arithmetic --------------------------------------------------------===//

Value *IntrinsicLowering::lowerInteger(StringRef Name) {
  if (Args.empty())
    return nullptr;
  Value *X = Args[0];
  bool IsFloat = X->getType()->isFPOrFPVectorTy();
  Value *Zero = Constant::getNullValue(X->getType());
  if (Name == "all" || Name == "any") {
    Value *IsSet = IsFloat ? B.CreateFCmpUNE(X, Zero) : B.CreateIsNotNull(X);
    return Name == "all" ? B.CreateAnd(getComponents(IsSet))
                         : B.CreateOr(getComponents(IsSet));
  }
  if (Name == "sign") {
    Value *Above =
        B.CreateCmp(IsFloat ? CmpInst::FCMP_OGT : CmpInst::ICMP_SGT, X, Zero);
    Value *Below =
        B.CreateCmp(IsFloat ? CmpInst::FCMP_OLT : CmpInst::ICMP_SLT, X, Zero);
    return B.CreateSelect(Above, ConstantInt::get(Ty, 1),
                          B.CreateSExt(Below, Ty));
  }
  if (Name == "uclamp")
    return clamp(Intrinsic::umax, Intrinsic::umin, Args);
  if (Name == "sclamp")
    return clamp(Intrinsic::smax, Intrinsic::smin, Args);
  if (Name == "imad" || Name == "umad")
    return B.CreateAdd(B.CreateMul(X, Args[1]), Args[2]);
  if (Name.consume_front("dot4add.")) {
    Type *Bytes = FixedVectorType::get(B.getInt8Ty(), 4);
    auto Unpack = [&](Value *V) {
      return getComponents(B.CreateIntCast(B.CreateBitCast(V, Bytes),
                                           Bytes->getWithNewBitWidth(32),
                                           Name == "i8packed"));
    };
    SmallVector<Value *> Left = Unpack(Args[1]);
    return dot(Left, Unpack(Args[2]), X);
  }
  if (!Name.consume_front("firstbit"))
    return nullptr;

  unsigned Bits = X->getType()->getScalarSizeInBits();
  if (Name == "shigh")
    X = B.CreateXor(X, B.CreateAShr(X, Bits - 1));
  Value *Index = B.CreateBinaryIntrinsic(
      Name == "low" ? Intrinsic::cttz : Intrinsic::ctlz, X, B.getFalse());
  Index = B.CreateZExtOrTrunc(Index, Ty);
  // DirectX counts down from the highest bit, and Vulkan up from the lowest.
  if (Name != "low" &&
      !B.GetInsertBlock()->getModule()->getTargetTriple().isDXIL())
    Index = B.CreateSub(ConstantInt::get(Ty, Bits - 1), Index);
  return B.CreateSelect(B.CreateIsNull(X), Constant::getAllOnesValue(Ty),
                        Index);
}

Value *IntrinsicLowering::lowerFloat(StringRef Name) {
  if (Args.empty())
    return nullptr;
  Value *X = Args[0];
  if (Name == "nclamp")
    return clamp(Intrinsic::maxnum, Intrinsic::minnum, Args);
  if (Name == "saturate")
    return saturate(X);
  if (Name == "frac")
    return B.CreateFSub(X, B.CreateUnaryIntrinsic(Intrinsic::floor, X));
  if (Name == "degrees")
    return B.CreateFMul(X, real(X, 180 / numbers::pi));
  if (Name == "radians")
    return B.CreateFMul(X, real(X, numbers::pi / 180));
  if (Name == "isinf" || Name == "isnan")
    return B.createIsFPClass(X, Name == "isinf" ? fcInf : fcNan);
  if (Name == "lerp")
    return mad(B.CreateFSub(Args[1], X), Args[2], X);
  if (Name == "step")
    return B.CreateSelect(B.CreateFCmpOLT(Args[1], X), real(X, 0), real(X, 1));
  if (Name == "smoothstep") {
    Value *Distance = B.CreateFSub(Args[2], X);
    Value *T = saturate(B.CreateFDiv(Distance, B.CreateFSub(Args[1], X)));
    Value *Square = B.CreateFMul(T, T);
    return B.CreateFMul(Square, mad(T, real(T, -2), real(T, 3)));
  }
  if (Name == "rsqrt") {
    if (Ty->getScalarType()->isDoubleTy())
      return B.CreateFDiv(real(X, 1),
                          B.CreateUnaryIntrinsic(Intrinsic::sqrt, X));
    return forEach(X,
                   [&](Value *V) { return gen(G_GEN_RSQRT, V->getType(), V); });
  }

  auto With = [&](Type *Scalar) {
    return X->getType()->getWithNewType(Scalar);
  };
  if (Name == "legacyf16tof32")
    return B.CreateFPExt(B.CreateBitCast(B.CreateTrunc(X, With(B.getInt16Ty())),
                                         With(B.getHalfTy())),
                         Ty);
  if (Name == "unpackhalf2x16")
    return B.CreateFPExt(B.CreateBitCast(X, Ty->getWithNewType(B.getHalfTy())),
                         Ty);
  if (Name == "asdouble") {
    Value *High = B.CreateShl(B.CreateZExt(Args[1], With(B.getInt64Ty())), 32);
    return B.CreateBitCast(B.CreateOr(High, B.CreateZExt(X, High->getType())),
                           Ty);
  }
  if (Name == "splitdouble") {
    Value *Bits = B.CreateBitCast(X, With(B.getInt64Ty()));
    Value *Result = PoisonValue::get(Ty);
    for (unsigned N : {0, 1})
      Result = B.CreateInsertValue(
          Result,
          B.CreateTrunc(B.CreateLShr(Bits, 32 * N), Ty->getContainedType(N)),
          N);
    return Result;
  }
  return nullptr;
}

Value *IntrinsicLowering::lowerGeometric(StringRef Name) {
  if (Args.empty())
    return nullptr;
  Value *X = Args[0];
  if (Name == "fdot" || Name == "sdot" || Name == "udot")
    return dot(X, Args[1]);
  if (Name == "dot2" || Name == "dot3" || Name == "dot4")
    return dot(Operands(Args).take_front(Args.size() / 2),
               Operands(Args).take_back(Args.size() / 2));
  if (Name == "dot2add") {
    for (Value *&Half : drop_begin(Args))
      Half = B.CreateFPExt(Half, Ty);
    return dot({Args[1], Args[2]}, {Args[3], Args[4]}, X);
  }
  if (Name == "length")
    return length(X);
  if (Name == "distance")
    return length(B.CreateFSub(X, Args[1]));
  if (Name == "normalize") {
    Args = {dot(X, X)};
    return B.CreateFMul(X, splat(lowerFloat("rsqrt"), X));
  }
  if (Name == "cross" && Ty == FixedVectorType::get(Ty->getScalarType(), 3)) {
    auto Product = [&](Value *Left, Value *Right) {
      Left = B.CreateShuffleVector(Left, {1, 2, 0});
      return B.CreateFMul(Left, B.CreateShuffleVector(Right, {2, 0, 1}));
    };
    Value *First = Product(X, Args[1]);
    return B.CreateFSub(First, Product(Args[1], X));
  }
  if (Name == "faceforward") {
    Value *Facing = dot(Args[1], Args[2]);
    Value *IsToward = B.CreateFCmpOLT(Facing, real(Facing, 0));
    return B.CreateSelect(IsToward, X, B.CreateFNeg(X));
  }
  if (Name == "reflect") {
    Value *Cosine = dot(X, Args[1]);
    return mad(splat(B.CreateFMul(Cosine, real(Cosine, -2)), X), Args[1], X);
  }
  if (Name == "refract") {
    Value *Cosine = dot(X, Args[1]);
    Value *Ratio = B.CreateFPCast(Args[2], Cosine->getType());
    Value *K = mad(Cosine, Cosine, real(Cosine, -1));
    K = mad(B.CreateFMul(Ratio, Ratio), K, real(K, 1));
    Value *Bend = B.CreateFNeg(
        mad(Ratio, Cosine, B.CreateUnaryIntrinsic(Intrinsic::sqrt, K)));
    Value *Along = B.CreateFMul(splat(Ratio, X), X);
    Value *Ray = mad(splat(Bend, X), Args[1], Along);
    return B.CreateSelect(B.CreateFCmpOLT(K, real(K, 0)), real(X, 0), Ray);
  }
  return nullptr;
}

//===-- The pass ----------------------------------------------------------===//

/// Reads an attribute such as "8,4,1".
static std::optional<Sizes> parseSizes(const Function &F, StringRef Attribute) {
  StringRef Rest = F.getFnAttribute(Attribute).getValueAsString();
  Sizes Result;
  for (unsigned &Size : Result) {
    if (Rest.consumeInteger(10, Size))
      return std::nullopt;
    Rest.consume_front(",");
  }
  return Rest.empty() ? std::optional(Result) : std::nullopt;
}

static void setSizes(Function &F, StringRef Kind, ArrayRef<unsigned> Values) {
  SmallVector<Metadata *> Nodes;
  for (unsigned Value : Values)
    Nodes.push_back(ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(F.getContext()), Value)));
  F.setMetadata(Kind, MDNode::get(F.getContext(), Nodes));
}

static void applyWaveSize(Function &F) {
  if (!F.hasFnAttribute("hlsl.wavesize"))
    return;
  auto [Min, Max, Preferred] = parseSizes(F, "hlsl.wavesize").value_or(Sizes());
  Max = std::max(Min, Max);
  SmallVector<unsigned, 2> Widths;
  for (unsigned Width : {16, 32})
    if (Min <= Width && Width <= Max)
      Widths.push_back(Width);
  if (is_contained(Widths, Preferred))
    Widths = {Preferred};
  if (Widths.empty())
    reportError(F, "WaveSize must allow waves of 16 or 32 lanes");
  else if (Widths.size() == 1)
    setSizes(F, "intel_reqd_sub_group_size", Widths);
}

/// Lanes reconverge as early as they can, which is all that a token can ask.
static void dropConvergenceTokens(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || isa<ConvergenceControlInst>(Call) ||
        !Call->getConvergenceControlToken())
      continue;
    CallBase *Plain = CallBase::removeOperandBundle(
        Call, LLVMContext::OB_convergencectrl, Call->getIterator());
    Plain->takeName(Call);
    Call->replaceAllUsesWith(Plain);
    Call->eraseFromParent();
  }
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<ConvergenceControlInst>(I)) {
      I.replaceAllUsesWith(ConstantTokenNone::get(F.getContext()));
      I.eraseFromParent();
    }
}

/// Direct3D flushes the denormals of float, and keeps those of other types.
static void flushDenormals(Function &F) {
  F.addFnAttr("denormal-fp-math-f32", DenormalMode::getPreserveSign().str());
  // These may give back a tiny argument without any arithmetic on it.
  static constexpr Intrinsic::ID NearIdentity[] = {
      Intrinsic::asin, Intrinsic::atan, Intrinsic::sinh, Intrinsic::tan,
      Intrinsic::tanh};
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && is_contained(NearIdentity, Call->getIntrinsicID()) &&
        I.getType()->getScalarType()->isFloatTy())
      I.setOperand(0, IRBuilder<>(&I).CreateUnaryIntrinsic(
                          Intrinsic::canonicalize, I.getOperand(0)));
}

/// The operation of an intrinsic, or the name of a function from hlsl.h.
static StringRef getOperation(const CallInst &Call) {
  StringRef Name = getShaderOperation(&Call);
  const Function *Callee = Call.getCalledFunction();
  if (!Name.empty() || !Callee)
    return Name;
  Name = Callee->getName();
  if (Name == "__hlsl_wave_get_lane_index" && Call.getType()->isIntegerTy(32))
    return "wave.getlaneindex";
  unsigned Length;
  if (Name.consume_front("_ZN4hlsl") && !Name.consumeInteger(10, Length) &&
      Name.starts_with("__gen_"))
    return Name.take_front(Length);
  return "";
}

PreservedAnalyses LowerShaderIntrinsicsPass::run(Function &F,
                                                 FunctionAnalysisManager &) {
  if (!isShaderEntry(F))
    return PreservedAnalyses::all();
  std::optional<Sizes> GroupSize = parseSizes(F, "hlsl.numthreads");
  uint64_t Threads = GroupSize ? 1 : 0;
  for (unsigned Size : GroupSize.value_or(Sizes()))
    Threads = SaturatingMultiply<uint64_t>(Threads, Size);
  if (!Threads || Threads > MaxGroupSize) {
    reportError(F, "numthreads must give a group 1 to " + Twine(MaxGroupSize) +
                       " threads");
    return PreservedAnalyses::all();
  }
  setSizes(F, "reqd_work_group_size", *GroupSize);
  F.addFnAttr("uniform-work-group-size", "true");
  applyWaveSize(F);
  flushDenormals(F);
  dropConvergenceTokens(F);

  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    StringRef Name = Call ? getOperation(*Call) : "";
    // Promotion finds out for itself whether an index is uniform.
    bool IsHint = Name == "resource.nonuniformindex";
    if (Name.empty() || (Name.starts_with("resource.") && !IsHint))
      continue;
    Value *Result = IsHint ? Call->getArgOperand(0)
                           : IntrinsicLowering(*Call, *GroupSize).lower(Name);
    if (!Result || Result->getType() != Call->getType()) {
      reportError(I, "the operation '" + Name +
                         "' is not supported in a compute shader");
      break;
    }
    Call->replaceAllUsesWith(Result);
    Call->eraseFromParent();
  }
  PreservedAnalyses Preserved;
  return Preserved.preserveSet<CFGAnalyses>();
}
