// DXIL's handles have one type. Each gets a twin whose type says what the
// resource is, as the passes of HLSL need it.

#ifndef GEN_FRONTEND_DXIL_HANDLES_H
#define GEN_FRONTEND_DXIL_HANDLES_H

#include "Frontend/DXIL/Metadata.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

struct DXILHandle {
  Value *Typed;
  const DXILResource *Resource;

  /// For a texture or a typed buffer: float or i32, and whether that is signed.
  llvm::Type *getChannelType() const;
  bool isSigned() const;
};

/// The handles of one function. DXIL has no phi or select of bound resources.
class DXILHandles {
  DenseMap<Instruction *, DXILHandle> Twins;
  DenseMap<const DXILResource *, Constant *> Names;

public:
  const DXILHandle *find(Value *Handle) const {
    auto Found = Twins.find(dyn_cast<Instruction>(Handle));
    return Found == Twins.end() ? nullptr : &Found->second;
  }
  void add(Instruction &Handle, DXILHandle Twin) { Twins[&Handle] = Twin; }

  /// Makes \p Handle stand for element \p Index of \p R. Reports an error if
  /// Gen has no such resource.
  void create(IRBuilderBase &B, Instruction &Handle, const DXILResource &R,
              Value *Index);
  void eraseOriginals();
};

} // namespace llvm::Gen

#endif
