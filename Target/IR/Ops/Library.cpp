// Declares and links the functions of the embedded library. Only the bodies
// that a module calls are read.

#include "IR/Ops/Library.h"
#include "Base/Device.h"
#include "Base/Intrinsics.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

// Builtins/Embed.S defines these.
extern "C" const char GenLibraryBegin[], GenLibraryEnd[];
extern "C" const char GenFastDoubleLibraryBegin[], GenFastDoubleLibraryEnd[];

Value *Gen::createMathCall(IRBuilderBase &B, StringRef Name,
                           ArrayRef<Value *> Args, Type *Result) {
  SmallVector<Value *, 3> Operands(Args);
  SmallVector<Type *, 3> Params;
  for (Value *&Operand : Operands) {
    if (Operand->getType()->isHalfTy())
      Operand = B.CreateFPExt(Operand, B.getFloatTy());
    Params.push_back(Operand->getType());
  }
  SmallString<32> FullName;
  raw_svector_ostream(FullName)
      << "__gen_" << Name << (Params[0]->isIntegerTy() ? "_i" : "_f")
      << Params[0]->getScalarSizeInBits();

  Module &M = *B.GetInsertBlock()->getModule();
  FunctionCallee Callee = M.getOrInsertFunction(
      FullName, FunctionType::get(Result ? Result : Params[0], Params, false));
  if (auto *F = dyn_cast<Function>(Callee.getCallee());
      F && !isLibraryFunction(*F)) {
    F->addFnAttr("gen-library");
    F->setDoesNotAccessMemory();
    F->setDoesNotThrow();
    F->setWillReturn();
    F->setSpeculatable();
  }
  Value *Call = B.CreateCall(Callee, Operands);
  return Result || !Args[0]->getType()->isHalfTy()
             ? Call
             : B.CreateFPTrunc(Call, B.getHalfTy());
}

Instruction *Gen::findNearbyUser(Value *V, const BasicBlock *Block,
                                 function_ref<bool(Instruction &)> Wanted) {
  if (isa<Constant>(V))
    return nullptr;
  unsigned Left = 32;
  for (auto It = V->user_begin(); It != V->user_end() && Left; ++It, --Left)
    if (auto *I = cast<Instruction>(*It); I->getParent() == Block && Wanted(*I))
      return I;
  return nullptr;
}

Value *Gen::createSharedMathCall(IRBuilderBase &B, StringRef Name,
                                 ArrayRef<Value *> Args, unsigned Index) {
  auto *Call = cast<Instruction>(createMathCall(
      B, Name, Args, FixedVectorType::get(Args[0]->getType(), 2)));
  // Expansion goes backwards through a block, so the twin comes later.
  auto IsTwin = [&](Instruction &I) {
    return &I != Call && I.isIdenticalToWhenDefined(Call);
  };
  if (Instruction *Twin =
          findNearbyUser(Args.back(), Call->getParent(), IsTwin);
      Twin && Call->comesBefore(Twin)) {
    Twin->replaceAllUsesWith(Call);
    Twin->eraseFromParent();
  }
  return B.CreateExtractElement(Call, Index);
}

SmallVector<Function *> Gen::linkLibrary(Module &M) {
  SmallVector<std::string> Wanted;
  // The linker defines even a declaration that has lost its calls.
  for (Function &F : M)
    if (F.isDeclaration() && isLibraryFunction(F))
      Wanted.push_back(F.getName().str());
  if (Wanted.empty())
    return {};

  StringRef Bitcode(GenLibraryBegin, GenLibraryEnd - GenLibraryBegin);
  if (getDevice(M).has(Feature::FastDoubles))
    Bitcode = StringRef(GenFastDoubleLibraryBegin,
                        GenFastDoubleLibraryEnd - GenFastDoubleLibraryBegin);
  std::unique_ptr<Module> Library = cantFail(
      getLazyBitcodeModule(MemoryBufferRef(Bitcode, "gen"), M.getContext()));
  Library->setTargetTriple(M.getTargetTriple());
  Library->setDataLayout(M.getDataLayout());
  while (!Library->named_metadata_empty())
    Library->eraseNamedMetadata(&*Library->named_metadata_begin());
  Linker::linkModules(M, std::move(Library), Linker::LinkOnlyNeeded);
  for (Function &F : M)
    if (const IntrinsicInfo *Info = findIntrinsic(F))
      setIntrinsicAttributes(F, *Info);

  SmallVector<Function *> Defined;
  for (StringRef Name : Wanted)
    if (Function *F = M.getFunction(Name); F && !F->isDeclaration()) {
      F->addFnAttr("gen-library");
      Defined.push_back(F);
    }
  return Defined;
}
