// The kinds of pointer that a kernel takes.

#ifndef GEN_BASE_ARGUMENTS_H
#define GEN_BASE_ARGUMENTS_H

#include "Base/Intrinsics.h"
#include "llvm/IR/Argument.h"

namespace llvm::Gen {

inline bool isPointerArgument(const Argument &Arg) {
  return Arg.getType()->isPointerTy() && !Arg.hasPointeeInMemoryValueAttr();
}

inline bool isLocalArgument(const Argument &Arg) {
  return isPointerArgument(Arg) &&
         Arg.getType()->getPointerAddressSpace() == AddressSpace::Local;
}

/// What the driver is asked to align the offset of a local argument to. Kernels
/// commonly cast such a pointer to a vector type, and the driver keeps the
/// alignment in a byte.
inline Align getLocalOffsetAlignment(const Argument &Arg) {
  return std::clamp(Arg.getParamAlign().valueOrOne(), Align(16), Align(128));
}

} // namespace llvm::Gen

#endif
