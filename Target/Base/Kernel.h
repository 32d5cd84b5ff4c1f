// What the IR says about a kernel: its arguments and its function attributes.

#ifndef GEN_BASE_KERNEL_H
#define GEN_BASE_KERNEL_H

#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include <array>

namespace llvm::Gen {

/// What llvm.gen.argument reads from the payload.
enum class ArgKind : uint8_t {
  /// A kernel argument: its bytes, an i64 address, or an i32 local offset.
  Explicit,
  // Three i32 each.
  GlobalIdOffset,
  LocalSize,
  EnqueuedLocalSize,
  GlobalSize,
  GroupCount,
  // One i32.
  WorkDimensions,
  // An i64 address.
  PrintfBuffer,
  // One i32 each, about the kernel argument of that index.
  BufferOffset,
  ImageWidth,
  ImageHeight,
  ImageDepth,
  ImageArraySize,
  ImageChannelOrder,
  ImageChannelType,
  ImageMipLevels,
  SamplerAddress,
  SamplerNormalized,
  SamplerSnap,
  // An i64: the bytes in the buffer that is the kernel argument of that index.
  BufferSize,
  // An i64: where this thread's private memory starts, if that is global. The
  // driver passes the buffer of all threads, and the prologue finds the part.
  PrivateBase,
  // An i64 address, which only Level Zero's driver fills in.
  AssertBuffer,
};

inline bool describesArgument(ArgKind Kind) {
  return Kind >= ArgKind::BufferOffset && Kind <= ArgKind::BufferSize;
}

// Function attributes with integer values, which the lowering passes set.
constexpr StringLiteral SIMDWidthAttr = "gen-simd-width";
constexpr StringLiteral GRFCountAttr = "gen-grf-count";
/// The count that the allocator may raise GRFCountAttr to, rather than spill.
constexpr StringLiteral MaxGRFCountAttr = "gen-max-grf-count";
/// Bytes of local memory that a group needs besides its local arguments.
constexpr StringLiteral LocalBytesAttr = "gen-local-bytes";
/// Bytes of private memory that a work-item has in scratch space.
constexpr StringLiteral LanePrivateBytesAttr = "gen-lane-private-bytes";
/// The same for global memory: a multiple of GlobalPrivateUnit.
constexpr StringLiteral LaneGlobalPrivateBytesAttr =
    "gen-lane-global-private-bytes";
constexpr unsigned GlobalPrivateUnit = 64;
/// Bytes of private memory in a thread, at the start of its scratch space.
constexpr StringLiteral PrivateBytesAttr = "gen-private-bytes";
/// How many accesses may reach memory that is no argument or variable.
constexpr StringLiteral IndirectLoadsAttr = "gen-indirect-loads";
constexpr StringLiteral IndirectStoresAttr = "gen-indirect-stores";
constexpr StringLiteral IndirectAtomicsAttr = "gen-indirect-atomics";

/// Marks an argument that is passed by value and has an address in it.
constexpr StringLiteral HoldsAddressAttr = "gen-holds-address";

inline bool isKernel(const Function &F) {
  return !F.isDeclaration() && F.getCallingConv() == CallingConv::SPIR_KERNEL;
}

inline unsigned getSIMDWidth(const Function &F) {
  return F.getFnAttributeAsParsedInteger(SIMDWidthAttr, 16);
}

/// Operand \p Index of \p Node, or 0.
inline uint64_t getMetadataInteger(const MDNode *Node, unsigned Index) {
  if (!Node || Index >= Node->getNumOperands())
    return 0;
  auto *Value =
      mdconst::dyn_extract_or_null<ConstantInt>(Node->getOperand(Index));
  return Value ? Value->getLimitedValue() : 0;
}

inline uint64_t getKernelMetadata(const Function &F, StringRef Kind,
                                  unsigned Index = 0) {
  return getMetadataInteger(F.getMetadata(Kind), Index);
}

/// Whether every group has the size that was enqueued.
inline bool hasUniformGroups(const Function &F) {
  return F.getFnAttribute("uniform-work-group-size").getValueAsString() ==
         "true";
}

/// 0 when any size is allowed.
inline uint64_t getRequiredGroupSize(const Function &F, unsigned Dim) {
  return getKernelMetadata(F, "reqd_work_group_size", Dim);
}
inline uint64_t getRequiredGroupSize(const Function &F) {
  return SaturatingMultiply(SaturatingMultiply(getRequiredGroupSize(F, 0),
                                               getRequiredGroupSize(F, 1)),
                            getRequiredGroupSize(F, 2));
}
inline uint64_t getRequiredSIMDWidth(const Function &F) {
  return getKernelMetadata(F, "intel_reqd_sub_group_size");
}

} // namespace llvm::Gen

#endif
