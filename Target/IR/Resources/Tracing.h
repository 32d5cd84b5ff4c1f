// Follows an image, a sampler or a pointer back to where it comes from.

#ifndef GEN_IR_RESOURCES_TRACING_H
#define GEN_IR_RESOURCES_TRACING_H

#include "Base/Kernel.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// The operands of \p V of which it is a choice, a cast or an offset. A root
/// has none: it is an argument, an inline sampler's bits, or untraceable.
SmallVector<Use *, 2> getSources(Value *V);

/// The arguments among which \p V, a gen.resource.element, chooses; else none.
MutableArrayRef<Argument> getElements(Value *V);

/// All that \p Resource may be, leaving out undef and poison.
SmallSetVector<Value *, 4> findRoots(Value *Resource);

/// The calls of gen.buffer.width whose operands are as they should be.
SmallVector<CallInst *> findBufferWidths(Function &F);

/// The payload's i32 of this kind for the kernel argument \p Arg.
Value *readProperty(IRBuilderBase &B, ArgKind Kind, const Argument &Arg);

/// Computes one property of whichever resource a value turns out to be, by
/// copying the selects, phis and GEPs that lead to it.
class ResourceMap {
public:
  /// Gives the property of a root. The builder is in the entry block.
  using RootFn = std::function<Value *(IRBuilderBase &, Value *Root)>;
  /// Gives that of the argument that is \p Index places after \p First.
  using ElementFn =
      std::function<Value *(IRBuilderBase &, Argument &First, Value *Index)>;

  /// Without \p Element, an array becomes a chain of selects.
  ResourceMap(Function &F, llvm::Type *Ty, RootFn Root,
              ElementFn Element = nullptr)
      : F(F), Ty(Ty), Root(std::move(Root)), Element(std::move(Element)) {}

  Value *get(Value *Resource);

private:
  Function &F;
  llvm::Type *Ty;
  RootFn Root;
  ElementFn Element;
  DenseMap<Value *, Value *> Mapped;

  Value *create(Value *V);
};

} // namespace llvm::Gen

#endif
