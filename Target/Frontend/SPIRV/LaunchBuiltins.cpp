// The built-in variables. Each is also a function, which takes the dimension if
// the variable has three.

#include "Frontend/SPIRV/Builtins.h"
#include "IR/Ops/Elements.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::Gen::SPIRV;

namespace {
class VariableReader {
public:
  explicit VariableReader(GlobalVariable &Variable)
      : Name("__spirv_" + getBuiltinName(Variable).str()),
        Ty(Variable.getValueType()), B(Variable.getContext()) {}

  /// \p Pointer is \p Offset bytes into the variable.
  void replaceLoads(Value &Pointer, Value *Offset);

private:
  Value *readElement(Value *Index);
  void replace(LoadInst &Load, Value *Offset);

  std::string Name;
  llvm::Type *Ty;
  IRBuilder<> B;
};
} // namespace

Value *VariableReader::readElement(Value *Index) {
  if (getLength(Ty) == 3)
    return B.CreateCall(
        declareCallee(B, Name + ".get", Ty->getScalarType(), Index), Index);
  Value *Whole = B.CreateCall(declareCallee(B, Name + ".get", Ty, {}));
  return Ty->isVectorTy() ? B.CreateExtractElement(Whole, Index) : Whole;
}

void VariableReader::replace(LoadInst &Load, Value *Offset) {
  // The optimiser may have narrowed the load to an element's low bits.
  llvm::Type *Part = Load.getType()->getScalarType();
  unsigned Bits = Ty->getScalarSizeInBits();
  if (getLiteral(Offset).value_or(0) % (Bits / 8) || !Part->isIntegerTy() ||
      Part->getIntegerBitWidth() > Bits ||
      (Load.getType()->isVectorTy() && Part != Ty->getScalarType()))
    return;
  Value *First =
      B.CreateTrunc(B.CreateUDiv(Offset, B.getInt64(Bits / 8)), B.getInt32Ty());
  auto Read = [&](Value *Index) {
    Index = B.CreateAdd(First, B.CreateZExtOrTrunc(Index, B.getInt32Ty()));
    return B.CreateTrunc(readElement(Index), Part);
  };
  // The ranges of indices are wanted before the optimiser would fold these.
  for (User *U : make_early_inc_range(Load.users()))
    if (auto *Extract = dyn_cast<ExtractElementInst>(U);
        Extract && isa<Constant>(Extract->getIndexOperand())) {
      Extract->replaceAllUsesWith(Read(Extract->getIndexOperand()));
      Extract->eraseFromParent();
    }
  if (!Load.use_empty()) {
    SmallVector<Value *, 4> Elements;
    for (unsigned Index : seq(getLength(Load.getType())))
      Elements.push_back(Read(B.getInt32(Index)));
    Load.replaceAllUsesWith(
        Load.getType()->isVectorTy() ? createVector(B, Elements) : Elements[0]);
  }
  Load.eraseFromParent();
}

void VariableReader::replaceLoads(Value &Pointer, Value *Offset) {
  for (User *U : make_early_inc_range(Pointer.users())) {
    auto *I = dyn_cast<Instruction>(U);
    if (!I ||
        !isa<LoadInst, GetElementPtrInst, AddrSpaceCastInst, BitCastInst>(I))
      continue;
    B.SetInsertPoint(I);
    if (auto *Load = dyn_cast<LoadInst>(I)) {
      replace(*Load, Offset);
    } else if (I->getType()->isPointerTy()) {
      Value *Step = isa<GetElementPtrInst>(I)
                        ? emitGEPOffset(&B, I->getDataLayout(), I)
                        : B.getInt64(0);
      replaceLoads(
          *I, B.CreateAdd(Offset, B.CreateSExtOrTrunc(Step, B.getInt64Ty())));
      if (I->use_empty())
        I->eraseFromParent();
    }
  }
}

void SPIRV::replaceByCalls(GlobalVariable &Variable) {
  llvm::Type *Ty = Variable.getValueType();
  if (!Ty->isIntOrIntVectorTy(32) && !Ty->isIntOrIntVectorTy(64))
    return;
  convertUsersOfConstantsToInstructions(&Variable);
  VariableReader(Variable).replaceLoads(
      Variable,
      ConstantInt::get(llvm::Type::getInt64Ty(Variable.getContext()), 0));
}

#define GEN_VARIABLE(NAME, ARGUMENTS, FUNCTION)                                \
  GEN_BUILTIN("BuiltIn" NAME, ARGUMENTS, fitResult(C, lowerAs(C, FUNCTION)))
#define GEN_MASK(NAME, FUNCTION)                                               \
  GEN_VARIABLE(NAME, "", FUNCTION), GEN_VARIABLE(NAME "KHR", "", FUNCTION)

ArrayRef<Builtin> SPIRV::getLaunchBuiltins() {
  static constexpr Builtin Table[] = {
      GEN_VARIABLE("GlobalInvocationId", "s", "get_global_id"),
      GEN_VARIABLE("LocalInvocationId", "s", "get_local_id"),
      GEN_VARIABLE("WorkgroupId", "s", "get_group_id"),
      GEN_VARIABLE("GlobalSize", "s", "get_global_size"),
      GEN_VARIABLE("WorkgroupSize", "s", "get_local_size"),
      GEN_VARIABLE("EnqueuedWorkgroupSize", "s", "get_enqueued_local_size"),
      GEN_VARIABLE("NumWorkgroups", "s", "get_num_groups"),
      GEN_VARIABLE("GlobalOffset", "s", "get_global_offset"),
      GEN_VARIABLE("WorkDim", "", "get_work_dim"),
      GEN_VARIABLE("LocalInvocationIndex", "", "get_local_linear_id"),
      GEN_VARIABLE("GlobalLinearId", "", "get_global_linear_id"),
      GEN_VARIABLE("SubgroupSize", "", "get_sub_group_size"),
      GEN_VARIABLE("SubgroupMaxSize", "", "get_max_sub_group_size"),
      GEN_VARIABLE("NumSubgroups", "", "get_num_sub_groups"),
      GEN_VARIABLE("NumEnqueuedSubgroups", "", "get_enqueued_num_sub_groups"),
      GEN_VARIABLE("SubgroupId", "", "get_sub_group_id"),
      GEN_VARIABLE("SubgroupLocalInvocationId", "", "get_sub_group_local_id"),
      GEN_MASK("SubgroupEqMask", "get_sub_group_eq_mask"),
      GEN_MASK("SubgroupLtMask", "get_sub_group_lt_mask"),
      GEN_MASK("SubgroupLeMask", "get_sub_group_le_mask"),
      GEN_MASK("SubgroupGtMask", "get_sub_group_gt_mask"),
      GEN_MASK("SubgroupGeMask", "get_sub_group_ge_mask"),
  };
  return Table;
}
