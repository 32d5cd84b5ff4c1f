// A read of a constant image gives the constant, but for the part of its
// footprint that lies in the border. That part follows from the coordinates and
// the size, so no message is needed.

#include "IR/Resources/ConstantReads.h"
#include "IR/Ops/Elements.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

namespace {
class ReadFolder {
  const ImageCall &C;
  const ConstantImage &Image;
  IRBuilder<> B;

  Value *getBorder();
  Value *getLevels();
  Value *getSize(unsigned Axis, Value *Level);
  Value *getPosition(unsigned Axis, Value *Extent);

public:
  ReadFolder(const ImageCall &C, const ConstantImage &Image)
      : C(C), Image(Image), B(C.Call) {}
  Value *foldFetch();
  Value *foldGather();
  Value *foldSample();
};
} // namespace

/// Zero, but a format without alpha gives 1 for it there too.
Value *ReadFolder::getBorder() {
  // CL_R, CL_RG, CL_RGB, CL_LUMINANCE, CL_Rx, CL_RGx, CL_RGBx, CL_DEPTH,
  // CL_sRGB and CL_sRGBx, as bits from the first on.
  constexpr unsigned FirstOrder = 0x10B0, OrdersWithoutAlpha = 0x1BE15;
  Value *Border = Constant::getNullValue(Image.Texel->getType());
  Value *Alpha = getElement(B, Image.Texel, 3);
  if (isa<Constant>(Alpha) && !match(Alpha, m_CombineOr(m_One(), m_FPOne())))
    return Border;
  Value *Order = B.CreateSub(Image.GetProperty(ArgKind::ImageChannelOrder),
                             B.getInt32(FirstOrder));
  Value *LacksAlpha = B.CreateTrunc(
      B.CreateLShr(B.getInt32(OrdersWithoutAlpha), B.CreateAnd(Order, 31)),
      B.getInt1Ty());
  Alpha = B.CreateSelect(LacksAlpha, Alpha, getElement(B, Border, 3));
  return B.CreateInsertElement(Border, Alpha, 3);
}

Value *ReadFolder::getLevels() {
  return createLevelCount(B, Image.GetProperty(ArgKind::ImageMipLevels));
}

/// The layers count as one more axis.
Value *ReadFolder::getSize(unsigned Axis, Value *Level) {
  if (Axis == C.Shape.getNumDimensions())
    return Image.GetProperty(ArgKind::ImageArraySize);
  Value *Size = Image.GetProperty(ImageSizes[Axis]);
  return match(Level, m_Zero()) ? Size : createLevelSize(B, Size, Level);
}

/// In texels.
Value *ReadFolder::getPosition(unsigned Axis, Value *Extent) {
  Value *Offset =
      createLowBits(B, getElement(B, C.Offset, Axis), ImageOffsetBits);
  Value *Position = B.CreateFMul(getElement(B, C.Coords, Axis), Extent);
  // The sampler takes NaN as zero.
  Position = B.CreateSelect(B.CreateFCmpORD(Position, Position), Position,
                            getReal(Position, 0));
  return B.CreateFAdd(Position, B.CreateSIToFP(Offset, B.getFloatTy()));
}

Value *ReadFolder::foldFetch() {
  Value *IsInside = match(C.Level, m_Zero())
                        ? B.getTrue()
                        : B.CreateICmpULT(C.Level, getLevels());
  for (unsigned Axis : seq(C.Shape.getNumDimensions() + C.Shape.IsArray)) {
    Value *Size = getSize(Axis, C.Level);
    IsInside = B.CreateAnd(B.CreateICmpULT(getElement(B, C.Coords, Axis), Size),
                           IsInside);
  }
  return B.CreateSelect(IsInside, Image.Texel, getBorder());
}

Value *ReadFolder::foldGather() {
  Value *Level = B.CreateFPToUI(C.Level, B.getInt32Ty());
  Value *IsInside[2][2];
  for (unsigned Axis : {0, 1}) {
    Value *Extent = B.CreateUIToFP(getSize(Axis, Level), B.getFloatTy());
    Value *Position = getPosition(Axis, Extent);
    for (unsigned Tap : {0, 1}) {
      Value *At = B.CreateFAdd(Position, getReal(Position, Tap - 0.5));
      Value *IsAbove = B.CreateFCmpOGE(At, getReal(At, 0));
      IsInside[Axis][Tap] = B.CreateAnd(IsAbove, B.CreateFCmpOLT(At, Extent));
    }
  }
  Value *Channel = B.CreateAnd(C.Channel, 3);
  Value *Texel = B.CreateExtractElement(Image.Texel, Channel);
  Value *Outside = B.CreateSelect(
      Image.HasBorder, B.CreateExtractElement(getBorder(), Channel), Texel);
  SmallVector<Value *, 4> Texels;
  for (auto [X, Y] : GatherOrder)
    Texels.push_back(B.CreateSelect(B.CreateAnd(IsInside[0][X], IsInside[1][Y]),
                                    Texel, Outside));
  return createVector(B, Texels);
}

Value *ReadFolder::foldSample() {
  llvm::Type *Ty = Image.Texel->getType();
  bool IsFloat = Ty->isFPOrFPVectorTy();
  // The share of the footprint that is in the image.
  Value *Share = ConstantFP::get(B.getFloatTy(), 1);
  Value *Zero = getReal(Share, 0), *One = Share;
  for (unsigned Axis : seq(C.Shape.getNumDimensions())) {
    Value *Extent =
        B.CreateUIToFP(getSize(Axis, B.getInt32(0)), B.getFloatTy());
    Value *Position = getPosition(Axis, Extent);
    Value *IsAbove = B.CreateFCmpOGE(Position, Zero);
    Value *Part =
        B.CreateUIToFP(B.CreateAnd(IsAbove, B.CreateFCmpOLT(Position, Extent)),
                       B.getFloatTy());
    if (IsFloat) {
      Value *Depth = B.CreateMinNum(Position, B.CreateFSub(Extent, Position));
      Depth = B.CreateFAdd(Depth, getReal(Depth, 0.5));
      Part = B.CreateSelect(Image.IsNearest, Part,
                            B.CreateMinNum(B.CreateMaxNum(Depth, Zero), One));
    }
    Share = B.CreateFMul(Part, Share);
  }
  Value *Mixed = getBorder();
  if (IsFloat)
    Mixed = B.CreateFMA(B.CreateFSub(Image.Texel, Mixed),
                        B.CreateVectorSplat(4, Share), Mixed);
  Value *Result =
      B.CreateSelect(B.CreateAnd(B.CreateFCmpOLT(Share, One), Image.HasBorder),
                     Mixed, Image.Texel);

  // Among several levels, only the sampler knows which one it takes.
  Value *HasLevels = B.CreateICmpUGT(getLevels(), B.getInt32(1));
  BasicBlock *Before = B.GetInsertBlock();
  Instruction *End = SplitBlockAndInsertIfThen(
      B.CreateAnd(Image.HasBorder, HasLevels), C.Call, /*Unreachable=*/false);
  Instruction *Sampled = C.Call->clone();
  Sampled->insertBefore(End->getIterator());
  B.SetInsertPoint(C.Call);
  PHINode *Phi = B.CreatePHI(Ty, 2);
  Phi->addIncoming(Result, Before);
  Phi->addIncoming(Sampled, End->getParent());
  return Phi;
}

Value *Gen::foldConstantRead(const ImageCall &C, const ConstantImage &Image) {
  ReadFolder Folder(C, Image);
  if (C.Op == ImageOp::Gather)
    return Folder.foldGather();
  if (match(C.IsInside, m_One()))
    return Image.Texel;
  return C.Op == ImageOp::Fetch ? Folder.foldFetch() : Folder.foldSample();
}
