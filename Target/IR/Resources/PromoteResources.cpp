// gen-promote-resources: gives images, samplers and buffers their slots in the
// kernel's tables, and makes each access name its slot.
//
//   %p = getelementptr float, ptr addrspace(1) %buffer, i64 %i
// becomes
//   %s = call ptr addrspace(16) @llvm.gen.surface.pointer(i32 SLOT)
//   %p = getelementptr float, ptr addrspace(16) %s, i64 %i
//
// An access keeps all but its pointer. Images must be promoted, and so must a
// shader's buffers. For other buffers it is an option.

#include "Base/Device.h"
#include "Base/Diagnostics.h"
#include "Base/Intrinsics.h"
#include "Base/Options.h"
#include "Base/Remarks.h"
#include "Base/Resources.h"
#include "IR/Passes.h"
#include "IR/Resources/ShaderResources.h"
#include "IR/Resources/Tracing.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"

#define DEBUG_TYPE "gen-promote-resources"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumAccesses, "Number of accesses moved to a surface");

static bool isBuffer(const Value *V) {
  auto *Arg = dyn_cast<Argument>(V);
  return Arg && Arg->getType()->isPointerTy() &&
         !Arg->hasPointeeInMemoryValueAttr() &&
         is_contained({AddressSpace::Global, AddressSpace::Constant},
                      Arg->getType()->getPointerAddressSpace());
}

static bool needsSurface(const Argument *Arg) {
  return Arg->getParent()->getAttributes().hasParamAttr(Arg->getArgNo(),
                                                        SurfaceAttr);
}

/// A surface pointer no longer shows this, so the loads have to.
static bool isInvariant(const Argument *Arg) {
  return Arg->getType()->getPointerAddressSpace() == AddressSpace::Constant ||
         (Arg->hasNoAliasAttr() && Arg->onlyReadsMemory());
}

static bool isAccess(const Use &U) {
  return U.getOperandNo() == isa<StoreInst>(U.getUser()) &&
         isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(
             U.getUser());
}

namespace {
/// Buffers that selects and phis connect, and the pointers made from them. They
/// are promoted together or not at all, so that no address is computed twice.
struct Web {
  SmallVector<Argument *, 1> Buffers;
  SmallVector<Instruction *> Pointers;
  SmallVector<Use *> Accesses;
  bool IsRequired = false;
  bool HasForeignRoot = false;
  /// The first reason not to promote, and where it is.
  StringRef Obstacle;
  const Instruction *Place = nullptr;

  Web(Argument &Buffer, SmallPtrSetImpl<Value *> &Seen);

  void block(StringRef Reason, const Instruction *I = nullptr) {
    if (!Obstacle.empty())
      return;
    Obstacle = Reason;
    Place = I;
  }
  bool isPromoted() const { return IsRequired || Obstacle.empty(); }
};

class Promotion {
  Function &F;
  OptimizationRemarkEmitter ORE;
  std::vector<Web> Webs;
  /// The arguments that get a place in the binding table.
  BitVector Bound;

  bool chooseSurfaces();
  void assignSlots();
  void promote(Web &W);
  void explain(const Web &W);

public:
  explicit Promotion(Function &F)
      : F(F), ORE(&F, nullptr), Bound(F.arg_size()) {}
  void run();
};
} // namespace

Web::Web(Argument &Buffer, SmallPtrSetImpl<Value *> &Seen) {
  SmallVector<Value *> Pending;
  auto Visit = [&](Value *V, const Instruction *From) {
    if (isa<UndefValue>(V))
      return;
    if (!isBuffer(V) && getSources(V).empty() && getElements(V).empty()) {
      HasForeignRoot = true;
      block("it is mixed with a pointer that cannot be traced", From);
    } else if (Seen.insert(V).second) {
      Pending.push_back(V);
    }
  };

  Visit(&Buffer, nullptr);
  while (!Pending.empty()) {
    Value *V = Pending.pop_back_val();
    if (auto *I = dyn_cast<Instruction>(V)) {
      Pointers.push_back(I);
      for (Use *Source : getSources(I))
        Visit(Source->get(), I);
      for (Argument &Element : getElements(I))
        Visit(&Element, I);
    } else {
      Buffers.push_back(cast<Argument>(V));
    }

    for (Use &U : V->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if (isAccess(U))
        Accesses.push_back(&U);
      else if (isa<PHINode>(User) || is_contained(getSources(User), &U) ||
               !getElements(User).empty())
        Visit(User, User);
      else
        block(isa<ICmpInst>(User) ? "its address is compared"
                                  : "its address escapes",
              User);
    }
  }
  IsRequired = any_of(Buffers, needsSurface);
}

bool Promotion::chooseSurfaces() {
  SmallPtrSet<Value *, 32> Seen;
  // An array's web is found from its first element, which comes first.
  for (Argument &Arg : F.args())
    if (ImageType::get(Arg.getType()))
      Bound.set(Arg.getArgNo());
    else if (isBuffer(&Arg) && !Seen.contains(&Arg))
      Webs.emplace_back(Arg, Seen);
  erase_if(Webs, [](const Web &W) { return W.Accesses.empty(); });

  auto Bind = [&](const Web &W) {
    for (Argument *Buffer : W.Buffers)
      Bound.set(Buffer->getArgNo());
  };
  for (const Web &W : Webs)
    if (W.IsRequired)
      Bind(W);
  if (Bound.count() > NumSurfaceSlots) {
    reportError(F, "the kernel has " + Twine(Bound.count()) +
                       " images and shader buffers; the limit is " +
                       Twine(NumSurfaceSlots));
    return false;
  }

  KernelOptions Options = getOptions(F);
  for (Web &W : Webs) {
    if (W.IsRequired)
      continue;
    if (!Options.PromoteBuffers || !Options.SmallBuffers) {
      W.Place = nullptr;
      W.Obstacle = Options.PromoteBuffers
                       ? "it may exceed 4 GiB (see -gen-small-buffers)"
                       : "-gen-promote-resources is off";
    }
    if (Bound.count() + W.Buffers.size() > NumSurfaceSlots)
      W.block("the binding table is full");
    if (W.isPromoted())
      Bind(W);
  }
  return true;
}

/// Slots follow the order of the arguments, so an array's are consecutive.
void Promotion::assignSlots() {
  unsigned NumSurfaces = 0, NumSamplers = 0;
  for (Argument &Arg : F.args()) {
    bool IsSampler = isSampler(Arg.getType());
    if (!IsSampler && !Bound.test(Arg.getArgNo()))
      continue;
    unsigned Slot = IsSampler ? NumSamplers++ : NumSurfaces++;
    Arg.addAttr(Attribute::get(F.getContext(), SlotAttr, std::to_string(Slot)));
    ORE.emit([&] {
      return Remark<OptimizationRemark>(DEBUG_TYPE, "Promoted", &F)
             << (IsSampler        ? "sampler '"
                 : isBuffer(&Arg) ? "buffer '"
                                  : "image '")
             << ore::NV("Argument", getArgumentName(Arg)) << "' is in slot "
             << ore::NV("Slot", Slot) << " of the "
             << (IsSampler ? "sampler" : "binding") << " table";
    });
  }
}

void Promotion::explain(const Web &W) {
  const Instruction *Place =
      W.Place ? W.Place : cast<Instruction>(W.Accesses.front()->getUser());
  for (Argument *Buffer : W.Buffers)
    ORE.emit([&] {
      return Remark<OptimizationRemarkMissed>(DEBUG_TYPE, "NotPromoted", Place)
             << "buffer '" << ore::NV("Argument", getArgumentName(*Buffer))
             << "' keeps its 64-bit address: " << W.Obstacle;
    });
}

/// Erases those of \p Pointers that only the others use.
static void eraseDead(ArrayRef<Instruction *> Pointers) {
  SmallPtrSet<const Value *, 32> Dead(from_range, Pointers);
  SmallVector<const Instruction *> Live;
  for (Instruction *I : Pointers)
    if (any_of(I->users(), [&](User *U) { return !Dead.contains(U); }))
      Live.push_back(I);
  while (!Live.empty())
    if (const Instruction *I = Live.pop_back_val(); Dead.erase(I))
      for (const Value *Operand : I->operand_values())
        if (Dead.contains(Operand))
          Live.push_back(cast<Instruction>(Operand));

  for (Instruction *I : Pointers)
    if (Dead.contains(I))
      I->dropAllReferences();
  for (Instruction *I : Pointers)
    if (Dead.contains(I))
      I->eraseFromParent();
}

void Promotion::promote(Web &W) {
  if (W.HasForeignRoot)
    return reportError(*W.Place, "a shader's buffer is mixed with a pointer "
                                 "that cannot be traced");
  llvm::Type *Ty = PointerType::get(F.getContext(), AddressSpace::Surface);
  auto GetStart = [Ty](IRBuilderBase &B, Value *Root) {
    auto &Buffer = *cast<Argument>(Root);
    Value *Start = createIntrinsic(B, G_GEN_SURFACE_POINTER, Ty,
                                   B.getInt32(*getSlot(Buffer)));
    // For a pointer into shared virtual memory, the driver starts the surface
    // where the allocation does.
    if (needsSurface(&Buffer))
      return Start;
    return B.CreatePtrAdd(
        Start,
        B.CreateZExt(readProperty(B, ArgKind::BufferOffset, Buffer),
                     B.getInt64Ty()),
        "", GEPNoWrapFlags::all());
  };
  ResourceMap::ElementFn GetElement;
  if (all_of(W.Buffers, needsSurface))
    GetElement = [Ty](IRBuilderBase &B, Argument &First, Value *Index) {
      return createIntrinsic(
          B, G_GEN_SURFACE_POINTER, Ty,
          B.CreateNUWAdd(Index, B.getInt32(*getSlot(First))));
    };

  ResourceMap Surfaces(F, Ty, GetStart, GetElement);
  bool IsInvariant = all_of(W.Buffers, isInvariant);
  for (Use *Access : W.Accesses) {
    Access->set(Surfaces.get(Access->get()));
    if (auto *Load = dyn_cast<LoadInst>(Access->getUser());
        IsInvariant && Load && Load->isSimple())
      Load->setMetadata(LLVMContext::MD_invariant_load,
                        MDNode::get(F.getContext(), {}));
  }
  NumAccesses += W.Accesses.size();
  eraseDead(W.Pointers);
}

static void lowerBufferWidths(Function &F) {
  for (CallInst *Call : findBufferWidths(F)) {
    IRBuilder<> B(Call);
    Value *Bytes = readProperty(B, ArgKind::BufferSize,
                                *cast<Argument>(Call->getArgOperand(0)));
    Call->replaceAllUsesWith(B.CreateUDiv(B.CreateTrunc(Bytes, B.getInt32Ty()),
                                          Call->getArgOperand(1)));
    Call->eraseFromParent();
  }
}

static bool checkImages(const Function &F) {
  const Device &D = getDevice(*F.getParent());
  for (const Argument &Arg : F.args()) {
    std::optional<ImageType> Image = ImageType::get(Arg.getType());
    std::string Problem;
    if ((Image || isSampler(Arg.getType())) && !D.has(Feature::Sampler))
      Problem =
          "an image or a sampler, and " + D.Name.str() + " has no sampler";
    else if (Image && Image->IsMultisampled)
      Problem = "a multisampled image, which is not supported";
    else if (!Image && !isSampler(Arg.getType()) &&
             Arg.getType()->isTargetExtTy())
      Problem =
          "of the unsupported type " + Arg.getType()->getTargetExtName().str();
    if (!Problem.empty()) {
      reportError(F, "argument '" + getArgumentName(Arg) + "' is " + Problem);
      return false;
    }
  }
  return true;
}

void Promotion::run() {
  lowerBufferWidths(F);
  if (!checkImages(F) || !chooseSurfaces())
    return;
  assignSlots();
  for (Web &W : Webs)
    if (W.isPromoted())
      promote(W);
    else
      explain(W);
}

PreservedAnalyses PromoteResourcesPass::run(Function &F,
                                            FunctionAnalysisManager &) {
  // Slots that an earlier run gave out are already in the code.
  if (!isKernel(F) ||
      any_of(F.args(), [](const Argument &Arg) { return getSlot(Arg); }))
    return PreservedAnalyses::all();
  Promotion(F).run();
  return PreservedAnalyses::none();
}
