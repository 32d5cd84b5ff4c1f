// Creates and recognises calls of llvm.gen.*, which GenIntrinsics.td defines.
// An intrinsic is identified by its G_GEN_* opcode.

#ifndef GEN_BASE_INTRINSICS_H
#define GEN_BASE_INTRINSICS_H

#include "Base/Opcodes.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringTable.h"

namespace llvm {
class CallInst;
class Function;
class IRBuilderBase;
class Type;
class Value;

namespace Gen {

namespace AddressSpace {
enum : unsigned {
  Private,
  Global,
  Constant,
  Local,
  Generic,
  /// A buffer in the binding table. Accesses are bounds-checked.
  Surface = 16
};
} // namespace AddressSpace

enum class Memory : uint8_t { Flat, Local, Scratch, Surface };

namespace Access {
enum : unsigned {
  /// Keeps its order, and is not served from a cache that may be stale.
  Volatile = 1,
  /// Nothing writes the location during the launch.
  Invariant = 2,
  /// All enabled lanes have the same address.
  Uniform = 4,
  /// The address may be no multiple of the element's size.
  Unaligned = 8,
};
} // namespace Access

enum FenceMemory : unsigned {
  FenceLocal = 1,
  FenceGlobal = 2,
  FenceImage = 4,
  // With one of these, a fence does only that half of its work.
  FenceAcquireOnly = 8,
  FenceReleaseOnly = 16
};
enum class Scope : uint8_t { Group, Device, System };

enum class ReduceOp : uint8_t {
  Add,
  Mul,
  SMin,
  SMax,
  UMin,
  UMax,
  And,
  Or,
  Xor,
  FAdd,
  FMul,
  FMin,
  FMax
};

enum class Half2Op : uint8_t { Add, Multiply, MultiplyAdd, Min, Max, Saturate };
/// The sign bits of the two halves in a dword.
constexpr uint32_t Half2Signs = 0x80008000;

#define GET_UniformityKind_DECL
#include "GenGenSearchableTables.inc"

/// What a result or an operand may be.
struct OperandRule {
  enum : uint16_t {
    // The types that an element may have.
    I1 = 1 << 0,
    I8 = 1 << 1,
    I16 = 1 << 2,
    I32 = 1 << 3,
    I64 = 1 << 4,
    F16 = 1 << 5,
    F32 = 1 << 6,
    F64 = 1 << 7,
    /// The number of elements must be a power of two.
    PowerOfTwo = 1 << 8,
    Constant = 1 << 9,
    LikeResult = 1 << 10,
    Any = 1 << 11
  };
  /// 0 where a list of rules has ended.
  uint16_t Kinds;
  /// Bound the number of elements, or a constant's value.
  uint16_t Min, Max;
};

struct IntrinsicInfo {
  const char *Name;
  unsigned Opcode;
  UniformityKind Result;
  uint8_t NumArgs;
  bool HasResult;
  uint32_t ConstantArgs;
  bool MayLoad;
  bool MayStore;
  bool HasSideEffects;
  bool IsConvergent;
  /// The rules for the result and the operands, in each of the allowed forms.
  OperandRule Signatures[4][12];
};

#define GET_IntrinsicTable_DECL
#include "GenGenSearchableTables.inc"

/// Whether the intrinsic starts with the `Address` operands.
inline bool hasAddressOperands(unsigned Opcode) {
  return Opcode == G_GEN_LOAD || Opcode == G_GEN_VOLATILE_LOAD ||
         Opcode == G_GEN_PREFETCH || Opcode == G_GEN_STORE ||
         Opcode == G_GEN_ATOMIC || Opcode == G_GEN_BLOCK_LOAD ||
         Opcode == G_GEN_BLOCK_STORE;
}

/// Whether the intrinsic takes or gives whole GRFs of packed elements.
inline bool hasPackedData(unsigned Opcode) {
  return Opcode == G_GEN_DPAS || Opcode == G_GEN_BLOCK_LOAD ||
         Opcode == G_GEN_BLOCK_STORE || Opcode == G_GEN_BLOCK2D_LOAD ||
         Opcode == G_GEN_BLOCK2D_STORE || Opcode == G_GEN_IMAGE_BLOCK_LOAD ||
         Opcode == G_GEN_IMAGE_BLOCK_STORE;
}

/// Null unless \p F is one of the intrinsics.
const IntrinsicInfo *findIntrinsic(const Function &F);

/// The opcode of the intrinsic that \p V calls, or 0.
unsigned getIntrinsicOpcode(const Value *V);

/// Whether a call of llvm.gen.* has the operands that its table entry states.
bool isWellFormed(const CallInst &Call, const IntrinsicInfo &Info);

/// Gives the declaration \p F the attributes that its table entry implies.
void setIntrinsicAttributes(Function &F, const IntrinsicInfo &Info);

CallInst *createIntrinsic(IRBuilderBase &B, unsigned Opcode, llvm::Type *Result,
                          ArrayRef<Value *> Args);

} // namespace Gen
} // namespace llvm

#endif
