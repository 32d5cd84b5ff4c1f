// The instructions on images.

#include "Frontend/SPIRV/Builtins.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Images.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::Gen::SPIRV;

/// Takes the mask of image operands, which is argument \p Index, out of the
/// arguments, and a level of zero with it. Fails on what OpenCL does not have.
static bool dropMask(BuiltinCall &C, unsigned Index) {
  enum { Lod = 0x2, Grad = 0x4, Extends = 0x3000, Nontemporal = 0x4000 };
  if (Index == C.Args.size())
    return true;
  std::optional<uint64_t> Mask = getLiteral(C[Index]);
  if (!Mask || *Mask & ~(Lod | Grad | Extends | Nontemporal))
    return false;
  C.Args.erase(C.Args.begin() + Index);
  if (auto *Level = dyn_cast_or_null<Constant>(C.getOptional(Index));
      *Mask & Lod && Level && Level->isNullValue())
    C.Args.erase(C.Args.begin() + Index);
  return true;
}

/// The type in which OpenCL C has a texel that SPIR-V may have in fewer or
/// narrower channels. Null if \p Ty is no texel.
static llvm::Type *getWholeTexel(BuiltinCall &C, llvm::Type *Ty) {
  std::optional<ImageType> Image = ImageType::get(C[0]->getType());
  llvm::Type *Channel = Ty->getScalarType();
  if (Channel->isIntegerTy(8) || Channel->isIntegerTy(16))
    Channel = C.getInt32Ty();
  if (!Image || getLength(Ty) > 4 || !VectorType::isValidElementType(Channel))
    return nullptr;
  return Image->IsDepth && Ty->isFloatTy() ? Ty
                                           : FixedVectorType::get(Channel, 4);
}

/// Drops channels, or adds zeros.
static Value *resize(BuiltinCall &C, Value *Texel, llvm::Type *Ty,
                     bool IsSigned = false) {
  if (Texel->getType() == Ty)
    return Texel;
  llvm::Type *Channel = Ty->getScalarType();
  SmallVector<Value *> Channels = splitElements(C, Texel);
  Channels.resize(getLength(Ty), Constant::getNullValue(Channel));
  for (Value *&X : Channels)
    X = C.CreateIntCast(X, Channel, IsSigned);
  return Ty->isVectorTy() ? createVector(C, Channels) : Channels[0];
}

static Value *lowerRead(BuiltinCall &C) {
  llvm::Type *Ty = getWholeTexel(C, C.getResultType());
  CallInst *Texel =
      Ty ? createImageOp(C, ImageOp::Read, Ty, C.Args, "read_image") : nullptr;
  if (!Texel)
    return nullptr;
  // If calls were merged, their image and sampler would be chosen at run time.
  Texel->getCalledFunction()->setConvergent();
  return resize(C, Texel, C.getResultType());
}

static Value *lowerSample(BuiltinCall &C) {
  auto *Pair = dyn_cast<CallInst>(C[0]);
  if (!Pair || getBuiltinName(*Pair->getCalledOperand()) != "SampledImage" ||
      Pair->arg_size() != 2 || !dropMask(C, 2))
    return nullptr;
  C.Args[0] = Pair->getArgOperand(1);
  C.Args.insert(C.Args.begin(), Pair->getArgOperand(0));
  return lowerRead(C);
}

static Value *lowerWrite(BuiltinCall &C) {
  constexpr uint64_t ZeroExtend = 0x2000;
  bool IsSigned = !(getLiteral(C.getOptional(3)).value_or(0) & ZeroExtend);
  llvm::Type *Ty = getWholeTexel(C, C[2]->getType());
  if (!Ty || !dropMask(C, 3))
    return nullptr;
  C.Args[2] = resize(C, C[2], Ty, IsSigned);
  // OpenCL C has the level before the texel.
  std::reverse(C.Args.begin() + 2, C.Args.end());
  return lowerAs(C, "write_image");
}

static Value *query(BuiltinCall &C, ImageOp Op) {
  return createImageOp(C, Op, C.getInt32Ty(), C[0], C.Sig.Name);
}

/// SPIR-V's enumerations start at zero, and OpenCL's at \p First.
static Value *queryFormat(BuiltinCall &C, ImageOp Op, unsigned First) {
  Value *Format = query(C, Op);
  return Format ? C.CreateSub(Format, C.getInt32(First)) : nullptr;
}

static Value *lowerSize(BuiltinCall &C) {
  std::optional<ImageType> Image = ImageType::get(C[0]->getType());
  if (!Image || Image->IsMultisampled)
    return nullptr;
  // These are in the order of LevelSize's result.
  constexpr ImageOp Queries[] = {ImageOp::Width, ImageOp::Height,
                                 ImageOp::Depth, ImageOp::ArraySize};
  Value *OfLevel = nullptr;
  if (C.Args.size() == 2 && getLiteral(C[1]) != 0)
    OfLevel = createImageOp(C, ImageOp::LevelSize,
                            FixedVectorType::get(C.getInt32Ty(), 4),
                            {C[0], C.toInt(C[1])}, C.Sig.Name);
  SmallVector<Value *, 4> Sizes;
  for (auto [Index, Op] : enumerate(Queries))
    if (Op == ImageOp::ArraySize ? Image->IsArray
                                 : Index < Image->getNumDimensions())
      Sizes.push_back(OfLevel ? C.CreateExtractElement(OfLevel, Index)
                              : query(C, Op));
  return fitResult(C, Sizes.size() == 1 ? Sizes[0] : createVector(C, Sizes));
}

ArrayRef<Builtin> SPIRV::getImageBuiltins() {
  static constexpr Builtin Table[] = {
      GEN_BUILTIN("SampledImage", "..",
                  C.Call.use_empty() ? C.done() : nullptr),
      {"ImageSampleExplicitLod", ".vsv?v", lowerSample},
      GEN_BUILTIN("ImageRead", ".v?ss",
                  dropMask(C, 2) ? lowerRead(C) : nullptr),
      {"ImageWrite", ".vv?ss", lowerWrite},
      {"ImageQuerySize", ".", lowerSize},
      {"ImageQuerySizeLod", ".s", lowerSize},
      GEN_BUILTIN("ImageQueryLevels", ".", query(C, ImageOp::MipLevels)),
      GEN_BUILTIN("ImageQueryOrder", ".",
                  queryFormat(C, ImageOp::ChannelOrder, 0x10B0)),
      GEN_BUILTIN("ImageQueryFormat", ".",
                  queryFormat(C, ImageOp::ChannelType, 0x10D0)),
      GEN_BUILTIN("SubgroupImageBlockReadINTEL", ".v",
                  lowerAs(C, "intel_sub_group_block_read")),
      GEN_BUILTIN("SubgroupImageBlockWriteINTEL", ".vv",
                  lowerAs(C, "intel_sub_group_block_write")),
  };
  return Table;
}
