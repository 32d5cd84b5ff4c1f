// Recognises OpenCL's image built-ins, and says what the queries mean.

#include "IR/Resources/ImageCall.h"
#include "IR/Ops/Elements.h"
#include "IR/Resources/ShaderResources.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace llvm::Gen;

/// Gen's own query: the width, height, depth and layers of one level.
static constexpr StringLiteral LevelSizeName = "gen_get_image_size";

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
  if (C.Kind == ImageCall::Read && !Rest.empty() &&
      isSampler(Rest.front()->getType()))
    C.Sampler = Rest.consume_front();
  if (C.Kind == ImageCall::Write && !Rest.empty())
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

static bool matchBlock(ImageCall &C, ArrayRef<Use> Rest) {
  if (C.Kind == ImageCall::BlockWrite && !Rest.empty())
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

std::optional<ImageCall> ImageCall::match(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || !Callee->isDeclaration() || Call->arg_empty())
    return std::nullopt;
  std::optional<ImageType> Shape =
      ImageType::get(Call->getArgOperand(0)->getType());
  StringRef Name = Callee->getName();
  size_t Length;
  if (!Shape || Shape->IsMultisampled || !Name.consume_front("_Z") ||
      Name.consumeInteger(10, Length))
    return std::nullopt;
  Name = Name.take_front(Length);

  ImageCall C = {Call,
                 StringSwitch<CallKind>(Name)
                     .StartsWith("read_image", Read)
                     .StartsWith("write_image", Write)
                     .StartsWith("intel_sub_group_block_read", BlockRead)
                     .StartsWith("intel_sub_group_block_write", BlockWrite)
                     .Default(Query),
                 Name, *Shape};
  ArrayRef<Use> Rest(Call->arg_begin() + 1, Call->arg_end());
  if (C.Kind == BlockRead || C.Kind == BlockWrite)
    return matchBlock(C, Rest) ? std::optional(C) : std::nullopt;
  if (C.Kind != Query)
    return matchAccess(C, Rest) ? std::optional(C) : std::nullopt;
  if (Name == LevelSizeName && !Rest.empty() &&
      Rest.front()->getType()->isIntegerTy(32))
    C.Level = Rest.consume_front();
  if (!Rest.empty() || !Call->getType()->isIntOrIntVectorTy() ||
      C.getProperties().size() != getLength(Call->getType()))
    return std::nullopt;
  return C;
}

SmallVector<std::optional<ArgKind>, 4> ImageCall::getProperties() const {
  auto If = [](bool Has, ArgKind Kind) {
    return Has ? std::optional(Kind) : std::nullopt;
  };
  unsigned Dimensions = Shape.getNumDimensions();
  if (Name == "get_image_dim" && Dimensions == 2)
    return {ArgKind::ImageWidth, ArgKind::ImageHeight};
  if (Name == "get_image_dim" || Name == LevelSizeName)
    return {ArgKind::ImageWidth, If(Dimensions > 1, ArgKind::ImageHeight),
            If(Dimensions > 2, ArgKind::ImageDepth),
            If(Shape.IsArray, ArgKind::ImageArraySize)};
  std::optional<ArgKind> Kind =
      StringSwitch<std::optional<ArgKind>>(Name)
          .Case("get_image_width", ArgKind::ImageWidth)
          .Case("get_image_height", ArgKind::ImageHeight)
          .Case("get_image_depth", ArgKind::ImageDepth)
          .Case("get_image_array_size", ArgKind::ImageArraySize)
          .Case("get_image_channel_order", ArgKind::ImageChannelOrder)
          .Case("get_image_channel_data_type", ArgKind::ImageChannelType)
          .Case("get_image_num_mip_levels", ArgKind::ImageMipLevels)
          .Default(std::nullopt);
  if (!Kind)
    return {};
  return {Kind};
}

Value *ImageCall::buildQuery(IRBuilderBase &B,
                             function_ref<Value *(ArgKind)> GetProperty) const {
  llvm::Type *Ty = Call->getType();
  Value *Shift =
      Level ? B.CreateBinaryIntrinsic(Intrinsic::umin, Level, B.getInt32(31))
            : nullptr;
  Value *Result = PoisonValue::get(Ty);
  for (auto [Index, Kind] : enumerate(getProperties())) {
    // get_image_dim pads with 0, and an image is 1 across a missing dimension.
    Value *Part = Kind ? GetProperty(*Kind) : B.getInt32(Name == LevelSizeName);
    bool Shrinks = Shift && Kind && Kind != ArgKind::ImageArraySize;
    if (Shrinks)
      Part = B.CreateLShr(Part, Shift);
    // The driver passes 0 levels for an image that has just the one.
    if (Shrinks || Kind == ArgKind::ImageMipLevels)
      Part = B.CreateBinaryIntrinsic(Intrinsic::umax, Part, B.getInt32(1));
    Part = B.CreateZExtOrTrunc(Part, Ty->getScalarType());
    Result =
        Ty->isVectorTy() ? B.CreateInsertElement(Result, Part, Index) : Part;
  }
  return Result;
}

SmallVector<ImageCall> Gen::findImageCalls(Function &F) {
  SmallVector<ImageCall> Calls;
  for (Instruction &I : instructions(F))
    if (std::optional<ImageCall> C = ImageCall::match(I))
      Calls.push_back(*C);
  return Calls;
}

SmallVector<CallInst *> Gen::findBufferWidths(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (CallInst *Call = getCallOf(&I, BufferWidthName);
        Call && Call->arg_size() == 2 && Call->getType()->isIntegerTy(32) &&
        isa<Argument>(Call->getArgOperand(0)) &&
        Call->getArgOperand(1)->getType()->isIntegerTy(32))
      Calls.push_back(Call);
  return Calls;
}
