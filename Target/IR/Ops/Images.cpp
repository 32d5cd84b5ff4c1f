// Makes and reads the calls that stand for operations on images, and says what
// the queries mean. A callee's name is gen.image.OPERATION.NAME.TYPES, and may
// end in .volatile.

#include "IR/Ops/Images.h"
#include "Base/Intrinsics.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/OpCall.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr StringLiteral Prefix = "gen.image.",
                               VolatileSuffix = ".volatile";
static constexpr StringLiteral OpNames[] = {
    "read",       "write",      "block_read",    "block_write",  "fetch",
    "sample",     "gather",     "atomic",        "width",        "height",
    "depth",      "array_size", "channel_order", "channel_type", "mip_levels",
    "dimensions", "level_size"};
static_assert(std::size(OpNames) == unsigned(ImageOp::LevelSize) + 1);

static bool isTexel(const llvm::Type *Ty) {
  const llvm::Type *Element = Ty->getScalarType();
  return (Ty->isFloatTy() || getLength(Ty) == 4) &&
         (Element->isHalfTy() || Element->isFloatTy() ||
          Element->isIntegerTy(32));
}

static bool hasElements(const Value *V, bool IsFloat, unsigned Count) {
  const llvm::Type *Element = V->getType()->getScalarType();
  return (IsFloat ? Element->isFloatTy() : Element->isIntegerTy(32)) &&
         getLength(V->getType()) >= Count;
}

static bool matchAccess(ImageCall &C, ArrayRef<Use> Rest) {
  if (C.Op == ImageOp::Read && !Rest.empty() &&
      isSampler(Rest.front()->getType()))
    C.Sampler = Rest.consume_front();
  if (C.Op == ImageOp::Write && !Rest.empty())
    C.Texel = Rest.consume_back();
  if (Rest.empty() || !isTexel((C.Texel ? C.Texel : C.Call)->getType()))
    return false;

  C.Coords = Rest.consume_front();
  unsigned Dimensions = C.Shape.getNumDimensions();
  bool IsFloat = C.Sampler && C.Coords->getType()->isFPOrFPVectorTy();
  if (!hasElements(C.Coords, IsFloat, Dimensions + C.Shape.IsArray))
    return false;
  if (Rest.size() == 1) {
    C.Level = Rest.front();
    return C.Texel ? C.Level->getType()->isIntegerTy(32)
                   : IsFloat && C.Level->getType()->isFloatTy();
  }
  if (Rest.size() == 2 && IsFloat) {
    copy(Rest, C.Gradients);
    return all_of(Rest,
                  [&](Value *V) { return hasElements(V, true, Dimensions); });
  }
  return Rest.empty();
}

static bool matchAtomic(ImageCall &C, ArrayRef<Use> Rest) {
  if (Rest.size() != 3 || !C.Call->getType()->isIntegerTy(32))
    return false;
  C.Coords = Rest[0];
  C.Update = dyn_cast<ConstantInt>(Rest[1]);
  C.Texel = Rest[2];
  if (!C.Update || C.Update->getValue().ult(unsigned(LSCOp::AtomicStore)) ||
      C.Update->getValue().ugt(unsigned(LSCOp::AtomicXor)))
    return false;
  unsigned Count = C.Update->equalsInt(unsigned(LSCOp::AtomicCAS)) ? 2 : 1;
  return hasElements(C.Coords, /*IsFloat=*/false,
                     C.Shape.getNumDimensions() + C.Shape.IsArray) &&
         C.Texel->getType() == getScalarOrVector(C.Call->getType(), Count);
}

static bool matchShaderRead(ImageCall &C, ArrayRef<Use> Rest) {
  bool Samples = C.Op != ImageOp::Fetch;
  if (Rest.size() != (Samples ? 5 : 3) || getLength(C.Call->getType()) != 4 ||
      !isTexel(C.Call->getType()))
    return false;
  if (Samples) {
    C.Sampler = Rest.consume_front();
    C.Offset = Rest[2];
    if (!isSampler(C.Sampler->getType()) ||
        !hasElements(C.Offset, /*IsFloat=*/false, 3))
      return false;
  }
  C.Coords = Rest[0];
  C.Level = Rest[1];
  bool Gathers = C.Op == ImageOp::Gather;
  (Gathers ? C.Channel : C.IsInside) = Rest.back();
  return hasElements(C.Coords, Samples,
                     C.Shape.getNumDimensions() + C.Shape.IsArray) &&
         hasElements(C.Level, Samples, 1) &&
         !C.Level->getType()->isVectorTy() &&
         Rest.back()->getType()->isIntegerTy(Gathers ? 32 : 1) &&
         (!Gathers || C.Shape.Dim == ImageType::D2);
}

static bool matchBlock(ImageCall &C, ArrayRef<Use> Rest) {
  if (C.Op == ImageOp::BlockWrite && !Rest.empty())
    C.Texel = Rest.consume_back();
  if (Rest.size() != 1 || C.Shape.Dim != ImageType::D2 || C.Shape.IsArray)
    return false;
  C.Coords = Rest.front();
  llvm::Type *Ty = (C.Texel ? C.Texel : C.Call)->getType();
  return hasElements(C.Coords, /*IsFloat=*/false, 2) &&
         Ty->isIntOrIntVectorTy() && isPowerOf2_32(getLength(Ty)) &&
         getLength(Ty) <= 16 &&
         is_contained({8u, 16u, 32u, 64u}, Ty->getScalarSizeInBits());
}

static std::optional<ImageCall> matchOperands(CallInst &Call, ImageOp Op,
                                              StringRef Name) {
  std::optional<ImageType> Shape =
      Call.arg_empty() ? std::nullopt
                       : ImageType::get(Call.getArgOperand(0)->getType());
  if (!Shape || Shape->IsMultisampled)
    return std::nullopt;
  ImageCall C = {&Call, Op, Name, *Shape,
                 Call.getCalledFunction()->getName().ends_with(VolatileSuffix)};
  ArrayRef<Use> Rest(Call.arg_begin() + 1, Call.arg_end());
  if (Op == ImageOp::BlockRead || Op == ImageOp::BlockWrite)
    return matchBlock(C, Rest) ? std::optional(C) : std::nullopt;
  if (Op == ImageOp::Read || Op == ImageOp::Write)
    return matchAccess(C, Rest) ? std::optional(C) : std::nullopt;
  if (Op == ImageOp::Atomic)
    return matchAtomic(C, Rest) ? std::optional(C) : std::nullopt;
  if (Op < ImageOp::Width)
    return matchShaderRead(C, Rest) ? std::optional(C) : std::nullopt;
  if (Op == ImageOp::LevelSize && !Rest.empty() &&
      Rest.front()->getType()->isIntegerTy(32))
    C.Level = Rest.consume_front();
  if (!Rest.empty() || !Call.getType()->isIntOrIntVectorTy() ||
      C.getProperties().size() != getLength(Call.getType()))
    return std::nullopt;
  return C;
}

std::optional<ImageCall> ImageCall::match(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  StringRef Symbol = Callee ? Callee->getName() : "";
  if (!Symbol.consume_front(Prefix))
    return std::nullopt;
  auto [Operation, Rest] = Symbol.split('.');
  const StringLiteral *Found = find(OpNames, Operation);
  if (Found == std::end(OpNames))
    return std::nullopt;
  return matchOperands(*Call, ImageOp(Found - OpNames), Rest.split('.').first);
}

std::string Gen::getTypeSuffix(const llvm::Type *Ty) {
  if (isSampler(Ty))
    return ".sampler";
  if (auto *Image = dyn_cast<TargetExtType>(Ty))
    return ".image" + join(map_range(Image->int_params(),
                                     [](unsigned N) { return utostr(N); }),
                           "");
  if (Ty->isVoidTy())
    return "";
  return (Ty->isVectorTy() ? ".v" + utostr(getLength(Ty)) : ".") +
         (Ty->isFPOrFPVectorTy() ? "f" : "i") +
         utostr(Ty->getScalarSizeInBits());
}

CallInst *Gen::createImageOp(IRBuilderBase &B, ImageOp Op, llvm::Type *Result,
                             ArrayRef<Value *> Operands, StringRef Name,
                             bool IsVolatile) {
  assert(!Name.contains('.') && "a dot would end the name");
  std::string Symbol =
      (Prefix + OpNames[unsigned(Op)] + "." + Name + getTypeSuffix(Result))
          .str();
  for (const Value *Operand : Operands)
    Symbol += getTypeSuffix(Operand->getType());
  if (IsVolatile)
    Symbol += VolatileSuffix;
  Function *Callee = declareCallee(B, Symbol, Result, Operands);
  bool IsShaderRead = Op >= ImageOp::Fetch && Op <= ImageOp::Gather;
  std::optional<ImageType> Shape =
      Operands.empty() ? std::nullopt : ImageType::get(Operands[0]->getType());
  if (Op >= ImageOp::Width ||
      (IsShaderRead && Shape && Shape->Access == ImageType::ReadOnly))
    Callee->setDoesNotAccessMemory();
  else if (!IsVolatile &&
           (IsShaderRead || Op == ImageOp::Read || Op == ImageOp::BlockRead))
    Callee->setOnlyReadsMemory();
  // Merging two updates would make a variable of the operation.
  if (Op == ImageOp::Atomic)
    Callee->addFnAttr(Attribute::NoMerge);
  if (Op == ImageOp::BlockRead || Op == ImageOp::BlockWrite)
    Callee->setConvergent();

  CallInst *Call = B.CreateCall(Callee, Operands);
  if (matchOperands(*Call, Op, Name))
    return Call;
  Call->eraseFromParent();
  return nullptr;
}

SmallVector<std::optional<ArgKind>, 4> ImageCall::getProperties() const {
  auto If = [](bool Has, ArgKind Kind) {
    return Has ? std::optional(Kind) : std::nullopt;
  };
  unsigned Dimensions = Shape.getNumDimensions();
  switch (Op) {
  case ImageOp::Read:
  case ImageOp::Write:
  case ImageOp::BlockRead:
  case ImageOp::BlockWrite:
  case ImageOp::Fetch:
  case ImageOp::Sample:
  case ImageOp::Gather:
  case ImageOp::Atomic:
    return {};
  case ImageOp::Width:
    return {ArgKind::ImageWidth};
  case ImageOp::Height:
    return {ArgKind::ImageHeight};
  case ImageOp::Depth:
    return {ArgKind::ImageDepth};
  case ImageOp::ArraySize:
    return {ArgKind::ImageArraySize};
  case ImageOp::ChannelOrder:
    return {ArgKind::ImageChannelOrder};
  case ImageOp::ChannelType:
    return {ArgKind::ImageChannelType};
  case ImageOp::MipLevels:
    return {ArgKind::ImageMipLevels};
  case ImageOp::Dimensions:
    if (Dimensions == 2)
      return {ArgKind::ImageWidth, ArgKind::ImageHeight};
    [[fallthrough]];
  case ImageOp::LevelSize:
    return {ArgKind::ImageWidth, If(Dimensions > 1, ArgKind::ImageHeight),
            If(Dimensions > 2, ArgKind::ImageDepth),
            If(Shape.IsArray, ArgKind::ImageArraySize)};
  }
  llvm_unreachable("unknown operation");
}

Value *Gen::createLevelSize(IRBuilderBase &B, Value *Size, Value *Level) {
  Value *Shift =
      B.CreateBinaryIntrinsic(Intrinsic::umin, Level, B.getInt32(31));
  return B.CreateBinaryIntrinsic(Intrinsic::umax, B.CreateLShr(Size, Shift),
                                 B.getInt32(1));
}

Value *Gen::createLevelCount(IRBuilderBase &B, Value *Property) {
  return B.CreateBinaryIntrinsic(Intrinsic::umax, Property, B.getInt32(1));
}

Value *ImageCall::buildQuery(IRBuilderBase &B,
                             function_ref<Value *(ArgKind)> GetProperty) const {
  llvm::Type *Ty = Call->getType();
  Value *Result = PoisonValue::get(Ty);
  for (auto [Index, Kind] : enumerate(getProperties())) {
    // Dimensions pads with 0, and an image is 1 across a missing dimension.
    Value *Part =
        Kind ? GetProperty(*Kind) : B.getInt32(Op == ImageOp::LevelSize);
    if (Kind == ArgKind::ImageMipLevels)
      Part = createLevelCount(B, Part);
    else if (Level && Kind && Kind != ArgKind::ImageArraySize)
      Part = createLevelSize(B, Part, Level);
    Part = B.CreateZExtOrTrunc(Part, Ty->getScalarType());
    Result =
        Ty->isVectorTy() ? B.CreateInsertElement(Result, Part, Index) : Part;
  }
  return Result;
}

Value *Gen::createGradientLevel(IRBuilderBase &B, ArrayRef<Value *> AlongX,
                                ArrayRef<Value *> AlongY,
                                ArrayRef<Value *> Sizes) {
  llvm::Type *Ty = B.getFloatTy();
  // The floor keeps the logarithm finite, and no bias lifts it to level 0.
  Value *Longest = ConstantFP::get(Ty, 0x1p-126);
  for (ArrayRef<Value *> Gradient : {AlongX, AlongY}) {
    Value *Square = ConstantFP::getNegativeZero(Ty);
    for (auto [Step, Size] : zip(Gradient, Sizes)) {
      Value *Texels = B.CreateFMul(Step, B.CreateUIToFP(Size, Ty));
      Square = B.CreateFAdd(Square, B.CreateFMul(Texels, Texels));
    }
    Longest = B.CreateMaxNum(Longest, Square);
  }
  return B.CreateFMul(createIntrinsic(B, G_GEN_LOG2, Ty, Longest),
                      ConstantFP::get(Ty, 0.5));
}

SmallVector<ImageCall> Gen::findImageCalls(Function &F) {
  SmallVector<ImageCall> Calls;
  for (Instruction &I : instructions(F))
    if (std::optional<ImageCall> C = ImageCall::match(I))
      Calls.push_back(*C);
  return Calls;
}
