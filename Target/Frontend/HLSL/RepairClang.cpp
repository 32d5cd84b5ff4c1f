// Deals with HLSL that Clang has compiled without gen-dxc, whose repairs need
// the source.
//
// gen-repair-clang mends the one fault that the optimiser would hide.
// gen-check-clang refuses the layouts that Clang is known to get wrong, and
// warns of the faults that leave no trace.

#include "Base/Diagnostics.h"
#include "Frontend/Signature.h"
#include "IR/Passes.h"
#include "IR/Resources/Shader.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr StringLiteral Advice =
    "compile the source with gen-dxc, or give gen-dxc the DXIL from DXC";

static bool isUnrepaired(const Module &M) {
  const NamedMDNode *Producers = M.getNamedMetadata("llvm.ident");
  const Triple &TT = M.getTargetTriple();
  if (!Producers || !isShaderTriple(TT) || TT.getVendor() == Triple::Intel)
    return false;
  return any_of(Producers->operands(), [](const MDNode *Node) {
    StringRef Name = cast<MDString>(Node->getOperand(0))->getString();
    // DXC is a fork of Clang 3.7, and may say so.
    return Name.contains("clang version") && !Name.contains("version 3.7");
  });
}

static bool isSizeQuery(const Function &F) {
  std::optional<Signature> Sig = parseSignature(F.getName());
  return Sig && Sig->Name == "GetDimensions" &&
         StringRef(Sig->Context).split("::").first == "hlsl";
}

/// In the Vulkan form, GetDimensions stores a stride of 64 bits to a uint.
PreservedAnalyses RepairClangPass::run(Module &M, ModuleAnalysisManager &) {
  if (!isUnrepaired(M))
    return PreservedAnalyses::all();
  for (Function &F : make_filter_range(M, isSizeQuery))
    for (Instruction &I : instructions(F))
      if (auto *Stride = isa<StoreInst>(I)
                             ? dyn_cast<ConstantInt>(I.getOperand(0))
                             : nullptr;
          Stride && Stride->getBitWidth() == 64)
        I.setOperand(
            0, ConstantInt::get(M.getContext(), Stride->getValue().trunc(32)));
  return PreservedAnalyses::none();
}

static bool hasThreeVector(Type *Ty) {
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  return Vector ? Vector->getNumElements() == 3
                : any_of(Ty->subtypes(), hasThreeVector);
}

/// Whether Clang addresses \p Ty in a cbuffer as DXC does.
static bool isRightInCBuffer(Type *Ty, const DataLayout &DL, bool IsOutermost) {
  // An array of scalars would be padded, so this is a matrix. Only the columns
  // of a 4x4 are sure to fill their rows.
  if (auto *Array = dyn_cast<ArrayType>(Ty);
      Array && Array->getNumElements() > 1 &&
      Array->getElementType()->isSingleValueType() &&
      !Array->getElementType()->isVectorTy())
    return Array->getNumElements() == 16 &&
           Array->getElementType()->getScalarSizeInBits() >= 32;

  if (auto *Struct = dyn_cast<StructType>(Ty); Struct && !Struct->isLiteral()) {
    // Clang numbers the members as it does outside a cbuffer.
    if (!IsOutermost && (any_of(Struct->elements(), isPadding) ||
                         any_of(drop_end(Struct->elements(), !Ty->isEmptyTy()),
                                hasThreeVector)))
      return false;
    // It aligns a vector as a whole, where DXC aligns its scalars.
    uint64_t End = 0;
    for (auto [Member, Offset] :
         zip(Struct->elements(),
             DL.getStructLayout(Struct)->getMemberOffsets())) {
      if (isPadding(Member))
        continue;
      uint64_t Size = DL.getTypeStoreSize(Member);
      if (Member->isVectorTy()) {
        uint64_t Right = alignTo(End, Member->getScalarSizeInBits() / 8);
        if (Right % 16 + Size > 16)
          Right = alignTo(Right, 16);
        if (Offset != Right &&
            Offset == alignTo(Right, DL.getABITypeAlign(Member)))
          return false;
      }
      End = Offset + Size;
    }
  }
  return all_of(Ty->subtypes(), [&](Type *Part) {
    return isRightInCBuffer(Part, DL, /*IsOutermost=*/false);
  });
}

/// The alignment that DXC gives \p Ty in a structured buffer, unless it would
/// put a member elsewhere than Clang has.
static std::optional<Align> getStructuredAlignment(Type *Ty, const Module &M) {
  const DataLayout &DL = M.getDataLayout();
  if (Ty->isArrayTy())
    return getStructuredAlignment(Ty->getArrayElementType(), M);
  auto *Struct = dyn_cast<StructType>(Ty);
  if (!Struct)
    return DL.getABITypeAlign(M.getTargetTriple().isDXIL() ? Ty->getScalarType()
                                                           : Ty);
  const StructLayout &Layout = *DL.getStructLayout(Struct);
  Align Largest;
  for (auto [Member, Offset] :
       zip(Struct->elements(), Layout.getMemberOffsets())) {
    std::optional<Align> Own = getStructuredAlignment(Member, M);
    if (!Own || !isAligned(*Own, Offset) || hasThreeVector(Member))
      return std::nullopt;
    Largest = std::max(Largest, *Own);
  }
  if (!isAligned(Largest, Layout.getSizeInBytes()))
    return std::nullopt;
  return Largest;
}

static bool hasRightLayout(Type *Handle, const Module &M) {
  std::optional<ResourceType> Resource = ResourceType::get(Handle);
  if (Resource && Resource->Kind == ResourceType::Constant)
    return isRightInCBuffer(Resource->Element, M.getDataLayout(),
                            /*IsOutermost=*/true);
  return !Resource || Resource->Kind != ResourceType::Structured ||
         getStructuredAlignment(Resource->Element, M);
}

PreservedAnalyses CheckClangPass::run(Module &M, ModuleAnalysisManager &) {
  if (!isUnrepaired(M))
    return PreservedAnalyses::all();
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      if (!isBindingCall(&I) || hasRightLayout(I.getType(), M))
        continue;
      StringRef Name;
      reportError(M, "Clang does not lay out " +
                         (getConstantStringInfo(I.getOperand(4), Name)
                              ? "'" + Name.str() + "'"
                              : "a buffer") +
                         " as DXC does; " + Advice);
      return PreservedAnalyses::all();
    }
  reportWarning(M, "this shader comes from Clang without Gen's repairs, and "
                   "may not mean what it does in Direct3D; " +
                       Advice);
  return PreservedAnalyses::all();
}
