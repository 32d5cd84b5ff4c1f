// Executes dpas: dst[M x 16] = src0 + src2[M x K] * src1[K x 16].

#include "Numerics.h"
#include "Thread.h"
#include <algorithm>
#include <cfloat>
#include <cmath>

using namespace gensim;

namespace {

constexpr unsigned Columns = 16, MaxRows = 8, MaxDepth = 64, Stages = 8;

/// Doubles hold every element exactly, and every integer sum as well.
class Multiplier {
public:
  Multiplier(Thread &T, const Instruction &I)
      : T(T), I(I), Depth(getDpasDepth(I)) {}

  void run(uint32_t Enabled);

private:
  double readElement(const Operand &Op, unsigned Bit, unsigned Bits) const;
  void readFactors();
  void multiplyRow(unsigned Row);

  Thread &T;
  const Instruction &I;
  unsigned Depth;
  double A[MaxRows][MaxDepth], B[MaxDepth][Columns], Sums[MaxRows][Columns];
};

} // namespace

GEN_SIM_INLINE inline double
Multiplier::readElement(const Operand &Op, unsigned Bit, unsigned Bits) const {
  const uint8_t *At = T.Registers + Op.Offset + Bit / 8;
  if (Op.Ty == Type::HF)
    return decodeHalf(readAs<uint16_t>(At));
  if (Op.Ty == Type::F)
    return readAs<float>(At);
  uint64_t Raw = readSized(At, (Bits + 7) / 8) >> Bit % 8;
  if (!isFloat(Op.Ty))
    return isSigned(Op.Ty) ? signExtend(Raw, Bits)
                           : int64_t(zeroExtend(Raw, Bits));
  double Value = decodeFloat(Op.Ty == Type::TF32 ? Raw & ~0x1FFF : Raw, Op.Ty);
  bool Flushes = !(T.getControl() & KeepSystolicDenormals);
  return Flushes && std::fabs(Value) < FLT_MIN ? 0 : Value;
}

void Multiplier::readFactors() {
  unsigned ABits = I.Src[2].ElementBits, BBits = I.Src[1].ElementBits;
  for (unsigned Row = 0; Row != I.Function; ++Row)
    for (unsigned K = 0; K != Depth; ++K)
      A[Row][K] = readElement(I.Src[2], (Row * Depth + K) * ABits, ABits);
  // A dword of B holds successive rows of one column.
  for (unsigned K = 0; K != Depth; ++K) {
    unsigned First = K * BBits / 32 * GRFBytes * 8 + K * BBits % 32;
    for (unsigned Column = 0; Column != Columns; ++Column)
      B[K][Column] = readElement(I.Src[1], First + Column * 32, BBits);
  }
}

void Multiplier::multiplyRow(unsigned Row) {
  const Operand &C = I.Src[0];
  double Sum[Columns];
  unsigned Bits = C.size() * 8;
  for (unsigned Column = 0; Column != Columns; ++Column)
    Sum[Column] =
        C.isNull() ? 0 : readElement(C, (Row * Columns + Column) * Bits, Bits);
  // Each stage of the array adds its products and rounds to f.
  bool Rounds = isFloat(I.Dst.Ty);
  for (unsigned Stage = 0, K = 0; Stage != Stages; ++Stage) {
    for (unsigned End = K + Depth / Stages; K != End; ++K)
      for (unsigned Column = 0; Column != Columns; ++Column)
        Sum[Column] += A[Row][K] * B[K][Column];
    for (unsigned Column = 0; Rounds && Column != Columns; ++Column)
      Sum[Column] = float(Sum[Column]);
  }
  std::copy_n(Sum, Columns, Sums[Row]);
}

void Multiplier::run(uint32_t Enabled) {
  readFactors();
  for (unsigned Row = 0; Row != I.Function; ++Row)
    multiplyRow(Row);
  Type Ty = I.Dst.Ty;
  for (unsigned Row = 0; Row != I.Function; ++Row) {
    for (unsigned Column : setBits(Enabled)) {
      double Sum = Sums[Row][Column];
      writeSized(T.Registers + I.Dst.Offset +
                     (Row * Columns + Column) * sizeOf(Ty),
                 sizeOf(Ty), isFloat(Ty) ? encodeFloat(Sum, Ty) : int64_t(Sum));
    }
  }
}

void gensim::executeDpas(Thread &T, const Instruction &I, uint32_t Enabled) {
  Multiplier(T, I).run(Enabled);
}
