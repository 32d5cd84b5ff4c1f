// Atomics, barriers, and the other instructions on memory and pointers. A scope
// or semantics that is no constant counts as the strongest.

#include "Base/Kernel.h"
#include "Frontend/SPIRV/Builtins.h"
#include "IR/Ops/Atomics.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/Memory.h"
#include "IR/Ops/Origin.h"
#include "IR/Ops/Printf.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::Gen::SPIRV;

namespace {
enum Semantics : unsigned {
  Acquire = 0x2,
  Release = 0x4,
  AcquireRelease = 0x8,
  SequentiallyConsistent = 0x10,
  WorkgroupMemory = 0x100,
  CrossWorkgroupMemory = 0x200,
  ImageMemory = 0x800
};
} // namespace

static Scope getReach(const Value *ID) {
  uint64_t Known = getLiteral(ID).value_or(CrossDevice);
  if (Known >= Workgroup && Known <= Invocation)
    return Scope::Group;
  return Known == CrossDevice ? Scope::System : Scope::Device;
}

static AtomicOrdering getOrdering(const Value *Mask) {
  uint64_t Bits = getLiteral(Mask).value_or(SequentiallyConsistent);
  if (Bits & SequentiallyConsistent)
    return AtomicOrdering::SequentiallyConsistent;
  if (Bits & AcquireRelease || (Bits & Acquire && Bits & Release))
    return AtomicOrdering::AcquireRelease;
  return Bits & Acquire   ? AtomicOrdering::Acquire
         : Bits & Release ? AtomicOrdering::Release
                          : AtomicOrdering::Monotonic;
}

static unsigned getFencedMemory(const Value *Mask) {
  uint64_t Bits = getLiteral(Mask).value_or(~0u);
  return (Bits & WorkgroupMemory ? FenceLocal : 0) |
         (Bits & CrossWorkgroupMemory ? FenceGlobal : 0) |
         (Bits & ImageMemory ? FenceImage : 0);
}

// An atomic's first arguments are its pointer, scope and semantics.

static Atomicity getAtomicity(BuiltinCall &C) {
  return {getOrdering(C[2]), getReach(C[1])};
}

static bool isScalar(const llvm::Type *Ty) {
  return (Ty->isIntegerTy() || Ty->isIEEELikeFPTy()) &&
         is_contained({8u, 16u, 32u, 64u}, Ty->getScalarSizeInBits());
}

static Value *lowerLoad(BuiltinCall &C) {
  return isScalar(C.getResultType())
             ? createAtomicLoad(C, C.getResultType(), C[0], getAtomicity(C))
             : nullptr;
}

static Value *lowerStore(BuiltinCall &C, Value *X) {
  if (!isScalar(X->getType()))
    return nullptr;
  createAtomicStore(C, C[0], X, getAtomicity(C));
  return C.done();
}

static Value *lowerUpdate(BuiltinCall &C, AtomicRMWInst::BinOp Op, Value *X) {
  return isScalar(X->getType())
             ? createAtomicUpdate(C, Op, C[0], X, getAtomicity(C))
             : nullptr;
}

static Value *lowerStep(BuiltinCall &C, AtomicRMWInst::BinOp Op) {
  llvm::Type *Ty = C.getResultType();
  return Ty->isIntegerTy() ? lowerUpdate(C, Op, ConstantInt::get(Ty, 1))
                           : nullptr;
}

static Value *lowerCompareExchange(BuiltinCall &C) {
  if (!isScalar(C[4]->getType()))
    return nullptr;
  Value *Expected = createBits(C, C[5]);
  Value *Pair = createCompareExchange(C, C[0], Expected, createBits(C, C[4]),
                                      getAtomicity(C), getOrdering(C[3]));
  return fitResult(C, C.CreateExtractValue(Pair, 0));
}

static Value *lowerControlBarrier(BuiltinCall &C, BarrierPart Part) {
  std::optional<uint64_t> Who = getLiteral(C[0]);
  if (Who == Workgroup) {
    createBarrier(C, getFencedMemory(C[2]), getReach(C[1]), Part);
    return C.done();
  }
  // A barrier that must wait for inlining needs this too, as gen-drop-restrict
  // runs before then.
  createFence(C, getFencedMemory(C[2]), getReach(C[1]));
  return Who == Subgroup || Who == Invocation ? C.done() : nullptr;
}

/// In OpenCL C 1.x this was a mem_fence, which reaches further than it says.
static Value *lowerMemoryBarrier(BuiltinCall &C) {
  if (getReach(C[0]) == Scope::Group && isFromOpenCLC(*C.Call.getModule(), 1)) {
    C.Args[1] = C.getInt32(getFencedMemory(C[1]));
    return lowerAs(C, "mem_fence", 1);
  }
  createFence(C, getFencedMemory(C[1]), getReach(C[0]), getOrdering(C[1]));
  return C.done();
}

static Value *lowerExplicitCast(BuiltinCall &C) {
  llvm::Type *Ty = C.getResultType();
  return Ty->isPointerTy()
             ? createCastOrNull(C, C[0], Ty->getPointerAddressSpace())
             : nullptr;
}

static Value *lowerPointerSemantics(BuiltinCall &C) {
  return C.CreateSelect(createIsInAddressSpace(C, C[0], AddressSpace::Local),
                        C.getInt32(WorkgroupMemory),
                        C.getInt32(CrossWorkgroupMemory));
}

static Value *lowerAsyncCopy(BuiltinCall &C) {
  return getLiteral(C[0]) == Workgroup
             ? lowerAs(C, "async_work_group_strided_copy", 1)
             : nullptr;
}

/// The memory operands are a mask in argument 3, and perhaps an alignment.
static PredicatedAccess getAccess(BuiltinCall &C, Value *Condition) {
  enum { Volatile = 1, Aligned = 2 };
  uint64_t Mask = getLiteral(C.getOptional(3)).value_or(0);
  uint64_t Bytes =
      Mask & Aligned ? getLiteral(C.getOptional(4)).value_or(0) : 0;
  return {C[0], C.CreateIsNotNull(Condition),
          isPowerOf2_64(Bytes) && isUInt<32>(Bytes) ? MaybeAlign(Bytes)
                                                    : MaybeAlign(),
          (Mask & Volatile) != 0};
}

/// Inlining may yet tell what the strings are.
static Value *lowerAssertion(BuiltinCall &C) {
  if (!isKernel(*C.Call.getFunction()))
    return nullptr;
  createAssertionFailure(C,
                         {C[0], C[1], C[3], C[2], ArrayRef(C.Args).slice(4)});
  return C.done();
}

#define GEN_UPDATE(NAME, VALUE, OP)                                            \
  GEN_BUILTIN(NAME, "pss" VALUE, lowerUpdate(C, AtomicRMWInst::OP, C[3]))

ArrayRef<Builtin> SPIRV::getMemoryBuiltins() {
  static constexpr Builtin Table[] = {
      {"AtomicLoad", "pss", lowerLoad},
      GEN_BUILTIN("AtomicStore", "pssn", lowerStore(C, C[3])),
      GEN_UPDATE("AtomicExchange", "n", Xchg),
      GEN_UPDATE("AtomicIAdd", "i", Add),
      GEN_UPDATE("AtomicISub", "i", Sub),
      GEN_UPDATE("AtomicSMin", "i", Min),
      GEN_UPDATE("AtomicUMin", "i", UMin),
      GEN_UPDATE("AtomicSMax", "i", Max),
      GEN_UPDATE("AtomicUMax", "i", UMax),
      GEN_UPDATE("AtomicAnd", "i", And),
      GEN_UPDATE("AtomicOr", "i", Or),
      GEN_UPDATE("AtomicXor", "i", Xor),
      GEN_UPDATE("AtomicFAddEXT", "f", FAdd),
      GEN_UPDATE("AtomicFMinEXT", "f", FMin),
      GEN_UPDATE("AtomicFMaxEXT", "f", FMax),
      GEN_BUILTIN("AtomicIIncrement", "pss", lowerStep(C, AtomicRMWInst::Add)),
      GEN_BUILTIN("AtomicIDecrement", "pss", lowerStep(C, AtomicRMWInst::Sub)),
      {"AtomicCompareExchange", "psssnn", lowerCompareExchange},
      {"AtomicCompareExchangeWeak", "psssnn", lowerCompareExchange},
      GEN_BUILTIN("AtomicFlagTestAndSet", "pss",
                  fitResult(C, C.CreateIsNotNull(lowerUpdate(
                                   C, AtomicRMWInst::Xchg, C.getInt32(1))))),
      GEN_BUILTIN("AtomicFlagClear", "pss", lowerStore(C, C.getInt32(0))),

      GEN_BUILTIN("ControlBarrier", "sss",
                  lowerControlBarrier(C, BarrierPart::Whole)),
      GEN_BUILTIN("ControlBarrierArriveINTEL", "sss",
                  lowerControlBarrier(C, BarrierPart::Arrive)),
      GEN_BUILTIN("ControlBarrierWaitINTEL", "sss",
                  lowerControlBarrier(C, BarrierPart::Wait)),
      {"MemoryBarrier", "ss", lowerMemoryBarrier},

      {AssertionName, "ppspssssss", lowerAssertion},
      {"GenericCastToPtrExplicit", "p?s", lowerExplicitCast},
      {"GenericPtrMemSemantics", "p", lowerPointerSemantics},
      {"GroupAsyncCopy", "sppss.", lowerAsyncCopy},
      GEN_BUILTIN("GroupWaitEvents", "ssp", lowerAs(C, "wait_group_events", 1)),
      GEN_BUILTIN("PredicatedLoadINTEL", "ps.?sss",
                  createPredicatedLoad(C, getAccess(C, C[1]), C[2])),
      GEN_BUILTIN("PredicatedStoreINTEL", "p.s?sss",
                  createPredicatedStore(C, getAccess(C, C[2]), C[1]), C.done()),
  };
  return Table;
}
