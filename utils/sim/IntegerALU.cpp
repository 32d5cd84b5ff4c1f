// Executes ALU instructions whose sources are integers or are only copied.
// Lanes are widened to 64 bits, as the hardware's wide internal results are.

#include "Error.h"
#include "Operands.h"
#include "Program.h"
#include <algorithm>

using namespace gensim;

namespace {
using Lanes = int64_t[MaxLanes];
} // namespace

GEN_SIM_VECTORIZED static void readSource(const Operands &Ops,
                                          const Operand &Op, int64_t *Out) {
  Ops.readBits(Op, Out);
  if (!Op.hasModifier())
    return;
  bool Inverts = Ops.I.isLogic();
  for (unsigned L = 0; L != Ops.Count; ++L) {
    uint64_t X = Out[L];
    if (Op.Absolute && isSigned(Op.Ty) && Out[L] < 0)
      X = -X;
    Out[L] = !Op.Negate ? X : Inverts ? ~X : -X;
  }
}

static int32_t &getAccHigh(const Operands &Ops, const Operand &Acc,
                           unsigned Lane) {
  return Ops.T
      .AccHigh[(Acc.Offset - AccRow * GRFBytes) / 4 + Lane * Acc.Stride];
}

static void readAcc(const Operands &Ops, int64_t *Out) {
  Operand Acc = Ops.I.getImplicitAcc();
  Ops.readBits(Acc, Out);
  for (unsigned L = 0; Acc.size() == 4 && L != Ops.Count; ++L)
    Out[L] = uint64_t(getAccHigh(Ops, Acc, L)) << 32 | uint32_t(Out[L]);
}

GEN_SIM_VECTORIZED static void writeWide(const Operands &Ops, const Operand &Op,
                                         const int64_t *Values) {
  Ops.writeBits(Op, Values);
  if (Op.isAcc() && Op.size() == 4)
    for (unsigned L : setBits(Ops.Enabled))
      getAccHigh(Ops, Op, L) = Values[L] >> 32;
}

static __int128 clampToType(__int128 Value, Type Ty) {
  __int128 Range = __int128(1) << (8 * sizeOf(Ty) - isSigned(Ty));
  return std::clamp<__int128>(Value, isSigned(Ty) ? -Range : 0, Range - 1);
}

void gensim::writeIntegers(const Operands &Ops, int64_t *Values) {
  const Instruction &I = Ops.I;
  writeWide(Ops, I.Dst, Values);
  if (!I.writesFlag())
    return;
  // The condition sees the result as the destination holds it.
  unsigned Bits = 8 * I.Dst.size();
  uint32_t Overflows = 0;
  for (unsigned L = 0; L != Ops.Count; ++L) {
    int64_t Kept = isSigned(I.Dst.Ty) ? signExtend(Values[L], Bits)
                                      : zeroExtend(Values[L], Bits);
    Overflows |= uint32_t(Kept != Values[L]) << L;
    Values[L] = I.Dst.Ty == Type::UQ ? Kept != 0 : Kept;
  }
  Ops.T.setFlag(I, Ops.Enabled,
                I.Cond == Condition::OV ? Overflows
                                        : Ops.compareWithZero(Values));
}

static void saturate(const Operands &Ops, int64_t *A, const int64_t *B) {
  const Instruction &I = Ops.I;
  auto Widen = [](const Operand &Op, int64_t X) {
    return Op.Ty == Type::UQ && !Op.Negate ? __int128(uint64_t(X)) : X;
  };
  for (unsigned L = 0; L != Ops.Count; ++L) {
    // A 64-bit sum has wrapped, so add again.
    __int128 Exact =
        I.Op == Opcode::Add
            ? Widen(I.Src[0], uint64_t(A[L]) - B[L]) + Widen(I.Src[1], B[L])
            : Widen(I.Src[0], A[L]);
    A[L] = int64_t(clampToType(Exact, I.Dst.Ty));
  }
}

static uint32_t reverseBits(uint32_t X) {
  uint32_t Reversed = 0;
  for (unsigned Bit : setBits(X))
    Reversed |= 1u << (31 - Bit);
  return Reversed;
}

static uint64_t evaluateTruthTable(uint8_t Table, uint64_t A, uint64_t B,
                                   uint64_t C) {
  auto Entry = [Table](unsigned Index) {
    return -uint64_t(Table >> Index & 1);
  };
  auto Choose = [](uint64_t Which, uint64_t Zero, uint64_t One) {
    return Zero ^ (Which & (Zero ^ One));
  };
  auto Half = [&](unsigned First) {
    return Choose(B, Choose(A, Entry(First), Entry(First + 1)),
                  Choose(A, Entry(First + 2), Entry(First + 3)));
  };
  return Choose(C, Half(0), Half(4));
}

static int64_t extractField(int64_t Value, unsigned Width, unsigned Offset,
                            bool Signed) {
  if (!Width)
    return 0;
  if (Signed)
    return signExtend(int32_t(Value) >> Offset, Width);
  return zeroExtend(uint32_t(Value) >> Offset, Width);
}

static int64_t dotBytes(const Instruction &I, uint64_t A, uint64_t B) {
  auto Byte = [](uint64_t X, const Operand &Op) -> int64_t {
    return isSigned(Op.Ty) ? int8_t(X) : uint8_t(X);
  };
  int64_t Sum = 0;
  for (unsigned Shift = 0; Shift != 32; Shift += 8)
    Sum += Byte(A >> Shift, I.Src[1]) * Byte(B >> Shift, I.Src[2]);
  return Sum;
}

/// Leaves the result in A.
GEN_SIM_VECTORIZED static void compute(const Operands &Ops,
                                       int64_t *__restrict A,
                                       const int64_t *__restrict B,
                                       int64_t *__restrict C) {
  using U = uint64_t;
  const Instruction &I = Ops.I;
  auto Each = [&, N = Ops.Count](auto Fn) {
    for (unsigned L = 0; L != N; ++L)
      A[L] = Fn(L);
  };
  unsigned Bits = 8 * I.Src[0].size();
  unsigned ShiftMask = Bits == 64 || I.Dst.size() == 8 ? 63 : 31;
  switch (I.Op) {
  case Opcode::Add:
    return Each([&](unsigned L) { return U(A[L]) + B[L]; });
  case Opcode::Add3:
    return Each([&](unsigned L) { return A[L] + B[L] + C[L]; });
  case Opcode::Avg:
    return Each([&](unsigned L) { return (A[L] + B[L] + 1) >> 1; });
  case Opcode::Mul:
    return Each([&](unsigned L) { return A[L] * B[L]; });
  case Opcode::Mad:
    return Each([&](unsigned L) { return A[L] + B[L] * C[L]; });
  case Opcode::Mac:
    readAcc(Ops, C);
    return Each([&](unsigned L) { return U(C[L]) + A[L] * B[L]; });
  case Opcode::Macl:
  case Opcode::Mach:
    // The accumulator holds the product with the low word of src1.
    readAcc(Ops, C);
    Each([&](unsigned L) { return C[L] + (U(A[L] * (B[L] >> 16)) << 16); });
    if (I.Op == Opcode::Macl)
      return;
    writeWide(Ops, I.getImplicitAcc(), A);
    return Each([&](unsigned L) { return A[L] >> 32; });
  case Opcode::Addc:
  case Opcode::Subb:
    for (unsigned L = 0; L != Ops.Count; ++L) {
      U X = uint32_t(A[L]), Y = uint32_t(B[L]);
      U Result = I.Op == Opcode::Addc ? X + Y : X - Y;
      A[L] = uint32_t(Result);
      C[L] = Result >> 32 & 1;
    }
    return writeWide(Ops, I.getImplicitAcc(), C);
  case Opcode::Dp4a:
    return Each([&](unsigned L) { return A[L] + dotBytes(I, B[L], C[L]); });
  case Opcode::Not:
    return Each([&](unsigned L) { return ~A[L]; });
  case Opcode::And:
    return Each([&](unsigned L) { return A[L] & B[L]; });
  case Opcode::Or:
    return Each([&](unsigned L) { return A[L] | B[L]; });
  case Opcode::Xor:
    return Each([&](unsigned L) { return A[L] ^ B[L]; });
  case Opcode::Bfn:
    return Each([&, Table = I.Function](unsigned L) {
      return evaluateTruthTable(Table, A[L], B[L], C[L]);
    });
  case Opcode::Shl:
    return Each([&](unsigned L) { return U(A[L]) << (B[L] & ShiftMask); });
  case Opcode::Shr:
    return Each([&](unsigned L) {
      return zeroExtend(A[L], ShiftMask + 1) >> (B[L] & ShiftMask);
    });
  case Opcode::Asr:
    return Each([&](unsigned L) { return A[L] >> (B[L] & ShiftMask); });
  case Opcode::Rol:
  case Opcode::Ror:
    return Each([&, Left = I.Op == Opcode::Rol](unsigned L) {
      U X = zeroExtend(A[L], Bits), By = Left ? B[L] : -U(B[L]);
      return X << (By & (Bits - 1)) | X >> (-By & (Bits - 1));
    });
  case Opcode::Lzd:
    return Each(
        [&](unsigned L) { return uint32_t(A[L]) ? __builtin_clz(A[L]) : 32; });
  case Opcode::Fbh:
    return Each([&](unsigned L) {
      uint32_t X = A[L] < 0 ? ~A[L] : A[L];
      return X ? __builtin_clz(X) : -1;
    });
  case Opcode::Fbl:
    return Each([&](unsigned L) { return __builtin_ffs(A[L]) - 1; });
  case Opcode::Cbit:
    return Each(
        [&](unsigned L) { return __builtin_popcount(zeroExtend(A[L], Bits)); });
  case Opcode::Bfrev:
    return Each([&](unsigned L) { return reverseBits(A[L]); });
  case Opcode::Bfe:
    return Each([&](unsigned L) {
      return extractField(C[L], A[L] & 31, B[L] & 31, isSigned(I.Dst.Ty));
    });
  case Opcode::Bfi1:
    return Each(
        [&](unsigned L) { return maskOfLanes(A[L] & 31) << (B[L] & 31); });
  case Opcode::Bfi2:
    return Each([&](unsigned L) {
      uint32_t Mask = A[L];
      U Field = Mask ? U(B[L]) << __builtin_ctz(Mask) : 0;
      return (Field & Mask) | (C[L] & ~Mask);
    });
  case Opcode::Sel:
    return Ops.select(I.Cond == Condition::None ? Ops.T.getPredicate(I)
                                                : Ops.compare<int64_t>(A, B),
                      A, B);
  case Opcode::Csel:
    return Ops.select(Ops.compareWithZero<int64_t>(C), A, B);
  default:
    return;
  }
}

void gensim::executeInteger(const Operands &Ops) {
  const Instruction &I = Ops.I;
  alignas(GRFBytes) Lanes Sources[3];
  int64_t *A = Sources[0], *B = Sources[1];
  for (unsigned N = 0; N != I.NumSources; ++N)
    readSource(Ops, I.Src[N], Sources[N]);
  if (I.Op == Opcode::Cmp || I.Op == Opcode::Cmpn)
    return Ops.writeComparison(Ops.compare(A, B));
  compute(Ops, A, B, Sources[2]);
  if (isFloat(I.Dst.Ty) && !I.IsRawMove)
    return writeIntegersAsFloats(Ops, A,
                                 I.Src[0].Ty == Type::UQ && !I.Src[0].Negate);
  if (I.Saturate)
    saturate(Ops, A, B);
  writeIntegers(Ops, A);
}

void gensim::executeALU(Thread &T, const Instruction &I, uint32_t Enabled) {
  Operands Ops(T, I, Enabled);
  if (isFloat(I.Src[0].Ty) && !I.IsRawMove)
    executeFloat(Ops);
  else
    executeInteger(Ops);
}

void gensim::resolveIndirect(Thread &T, const Instruction &I, uint32_t Enabled,
                             unsigned GRFCount, Footprint &Touched) {
  for (unsigned N = 0; N != 3; ++N) {
    const Operand &Op = N == 2 ? I.Dst : I.Src[N];
    if (!Op.isIndirect())
      continue;
    uint16_t *Offsets = T.IndirectOffsets[N];
    for (unsigned L = 0; L != I.ExecSize; ++L) {
      unsigned Register =
          Op.AddressRegister + (Op.AddressPerRow ? L / Op.Width : 0);
      Offsets[L] = readAs<uint16_t>(T.row(AddressRow) + Register * 2) +
                   Op.AddressOffset + Op.getLaneOffset(L);
      // Even an idle lane reads its register, but it writes none.
      bool Idle = !(Enabled >> L & 1);
      if (Idle && &Op == &I.Dst)
        continue;
      if (Offsets[L] + Op.size() > GRFCount * GRFBytes)
        failInLane(L, "a0.%u points outside the GRFs, at byte %u", Register,
                   Offsets[L]);
      if (Idle)
        continue;
      if (Offsets[L] % Op.size())
        failInLane(L, "a0.%u points at the unaligned byte %u", Register,
                   Offsets[L]);
      addAccess(N == 2 ? Touched.Writes : Touched.Reads, Offsets[L], Op.size());
    }
    if (Op.AddressPerRow)
      continue;
    auto GetRow = [&](unsigned Lane) { return Offsets[Lane] / GRFBytes; };
    require(GetRow(I.ExecSize - 1) - GetRow(0) < 2,
            "illegal region: an operand spans at most two GRFs");
  }
}
