// A loop of one block that ends when a counter reaches a bound, and how its
// addresses advance.
//
// Scalar evolution gives up on the commonest loops of kernels: those whose step
// is a run-time value, and indices that are extended after a product. Here the
// no-wrap flags can be trusted, as every access runs in every turn.

#ifndef GEN_IR_OPTIMIZE_COUNTEDLOOP_H
#define GEN_IR_OPTIMIZE_COUNTEDLOOP_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// An i64 that is First + N * Step in turn N.
struct Progression {
  const SCEV *First;
  const SCEV *Step;
};

class CountedLoop {
  /// How a narrow integer is read. Wide ones may wrap.
  enum class Reading { Signed, Unsigned, Wrapping };

  const Loop *L;
  ScalarEvolution *SE;
  PHINode *Counter = nullptr;
  Value *Step = nullptr, *Bound = nullptr;
  /// The loop goes on while this holds of the counter and the bound.
  CmpInst::Predicate Predicate = CmpInst::BAD_ICMP_PREDICATE;
  bool Descends = false;

  CountedLoop(const Loop &L, ScalarEvolution &SE) : L(&L), SE(&SE) {}
  bool matchCounter(Value *Tested);
  const SCEV *widen(Value *Invariant, Reading As) const;
  std::optional<Progression> follow(Value *V, Reading As, unsigned Depth) const;
  std::optional<Progression> followPhi(PHINode &Phi, Reading As,
                                       unsigned Depth) const;
  std::optional<Progression> followGEP(GEPOperator &GEP, Progression Base,
                                       unsigned Depth) const;

public:
  static std::optional<CountedLoop> match(const Loop &L, ScalarEvolution &SE);

  Value *getBound() const { return Bound; }
  bool hasConstantStep() const { return isa<ConstantInt>(Step); }

  /// How far the counter moves in a turn.
  Value *createStride(IRBuilderBase &B) const;

  /// An unsigned number such that turn N runs if N * stride is below it. It is
  /// 0 if \p MaxTurns strides could overflow.
  Value *createRoom(IRBuilderBase &B, Value *Stride, unsigned MaxTurns) const;

  /// Whether getAddresses() needs no promise of createRoom().
  bool hasAddressesInAllTurns() const;

  /// Holds for the turns that createRoom() promises.
  std::optional<Progression> getAddresses(Value *Pointer) const {
    return follow(Pointer, Reading::Wrapping, 0);
  }
};

} // namespace llvm::Gen

#endif
