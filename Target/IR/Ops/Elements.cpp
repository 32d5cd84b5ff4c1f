// Treats scalars and fixed vectors alike.

#include "IR/Ops/Elements.h"

using namespace llvm;
using namespace llvm::Gen;

Value *Gen::createVector(IRBuilderBase &B, ArrayRef<Value *> Elements) {
  Value *Vector = PoisonValue::get(
      FixedVectorType::get(Elements[0]->getType(), Elements.size()));
  for (auto [Index, Element] : enumerate(Elements))
    Vector = B.CreateInsertElement(Vector, Element, Index);
  return Vector;
}

SmallVector<Value *> Gen::splitElements(IRBuilderBase &B, Value *V) {
  SmallVector<Value *> Elements;
  for (unsigned Index : seq(getLength(V->getType())))
    Elements.push_back(getElement(B, V, Index));
  return Elements;
}

Value *Gen::mapElements(IRBuilderBase &B, ArrayRef<Value *> Args,
                        function_ref<Value *(ArrayRef<Value *>)> Map) {
  if (!Args[0]->getType()->isVectorTy())
    return Map(Args);
  SmallVector<Value *, 16> Results;
  for (unsigned Index : seq(getLength(Args[0]->getType()))) {
    SmallVector<Value *, 3> Elements;
    for (Value *Arg : Args)
      Elements.push_back(getElement(B, Arg, Index));
    Results.push_back(Map(Elements));
  }
  return createVector(B, Results);
}
