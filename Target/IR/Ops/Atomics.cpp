// Builds LLVM's atomic instructions, which gen-expand-atomics legalises.

#include "IR/Ops/Atomics.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Memory.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::Gen;

/// A load can only acquire, and a store only release.
static AtomicOrdering limitOrder(AtomicOrdering Order, AtomicOrdering Half) {
  if (Order == AtomicOrdering::SequentiallyConsistent)
    return Order;
  return isAtLeastOrStrongerThan(Order, Half) ? Half
                                              : AtomicOrdering::Monotonic;
}

std::optional<LSCOp> Gen::getAtomicMessage(AtomicRMWInst::BinOp Op) {
  static constexpr std::pair<AtomicRMWInst::BinOp, LSCOp> Operations[] = {
      {AtomicRMWInst::Xchg, LSCOp::AtomicStore},
      {AtomicRMWInst::Add, LSCOp::AtomicAdd},
      {AtomicRMWInst::Sub, LSCOp::AtomicSub},
      {AtomicRMWInst::And, LSCOp::AtomicAnd},
      {AtomicRMWInst::Or, LSCOp::AtomicOr},
      {AtomicRMWInst::Xor, LSCOp::AtomicXor},
      {AtomicRMWInst::Max, LSCOp::AtomicSMax},
      {AtomicRMWInst::Min, LSCOp::AtomicSMin},
      {AtomicRMWInst::UMax, LSCOp::AtomicUMax},
      {AtomicRMWInst::UMin, LSCOp::AtomicUMin},
      {AtomicRMWInst::FAdd, LSCOp::AtomicFAdd},
      {AtomicRMWInst::FSub, LSCOp::AtomicFSub},
      {AtomicRMWInst::FMax, LSCOp::AtomicFMax},
      {AtomicRMWInst::FMin, LSCOp::AtomicFMin}};
  for (auto [Known, Message] : Operations)
    if (Known == Op)
      return Message;
  return std::nullopt;
}

Value *Gen::createAtomicLoad(IRBuilderBase &B, llvm::Type *Ty, Value *Pointer,
                             Atomicity How) {
  LoadInst *Load = B.CreateLoad(Ty, Pointer);
  Load->setAtomic(limitOrder(How.Order, AtomicOrdering::Acquire),
                  getSyncScope(B.getContext(), How.Reach));
  return Load;
}

void Gen::createAtomicStore(IRBuilderBase &B, Value *Pointer, Value *X,
                            Atomicity How) {
  B.CreateStore(X, Pointer)
      ->setAtomic(limitOrder(How.Order, AtomicOrdering::Release),
                  getSyncScope(B.getContext(), How.Reach));
}

Value *Gen::createAtomicUpdate(IRBuilderBase &B, AtomicRMWInst::BinOp Op,
                               Value *Pointer, Value *X, Atomicity How) {
  return B.CreateAtomicRMW(Op, Pointer, X, {}, How.Order,
                           getSyncScope(B.getContext(), How.Reach));
}

Value *Gen::createCompareExchange(IRBuilderBase &B, Value *Pointer,
                                  Value *Expected, Value *X, Atomicity How,
                                  AtomicOrdering OnFailure) {
  return B.CreateAtomicCmpXchg(Pointer, Expected, X, {}, How.Order,
                               limitOrder(OnFailure, AtomicOrdering::Acquire),
                               getSyncScope(B.getContext(), How.Reach));
}

Value *Gen::createCompareExchangeInPlace(IRBuilderBase &B, Value *Pointer,
                                         Value *Expected, Value *X,
                                         Atomicity How,
                                         AtomicOrdering OnFailure) {
  Instruction *After = &*B.GetInsertPoint();
  Value *Wanted = B.CreateLoad(getIntegerType(X->getType()), Expected);
  Value *Pair = createCompareExchange(B, Pointer, Wanted, createBits(B, X), How,
                                      OnFailure);
  Value *Found = B.CreateExtractValue(Pair, 0);
  Value *Stored = B.CreateExtractValue(Pair, 1);
  // On success *Expected is not written: it may be another's by then.
  B.SetInsertPoint(
      SplitBlockAndInsertIfElse(Stored, After, /*Unreachable=*/false));
  B.CreateStore(Found, Expected);
  B.SetInsertPoint(After);
  return Stored;
}
