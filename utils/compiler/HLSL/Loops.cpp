// Keeps a wave operation in the loops that the source has it in. To LLVM, code
// that can only go on to leave a loop is after the loop, where it would see the
// lanes of all iterations.
//
//   for (;;)                      for (;;)
//     if (c) {                      if (c) {
//       x = WaveActiveSum(y);  ->     x = WaveActiveSum(y);
//       break;                        if (!stay()) continue;
//     }                               break;
//                                   }

#include "Expressions.h"
#include "Frontend/Signature.h"
#include "IR/Ops/Waves.h"
#include "IR/Resources/Shader.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::Gen;

/// hlsl/waves.h declares this, so a shader without waves has none.
static clang::FunctionDecl *findMark(const Shader &S) {
  return S.getHeader()
      .lookup(&S.AST.Idents.get("__gen_loop_body"))
      .find_first<clang::FunctionDecl>();
}

// BODY  ->  if (__gen_loop_body()) BODY, whose blocks Clang puts in one run.
void Gen::markLoopBody(Shader &S, clang::Stmt &Loop) {
  using namespace clang;
  if (!isa<ForStmt, WhileStmt, DoStmt>(Loop))
    return;
  ASTContext &AST = S.AST;
  FunctionDecl *Mark = findMark(S);
  if (!Mark)
    return;
  SourceLocation Loc = Loop.getBeginLoc();
  Expr *Callee = new (AST)
      DeclRefExpr(AST, Mark, /*RefersToEnclosingVariableOrCapture=*/false,
                  Mark->getType(), VK_LValue, Loc);
  Callee = ImplicitCastExpr::Create(
      AST, AST.getPointerType(Mark->getType()), CK_FunctionToPointerDecay,
      Callee, /*BasePath=*/nullptr, VK_PRValue, FPOptionsOverride());
  Expr *Call = CallExpr::Create(AST, Callee, {}, AST.BoolTy, VK_PRValue, Loc,
                                FPOptionsOverride());
  Stmt *&Body = isa<DoStmt>(Loop) ? *Loop.child_begin()
                                  : *std::next(Loop.child_begin(),
                                               range_size(Loop.children()) - 1);
  Body = IfStmt::Create(AST, Loc, IfStatementKind::Ordinary, /*Init=*/nullptr,
                        /*Var=*/nullptr, Call, Loc, Loc, Body);
}

/// The functions whose result depends on which lanes call them.
static SmallSetVector<const Function *, 8> findWaveFunctions(const Module &M) {
  SmallSetVector<const Function *, 8> Found;
  for (const Function &F : M)
    if (std::optional<Signature> Sig = parseSignature(F.getName());
        Sig && Sig->Context == "hlsl" &&
        StringRef(Sig->Name).starts_with("Wave") &&
        !StringRef(Sig->Name).starts_with("WaveGetLane"))
      Found.insert(&F);
  for (size_t I = 0; I != Found.size(); ++I)
    for (const User *U : Found[I]->users())
      if (const auto *Call = dyn_cast<CallInst>(U))
        Found.insert(Call->getFunction());
  return Found;
}

/// Adds an edge from in front of \p At to \p Target, which is never taken.
static void addFalseEdge(Instruction &At, BasicBlock &Target) {
  BasicBlock *Block = At.getParent();
  BasicBlock *Rest = Block->splitBasicBlock(&At);
  Block->getTerminator()->eraseFromParent();
  IRBuilder<> B(Block);
  B.SetCurrentDebugLocation(At.getDebugLoc());
  B.CreateCondBr(createStayInLoop(B), Rest, &Target);
}

static void keepInLoops(Function &F, const Function &Mark,
                        function_ref<bool(const Function *)> IsWave) {
  struct Body {
    BasicBlock *End;
    bool HasWaves = false;
  };
  SmallVector<Body> Open;
  SmallVector<std::pair<Instruction *, BasicBlock *>> Edges;
  SmallVector<CallInst *> Marks;
  for (BasicBlock &Block : F) {
    Instruction *Behind = nullptr;
    // The inner loop as a whole is a wave operation of the outer one.
    if (!Open.empty() && Open.back().End == &Block &&
        Open.pop_back_val().HasWaves)
      Behind = &Block.front();
    CallInst *Begins = nullptr;
    for (Instruction &I : Block)
      if (auto *Call = dyn_cast<CallInst>(&I)) {
        if (Call->getCalledFunction() == &Mark)
          Begins = Call;
        else if (IsWave(Call->getCalledFunction()))
          Behind = Call->getNextNode();
      }
    if (Behind && !Open.empty()) {
      Open.back().HasWaves = true;
      Edges.emplace_back(Behind, Open.back().End);
    }
    if (Begins) {
      Open.push_back({Block.getTerminator()->getSuccessor(1)});
      Marks.push_back(Begins);
    }
  }
  for (auto [At, Target] : Edges)
    addFalseEdge(*At, *Target);
  for (CallInst *Call : Marks) {
    BasicBlock *Block = Call->getParent();
    Call->replaceAllUsesWith(ConstantInt::getTrue(F.getContext()));
    Call->eraseFromParent();
    ConstantFoldTerminator(Block);
  }
}

void Gen::keepWavesInLoops(Shader &S, Module &M) {
  clang::FunctionDecl *Declared = findMark(S);
  Function *Mark =
      Declared ? M.getFunction(S.Generator->GetMangledName(Declared)) : nullptr;
  if (!Mark)
    return;
  auto Waves = findWaveFunctions(M);
  for (Function &F : M)
    keepInLoops(F, *Mark,
                [&](const Function *Callee) { return Waves.contains(Callee); });
  Mark->eraseFromParent();
}

void Gen::dropLoopTokens(Shader &, Module &M) {
  for (Function &F : M)
    dropConvergenceTokens(F);
}
