// gen-lower-dxil: turns DXIL into the form that Clang gives HLSL, and into
// operations where that form has no name for them.
//
// DXIL looks like LLVM's IR, but defines much that LLVM leaves open. So this
// pass runs before any other, and leaves IR that means to LLVM what the input
// means to Direct3D.

#include "Base/Diagnostics.h"
#include "Base/Intrinsics.h"
#include "Frontend/DXIL/Operations.h"
#include "IR/Ops/Conversions.h"
#include "IR/Ops/Memory.h"
#include "IR/Ops/Quads.h"
#include "IR/Ops/TotalArithmetic.h"
#include "IR/Ops/Waves.h"
#include "IR/Passes.h"
#include "IR/Resources/Shader.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

#define DEBUG_TYPE "gen-lower-dxil"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumLowered, "Number of DXIL operations lowered");

static constexpr StringLiteral OperationPrefix = "dx.op.";

static const DXILOperation *findOperation(uint64_t Opcode) {
  for (ArrayRef Table : {getDXILArithmetic(), getDXILResourceOperations(),
                         getDXILThreadOperations()})
    if (const DXILOperation *Row = partition_point(
            Table, [&](const DXILOperation &Op) { return Op.Opcode < Opcode; });
        Row != Table.end() && Row->Opcode == Opcode)
      return Row;
  return nullptr;
}

static void lowerOperation(CallInst &Call, const DXILMetadata &Info,
                           DXILHandles &Handles) {
  StringRef Callee = Call.getCalledOperand()->getName();
  auto *Opcode =
      Call.arg_empty() ? nullptr : dyn_cast<ConstantInt>(Call.getArgOperand(0));
  if (!Opcode)
    return reportError(Call, "a call of '" + Callee + "' has no opcode");
  auto Fail = [&](StringRef Name, StringRef Problem) {
    reportError(Call, "the DXIL operation '" + Name + "' (opcode " +
                          Twine(Opcode->getLimitedValue()) + ") " + Problem);
  };
  const DXILOperation *Operation = findOperation(Opcode->getLimitedValue());
  if (!Operation)
    return Fail(Callee.drop_front(OperationPrefix.size()).split('.').first,
                "is not supported");

  DXILCall C(Call, Info, Handles);
  Value *Result =
      C.hasSignature(Operation->Signature) ? Operation->Lower(C) : nullptr;
  ++NumLowered;
  // A handle stays until its users have gone.
  if (Handles.find(&Call) || hasErrors(*Call.getFunction()))
    return;
  if (!Result || !C.replaceWith(Result))
    Fail(Operation->Name, "does not take such operands");
}

/// What Direct3D computes for \p I, where LLVM would give poison or trap.
static Value *createDefined(Instruction &I) {
  IRBuilder<> B(&I);
  if (I.isShift()) {
    Value *Width =
        ConstantInt::get(I.getType(), I.getType()->getScalarSizeInBits());
    I.setOperand(1, B.CreateURem(I.getOperand(1), Width));
  } else if (I.isIntDivRem()) {
    return createTotalDivision(B, cast<BinaryOperator>(I).getOpcode(),
                               I.getOperand(0), I.getOperand(1));
  } else if (isa<FPToSIInst, FPToUIInst>(I)) {
    return createFloatToInteger(B, I.getOperand(0), I.getType(),
                                isa<FPToSIInst>(I), /*Saturate=*/true,
                                RoundingMode::TowardZero);
  }
  return &I;
}

/// Takes from \p I the promises that Direct3D does not make.
static void dropPromises(Instruction &I, const DXILMetadata &Info) {
  I.dropUnknownNonDebugMetadata(LLVMContext::MD_loop);
  if (isa<FPMathOperator>(I))
    I.copyFastMathFlags(I.isFast() && !Info.IsAllPrecise ? getImpreciseFlags()
                                                         : FastMathFlags());
  else
    I.dropPoisonGeneratingFlags();

  // With minimum precision, DXIL lays out 16-bit numbers 32 bits apart.
  if (isa<LoadInst, StoreInst>(I)) {
    Align Natural = I.getDataLayout().getABITypeAlign(getLoadStoreType(&I));
    setLoadStoreAlignment(&I, std::min(getLoadStoreAlignment(&I), Natural));
  }
}

/// These are on groupshared memory. Only barriers order accesses.
static void relaxAtomic(Instruction &I) {
  SyncScope::ID Group = getSyncScope(I.getContext(), Scope::Group);
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
    Update->setOrdering(AtomicOrdering::Monotonic);
    Update->setSyncScopeID(Group);
  } else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I)) {
    Exchange->setSuccessOrdering(AtomicOrdering::Monotonic);
    Exchange->setFailureOrdering(AtomicOrdering::Monotonic);
    Exchange->setSyncScopeID(Group);
  }
}

static void lowerInstruction(Instruction &I, const DXILMetadata &Info,
                             DXILHandles &Handles) {
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    if (Call->getCalledOperand()->getName().starts_with(OperationPrefix))
      return lowerOperation(*Call, Info, Handles);
    if (Call->isLifetimeStartOrEnd()) {
      Call->eraseFromParent();
      return;
    }
    Call->setAttributes({});
  }
  dropPromises(I, Info);
  relaxAtomic(I);
  if (Value *Defined = createDefined(I); Defined != &I) {
    I.replaceAllUsesWith(Defined);
    I.eraseFromParent();
  }
}

/// DXC keeps the code before a `break` inside its loop with a branch on a
/// constant, which LLVM would fold.
static void hideBreakConditions(Function &F) {
  using namespace PatternMatch;
  Value *Zero = F.getParent()->getNamedGlobal("dx.break.cond");
  if (!Zero)
    return;
  for (Instruction &I : instructions(F)) {
    Value *Pointer;
    if (!match(&I, m_SpecificICmp(CmpInst::ICMP_EQ, m_Load(m_Value(Pointer)),
                                  m_Zero())) ||
        Pointer->stripPointerCasts() != Zero)
      continue;
    for (Use &U : make_early_inc_range(I.uses()))
      if (auto *Reader = cast<Instruction>(U.getUser());
          !isa<PHINode>(Reader)) {
        IRBuilder<> B(Reader);
        U = createStayInLoop(B);
      }
  }
}

static void lowerFunction(Function &F, const DXILMetadata &Info) {
  bool KeepsDenormals =
      F.getFnAttribute("fp32-denorm-mode").getValueAsString() == "preserve";
  // Gen's options are strings. DXC's other attributes may not hold of the
  // result.
  AttrBuilder Kept(F.getContext());
  for (Attribute Attr : F.getAttributes().getFnAttrs())
    if (Attr.isStringAttribute())
      Kept.addAttribute(Attr);
  F.setAttributes({});
  F.addFnAttrs(Kept);
  F.setConvergent();
  F.setDoesNotThrow();
  F.addFnAttr("denormal-fp-math-f32",
              KeepsDenormals ? "ieee" : "preserve-sign");

  removeUnreachableBlocks(F);
  // Operations may add instructions and blocks, which need no visit.
  SmallVector<Instruction *> Order;
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    append_range(Order, make_pointer_range(*Block));
  DXILHandles Handles;
  for (Instruction *I : Order)
    if (!hasErrors(F))
      lowerInstruction(*I, Info, Handles);
  Handles.eraseOriginals();
  hideBreakConditions(F);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<ExtractValueInst, LoadInst>(I) && isInstructionTriviallyDead(&I))
      I.eraseFromParent();
}

static void markEntry(const DXILEntry &Entry) {
  auto Join = [](SmallVector<uint32_t, 3> Sizes) {
    Sizes.resize(3);
    return join(map_range(Sizes, [](uint32_t N) { return utostr(N); }), ",");
  };
  Function &F = *Entry.F;
  F.setName(Entry.Name);
  F.addFnAttr("hlsl.shader", "compute");
  F.addFnAttr("hlsl.numthreads", Join(Entry.GroupSize));
  if (!Entry.WaveSize.empty())
    F.addFnAttr("hlsl.wavesize", Join(Entry.WaveSize));
}

static void lowerModule(Module &M, const DXILMetadata &Info) {
  if (M.getNamedGlobal("llvm.global_ctors"))
    return reportError(M, "a library whose variables need constructors is not "
                          "supported; compile the shader for cs_6_x");
  for (GlobalVariable &Global : M.globals())
    if (Global.getAddressSpace() == AddressSpace::Local) {
      // As a declaration it may change at a barrier, and keeps no value.
      Global.setInitializer(nullptr);
      Global.setLinkage(GlobalValue::ExternalLinkage);
    }

  // What a library exports but no entry calls may belong to another stage.
  SmallSetVector<Function *, 4> Reached;
  for (const DXILEntry &Entry : Info.Entries)
    Reached.insert(Entry.F);
  for (unsigned N = 0; N != Reached.size(); ++N)
    for (Instruction &I : instructions(*Reached[N]))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *F = Call->getCalledFunction(); F && !F->isDeclaration())
          Reached.insert(F);
  for (Function &F : M) {
    if (Reached.contains(&F))
      lowerFunction(F, Info);
    else if (!F.isDeclaration())
      F.deleteBody();
  }
  for_each(Info.Entries, markEntry);
  for (const DXILEntry &Entry : Info.Entries) {
    // Inlining would lose a helper's mark.
    if (any_of(Reached, [&](const Function *F) {
          return !isShaderEntry(*F) && hasSquareQuads(*F, Entry.GroupSize);
        }))
      markQuads(*Entry.F);
  }
}

PreservedAnalyses LowerDXILPass::run(Module &M, ModuleAnalysisManager &) {
  if (!isDXILModule(M))
    return PreservedAnalyses::all();
  if (Expected<DXILMetadata> Info = DXILMetadata::read(M))
    lowerModule(M, *Info);
  else
    reportError(M, toString(Info.takeError()));

  for (NamedMDNode &Node : make_early_inc_range(M.named_metadata()))
    if (Node.getName().starts_with("dx."))
      Node.eraseFromParent();
  if (hasErrors(M))
    for (Function &F : M)
      F.deleteBody();
  return PreservedAnalyses::none();
}
