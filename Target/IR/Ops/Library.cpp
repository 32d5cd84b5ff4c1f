// Declares and links the functions of the embedded library. Only the bodies
// that a module calls are read.

#include "IR/Ops/Library.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

// Builtins/Embed.S defines these.
extern "C" const char GenLibraryBegin[], GenLibraryEnd[];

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

SmallVector<Function *> Gen::linkLibrary(Module &M) {
  SmallVector<std::string> Wanted;
  // The linker defines even a declaration that has lost its calls.
  for (Function &F : M)
    if (F.isDeclaration() && isLibraryFunction(F))
      Wanted.push_back(F.getName().str());
  if (Wanted.empty())
    return {};

  StringRef Bitcode(GenLibraryBegin, GenLibraryEnd - GenLibraryBegin);
  std::unique_ptr<Module> Library = cantFail(
      getLazyBitcodeModule(MemoryBufferRef(Bitcode, "gen"), M.getContext()));
  Library->setTargetTriple(M.getTargetTriple());
  Library->setDataLayout(M.getDataLayout());
  while (!Library->named_metadata_empty())
    Library->eraseNamedMetadata(&*Library->named_metadata_begin());
  Linker::linkModules(M, std::move(Library), Linker::LinkOnlyNeeded);

  SmallVector<Function *> Defined;
  for (StringRef Name : Wanted)
    if (Function *F = M.getFunction(Name); F && !F->isDeclaration()) {
      F->addFnAttr("gen-library");
      Defined.push_back(F);
    }
  return Defined;
}
