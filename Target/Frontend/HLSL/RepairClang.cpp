// Repairs two faults in the code that Clang emits for HLSL, before the
// optimiser can hide them. Both give wrong results without a warning.
//
// - A member of a struct in a cbuffer is addressed by the index that it has
//   outside cbuffers, where the struct's IR type is padded differently.
// - In the Vulkan form, GetDimensions stores a stride of 64 bits to a uint.
//
// Only IR that names a release known to have these faults is touched.

#include "Frontend/Signature.h"
#include "IR/Passes.h"
#include "IR/Resources/Shader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

static constexpr StringLiteral RepairedFlag = "gen-repaired";

static bool needsRepair(const Module &M) {
  const NamedMDNode *Producers = M.getNamedMetadata("llvm.ident");
  if (!Gen::isShaderTriple(M.getTargetTriple()) || !Producers ||
      M.getModuleFlag(RepairedFlag))
    return false;
  Regex Faulty(R"(clang version 22\.1\.[0-8]([^0-9]|$))");
  return any_of(Producers->operands(), [&](const MDNode *Node) {
    return Faulty.match(cast<MDString>(Node->getOperand(0))->getString());
  });
}

namespace {
/// How Clang lays out, outside a cbuffer, what has a given type inside one.
struct PlainLayout {
  /// In the source a 3-vector is as long as a 4-vector. In DXIL it is not.
  uint64_t SourceSize = 0, IRSize = 0;
  Align IRAlign;
  /// For each member of a struct's IR type, the index inside a cbuffer. Padding
  /// has none.
  SmallVector<std::optional<unsigned>> Members;

  PlainLayout(Type *Ty, const DataLayout &DL);
};
} // namespace

PlainLayout::PlainLayout(Type *Ty, const DataLayout &DL) {
  auto *Struct = dyn_cast<StructType>(Ty);
  // A padded array is an unnamed struct: all elements but the last, and that.
  bool IsPaddedArray = Struct && Struct->isLiteral() &&
                       Struct->getNumElements() == 2 &&
                       Struct->getElementType(0)->isArrayTy();
  if (IsPaddedArray || Ty->isArrayTy()) {
    uint64_t Count = IsPaddedArray
                         ? Ty->getContainedType(0)->getArrayNumElements() + 1
                         : Ty->getArrayNumElements();
    PlainLayout Element(Ty->subtypes().back(), DL);
    SourceSize = Count * Element.SourceSize;
    IRSize = Count * Element.IRSize;
    IRAlign = Element.IRAlign;
    return;
  }
  if (!Struct) {
    IRSize = DL.getTypeAllocSize(Ty);
    SourceSize = PowerOf2Ceil(IRSize);
    IRAlign = DL.getABITypeAlign(Ty);
    return;
  }

  // Members follow each other without gaps in the source. The IR type is packed
  // unless they all happen to be aligned.
  SmallVector<std::pair<unsigned, PlainLayout>, 0> Fields;
  bool IsPacked = false;
  for (auto [Index, Member] : enumerate(Struct->elements())) {
    if (Gen::isPadding(Member))
      continue;
    PlainLayout &Field =
        Fields.emplace_back(Index, PlainLayout(Member, DL)).second;
    IsPacked |= !isAligned(Field.IRAlign, SourceSize);
    IRAlign = std::max(IRAlign, Field.IRAlign);
    SourceSize += Field.SourceSize;
  }
  IsPacked |= !isAligned(IRAlign, SourceSize);
  if (IsPacked)
    IRAlign = Align(1);
  IRSize = SourceSize;

  uint64_t Offset = 0, End = 0;
  for (auto &[Index, Field] : Fields) {
    if (Offset != (IsPacked ? End : alignTo(End, Field.IRAlign)))
      Members.emplace_back();
    Members.push_back(Index);
    End = Offset + Field.IRSize;
    Offset += Field.SourceSize;
  }
}

static void correctMember(GetElementPtrInst &GEP) {
  // Clang gives a member expression this form. The GEPs of its copies of whole
  // arrays and structs, which are right, lack the nuw.
  auto *Struct = dyn_cast<StructType>(GEP.getSourceElementType());
  if (!Struct || Struct->isLiteral() || GEP.getNumIndices() != 2 ||
      !GEP.hasNoUnsignedWrap() || !GEP.hasAllConstantIndices())
    return;
  PlainLayout Plain(Struct, GEP.getDataLayout());
  auto *Old = cast<ConstantInt>(GEP.getOperand(2));
  if (Old->getValue().uge(Plain.Members.size()))
    return;
  if (std::optional<unsigned> New = Plain.Members[Old->getZExtValue()]) {
    GEP.setOperand(2, ConstantInt::get(Old->getType(), *New));
    GEP.setResultElementType(Struct->getElementType(*New));
  }
}

static bool isSizeQuery(const Function &F) {
  std::optional<Gen::Signature> Sig = Gen::parseSignature(F.getName());
  return Sig && Sig->Name == "GetDimensions" &&
         StringRef(Sig->Context).split("::").first == "hlsl";
}

static void narrowStride(StoreInst &Store) {
  auto *Stride = dyn_cast<ConstantInt>(Store.getValueOperand());
  if (Stride && Stride->getBitWidth() == 64)
    Store.setOperand(
        0, ConstantInt::get(Store.getContext(), Stride->getValue().trunc(32)));
}

PreservedAnalyses Gen::RepairClangPass::run(Module &M,
                                            ModuleAnalysisManager &) {
  if (!needsRepair(M))
    return PreservedAnalyses::all();
  M.addModuleFlag(Module::Max, RepairedFlag, 1);

  // The members of cbuffers are the globals that have no definition.
  for (GlobalVariable &Global : M.globals())
    if (Global.isDeclaration())
      convertUsersOfConstantsToInstructions(&Global);
  unsigned CBufferSpace = M.getTargetTriple().isDXIL() ? 2 : 12;
  for (Function &F : M) {
    bool IsSizeQuery = isSizeQuery(F);
    for (Instruction &I : instructions(F)) {
      if (auto *GEP = dyn_cast<GetElementPtrInst>(&I);
          GEP && GEP->getAddressSpace() == CBufferSpace)
        correctMember(*GEP);
      else if (auto *Store = dyn_cast<StoreInst>(&I); Store && IsSizeQuery)
        narrowStride(*Store);
    }
  }
  return PreservedAnalyses::none();
}
