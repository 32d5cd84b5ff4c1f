// Atomic accesses to scalars. They take any order, and keep the part of it that
// applies.

#ifndef GEN_IR_OPS_ATOMICS_H
#define GEN_IR_OPS_ATOMICS_H

#include "Base/Intrinsics.h"
#include "Base/Message.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

struct Atomicity {
  AtomicOrdering Order = AtomicOrdering::Monotonic;
  Scope Reach = Scope::Device;
};

/// Nothing if no message performs \p Op.
std::optional<LSCOp> getAtomicMessage(AtomicRMWInst::BinOp Op);

Value *createAtomicLoad(IRBuilderBase &B, llvm::Type *Ty, Value *Pointer,
                        Atomicity How);
void createAtomicStore(IRBuilderBase &B, Value *Pointer, Value *X,
                       Atomicity How);
/// Gives the old value.
Value *createAtomicUpdate(IRBuilderBase &B, AtomicRMWInst::BinOp Op,
                          Value *Pointer, Value *X, Atomicity How = {});
/// Gives the pair of the old integer and whether \p X replaced it.
Value *
createCompareExchange(IRBuilderBase &B, Value *Pointer, Value *Expected,
                      Value *X, Atomicity How = {},
                      AtomicOrdering OnFailure = AtomicOrdering::Monotonic);
/// As in C11: \p Expected is a pointer, and gets the old value if that differs.
/// Gives whether \p X was stored.
Value *createCompareExchangeInPlace(IRBuilderBase &B, Value *Pointer,
                                    Value *Expected, Value *X, Atomicity How,
                                    AtomicOrdering OnFailure);

} // namespace llvm::Gen

#endif
