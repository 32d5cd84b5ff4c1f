// Turns one IR memory operation into messages of legal size and alignment.

#include "IR/Optimize/MemoryAccess.h"
#include "Base/Message.h"
#include "IR/Legalize/Expansion.h"
#include "IR/Ops/Atomics.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

namespace {
/// One message: Count elements of Bytes each.
struct Piece {
  unsigned Offset;
  unsigned Bytes;
  unsigned Count;
};

/// Integers laid end to end, which can be read back in other sizes.
class ByteString {
  SmallVector<std::pair<unsigned, Value *>, 16> Parts;
  unsigned Size = 0;

public:
  void append(Value *Integer) {
    Parts.push_back({Size, Integer});
    Size += Integer->getType()->getIntegerBitWidth() / 8;
  }
  Value *read(IRBuilderBase &B, unsigned Offset, unsigned Bytes) const;
};
} // namespace

Value *ByteString::read(IRBuilderBase &B, unsigned Offset,
                        unsigned Bytes) const {
  const auto *Part = std::prev(
      partition_point(Parts, [&](const auto &P) { return P.first <= Offset; }));
  Value *Result = nullptr;
  for (; Part != Parts.end() && Part->first < Offset + Bytes; ++Part) {
    auto [Start, Bits] = *Part;
    // An element that is poison must not spoil its neighbours.
    if (Bits->getType()->getIntegerBitWidth() < 8 * Bytes)
      Bits = B.CreateFreeze(Bits);
    if (Start < Offset)
      Bits = B.CreateLShr(Bits, 8 * (Offset - Start));
    Bits = B.CreateZExtOrTrunc(Bits, B.getIntNTy(8 * Bytes));
    if (Start > Offset)
      Bits = B.CreateShl(Bits, 8 * (Start - Offset));
    Result = Result ? B.CreateOr(Result, Bits) : Bits;
  }
  return Result;
}

static unsigned getElementBytes(llvm::Type *Ty) {
  return divideCeil(Ty->getScalarSizeInBits(), 8);
}

static unsigned getNumElements(llvm::Type *Ty) {
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  return Vector ? Vector->getNumElements() : 1;
}

static SmallVector<Piece> getPieces(const Location &L, llvm::Type *Ty) {
  unsigned Element = getElementBytes(Ty);
  unsigned Size = Element * getNumElements(Ty);
  unsigned Widest = Element == 8 ? 8 : 4;
  // A wide message touches each line once, but other memories have no lines.
  bool MayBeWide = L.Space == Memory::Flat && !(L.Flags & Access::Volatile);

  SmallVector<Piece> Pieces;
  for (unsigned Offset = 0; Offset != Size;) {
    unsigned Aligned = commonAlignment(L.Alignment, Offset).value();
    unsigned Room = Size - Offset;
    Room = std::min<unsigned>(Room, L.Flags & Access::Uniform ? CacheLineBytes
                                    : MayBeWide && Room >= WideMessageBytes
                                        ? WideMessageBytes
                                        : MessageBytes);
    if (L.Space == Memory::Scratch)
      Room = std::min({Room, Aligned, L.Granule});
    unsigned Bytes = std::min({Widest, Aligned, bit_floor(Room)});
    unsigned Count = Bytes >= 4 ? Room / Bytes : 1;
    // A lone word or dword may lie at any global address.
    if (L.Space == Memory::Flat && Bytes < 4)
      Bytes = std::min(4u, bit_floor(Room));
    if (Count > 4)
      Count = bit_floor(Count);
    Pieces.push_back({Offset, Bytes, Count});
    Offset += Bytes * Count;
  }
  return Pieces;
}

/// Granule N of lane L's private memory is granule N * width + L of the
/// thread's scratch space, so that the lanes of one access share cache lines.
static Value *getScratchAddress(IRBuilderBase &B, const Location &L,
                                int64_t Offset) {
  IRBuilder<> Entry(&B.GetInsertBlock()->getParent()->front().front());
  Value *Width = createIntrinsic(Entry, G_GEN_SIMD_WIDTH, B.getInt32Ty(), {});
  Value *LaneBase =
      Entry.CreateShl(createIntrinsic(Entry, G_GEN_LANE_ID, B.getInt32Ty(), {}),
                      Log2_32(L.Granule));
  auto Interleave = [&](Value *Byte) {
    return B.CreateAdd(B.CreateMul(B.CreateAnd(Byte, -L.Granule), Width),
                       B.CreateAnd(Byte, L.Granule - 1));
  };
  Value *Constant = B.getInt32(Offset);
  if (isa<ConstantInt>(L.Address))
    return B.CreateNUWAdd(LaneBase,
                          Interleave(B.CreateAdd(L.Address, Constant)));
  if (L.Alignment < L.Granule || L.Offset % L.Granule)
    return B.CreateAdd(LaneBase, Interleave(B.CreateAdd(L.Address, Constant)));
  return B.CreateAdd(B.CreateAdd(LaneBase, B.CreateMul(L.Address, Width)),
                     Interleave(Constant));
}

/// The operands that every memory intrinsic starts with.
static SmallVector<Value *, 8> getAddress(IRBuilderBase &B, const Location &L,
                                          const Piece &P = {0, 1, 1}) {
  int64_t Offset = uint64_t(L.Offset) + P.Offset;
  unsigned Flags = L.Flags;
  if (commonAlignment(L.Alignment, P.Offset) < P.Bytes)
    Flags |= Access::Unaligned;
  Value *Address = L.Address;
  if (L.Space == Memory::Scratch)
    Address = getScratchAddress(B, L, Offset);
  else if (Offset)
    Address =
        B.CreateAdd(Address, L.Space == Memory::Flat ? B.getInt64(Offset)
                                                     : B.getInt32(Offset));
  return {Address, L.Slot ? L.Slot : B.getInt32(0),
          B.getInt32(unsigned(L.Space)), B.getInt32(0), B.getInt32(Flags)};
}

static llvm::Type *getType(IRBuilderBase &B, const Piece &P) {
  llvm::Type *Element = B.getIntNTy(8 * P.Bytes);
  return P.Count == 1 ? Element : FixedVectorType::get(Element, P.Count);
}

static void appendElements(IRBuilderBase &B, ByteString &Bytes, Value *V) {
  llvm::Type *Ty = V->getType();
  llvm::Type *Integer = B.getIntNTy(8 * getElementBytes(Ty));
  for (unsigned I = 0; I != getNumElements(Ty); ++I)
    Bytes.append(B.CreateZExtOrBitCast(
        Ty->isVectorTy() ? B.CreateExtractElement(V, I) : V, Integer));
}

static Value *readElements(IRBuilderBase &B, const ByteString &Bytes,
                           unsigned Offset, llvm::Type *Ty) {
  unsigned Size = getElementBytes(Ty);
  Value *Result = PoisonValue::get(Ty);
  for (unsigned I = 0; I != getNumElements(Ty); ++I) {
    Value *Element = B.CreateTruncOrBitCast(
        Bytes.read(B, Offset + I * Size, Size), Ty->getScalarType());
    Result =
        Ty->isVectorTy() ? B.CreateInsertElement(Result, Element, I) : Element;
  }
  return Result;
}

bool Gen::isOnlyRead(const Value *Pointer) {
  if (Pointer->getType()->getPointerAddressSpace() == AddressSpace::Constant)
    return true;
  SmallVector<const Value *, 4> Objects;
  getUnderlyingObjects(Pointer, Objects);
  return all_of(Objects, [](const Value *Object) {
    return isa<Argument>(Object) && cast<Argument>(Object)->onlyReadsMemory();
  });
}

Value *Gen::extractBytes(IRBuilderBase &B, Value *Vector, unsigned Offset,
                         llvm::Type *Ty) {
  ByteString Bytes;
  appendElements(B, Bytes, Vector);
  return readElements(B, Bytes, Offset, Ty);
}

static void appendLoads(IRBuilderBase &B, ByteString &Bytes,
                        const Location &From, llvm::Type *Ty) {
  unsigned Opcode =
      From.Flags & Access::Volatile ? G_GEN_VOLATILE_LOAD : G_GEN_LOAD;
  for (const Piece &P : getPieces(From, Ty))
    appendElements(
        B, Bytes,
        createIntrinsic(B, Opcode, getType(B, P), getAddress(B, From, P)));
}

/// Only aligned dwords make a vector message, so this loads those from the one
/// that \p From lies in, and shifts them into place. The last bytes come apart,
/// as a buffer may end within a dword.
static void appendShiftedLoads(IRBuilderBase &B, ByteString &Bytes,
                               const Location &From, unsigned Size) {
  llvm::Type *I32 = B.getInt32Ty();
  Value *Address = getAddress(B, From).front();
  Location Aligned = From;
  Aligned.Address = B.CreateAnd(Address, -4);
  Aligned.Offset = 0;
  Aligned.Alignment = Align(4);
  unsigned Count = Size / 4;
  ByteString Dwords;
  appendLoads(B, Dwords, Aligned, FixedVectorType::get(I32, Count));

  Value *Shift = B.CreateShl(B.CreateAnd(B.CreateTrunc(Address, I32), 3), 3);
  Value *Mask = B.CreateLShr(B.getInt32(~0u), Shift);
  auto Rotate = [&](unsigned N) {
    Value *Dword = Dwords.read(B, 4 * N, 4);
    return B.CreateIntrinsic(Intrinsic::fshr, I32, {Dword, Dword, Shift});
  };
  Value *Low = Rotate(0);
  for (unsigned N = 1; N != Count; ++N) {
    Value *High = Rotate(N);
    Bytes.append(B.CreateXor(B.CreateAnd(B.CreateXor(Low, High), Mask), High));
    Low = High;
  }
  // The last dword holds at least as many bytes of the run as its alignment.
  unsigned Done = 4 * Count - 4;
  if (Size % 4 && Size % 4 <= From.Alignment.value()) {
    Bytes.append(B.CreateTrunc(Low, B.getIntNTy(Size % 4 * 8)));
    Done += Size % 4;
  }
  Location Rest = From;
  Rest.Offset += Done;
  Rest.Alignment = commonAlignment(From.Alignment, Done);
  appendLoads(B, Bytes, Rest, FixedVectorType::get(B.getInt8Ty(), Size - Done));
}

Value *Gen::emitLoad(IRBuilderBase &B, const Location &From, llvm::Type *Ty) {
  // A shorter run takes no more messages as it is.
  constexpr unsigned MinShiftedBytes = 12;
  unsigned Size = getElementBytes(Ty) * getNumElements(Ty);
  ByteString Bytes;
  if (From.Space == Memory::Flat && From.IsOnlyRead && From.Alignment < 4 &&
      Size >= MinShiftedBytes)
    appendShiftedLoads(B, Bytes, From, Size);
  else
    appendLoads(B, Bytes, From, Ty);
  return readElements(B, Bytes, 0, Ty);
}

void Gen::emitStore(IRBuilderBase &B, const Location &To, Value *Data) {
  ByteString Bytes;
  appendElements(B, Bytes, Data);
  for (const Piece &P : getPieces(To, Data->getType())) {
    SmallVector<Value *, 8> Args = getAddress(B, To, P);
    Args.push_back(readElements(B, Bytes, P.Offset, getType(B, P)));
    createIntrinsic(B, G_GEN_STORE, B.getVoidTy(), Args);
  }
}

static Value *emitAtomic(IRBuilderBase &B, const Location &At, LSCOp Op,
                         Value *First, Value *Second) {
  SmallVector<Value *, 8> Args = getAddress(B, At);
  Args.append({B.getInt32(unsigned(Op)), First, Second});
  return createIntrinsic(B, G_GEN_ATOMIC, First->getType(), Args);
}

Value *Gen::emitAtomic(IRBuilderBase &B, const Location &At,
                       AtomicRMWInst::BinOp Op, Value *Data) {
  std::optional<LSCOp> Message = getAtomicMessage(Op);
  if (!Message || Data->getType()->isVectorTy() ||
      getElementBytes(Data->getType()) < 2)
    return nullptr;

  Value *None = PoisonValue::get(Data->getType());
  bool IsAdd = Op == AtomicRMWInst::Add;
  // These two need no data payload.
  if ((IsAdd || Op == AtomicRMWInst::Sub) &&
      match(Data, m_CombineOr(m_One(), m_AllOnes()))) {
    bool Up = IsAdd == match(Data, m_One());
    return ::emitAtomic(B, At, Up ? LSCOp::AtomicInc : LSCOp::AtomicDec, None,
                        None);
  }
  return ::emitAtomic(B, At, *Message, Data, None);
}

Value *Gen::emitCompareExchange(IRBuilderBase &B, const Location &At,
                                Value *Expected, Value *Desired) {
  if (getElementBytes(Expected->getType()) < 2)
    return nullptr;
  return ::emitAtomic(B, At, LSCOp::AtomicCAS, Expected, Desired);
}

void Gen::emitFence(IRBuilderBase &B, SyncScope::ID ID) {
  createFence(B, ID, AtomicOrdering::AcquireRelease);
}
