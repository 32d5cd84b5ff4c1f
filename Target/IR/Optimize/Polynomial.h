// An address as an exact polynomial, so that two can be subtracted.

#ifndef GEN_IR_OPTIMIZE_POLYNOMIAL_H
#define GEN_IR_OPTIMIZE_POLYNOMIAL_H

#include "llvm/ADT/PointerIntPair.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// A sum of products of values, modulo 2^64. Narrow arithmetic is looked into
/// only where its flags say that it cannot wrap.
class Polynomial {
public:
  /// A value, and whether it is sign-extended rather than zero-extended.
  using Factor = PointerIntPair<Value *, 1, bool>;
  struct Term {
    /// Empty for the constant.
    SmallVector<Factor, 2> Factors;
    uint64_t Coefficient;
  };

  Polynomial() = default;
  explicit Polynomial(Value *V, bool Signed = false)
      : Polynomial({V, Signed}, 0) {}

  bool operator==(const Polynomial &Other) const;

  ArrayRef<Term> terms() const { return Terms; }
  /// Removes the constant, and returns it.
  uint64_t takeConstant();
  /// Removes the terms that \p Matches, and returns their sum.
  Polynomial take(function_ref<bool(const Term &)> Matches);
  /// Adds \p Scale times \p Other.
  void add(const Polynomial &Other, uint64_t Scale);
  /// Computes the sum modulo the width of \p Ty, with each factor mapped.
  Value *build(IRBuilderBase &B, llvm::Type *Ty,
               function_ref<Value *(Value *)> Map = nullptr) const;

private:
  SmallVector<Term, 4> Terms;

  Polynomial(Factor F, unsigned Depth);
  bool expand(Factor F, unsigned Depth);
  void add(Term T);
};

} // namespace llvm::Gen

#endif
