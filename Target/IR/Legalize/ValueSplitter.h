// The skeleton of a pass that replaces each value of some types by a list of
// parts, in one walk over the function.

#ifndef GEN_IR_LEGALIZE_VALUESPLITTER_H
#define GEN_IR_LEGALIZE_VALUESPLITTER_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

class ValueSplitter {
public:
  using Parts = SmallVector<Value *, 4>;

  explicit ValueSplitter(Function &F)
      : F(F), DL(F.getDataLayout()), B(F.getContext()) {}
  virtual ~ValueSplitter() = default;
  /// Whether the function changed.
  bool run();

protected:
  Function &F;
  const DataLayout &DL;
  IRBuilder<> B;

  /// A value of a type that is not split is its own only part.
  Parts getParts(Value *V);

  virtual bool isSplit(llvm::Type *Ty) const = 0;
  /// Takes apart a constant, an argument or the result of a kept instruction.
  virtual Parts decompose(Value *V) = 0;
  /// Rebuilds an operand of a kept instruction.
  virtual Value *compose(llvm::Type *Ty, ArrayRef<Value *> Pieces) = 0;
  /// The parts of the result of \p I, which has or uses a split type and is no
  /// phi; nothing to keep it.
  virtual std::optional<Parts> rewrite(Instruction &I) = 0;

private:
  DenseMap<Value *, Parts> Known;
  SmallVector<Instruction *> Replaced;
  SmallVector<PHINode *> Phis;
  /// Pieces of kept values, which may turn out to be unused.
  SmallVector<WeakTrackingVH> Extracted;

  bool needsRewrite(const Instruction &I) const;
  void recordParts(Value &V);
  void visit(Instruction &I);
};

} // namespace llvm::Gen

#endif
