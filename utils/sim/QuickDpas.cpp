// The quick form of Dpas.cpp, for factors that are bytes, hf or bf. A Vector
// holds a row of the result.

#include "QuickForms.h"
#include "Vectors.h"
#include <cfloat>

using namespace gensim;

/// Each stage takes a GRF of src1, and a dword of each row of src2.
static constexpr unsigned MaxRows = 8, Stages = 8;

GEN_SIM_HELPER static void multiplyBytes(Thread &T, const Instruction &I) {
  constexpr unsigned Depth = 4 * Stages;
  const unsigned Rows = I.Function;
  int32_t A[MaxRows * Depth];
  for (unsigned N = 0; N != Rows * Depth; N += VectorLanes) {
    const uint8_t *From = T.Registers + I.Src[2].Offset + N;
    storeVector(A + N, isSigned(I.Src[2].Ty)
                           ? convert<int32_t>(loadVector<int8_t>(From))
                           : convert<int32_t>(loadVector<uint8_t>(From)));
  }
  Vector<int32_t> B[Depth];
  for (unsigned K = 0; K != Depth; ++K) {
    auto Top = loadVector<uint32_t>(T.row(I.Src[1].row() + K / 4))
               << (24 - K % 4 * 8);
    B[K] = isSigned(I.Src[1].Ty) ? Vector<int32_t>(Top) >> 24
                                 : Vector<int32_t>(Top >> 24);
  }
  Vector<uint32_t> Sums[MaxRows];
  for (unsigned Row = 0; Row != Rows; ++Row) {
    Vector<int32_t> Sum = {};
    for (unsigned K = 0; K != Depth; ++K)
      Sum += A[Row * Depth + K] * B[K];
    Sums[Row] = Vector<uint32_t>(Sum);
    if (!I.Src[0].isNull())
      Sums[Row] += loadVector<uint32_t>(T.row(I.Src[0].row() + Row));
  }
  std::memcpy(T.row(I.Dst.row()), Sums, Rows * GRFBytes);
}

/// Returns false, having done nothing, if a result is a NaN.
GEN_SIM_HELPER static bool multiplyWords(Thread &T, const Instruction &I) {
  constexpr unsigned Depth = 2 * Stages;
  const unsigned Rows = I.Function;
  const Type Ty = I.Src[1].Ty;
  bool Flushes = Ty == Type::BF && !(T.getControl() & KeepSystolicDenormals);
  auto Decode = [&](Vector<uint32_t> Words) GEN_SIM_INLINE {
    Vector<float> X = decodeWords(Words, Ty);
    if (!Flushes)
      return X;
    return __builtin_elementwise_abs(X) < FLT_MIN ? Vector<float>{} : X;
  };
  auto ReadRow = [&](const Operand &Op, unsigned Row) GEN_SIM_INLINE {
    const uint8_t *From =
        T.Registers + Op.Offset + Row * VectorLanes * Op.size();
    return Op.Ty == Type::F
               ? loadVector<float>(From)
               : Decode(convert<uint32_t>(loadVector<uint16_t>(From)));
  };

  double A[MaxRows][Depth];
  Vector<float> Sums[MaxRows];
  for (unsigned Row = 0; Row != Rows; ++Row) {
    storeVector(A[Row], convert<double>(ReadRow(I.Src[2], Row)));
    Sums[Row] = I.Src[0].isNull() ? Vector<float>{} : ReadRow(I.Src[0], Row);
  }
  for (unsigned Stage = 0; Stage != Stages; ++Stage) {
    auto Pairs = loadVector<uint32_t>(T.row(I.Src[1].row() + Stage));
    Vector<double> Even = convert<double>(Decode(Pairs));
    Vector<double> Odd = convert<double>(Decode(Pairs >> 16));
    for (unsigned Row = 0; Row != Rows; ++Row)
      Sums[Row] =
          convert<float>(convert<double>(Sums[Row]) + A[Row][2 * Stage] * Even +
                         A[Row][2 * Stage + 1] * Odd);
  }
  // The general form decides which NaN a result is.
  for (unsigned Row = 0; Row != Rows; ++Row)
    if (toBits(isNaN(Sums[Row])))
      return false;
  for (unsigned Row = 0; Row != Rows; ++Row) {
    uint8_t *To = T.Registers + I.Dst.Offset + Row * VectorLanes * I.Dst.size();
    if (I.Dst.Ty == Type::F)
      storeVector(To, Sums[Row]);
    else
      storeVector(To, convert<uint16_t>(encodeWords(Sums[Row], Ty)));
  }
  return true;
}

GEN_SIM_QUICK static uint32_t execute(Thread &T, const Instruction &I,
                                      uint32_t Lanes) {
  if (Lanes != AllVectorLanes)
    return Lanes;
  if (I.Src[1].ElementBits == 8)
    multiplyBytes(T, I);
  else if (!multiplyWords(T, I))
    return Lanes;
  return 0;
}

QuickFunction gensim::getQuickDpas(const Instruction &I) {
  auto HasFactors = [&](unsigned Bits) {
    return I.Src[1].ElementBits == Bits && I.Src[2].ElementBits == Bits;
  };
  auto IsInteger = [](const Operand &Op) {
    return Op.isNull() || !isFloat(Op.Ty);
  };
  bool HasBytes = HasFactors(8) && IsInteger(I.Dst) && IsInteger(I.Src[0]);
  return HasBytes || HasFactors(16) ? execute : nullptr;
}
