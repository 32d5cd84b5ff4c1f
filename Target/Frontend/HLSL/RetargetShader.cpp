// Gives a shader's module the triple and data layout of spir64, without moving
// a byte. The layouts differ: in DXIL a float3 has 12 bytes and a pointer 4. So
// where a type would change, its GEPs count bytes and its variables become
// plain arrays.

#include "Base/Device.h"
#include "Base/Intrinsics.h"
#include "IR/Passes.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace {
class Retargeter {
  const DataLayout &Old, &New;

  bool keepsLayout(Type *Ty) const;
  ArrayType *getStorage(Type *Ty) const;

public:
  Retargeter(const DataLayout &Old, const DataLayout &New)
      : Old(Old), New(New) {}
  void rewrite(GlobalVariable &Global) const;
  void rewrite(Instruction &I) const;
};
} // namespace

bool Retargeter::keepsLayout(Type *Ty) const {
  if (Ty->isTargetExtTy() ||
      Old.getTypeAllocSize(Ty) != New.getTypeAllocSize(Ty))
    return false;
  if (auto *Struct = dyn_cast<StructType>(Ty);
      Struct && Old.getStructLayout(Struct)->getMemberOffsets() !=
                    New.getStructLayout(Struct)->getMemberOffsets())
    return false;
  return all_of(Ty->subtypes(), [&](Type *Part) { return keepsLayout(Part); });
}

ArrayType *Retargeter::getStorage(Type *Ty) const {
  uint64_t Size = Old.getTypeAllocSize(Ty);
  uint64_t Unit = MinAlign(Size, 4);
  return ArrayType::get(Type::getIntNTy(Ty->getContext(), 8 * Unit),
                        Size / Unit);
}

void Retargeter::rewrite(GlobalVariable &Global) const {
  Global.setAlignment(std::max(Global.getPointerAlignment(Old), Align(4)));
  if (!Global.hasInitializer() || keepsLayout(Global.getValueType()))
    return;
  ArrayType *Storage = getStorage(Global.getValueType());
  Constant *Initial = Global.getInitializer();
  if (isa<UndefValue>(Initial))
    return Global.replaceInitializer(PoisonValue::get(Storage));
  Type *Unit = Storage->getElementType();
  SmallVector<Constant *> Units;
  for (uint64_t N = 0; N != Storage->getNumElements(); ++N) {
    APInt Offset(64, N * Old.getTypeAllocSize(Unit));
    Constant *Bits = ConstantFoldLoadFromConst(Initial, Unit, Offset, Old);
    Units.push_back(Bits ? Bits : Constant::getNullValue(Unit));
  }
  Global.replaceInitializer(ConstantArray::get(Storage, Units));
}

void Retargeter::rewrite(Instruction &I) const {
  if (auto *Alloca = dyn_cast<AllocaInst>(&I)) {
    Alloca->setAlignment(std::max(Alloca->getAlign(), Align(4)));
    if (!keepsLayout(Alloca->getAllocatedType()))
      Alloca->setAllocatedType(getStorage(Alloca->getAllocatedType()));
  } else if (auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
    if (keepsLayout(GEP->getSourceElementType()))
      return;
    IRBuilder<> B(GEP);
    GEP->replaceAllUsesWith(B.CreatePtrAdd(GEP->getPointerOperand(),
                                           emitGEPOffset(&B, Old, GEP), "",
                                           GEP->getNoWrapFlags()));
    GEP->eraseFromParent();
  }
}

PreservedAnalyses Gen::RetargetShaderPass::run(Module &M,
                                               ModuleAnalysisManager &) {
  DataLayout New(SPIRDataLayout);
  Retargeter Rewriter(M.getDataLayout(), New);
  for (GlobalVariable &Global : make_early_inc_range(M.globals())) {
    convertUsersOfConstantsToInstructions(&Global);
    Global.removeDeadConstantUsers();
    if (Global.use_empty())
      Global.eraseFromParent();
    else
      Rewriter.rewrite(Global);
  }
  for (Function &F : make_early_inc_range(M)) {
    for (Instruction &I : make_early_inc_range(instructions(F)))
      Rewriter.rewrite(I);
    if (F.isDeclaration() && F.use_empty())
      F.eraseFromParent();
  }

  for (NamedMDNode &Node : make_early_inc_range(M.named_metadata()))
    if (Node.getName().starts_with("dx."))
      Node.eraseFromParent();
  M.setTargetTriple(Triple("spir64-intel-" + getDevice(M).Name));
  M.setDataLayout(New);
  return PreservedAnalyses::none();
}
