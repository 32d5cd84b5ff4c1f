// An OpenCL host can make neither a cube surface nor a sampler that compares,
// so the kernel does both: it finds the texels of the footprint, reads them one
// by one or by a gather, and weighs them as the SamplerDescription says. All
// else is one message.

#include "Frontend/HLSL/Textures.h"
#include "Base/Intrinsics.h"
#include "Base/ShaderBinding.h"
#include "Frontend/HLSL/Cubes.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Images.h"
#include "IR/Ops/Quads.h"
#include "IR/Resources/ShaderResources.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

namespace {
using Values = SmallVector<Value *, 4>;

/// Along one axis, two texels and the weight of the second. All are floats.
struct Taps {
  Value *Index[2];
  Value *Weight;
};

/// The texels of a footprint, and which of them a cube lacks.
struct Footprint {
  Values Texels, IsMissing;
};

class TextureLowering {
  IRBuilderBase &B;
  const TextureAccess &A;
  const BoundTexture &T;
  llvm::Type *Result;
  /// For a cube, these describe the place on its face.
  unsigned Dimensions;
  Values Coords;
  std::optional<CubeFace> Face;
  Value *FirstFace = nullptr;

  Constant *real(double X) { return ConstantFP::get(B.getFloatTy(), X); }
  Value *toFloat(Value *V) { return B.CreateUIToFP(V, B.getFloatTy()); }
  Value *clamp(Value *X, Value *Low, Value *High) {
    return B.CreateMinNum(B.CreateMaxNum(X, Low), High);
  }
  Value *floor(Value *X) { return B.CreateUnaryIntrinsic(Intrinsic::floor, X); }
  /// A sampler keeps fewer bits of a coordinate than a reciprocal does.
  Value *divide(Value *X, Value *Y) {
    return B.CreateFMul(X, createIntrinsic(B, G_GEN_RCP, Y->getType(), Y));
  }
  Value *branch(Value *Condition, function_ref<Value *()> Then,
                function_ref<Value *()> Else);
  Value *blend(ArrayRef<Value *> Texels, ArrayRef<Value *> Weights);

  Value *query(ImageOp Op);
  Value *getSize(unsigned Axis, Value *Level);
  Value *getExtent(unsigned Axis, Value *Level);
  Value *getLayers();
  Value *isSet(unsigned Bit);
  Value *getDescribed(size_t Offset);

  void placeOnCube();
  Value *getLevel();
  Value *adjustLevel(Value *Level);
  Value *limitLevel(Value *Level);

  Value *compare(Value *Texel);
  Taps findTaps(unsigned Axis, Value *Extent, Value *IsLinear);
  Value *sample(ArrayRef<Value *> At, Value *Level, Value *Offset);
  Value *gatherAt(ArrayRef<Taps> Along, Value *Level);
  Footprint fetchFromCube(ArrayRef<Taps> Along, Value *Level);
  Value *filterLevel(Value *Level, Value *IsLinear);
  Value *filter(Value *Level);

public:
  TextureLowering(IRBuilderBase &B, const TextureAccess &A,
                  const BoundTexture &T, llvm::Type *Result);
  Value *lowerLoad();
  Value *lowerSize();
  Value *lowerLevelOfDetail();
  Value *lowerGather();
  Value *lowerSample();
};
} // namespace

/// A level below 0 is sampled as level 0 is.
static bool hasClamp(const TextureAccess &A) {
  const APFloat *Clamp;
  return !match(A.Clamp, m_APFloat(Clamp)) ||
         !(Clamp->isZero() || Clamp->isNegative());
}

static Vector3 toVector3(ArrayRef<Value *> V) { return {V[0], V[1], V[2]}; }

TextureLowering::TextureLowering(IRBuilderBase &B, const TextureAccess &A,
                                 const BoundTexture &T, llvm::Type *Result)
    : B(B), A(A), T(T), Result(Result),
      Dimensions(T.Type.getImageType().getNumDimensions()),
      Coords(splitElements(B, A.Coords)) {
  if (T.Type.isCube() && A.hasSampler())
    placeOnCube();
  Coords.resize(Dimensions + T.Type.getImageType().IsArray);
}

Value *TextureLowering::branch(Value *Condition, function_ref<Value *()> Then,
                               function_ref<Value *()> Else) {
  Instruction *Next = &*B.GetInsertPoint(), *Ends[2];
  SplitBlockAndInsertIfThenElse(Condition, Next, &Ends[0], &Ends[1]);
  Value *Results[2];
  for (unsigned Way : {0, 1}) {
    B.SetInsertPoint(Ends[Way]);
    Results[Way] = Way ? Else() : Then();
  }
  B.SetInsertPoint(Next);
  PHINode *Phi = B.CreatePHI(Results[0]->getType(), 2);
  for (auto [V, End] : zip(Results, Ends))
    Phi->addIncoming(V, End->getParent());
  return Phi;
}

/// Equal texels give their value exactly, though the weights are rounded.
Value *TextureLowering::blend(ArrayRef<Value *> Texels,
                              ArrayRef<Value *> Weights) {
  return mapElements(B, Texels, [&](ArrayRef<Value *> Channels) {
    Value *Sum = B.CreateFMul(Channels[0], Weights[0]), *AreEqual = B.getTrue();
    for (auto [Channel, Weight] : drop_begin(zip(Channels, Weights))) {
      Sum = B.CreateFMA(Channel, Weight, Sum);
      AreEqual = B.CreateAnd(B.CreateFCmpOEQ(Channel, Channels[0]), AreEqual);
    }
    return B.CreateSelect(AreEqual, Channels[0], Sum);
  });
}

//===-- Sizes and the sampler's description -------------------------------===//

Value *TextureLowering::query(ImageOp Op) {
  return createImageOp(B, Op, B.getInt32Ty(), T.Image, "GetDimensions");
}

Value *TextureLowering::getSize(unsigned Axis, Value *Level) {
  static constexpr ImageOp Ops[] = {ImageOp::Width, ImageOp::Height,
                                    ImageOp::Depth};
  if (match(Level, m_Zero()))
    return query(Ops[Axis]);
  return B.CreateExtractElement(
      createImageOp(B, ImageOp::LevelSize,
                    FixedVectorType::get(B.getInt32Ty(), 4), {T.Image, Level},
                    "GetDimensions"),
      Axis);
}

/// The same with floats.
Value *TextureLowering::getExtent(unsigned Axis, Value *Level) {
  return toFloat(getSize(Axis, B.CreateFPToUI(Level, B.getInt32Ty())));
}

Value *TextureLowering::getLayers() {
  Value *Layers = query(ImageOp::ArraySize);
  return T.Type.isCube() ? B.CreateUDiv(Layers, B.getInt32(NumCubeFaces))
                         : Layers;
}

/// Tests the first dword of the description.
Value *TextureLowering::isSet(unsigned Bit) {
  return B.CreateIsNotNull(B.CreateAnd(getElement(B, T.Description, 0), Bit));
}

Value *TextureLowering::getDescribed(size_t Offset) {
  return B.CreateBitCast(getElement(B, T.Description, Offset / sizeof(float)),
                         B.getFloatTy());
}

//===-- Places and levels -------------------------------------------------===//

void TextureLowering::placeOnCube() {
  Face.emplace(B, toVector3(Coords));
  auto [U, V, Out] = Face->project(toVector3(Coords));
  FirstFace = real(0);
  if (T.Type.Shape == dxil::ResourceKind::TextureCubeArray) {
    Value *Cube = B.CreateUnaryIntrinsic(Intrinsic::rint, Coords[3]);
    Value *Last = B.CreateFSub(toFloat(getLayers()), real(1));
    FirstFace = B.CreateFMul(clamp(Cube, real(0), Last), real(NumCubeFaces));
  }
  Value *Scale = divide(real(0.5), Out);
  Coords = {U, V, B.CreateFAdd(FirstFace, Face->getIndex())};
  for (unsigned Axis : {0, 1})
    Coords[Axis] =
        clamp(B.CreateFMA(Coords[Axis], Scale, real(0.5)), real(0), real(1));
}

/// The level that the shader asks for, before the sampler changes it.
Value *TextureLowering::getLevel() {
  if (A.Op == TextureOp::SampleLevel)
    return A.Level;
  Values Given(splitElements(B, A.Coords));
  Given.resize(Face ? 3 : Dimensions);
  SmallVector<Value *> Steps[2];
  for (unsigned Way : {0, 1}) {
    if (A.Op == TextureOp::SampleGrad)
      Steps[Way] = splitElements(B, A.Gradients[Way]);
    else
      for (Value *Coord : Given)
        Steps[Way].push_back(createDerivative(
            B, Coord, Way ? Across::Y : Across::X, /*Fine=*/false));
    if (!Face)
      continue;
    // The derivative of U / Out / 2.
    Vector3 At = Face->project(toVector3(Given));
    Vector3 Step = Face->project(toVector3(Steps[Way]));
    Value *Scale = divide(real(0.5), At[2]);
    Value *Growth = divide(Step[2], At[2]);
    for (unsigned Axis : {0, 1})
      Steps[Way][Axis] = B.CreateFMul(
          B.CreateFMA(B.CreateFNeg(At[Axis]), Growth, Step[Axis]), Scale);
  }
  Values Sizes;
  for (unsigned Axis : seq(Dimensions))
    Sizes.push_back(getSize(Axis, B.getInt32(0)));
  Value *Level = createGradientLevel(B, Steps[0], Steps[1], Sizes);
  if (!match(A.Level, m_AnyZeroFP()))
    Level = B.CreateFAdd(Level, A.Level);
  if (!hasClamp(A))
    return Level;
  // The clamp applies once the sampler has added its bias.
  Value *Bias = getDescribed(offsetof(SamplerDescription, Bias));
  return B.CreateMaxNum(Level, B.CreateFSub(A.Clamp, Bias));
}

/// Applies the sampler's bias and limits.
Value *TextureLowering::adjustLevel(Value *Level) {
  Level = B.CreateFAdd(Level, getDescribed(offsetof(SamplerDescription, Bias)));
  Value *Min = getDescribed(offsetof(SamplerDescription, MinLevel));
  return clamp(Level, Min,
               getDescribed(offsetof(SamplerDescription, MaxLevel)));
}

/// Applies the texture's limits.
Value *TextureLowering::limitLevel(Value *Level) {
  return clamp(Level, real(0),
               B.CreateFSub(toFloat(query(ImageOp::MipLevels)), real(1)));
}

//===-- Filtering in the kernel -------------------------------------------===//

/// Gives 1 or 0.
Value *TextureLowering::compare(Value *Texel) {
  // Against a normalized format, the reference is saturated.
  constexpr unsigned UNorm8 = 0x10D2, UNorm16 = 0x10D3, UNorm24 = 0x10DF;
  Value *Format = query(ImageOp::ChannelType), *IsUNorm = B.getFalse();
  for (unsigned Known : {UNorm8, UNorm16, UNorm24})
    IsUNorm = B.CreateOr(B.CreateICmpEQ(Format, B.getInt32(Known)), IsUNorm);
  Value *Reference = B.CreateSelect(
      IsUNorm, clamp(A.Reference, real(0), real(1)), A.Reference);

  // Less one, a function's number has a bit for each relation that passes.
  Value *Function = B.CreateSub(
      B.CreateLShr(getElement(B, T.Description, 0), 16), B.getInt32(1));
  auto Passes = [&](unsigned Relations) {
    return toFloat(B.CreateICmpEQ(B.CreateAnd(Function, Relations),
                                  B.getInt32(Relations)));
  };
  constexpr unsigned Less = 1, Equal = 2, Greater = 4;
  Value *Outcome = Passes(Less | Greater);
  for (auto [Predicate, Relation] : {std::pair(CmpInst::FCMP_OLT, Less),
                                     {CmpInst::FCMP_OEQ, Equal},
                                     {CmpInst::FCMP_OGT, Greater}}) {
    Value *Holds = B.CreateFCmp(Predicate, Reference, Texel);
    Outcome = B.CreateSelect(Holds, Passes(Relation), Outcome);
  }
  return Outcome;
}

/// Without \p IsLinear, both taps are the nearest texel.
Taps TextureLowering::findTaps(unsigned Axis, Value *Extent, Value *IsLinear) {
  Value *Position = B.CreateFMA(Coords[Axis], Extent,
                                B.CreateSelect(IsLinear, real(-0.5), real(0)));
  Value *First = floor(Position);
  Value *Weight =
      B.CreateSelect(IsLinear, B.CreateFSub(Position, First), real(0));
  if (Face) {
    First = B.CreateMinNum(First, B.CreateFSub(Extent, real(1)));
  } else {
    // Only a gather honours six bits.
    Value *Offset =
        createLowBits(B, getElement(B, A.Offset, Axis),
                      A.Op == TextureOp::Gather ? 6 : ImageOffsetBits);
    First = B.CreateFAdd(First, B.CreateSIToFP(Offset, B.getFloatTy()));
  }
  return {{First, B.CreateFAdd(First, toFloat(IsLinear))}, Weight};
}

Value *TextureLowering::sample(ArrayRef<Value *> At, Value *Level,
                               Value *Offset) {
  return createImageOp(B, ImageOp::Sample, Result,
                       {T.Image, T.Sampler, createVector(B, At), Level, Offset,
                        B.getInt1(Face.has_value())},
                       "Sample");
}

/// Aims at the middle of the footprint, where no rounding can move it.
Value *TextureLowering::gatherAt(ArrayRef<Taps> Along, Value *Level) {
  Values At = Coords;
  for (auto [Axis, Pair] : enumerate(Along)) {
    Value *Middle = B.CreateFAdd(Pair.Index[0], real(1));
    At[Axis] = divide(Middle, getExtent(Axis, Level));
  }
  return createImageOp(B, ImageOp::Gather, Result,
                       {T.Image, T.Sampler, createVector(B, At), Level,
                        Constant::getNullValue(A.Offset->getType()), A.Channel},
                       "Gather");
}

Footprint TextureLowering::fetchFromCube(ArrayRef<Taps> Along, Value *Level) {
  Value *Extent = getExtent(0, Level);
  Value *Index = B.CreateFPToUI(Level, B.getInt32Ty());
  Footprint Found;
  for (auto [X, Y] : GatherOrder) {
    auto [Place, IsMissing] =
        Face->findTexel(Along[0].Index[X], Along[1].Index[Y], Extent);
    Place[2] = B.CreateFAdd(Place[2], FirstFace);
    for (Value *&Coord : Place)
      Coord = B.CreateFPToUI(Coord, B.getInt32Ty());
    Found.Texels.push_back(createImageOp(
        B, ImageOp::Fetch, Result,
        {T.Image, createVector(B, Place), Index, B.getTrue()}, "Sample"));
    Found.IsMissing.push_back(IsMissing);
  }
  return Found;
}

Value *TextureLowering::filterLevel(Value *Level, Value *IsLinear) {
  SmallVector<Taps, 2> Along;
  for (unsigned Axis : seq(Dimensions))
    Along.push_back(findTaps(Axis, getExtent(Axis, Level), IsLinear));
  auto GetWeight = [&](unsigned Axis, unsigned Tap) {
    return Tap ? Along[Axis].Weight : B.CreateFSub(real(1), Along[Axis].Weight);
  };
  Values Texels, Weights;
  if (Dimensions == 1) {
    // No gather takes a 1D image.
    for (unsigned Tap : {0, 1}) {
      Values At = Coords;
      Value *Centre = B.CreateFAdd(Along[0].Index[Tap], real(0.5));
      At[0] = divide(Centre, getExtent(0, Level));
      Value *Texel =
          sample(At, Level, Constant::getNullValue(A.Offset->getType()));
      Texels.push_back(compare(getElement(B, Texel, 0)));
      Weights.push_back(GetWeight(0, Tap));
    }
    return blend(Texels, Weights);
  }

  for (auto [X, Y] : GatherOrder) {
    Value *Across = GetWeight(0, X);
    Weights.push_back(B.CreateFMul(Across, GetWeight(1, Y)));
  }
  if (!Face) {
    for (Value *Texel : splitElements(B, gatherAt(Along, Level)))
      Texels.push_back(compare(Texel));
    return blend(Texels, Weights);
  }

  // The missing texel of a corner is the mean of the other three.
  Footprint Found = fetchFromCube(Along, Level);
  Value *Spare = real(0);
  for (auto [Weight, IsMissing] : zip(Weights, Found.IsMissing))
    Spare = B.CreateSelect(IsMissing, Weight, Spare);
  Spare = B.CreateFMul(Spare, real(1.0 / 3));
  for (auto [Texel, Weight, IsMissing] :
       zip(Found.Texels, Weights, Found.IsMissing)) {
    Weight = B.CreateSelect(IsMissing, real(0), B.CreateFAdd(Weight, Spare));
    Texels.push_back(T.Compares ? compare(getElement(B, Texel, 0)) : Texel);
  }
  // Integers are not filtered.
  return Result->isFPOrFPVectorTy() ? blend(Texels, Weights) : Texels.back();
}

Value *TextureLowering::filter(Value *Asked) {
  Value *Level = adjustLevel(Asked);
  Value *IsLinear = B.getFalse(), *BlendsLevels = B.getFalse();
  if (Result->isFPOrFPVectorTy()) {
    Value *Filter = B.CreateSelect(B.CreateFCmpOGT(Level, real(0)),
                                   B.getInt32(SamplerDescription::MinLinear),
                                   B.getInt32(SamplerDescription::MagLinear));
    IsLinear =
        B.CreateIsNotNull(B.CreateAnd(Filter, getElement(B, T.Description, 0)));
    BlendsLevels = isSet(SamplerDescription::MipLinear);
  }
  Level = limitLevel(Level);
  Value *Nearest =
      B.CreateUnaryIntrinsic(Intrinsic::ceil, B.CreateFSub(Level, real(0.5)));
  Level = B.CreateSelect(BlendsLevels, Level, Nearest);
  Value *Finer = floor(Level);
  Value *Weight = B.CreateFSub(Level, Finer);
  Value *Coarser = B.CreateUnaryIntrinsic(Intrinsic::ceil, Level);

  auto FilterLevels = [&] {
    Value *First = filterLevel(Finer, IsLinear);
    if (!Result->isFPOrFPVectorTy())
      return First;
    return branch(
        B.CreateFCmpOGT(Weight, real(0)),
        [&] {
          Value *Second = filterLevel(Coarser, IsLinear);
          return blend({First, Second},
                       {B.CreateFSub(real(1), Weight), Weight});
        },
        [&] { return First; });
  };
  if (T.Compares)
    return FilterLevels();

  // Half a texel from the edges of a face, the sampler does it all.
  Value *Margin = real(1);
  for (Value *Coord : ArrayRef(Coords).take_front(2))
    Margin = B.CreateMinNum(
        Margin, B.CreateMinNum(Coord, B.CreateFSub(real(1), Coord)));
  Margin = B.CreateFMul(Margin, getExtent(0, Coarser));
  return branch(
      B.CreateFCmpOGE(Margin, real(0.5)),
      [&] { return sample(Coords, Asked, A.Offset); }, FilterLevels);
}

//===-- The operations ----------------------------------------------------===//

Value *TextureLowering::lowerLoad() {
  for (unsigned Axis : seq(Dimensions))
    Coords[Axis] = B.CreateAdd(Coords[Axis], getElement(B, A.Offset, Axis));
  return createImageOp(B, ImageOp::Fetch, Result,
                       {T.Image, createVector(B, Coords),
                        T.Type.IsWritable ? B.getInt32(0) : A.Level,
                        B.getFalse()},
                       "Load", T.Type.IsCoherent);
}

Value *TextureLowering::lowerSize() {
  Values Sizes;
  for (unsigned Axis : seq(Dimensions))
    Sizes.push_back(getSize(Axis, A.Level));
  if (T.Type.getImageType().IsArray &&
      T.Type.Shape != dxil::ResourceKind::TextureCube)
    Sizes.push_back(getLayers());
  Value *Levels = query(ImageOp::MipLevels);
  if (!match(A.Level, m_Zero())) {
    Value *Exists = B.CreateICmpULT(A.Level, Levels);
    for (Value *&Size : Sizes)
      Size = B.CreateSelect(Exists, Size, B.getInt32(0));
  }
  Sizes.resize(3, B.getInt32(0));
  Sizes.push_back(Levels);
  return createVector(B, Sizes);
}

Value *TextureLowering::lowerLevelOfDetail() {
  Value *Level = getLevel();
  Value *Used = limitLevel(adjustLevel(Level));
  Value *Bias = getDescribed(offsetof(SamplerDescription, Bias));
  return createVector(B, {Used, B.CreateFAdd(Level, Bias), real(0), real(0)});
}

/// Whether a message can hold the first two numbers of \p Offset.
static bool isImmediate(Value *Offset) {
  auto *Known = dyn_cast<Constant>(Offset);
  return Known && all_of(seq(2u), [&](unsigned Axis) {
           auto *Step =
               dyn_cast_or_null<ConstantInt>(Known->getAggregateElement(Axis));
           return Step && isInt<ImageOffsetBits>(Step->getSExtValue());
         });
}

Value *TextureLowering::lowerGather() {
  auto FindTaps = [&](unsigned Axis) {
    return findTaps(Axis, getExtent(Axis, real(0)), B.getTrue());
  };
  if (!Face) {
    Value *Texels =
        isImmediate(A.Offset)
            ? createImageOp(B, ImageOp::Gather, Result,
                            {T.Image, T.Sampler, createVector(B, Coords),
                             real(0), A.Offset, A.Channel},
                            "Gather")
            : gatherAt({FindTaps(0), FindTaps(1)}, real(0));
    if (!T.Compares)
      return Texels;
    return mapElements(B, Texels,
                       [&](ArrayRef<Value *> X) { return compare(X[0]); });
  }

  auto [Texels, IsMissing] = fetchFromCube({FindTaps(0), FindTaps(1)}, real(0));
  Values Weights;
  for (auto [Texel, Lacks] : zip(Texels, IsMissing)) {
    Texel = B.CreateExtractElement(Texel, B.CreateAnd(A.Channel, 3));
    if (T.Compares)
      Texel = compare(Texel);
    Weights.push_back(B.CreateSelect(Lacks, real(0), real(1.0 / 3)));
  }
  if (Result->isFPOrFPVectorTy()) {
    Value *Mean = blend(Texels, Weights);
    for (auto [Texel, Lacks] : zip(Texels, IsMissing))
      Texel = B.CreateSelect(Lacks, Mean, Texel);
  }
  return createVector(B, Texels);
}

Value *TextureLowering::lowerSample() {
  Value *Level = getLevel();
  if (T.Compares)
    return B.CreateVectorSplat(4, filter(Level));
  return Face ? filter(Level) : sample(Coords, Level, A.Offset);
}

bool Gen::needsDescription(const TextureAccess &A, const BoundTexture &T) {
  if (!A.hasSampler() || A.Op == TextureOp::Gather)
    return T.Compares;
  return T.Compares || T.Type.isCube() || A.Op == TextureOp::LevelOfDetail ||
         hasClamp(A);
}

StringRef Gen::findMisuse(TextureOp Op, const BoundTexture &T) {
  unsigned Dimensions = T.Type.getImageType().getNumDimensions();
  if (Op == TextureOp::Load || Op == TextureOp::Texel)
    return T.Type.isCube() ? "a cube has no integer coordinates" : "";
  if (Op == TextureOp::Size)
    return "";
  if (T.Type.IsWritable)
    return "a writable texture cannot be sampled";
  if (T.Type.Element->getScalarSizeInBits() == 64)
    return "a texture with 64-bit components cannot be sampled";
  if (Op == TextureOp::Gather && Dimensions != 2)
    return "only a 2D texture or a cube can be gathered from";
  if (T.Compares && Op != TextureOp::LevelOfDetail &&
      (Dimensions == 3 || !T.Type.Element->isFPOrFPVectorTy()))
    return "a comparison needs a floating-point texture that is not 3D";
  return "";
}

Value *Gen::lowerTextureOp(IRBuilderBase &B, const TextureAccess &A,
                           const BoundTexture &T, llvm::Type *Result) {
  // Only a read of texels has a choice between floats and integers.
  bool IsInteger =
      A.Op == TextureOp::Size || (A.Op != TextureOp::LevelOfDetail &&
                                  !T.Compares && Result->isIntOrIntVectorTy());
  TextureLowering Lowering(
      B, A, T,
      Result->getWithNewType(IsInteger ? B.getInt32Ty() : B.getFloatTy()));
  Value *Channels;
  switch (A.Op) {
  case TextureOp::Load:
    Channels = Lowering.lowerLoad();
    break;
  case TextureOp::Size:
    Channels = Lowering.lowerSize();
    break;
  case TextureOp::LevelOfDetail:
    Channels = Lowering.lowerLevelOfDetail();
    break;
  case TextureOp::Gather:
    Channels = Lowering.lowerGather();
    break;
  default:
    Channels = Lowering.lowerSample();
  }
  return B.CreateBitCast(Channels, Result);
}
