// gen-lower-images: turns operations on images into sampler and typed messages,
// on the slots that gen-promote-resources has given out.
//
// Read-only images go through the sampler, which knows every format. Its cache
// does not see writes, so writable images use typed messages.

#include "Base/Diagnostics.h"
#include "Base/Intrinsics.h"
#include "Base/Remarks.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Images.h"
#include "IR/Passes.h"
#include "IR/Resources/Samplers.h"
#include "IR/Resources/Tracing.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include <map>

#define DEBUG_TYPE "gen-lower-images"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumLowered, "Number of operations on images lowered");
STATISTIC(NumDispatched, "Number of reads that branch on their slots");

namespace {
using Elements = SmallVector<Value *, 5>;

class ImageLowering {
  Function &F;
  IRBuilder<> B;
  ResourceMap Slots, Snaps, Borders, Normalized;
  std::map<ArgKind, ResourceMap> Properties;
  /// The slot of each inline sampler, by its bits.
  MapVector<unsigned, unsigned> InlineSamplers;
  unsigned NumSamplers;

  unsigned getRootSlot(Value *Root);
  bool isTraceable(const ImageCall &C);
  Value *getProperty(Value *Image, ArgKind Kind);

  Elements split(Value *V, unsigned MaxCount = 4);
  Elements getCoords(const ImageCall &C) {
    return split(C.Coords, C.Shape.getNumDimensions() + C.Shape.IsArray);
  }
  Value *join(ArrayRef<Value *> Parts);
  Value *getGradientLevel(const ImageCall &C);
  Elements dispatch(const ImageCall &C, Value *Sampler,
                    function_ref<Elements(unsigned, unsigned)> Emit);
  Elements send(const ImageCall &C, llvm::Type *ResultTy, SamplerOp Op,
                ArrayRef<Value *> Params);
  Elements readForShader(const ImageCall &C, llvm::Type *ResultTy);
  Elements sample(const ImageCall &C, llvm::Type *ResultTy);
  Elements loadNearest(const ImageCall &C, llvm::Type *ResultTy);
  Elements sampleIntegers(const ImageCall &C, llvm::Type *ResultTy);
  void lowerRead(const ImageCall &C);
  void lowerWrite(const ImageCall &C);
  void lowerAtomic(const ImageCall &C);
  void lowerBlock(const ImageCall &C);
  void recordInlineSamplers();
  void eraseHandles();

public:
  explicit ImageLowering(Function &F);
  void run(ArrayRef<ImageCall> Calls);
};
} // namespace

ImageLowering::ImageLowering(Function &F)
    : F(F), B(F.getContext()),
      Slots(
          F, B.getInt32Ty(),
          [this](IRBuilderBase &B, Value *Root) {
            return B.getInt32(getRootSlot(Root));
          },
          [](IRBuilderBase &B, Argument &First, Value *Index) {
            return B.CreateNUWAdd(Index, B.getInt32(*getSlot(First)));
          }),
      Snaps(F, B.getInt1Ty(), needsSnap), Borders(F, B.getInt1Ty(), hasBorder),
      Normalized(F, B.getInt1Ty(), isNormalized),
      NumSamplers(count_if(
          F.args(), [](Argument &Arg) { return isSampler(Arg.getType()); })) {}

unsigned ImageLowering::getRootSlot(Value *Root) {
  if (auto *Arg = dyn_cast<Argument>(Root))
    return *getSlot(*Arg);
  auto [Entry, IsNew] =
      InlineSamplers.insert({getSamplerState(Root).Bits, NumSamplers});
  NumSamplers += IsNew;
  return Entry->second;
}

bool ImageLowering::isTraceable(const ImageCall &C) {
  auto IsBound = [](Value *Root) {
    return isa<Argument>(Root) && getSlot(*cast<Argument>(Root));
  };
  auto IsSampler = [&](Value *Root) {
    return IsBound(Root) ||
           (isa<ConstantInt>(Root) && getSamplerState(Root).getAddressMode() <=
                                          SamplerState::MirroredRepeat);
  };
  if (!all_of(findRoots(C.getImage()), IsBound))
    reportError(*C.Call, "the image of " + C.Name +
                             " cannot be traced to a kernel argument");
  else if (C.Sampler && !all_of(findRoots(C.Sampler), IsSampler))
    reportError(*C.Call, "the sampler of " + C.Name +
                             " is neither a kernel argument nor a valid "
                             "constant");
  else
    return true;
  return false;
}

Value *ImageLowering::getProperty(Value *Image, ArgKind Kind) {
  auto Read = [Kind](IRBuilderBase &B, Value *Root) {
    return readProperty(B, Kind, *cast<Argument>(Root));
  };
  return Properties.try_emplace(Kind, F, B.getInt32Ty(), Read)
      .first->second.get(Image);
}

Elements ImageLowering::split(Value *V, unsigned MaxCount) {
  auto *Ty = dyn_cast<FixedVectorType>(V->getType());
  if (!Ty)
    return {V};
  Elements Parts;
  for (unsigned N = 0; N != std::min(MaxCount, Ty->getNumElements()); ++N)
    Parts.push_back(B.CreateExtractElement(V, N));
  return Parts;
}

Value *ImageLowering::join(ArrayRef<Value *> Parts) {
  if (Parts.size() == 1)
    return Parts.front();
  Value *Vector = PoisonValue::get(
      FixedVectorType::get(Parts.front()->getType(), Parts.size()));
  for (auto [Index, Part] : enumerate(Parts))
    Vector = B.CreateInsertElement(Vector, Part, Index);
  return Vector;
}

Value *ImageLowering::getGradientLevel(const ImageCall &C) {
  Elements Extents;
  for (ArgKind Size :
       ArrayRef(ImageSizes).take_front(C.Shape.getNumDimensions()))
    Extents.push_back(getProperty(C.getImage(), Size));
  Elements AlongX = split(C.Gradients[0]);
  return createGradientLevel(B, AlongX, split(C.Gradients[1]), Extents);
}

/// A sampler message has its slots in the descriptor, so a choice of them is a
/// binary search that ends in one message for each possibility.
Elements
ImageLowering::dispatch(const ImageCall &C, Value *Sampler,
                        function_ref<Elements(unsigned, unsigned)> Emit) {
  auto GetChoices = [&](Value *Resource) {
    SmallSetVector<unsigned, 4> Choices;
    if (Resource)
      for (Value *Root : findRoots(Resource))
        Choices.insert(getRootSlot(Root));
    if (Choices.empty())
      Choices.insert(0);
    return Choices;
  };
  auto Images = GetChoices(C.getImage()), Samplers = GetChoices(Sampler);
  if (Images.size() * Samplers.size() == 1)
    return Emit(Images.front(), Samplers.front());

  ++NumDispatched;
  Value *Key =
      B.CreateMul(Slots.get(C.getImage()), B.getInt32(NumSamplerSlots));
  if (Sampler)
    Key = B.CreateAdd(Key, Slots.get(Sampler));
  Key = B.CreateFreeze(Key);
  Instruction *Next = &*B.GetInsertPoint();
  BasicBlock *Test = Next->getParent();
  BasicBlock *Done = SplitBlock(Test, Next);
  Test->getTerminator()->eraseFromParent();
  SmallVector<unsigned> Keys;
  for (unsigned Image : Images)
    for (unsigned State : Samplers)
      Keys.push_back(Image * NumSamplerSlots + State);
  sort(Keys);
  SmallVector<std::pair<Elements, BasicBlock *>> Results;
  SmallVector<std::pair<ArrayRef<unsigned>, BasicBlock *>> Searches = {
      {Keys, Test}};
  while (!Searches.empty()) {
    auto [Range, Block] = Searches.pop_back_val();
    B.SetInsertPoint(Block);
    size_t Half = Range.size() / 2;
    if (!Half) {
      Results.push_back(
          {Emit(Range[0] / NumSamplerSlots, Range[0] % NumSamplerSlots),
           Block});
      B.CreateBr(Done);
      continue;
    }
    BasicBlock *After = Block->getNextNode();
    auto *Low = BasicBlock::Create(F.getContext(), "sample.low", &F, After);
    auto *High = BasicBlock::Create(F.getContext(), "sample.high", &F, After);
    B.CreateCondBr(B.CreateICmpULT(Key, B.getInt32(Range[Half])), Low, High);
    Searches.append(
        {{Range.drop_front(Half), High}, {Range.take_front(Half), Low}});
  }

  B.SetInsertPoint(Next);
  Elements Channels;
  for (auto [Index, Channel] : enumerate(Results.front().first)) {
    PHINode *Phi = B.CreatePHI(Channel->getType(), Results.size());
    for (const auto &[Texel, From] : Results)
      Phi->addIncoming(Texel[Index], From);
    Channels.push_back(Phi);
  }
  return Channels;
}

/// A load gives the border outside the image, but does not clamp a layer.
static bool isPlainLoad(const ImageCall &C) {
  return !C.Sampler ||
         (C.Coords->getType()->isIntOrIntVectorTy() && !C.Shape.IsArray &&
          all_of(findRoots(C.Sampler), [](Value *Root) {
            return isa<ConstantInt>(Root) &&
                   !getSamplerState(Root).isLinear() &&
                   !getSamplerState(Root).isNormalized() &&
                   is_contained({SamplerState::None, SamplerState::Clamp},
                                getSamplerState(Root).getAddressMode());
          }));
}

Elements ImageLowering::sample(const ImageCall &C, llvm::Type *ResultTy) {
  unsigned Dimensions = C.Shape.getNumDimensions();
  Elements Params = getCoords(C);
  SamplerOp Op =
      isPlainLoad(C) ? SamplerOp::LoadLevel0 : SamplerOp::SampleLevel0;
  if (C.Coords->getType()->isFPOrFPVectorTy()) {
    Value *Snap = Snaps.get(C.Sampler);
    for (unsigned N = 0; N != Dimensions && Snap != B.getFalse(); ++N) {
      Value *IsBelow =
          B.CreateFCmpOLT(Params[N], ConstantFP::getZero(B.getFloatTy()));
      Params[N] =
          B.CreateSelect(B.CreateAnd(IsBelow, Snap),
                         ConstantFP::get(B.getFloatTy(), -1), Params[N]);
    }
  } else if (Op != SamplerOp::LoadLevel0) {
    for (Value *&Param : Params)
      Param = B.CreateSIToFP(Param, B.getFloatTy());
  }
  if (Value *Level = C.Gradients[0] ? getGradientLevel(C) : C.Level) {
    Op = SamplerOp::SampleLevel;
    Params.insert(Params.begin(), Level);
  }
  return send(C, ResultTy, Op, Params);
}

/// The offset and the channel, as dword 2 of a sampler's header has them.
static Value *packControl(IRBuilderBase &B, const ImageCall &C) {
  Value *Control = B.getInt32(0);
  auto Add = [&](Value *Field, unsigned Bits, unsigned Shift) {
    Field = B.CreateAnd(Field, maskTrailingOnes<unsigned>(Bits));
    Control = B.CreateOr(B.CreateShl(Field, Shift), Control);
  };
  if (C.Offset)
    for (unsigned Axis : seq(C.Shape.getNumDimensions()))
      Add(B.CreateExtractElement(C.Offset, Axis), ImageOffsetBits,
          (2 - Axis) * ImageOffsetBits);
  if (C.Channel)
    Add(C.Channel, 2, 16);
  return Control;
}

Elements ImageLowering::send(const ImageCall &C, llvm::Type *ResultTy,
                             SamplerOp Op, ArrayRef<Value *> Params) {
  Value *Payload = join(Params), *Control = packControl(B, C);
  unsigned Flags =
      C.Shape.Access == ImageType::ReadOnly ? Access::Invariant : 0u;
  auto Emit = [&](unsigned Image, unsigned Sampler) {
    return split(createIntrinsic(B, G_GEN_IMAGE_SAMPLE, ResultTy,
                                 {Payload, B.getInt32(Image),
                                  B.getInt32(Sampler), B.getInt32(unsigned(Op)),
                                  B.getInt32(Flags), Control}));
  };
  return dispatch(C, Op == SamplerOp::LoadLevel0 ? nullptr : C.Sampler, Emit);
}

Elements ImageLowering::readForShader(const ImageCall &C,
                                      llvm::Type *ResultTy) {
  using namespace PatternMatch;
  Elements Params = getCoords(C);
  bool HasLevel = !match(C.Level, m_CombineOr(m_Zero(), m_AnyZeroFP()));
  if (C.Op == ImageOp::Fetch) {
    if (!HasLevel)
      return send(C, ResultTy, SamplerOp::LoadLevel0, Params);
    Params.resize(std::max<size_t>(Params.size(), 2), B.getInt32(0));
    Params.insert(Params.begin() + 2, C.Level);
    return send(C, ResultTy, SamplerOp::Load, Params);
  }
  if (HasLevel)
    Params.insert(Params.begin(), C.Level);
  if (C.Op == ImageOp::Gather)
    return send(C, ResultTy,
                HasLevel ? SamplerOp::GatherLevel : SamplerOp::Gather, Params);
  return send(C, ResultTy,
              HasLevel ? SamplerOp::SampleLevel : SamplerOp::SampleLevel0,
              Params);
}

/// The texel of level 0 that the coordinates lie in, or the border.
Elements ImageLowering::loadNearest(const ImageCall &C, llvm::Type *ResultTy) {
  Elements Params = getCoords(C);
  llvm::Type *Float = B.getFloatTy(), *Int = B.getInt32Ty();
  for (auto [Index, Param] : enumerate(Params)) {
    bool IsLayer = Index == C.Shape.getNumDimensions();
    if (Param->getType()->isFloatTy()) {
      if (Value *Scales = Normalized.get(C.Sampler);
          !IsLayer && Scales != B.getFalse()) {
        Value *Size =
            B.CreateUIToFP(getProperty(C.getImage(), ImageSizes[Index]), Float);
        Param = B.CreateSelect(Scales, B.CreateFMul(Param, Size), Param);
      }
      Param = B.CreateUnaryIntrinsic(
          IsLayer ? Intrinsic::rint : Intrinsic::floor, Param);
      Param = B.CreateIntrinsic(Intrinsic::fptosi_sat, {Int, Float}, Param);
    }
    if (IsLayer) {
      Value *Last = B.CreateSub(
          getProperty(C.getImage(), ArgKind::ImageArraySize), B.getInt32(1));
      Param = B.CreateBinaryIntrinsic(Intrinsic::smax, Param, B.getInt32(0));
      Param = B.CreateBinaryIntrinsic(Intrinsic::smin, Param, Last);
    }
  }
  return send(C, ResultTy, SamplerOp::LoadLevel0, Params);
}

/// Intel's compiler never takes the border of an integer image's level 0 from
/// the sampler, so neither does this.
Elements ImageLowering::sampleIntegers(const ImageCall &C,
                                       llvm::Type *ResultTy) {
  Value *Loads = Borders.get(C.Sampler);
  if (C.Level && Loads != B.getFalse())
    Loads = B.CreateAnd(
        B.CreateFCmpOEQ(C.Level, ConstantFP::getZero(C.Level->getType())),
        Loads);
  if (isa<Constant>(Loads))
    return Loads == B.getTrue() ? loadNearest(C, ResultTy)
                                : sample(C, ResultTy);

  Instruction *Ends[2] = {};
  SplitBlockAndInsertIfThenElse(Loads, C.Call, &Ends[0], &Ends[1]);
  Elements Texels[2];
  for (unsigned Way : {0, 1}) {
    B.SetInsertPoint(Ends[Way]);
    Texels[Way] = Way ? sample(C, ResultTy) : loadNearest(C, ResultTy);
  }
  B.SetInsertPoint(C.Call);
  Elements Channels;
  for (auto [Loaded, Sampled] : zip(Texels[0], Texels[1])) {
    PHINode *Phi = B.CreatePHI(Loaded->getType(), 2);
    Phi->addIncoming(Loaded, Ends[0]->getParent());
    Phi->addIncoming(Sampled, Ends[1]->getParent());
    Channels.push_back(Phi);
  }
  return Channels;
}

/// A mask of the channels of \p Texel that are used. This looks through
/// \p Depth instructions that keep the channels apart.
static unsigned findUsedChannels(const Value &Texel, unsigned Depth = 4) {
  using namespace PatternMatch;
  constexpr unsigned All = 15;
  unsigned Used = 0;
  for (const Use &U : Texel.uses()) {
    const auto *Reader = cast<Instruction>(U.getUser());
    uint64_t Index;
    if (match(Reader, m_ExtractElt(m_Value(), m_ConstantInt(Index)))) {
      Used |= 1 << Index % 4;
    } else if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(Reader)) {
      for (int Source : Shuffle->getShuffleMask())
        if (Source >= 0 && unsigned(Source) / 4 == U.getOperandNo())
          Used |= 1 << Source % 4;
    } else if (!Depth || getLength(Reader->getType()) != 4) {
      return All;
    } else if (match(Reader,
                     m_InsertElt(m_Value(), m_Value(), m_ConstantInt(Index)))) {
      Used |= findUsedChannels(*Reader, Depth - 1) & ~(1 << Index % 4);
    } else if (isa<SelectInst, PHINode, CastInst, UnaryOperator,
                   BinaryOperator>(Reader) &&
               !Reader->isIntDivRem()) {
      Used |= findUsedChannels(*Reader, Depth - 1);
    } else {
      return All;
    }
  }
  return Used;
}

/// A message can leave out the channels after the last one that is used.
static unsigned countChannels(const ImageCall &C) {
  if (C.Op == ImageOp::Gather)
    return 4;
  return C.Call->getType()->isVectorTy()
             ? bit_width(findUsedChannels(*C.Call) | 1)
             : 1;
}

void ImageLowering::lowerRead(const ImageCall &C) {
  llvm::Type *Wanted = C.Call->getType()->getScalarType();
  llvm::Type *Channel = Wanted->isHalfTy() ? B.getFloatTy() : Wanted;
  unsigned Count = countChannels(C);
  llvm::Type *ResultTy =
      Count == 1 ? Channel : FixedVectorType::get(Channel, Count);

  // A typed message takes any slot, which suits an array of buffers.
  bool IsTyped =
      !C.Sampler &&
      (C.Shape.Access != ImageType::ReadOnly ||
       (C.Shape.Dim == ImageType::Buffer && !isa<Argument>(C.getImage())));
  Elements Channels;
  if (IsTyped)
    Channels = split(createIntrinsic(
        B, C.IsVolatile ? G_GEN_IMAGE_VOLATILE_LOAD : G_GEN_IMAGE_LOAD,
        ResultTy, {join(getCoords(C)), Slots.get(C.getImage())}));
  else if (C.Op != ImageOp::Read)
    Channels = readForShader(C, ResultTy);
  else if (Wanted->isIntegerTy() && !isPlainLoad(C) && !C.Gradients[0])
    Channels = sampleIntegers(C, ResultTy);
  else
    Channels = sample(C, ResultTy);
  for (Value *&Part : Channels)
    Part = B.CreateFPTrunc(Part, Wanted);
  if (C.Call->getType()->isVectorTy())
    Channels.resize(4, PoisonValue::get(Wanted));
  C.Call->replaceAllUsesWith(join(Channels));
}

void ImageLowering::lowerWrite(const ImageCall &C) {
  Elements Coords = getCoords(C);
  if (C.Level) {
    Coords.resize(3, B.getInt32(0));
    Coords.push_back(C.Level);
  }
  Value *Texel = C.Texel;
  if (Texel->getType()->getScalarType()->isHalfTy())
    Texel =
        B.CreateFPExt(Texel, Texel->getType()->getWithNewType(B.getFloatTy()));
  createIntrinsic(B,
                  C.IsVolatile ? G_GEN_IMAGE_VOLATILE_STORE : G_GEN_IMAGE_STORE,
                  B.getVoidTy(),
                  {join(Coords), Slots.get(C.getImage()), join(split(Texel))});
}

void ImageLowering::lowerAtomic(const ImageCall &C) {
  C.Call->replaceAllUsesWith(
      createIntrinsic(B, G_GEN_IMAGE_ATOMIC, B.getInt32Ty(),
                      {join(getCoords(C)), Slots.get(C.getImage()),
                       join(split(C.Texel)), C.Update}));
}

void ImageLowering::lowerBlock(const ImageCall &C) {
  llvm::Type *Ty = (C.Texel ? C.Texel : C.Call)->getType();
  llvm::Type *Element = Ty->getScalarType();
  unsigned Rows = Ty->getPrimitiveSizeInBits() / Ty->getScalarSizeInBits();
  unsigned Step =
      std::min(Rows, getMaxImageBlockRows(Ty->getScalarSizeInBits()));
  Elements Coords = getCoords(C);
  Elements Data = C.Texel ? split(C.Texel, Rows) : Elements();
  for (unsigned Row = 0; Row != Rows; Row += Step) {
    Elements Args = {Coords[0], B.CreateAdd(Coords[1], B.getInt32(Row)),
                     Slots.get(C.getImage())};
    if (C.Texel) {
      Args.push_back(join(ArrayRef(Data).slice(Row, Step)));
      createIntrinsic(B, G_GEN_IMAGE_BLOCK_STORE, B.getVoidTy(), Args);
      continue;
    }
    llvm::Type *Part =
        Step == 1 ? Element : FixedVectorType::get(Element, Step);
    Data.append(
        split(createIntrinsic(B, G_GEN_IMAGE_BLOCK_LOAD, Part, Args), Step));
  }
  if (!C.Texel)
    C.Call->replaceAllUsesWith(join(Data));
}

void ImageLowering::recordInlineSamplers() {
  if (NumSamplers > NumSamplerSlots)
    return reportError(F, "the kernel has " + Twine(NumSamplers) +
                              " samplers; the limit is " +
                              Twine(NumSamplerSlots));
  SmallVector<Metadata *> Entries;
  OptimizationRemarkEmitter ORE(&F, nullptr);
  for (auto [Bits, Slot] : InlineSamplers) {
    for (unsigned Number : {Slot, Bits})
      Entries.push_back(ConstantAsMetadata::get(B.getInt32(Number)));
    // One option reports all slots.
    ORE.emit(Remark<OptimizationRemark>("gen-promote-resources", "Promoted", &F)
             << "an inline sampler is in slot " << ore::NV("Slot", Slot)
             << " of the sampler table");
  }
  if (!Entries.empty())
    F.setMetadata(InlineSamplersMD, MDNode::get(F.getContext(), Entries));
}

static bool isHandle(const Value *V) {
  return ImageType::get(V->getType()) || isSampler(V->getType());
}

/// Nothing but the built-ins and the choices between them may use an image or
/// a sampler, and those are now dead.
void ImageLowering::eraseHandles() {
  SmallVector<Instruction *> Dead;
  for (Instruction &I : instructions(F))
    if (isHandle(&I) && !(getSources(&I).empty() && getElements(&I).empty()))
      Dead.push_back(&I);
    else if (isHandle(&I) || any_of(I.operand_values(), isHandle))
      return reportError(I, "an image or a sampler is used by something that "
                            "is not an image built-in");
  for (Instruction *I : Dead)
    I->dropAllReferences();
  for (Instruction *I : Dead)
    I->eraseFromParent();
}

void ImageLowering::run(ArrayRef<ImageCall> Calls) {
  if (!all_of(Calls, [&](const ImageCall &C) { return isTraceable(C); }))
    return;
  for (const ImageCall &Original : Calls) {
    // Its operands may be calls that have been replaced since.
    ImageCall C = *ImageCall::match(*Original.Call);
    B.SetInsertPoint(C.Call);
    if (C.Op == ImageOp::Write)
      lowerWrite(C);
    else if (C.Op == ImageOp::Atomic)
      lowerAtomic(C);
    else if (C.Op == ImageOp::BlockRead || C.Op == ImageOp::BlockWrite)
      lowerBlock(C);
    else if (C.isRead())
      lowerRead(C);
    else
      C.Call->replaceAllUsesWith(C.buildQuery(
          B, [&](ArgKind Kind) { return getProperty(C.getImage(), Kind); }));
    C.Call->eraseFromParent();
    ++NumLowered;
  }
  recordInlineSamplers();
  eraseHandles();
}

PreservedAnalyses LowerImagesPass::run(Function &F, FunctionAnalysisManager &) {
  if (!isKernel(F) || hasErrors(F))
    return PreservedAnalyses::all();
  auto IsHandle = [](const Value &V) { return isHandle(&V); };
  if (none_of(F.args(), IsHandle) &&
      none_of(instructions(F), [&](const Instruction &I) {
        return IsHandle(I) || any_of(I.operand_values(), isHandle);
      }))
    return PreservedAnalyses::all();
  ImageLowering(F).run(findImageCalls(F));
  return PreservedAnalyses::none();
}
