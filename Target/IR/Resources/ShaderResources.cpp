// Makes the calls that stand for a choice of resource and for a buffer's size.

#include "IR/Resources/ShaderResources.h"
#include "IR/Ops/Images.h"
#include "IR/Ops/OpCall.h"

using namespace llvm;
using namespace llvm::Gen;

static Value *callPure(IRBuilderBase &B, const Twine &Name, llvm::Type *Result,
                       ArrayRef<Value *> Args) {
  Function *F = declareCallee(B, Name.str(), Result, Args);
  F->setDoesNotAccessMemory();
  return B.CreateCall(F, Args);
}

Value *Gen::createResourceElement(IRBuilderBase &B, Argument &First,
                                  Value *Index, unsigned Count) {
  llvm::Type *Ty = First.getType();
  if (Ty->isPointerTy() || Ty->isTargetExtTy())
    return callPure(B,
                    ResourceElementName +
                        (Ty->isPointerTy() ? ".buffer" : getTypeSuffix(Ty)),
                    Ty, {&First, Index, B.getInt32(Count)});
  Value *Chosen = &First;
  for (unsigned N = 1; N != Count; ++N)
    Chosen = B.CreateSelect(B.CreateICmpEQ(Index, B.getInt32(N)), &First + N,
                            Chosen);
  return Chosen;
}

Value *Gen::createBufferWidth(IRBuilderBase &B, Argument &Buffer,
                              unsigned Stride) {
  return callPure(B, BufferWidthName, B.getInt32Ty(),
                  {&Buffer, B.getInt32(Stride)});
}
