// Expands addresses into polynomials.

#include "IR/Optimize/Polynomial.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace llvm::Gen;

// These bound the work for one address.
static constexpr unsigned MaxDepth = 10, MaxTerms = 12;

static bool areAlike(const Polynomial::Term &A, const Polynomial::Term &B) {
  return std::is_permutation(A.Factors.begin(), A.Factors.end(),
                             B.Factors.begin(), B.Factors.end());
}

bool Polynomial::operator==(const Polynomial &Other) const {
  return std::is_permutation(
      Terms.begin(), Terms.end(), Other.Terms.begin(), Other.Terms.end(),
      [](const Term &A, const Term &B) {
        return A.Coefficient == B.Coefficient && areAlike(A, B);
      });
}

void Polynomial::add(Term T) {
  auto *Like = find_if(Terms, [&](Term &U) { return areAlike(T, U); });
  if (Like == Terms.end()) {
    if (T.Coefficient)
      Terms.push_back(std::move(T));
  } else if (!(Like->Coefficient += T.Coefficient)) {
    Terms.erase(Like);
  }
}

void Polynomial::add(const Polynomial &Other, uint64_t Scale) {
  for (const Term &T : Other.Terms)
    add({T.Factors, T.Coefficient * Scale});
}

uint64_t Polynomial::takeConstant() {
  auto *Found = find_if(Terms, [](Term &T) { return T.Factors.empty(); });
  if (Found == Terms.end())
    return 0;
  uint64_t Constant = Found->Coefficient;
  Terms.erase(Found);
  return Constant;
}

Polynomial Polynomial::take(function_ref<bool(const Term &)> Matches) {
  Polynomial Taken;
  copy_if(Terms, std::back_inserter(Taken.Terms), Matches);
  erase_if(Terms, Matches);
  return Taken;
}

Value *Polynomial::build(IRBuilderBase &B, llvm::Type *Ty,
                         function_ref<Value *(Value *)> Map) const {
  Value *Sum = nullptr;
  for (const Term &T : Terms) {
    Value *Product = nullptr;
    for (Factor F : T.Factors) {
      Value *V = Map ? Map(F.getPointer()) : F.getPointer();
      V = B.CreateIntCast(V, Ty, F.getInt());
      Product = Product ? B.CreateMul(Product, V) : V;
    }
    auto *Scale =
        cast<ConstantInt>(B.CreateTrunc(B.getInt64(T.Coefficient), Ty));
    if (!Product)
      Product = Scale;
    else if (!Scale->getValue().isPowerOf2())
      Product = B.CreateMul(Product, Scale);
    else if (!Scale->isOne())
      Product = B.CreateShl(Product, Scale->getValue().logBase2());
    Sum = Sum ? B.CreateAdd(Sum, Product) : Product;
  }
  return Sum ? Sum : Constant::getNullValue(Ty);
}

Polynomial::Polynomial(Factor F, unsigned Depth) {
  if (auto *C = dyn_cast<ConstantInt>(F.getPointer()))
    add({{}, F.getInt() ? uint64_t(C->getSExtValue()) : C->getZExtValue()});
  else if (Depth == MaxDepth || !expand(F, Depth + 1) ||
           Terms.size() > MaxTerms)
    Terms = {{{F}, 1}};
}

bool Polynomial::expand(Factor F, unsigned Depth) {
  auto *I = dyn_cast<Instruction>(F.getPointer());
  if (!I)
    return false;
  bool Signed = F.getInt(), IsWide = I->getType()->isIntegerTy(64);
  if (isa<ZExtInst>(I) || (isa<SExtInst>(I) && (Signed || IsWide))) {
    // `zext nneg` is both extensions; take the one that its operand survives.
    auto *Op = dyn_cast<OverflowingBinaryOperator>(I->getOperand(0));
    bool IsOnlyUnsigned =
        Op && Op->hasNoUnsignedWrap() && !Op->hasNoSignedWrap();
    *this =
        Polynomial({I->getOperand(0),
                    isa<SExtInst>(I) || (I->hasNonNeg() && !IsOnlyUnsigned)},
                   Depth);
    return true;
  }

  auto *Or = dyn_cast<PossiblyDisjointInst>(I);
  if (Or ? !Or->isDisjoint()
         : !isa<BinaryOperator>(I) || !isa<OverflowingBinaryOperator>(I) ||
               !(IsWide ||
                 (Signed ? I->hasNoSignedWrap() : I->hasNoUnsignedWrap())))
    return false;
  Polynomial LHS({I->getOperand(0), Signed}, Depth);
  if (I->getOpcode() == Instruction::Shl) {
    auto *Amount = dyn_cast<ConstantInt>(I->getOperand(1));
    if (Amount)
      add(LHS, uint64_t(1) << Amount->getLimitedValue(63));
    return Amount;
  }

  Polynomial RHS({I->getOperand(1), Signed}, Depth);
  if (I->getOpcode() != Instruction::Mul) {
    add(LHS, 1);
    add(RHS, I->getOpcode() == Instruction::Sub ? -1 : 1);
    return true;
  }
  for (const Term &L : LHS.Terms)
    for (const Term &R : RHS.Terms) {
      Term Product{L.Factors, L.Coefficient * R.Coefficient};
      Product.Factors.append(R.Factors);
      add(std::move(Product));
    }
  return true;
}
