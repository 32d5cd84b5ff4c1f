// Turns invalid IR from Clang into an error, before a pass can crash on it.

#include "Repair.h"
#include "clang/AST/Decl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;
using namespace llvm::Gen;

namespace llvm::Gen {
ModuleRepair refuseInvalidIR;
} // namespace llvm::Gen

void Gen::refuseInvalidIR(Shader &S, Module &M) {
  std::string Problem;
  raw_string_ostream OS(Problem);
  if (!verifyModule(M, &OS))
    return;
  auto Invalid = find_if(
      M, [](const Function &F) { return !F.empty() && verifyFunction(F); });
  const clang::Decl *D =
      Invalid == M.end()
          ? nullptr
          : S.Generator->GetDeclForMangledName(Invalid->getName());
  S.refuse(D ? D->getLocation() : clang::SourceLocation(),
           Twine(D ? "this function" : "this shader") +
               ", for which Clang emits invalid IR (" +
               StringRef(Problem).split('\n').first + ")");
}
