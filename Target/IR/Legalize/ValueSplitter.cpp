// The walk is in reverse post-order, so every operand but a phi's is split
// before its user.

#include "IR/Legalize/ValueSplitter.h"
#include "IR/Legalize/Expansion.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::Gen;

ValueSplitter::Parts ValueSplitter::getParts(Value *V) {
  if (!isSplit(V->getType()))
    return {V};
  return isa<Constant>(V) ? decompose(V) : Known.lookup(V);
}

bool ValueSplitter::needsRewrite(const Instruction &I) const {
  return isSplit(I.getType()) || any_of(I.operands(), [&](const Value *V) {
           return isSplit(V->getType());
         });
}

void ValueSplitter::recordParts(Value &V) {
  if (!isSplit(V.getType()))
    return;
  Parts Pieces = decompose(&V);
  Extracted.append(Pieces.begin(), Pieces.end());
  Known[&V] = std::move(Pieces);
}

void ValueSplitter::visit(Instruction &I) {
  B.SetInsertPoint(&I);
  B.setFastMathFlags(isa<FPMathOperator>(I) ? I.getFastMathFlags()
                                            : FastMathFlags());
  std::optional<Parts> Result;
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    Result = decompose(PoisonValue::get(I.getType()));
    for (Value *&Part : *Result)
      Part = B.CreatePHI(Part->getType(), Phi->getNumIncomingValues());
    Phis.push_back(Phi);
  } else {
    Result = rewrite(I);
  }

  if (!Result) {
    for (Use &Operand : I.operands())
      if (isSplit(Operand->getType()) && isa<Instruction>(Operand))
        Operand = compose(Operand->getType(), getParts(Operand));
    if (!I.isTerminator()) {
      B.SetInsertPoint(I.getParent(), std::next(I.getIterator()));
      recordParts(I);
    }
    return;
  }
  Replaced.push_back(&I);
  for (Value *Part : *Result)
    if (isa<Instruction>(Part) && isSplit(I.getType()))
      Extracted.push_back(Part);
  if (isSplit(I.getType()))
    Known[&I] = std::move(*Result);
  else if (!I.getType()->isVoidTy())
    I.replaceAllUsesWith(Result->front());
}

bool ValueSplitter::run() {
  if (none_of(instructions(F), [&](Instruction &I) { return needsRewrite(I); }))
    return false;
  EliminateUnreachableBlocks(F);
  expandConstantExpressions(F);
  SmallVector<Instruction *> Work;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (needsRewrite(I))
        Work.push_back(&I);

  B.SetInsertPointPastAllocas(&F);
  for (Argument &Arg : F.args())
    if (!Arg.use_empty())
      recordParts(Arg);
  for (Instruction *I : Work)
    visit(*I);

  for (PHINode *Phi : Phis) {
    Parts Targets = getParts(Phi);
    for (auto [From, Incoming] : zip(Phi->blocks(), Phi->incoming_values()))
      for (auto [Target, Part] : zip(Targets, getParts(Incoming)))
        cast<PHINode>(Target)->addIncoming(Part, From);
  }
  for (Instruction *I : Replaced)
    I->dropAllReferences();
  for (Instruction *I : Replaced)
    I->eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Extracted);
  return true;
}
