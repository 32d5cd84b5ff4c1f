// The rules that hardware does not enforce but needs: operand regions, types
// and the workarounds that are on by default.

#include "Rules.h"
#include "Error.h"
#include <algorithm>

using namespace gensim;

static void requireRegion(bool Holds, const char *Rule) {
  if (!Holds)
    fail("illegal region: %s", Rule);
}

static void requireOperand(bool Holds, const char *Rule) {
  if (!Holds)
    fail("illegal operand: %s", Rule);
}

static bool hasType(const Instruction &I, Type Ty) {
  return anyOperand(I, [&](const Operand &Op) { return Op.Ty == Ty; });
}

static bool hasSize(const Instruction &I, unsigned Size) {
  return anyOperand(I, [&](const Operand &Op) { return Op.size() == Size; });
}

/// Returns the size of the execution type: the widest source, at least a word.
static unsigned getExecutionBytes(const Instruction &I) {
  unsigned Bytes = 2;
  for (unsigned N = 0; N != I.NumSources; ++N)
    Bytes = std::max(Bytes, I.Src[N].size());
  return Bytes;
}

static bool isMixedFloat(const Instruction &I) {
  return hasType(I, Type::F) && (hasType(I, Type::HF) || hasType(I, Type::BF));
}

static bool isScalar(const Operand &Op) { return Op.isImm() || !Op.Stride; }

static unsigned getEnd(const Operand &Op, unsigned Lanes) {
  return Op.byteInRow() + Op.getLaneOffset(Lanes - 1) + Op.size();
}

static bool overlap(unsigned A, unsigned ASize, unsigned B, unsigned BSize) {
  return ASize && BSize && A < B + BSize && B < A + ASize;
}

static void checkExtent(const Instruction &I, const Operand &Op) {
  if (Op.isImm() || Op.isIndirect())
    return;
  unsigned End = getEnd(Op, I.ExecSize);
  // A null destination has a stride only to satisfy the other rules.
  if (Op.isNull() && &Op == &I.Dst)
    End = Op.byteInRow() + I.ExecSize * Op.size();
  requireRegion(End <= 2 * GRFBytes, "an operand spans at most two GRFs");
  requireRegion(Op.Offset % Op.size() == 0,
                "an operand is aligned to its type");
  if (Op.row() == FlagRow)
    requireRegion(End <= Op.byteInRow() / 4 * 4 + 4,
                  "an operand stays in one flag register");
  else if (Op.row() > FlagRow && !Op.isNull())
    requireRegion(End <= (Op.row() == ScalarRow ? 64u : 32u),
                  "an operand stays inside its architecture register");
}

static void checkSourceRegion(const Instruction &I, const Operand &Op) {
  unsigned V = Op.VStride, W = Op.Width, H = Op.HStride;
  requireRegion(W <= I.ExecSize, "the width exceeds the execution size");
  requireRegion(W != 1 || !H, "a width of 1 needs a horizontal stride of 0");
  if (Op.AddressPerRow) {
    requireRegion(
        !isFloat(Op.Ty) && Op.size() != 8 && &Op == I.Src,
        "per-lane addresses are for an integer src0 of up to 32 bits");
    requireRegion(Op.AddressRegister + I.ExecSize / W <= 16,
                  "a0 has 16 addresses");
    return;
  }
  requireRegion(W != I.ExecSize || !H || V == W * H,
                "a single row needs a vertical stride of width times stride");
  requireRegion(V || H || W == 1, "a scalar has a width of 1");
  for (unsigned Lane = 0; Op.isGRF() && Lane != I.ExecSize; Lane += W)
    requireRegion((Op.Offset + Op.getLaneOffset(Lane)) / GRFBytes ==
                      (Op.Offset + Op.getLaneOffset(Lane + W - 1)) / GRFBytes,
                  "a row stays in one GRF");
}

/// Whether each lane of \p Op lies where that lane of the destination does.
/// Beside floats, packed halves count as spread to dwords.
static bool isLaneAligned(const Instruction &I, const Operand &Op) {
  auto GetPlace = [&](const Operand &X) {
    unsigned Scale =
        isMixedFloat(I) && isFloat(X.Ty) && X.size() == 2 && X.Stride == 1 ? 2
                                                                           : 1;
    unsigned Start = X.byteInRow() * Scale % GRFBytes;
    if (X.Ty == Type::BF)
      Start &= ~3u;
    return std::make_pair(Start, X.Stride * int(X.size() * Scale));
  };
  auto Source = GetPlace(Op), Dest = GetPlace(I.Dst);
  return Source.second == Dest.second &&
         (Source.first == Dest.first || Op.isIndirect() || I.Dst.isIndirect());
}

static void checkLaneAlignment(const Instruction &I) {
  if (I.NumSources == 3)
    requireRegion(
        isScalar(I.Src[2]) || isLaneAligned(I, I.Src[2]),
        "src2 is a scalar or has the destination's stride and offset");
  if (!isFloat(I.Dst.Ty) && !hasSize(I, 8))
    return;
  for (unsigned N = 0; N != I.NumSources; ++N)
    requireRegion(isScalar(I.Src[N]) || isLaneAligned(I, I.Src[N]),
                  "with a float destination or a 64-bit type, a source is a "
                  "scalar or has the destination's stride and offset");
}

static bool isPlainCopy(const Instruction &I) {
  const Operand &Src = I.Src[0];
  return I.Op == Opcode::Mov && !I.Saturate && !Src.hasModifier() &&
         !isVectorImmediate(Src.Ty) &&
         (Src.Ty == I.Dst.Ty || (!isFloat(Src.Ty) && !isFloat(I.Dst.Ty) &&
                                 Src.size() == I.Dst.size()));
}

static void checkNarrowDestination(const Instruction &I) {
  const Operand &Dst = I.Dst;
  unsigned Bytes = getExecutionBytes(I);
  bool HalfWithInteger =
      hasType(I, Type::HF) && isFloat(Dst.Ty) != isFloat(I.Src[0].Ty);
  if (HalfWithInteger)
    Bytes = 4;
  else if (Bytes <= Dst.size() || isMixedFloat(I) ||
           (Dst.size() == 1 && isPlainCopy(I)))
    return;
  requireRegion(
      Dst.VStride * Dst.size() % Bytes == 0,
      "a narrow destination has the stride of the execution type or more");
  // A byte may be any of its lane (vISA's supportsByteDestinationSubreg2Or3).
  requireRegion(Dst.isIndirect() || Dst.size() == 1 || Dst.Offset % Bytes == 0,
                "a narrow destination is aligned to the execution type");
}

/// A destination with less than a dword for each lane can gather strided bytes
/// and words only from the matching place in their GRF.
static void checkPacking(const Instruction &I, const Operand &Src) {
  const Operand &Dst = I.Dst;
  unsigned DstStep = Dst.VStride * Dst.size();
  if (DstStep >= 4 || Src.size() >= 4 || !Src.isGRF() || !Dst.isDirect() ||
      isFloat(Dst.Ty))
    return;
  unsigned Step = (Src.Width == 1 ? Src.VStride : Src.HStride) * Src.size();
  if (Src.Stride < 0)
    requireRegion(Dst.Offset % 4 == 0,
                  "packing several rows needs a dword-aligned destination");
  if (Step < 2 * DstStep)
    return;
  unsigned Ratio = Step / DstStep;
  requireRegion(Src.Stride >= 0 && Ratio <= (Src.size() == 1 ? 4u : 2u) &&
                    Dst.byteInRow() % (GRFBytes / Ratio) / DstStep ==
                        Src.byteInRow() / Step,
                "a strided byte or word source is packed only from the place "
                "that matches the destination");
}

/// An instruction that writes two GRFs runs as two halves.
static void checkHalves(const Instruction &I, const Operand &Src) {
  const Operand &Dst = I.Dst;
  if (!Dst.isGRF() || !Src.isGRF() || getEnd(Dst, I.ExecSize) <= GRFBytes)
    return;
  if (!overlap(Dst.row(), 2, Src.row(), 2))
    return;
  unsigned Half = I.ExecSize / 2;
  for (unsigned Early = 0; Early != Half; ++Early)
    for (unsigned Late = Half; Late != I.ExecSize; ++Late)
      requireRegion(!overlap(Dst.Offset + Dst.getLaneOffset(Early), Dst.size(),
                             Src.Offset + Src.getLaneOffset(Late), Src.size()),
                    "the second half reads what the first half writes");
}

static void checkRegions(const Instruction &I) {
  requireRegion(I.Dst.VStride, "the destination stride is 0");
  checkExtent(I, I.Dst);
  for (unsigned N = 0; N != I.NumSources; ++N) {
    const Operand &Src = I.Src[N];
    requireOperand(!Src.isNull() || I.Dst.isNull(), "a source is null");
    if (isVectorImmediate(Src.Ty))
      requireRegion(I.Dst.Offset % 16 == 0 &&
                        I.Dst.VStride * I.Dst.size() == Src.size(),
                    "a vector immediate needs a 16-byte aligned destination "
                    "with the stride of its elements");
    if (!Src.isImm() && I.NumSources != 3)
      checkSourceRegion(I, Src);
    checkExtent(I, Src);
  }
  if (I.ExecSize == 1)
    return;
  checkLaneAlignment(I);
  checkNarrowDestination(I);
  for (unsigned N = 0; N != I.NumSources; ++N) {
    checkPacking(I, I.Src[N]);
    checkHalves(I, I.Src[N]);
  }
}

static void checkTypes(const Instruction &I) {
  const OpcodeInfo &Info = getOpcodeInfo(I.Op);
  bool Float = isFloat(I.Src[0].Ty);
  requireOperand(Float ? Info.TakesFloats : Info.TakesIntegers,
                 "the opcode does not take this source type");
  requireOperand(
      !anySource(I, [&](const Operand &Op) { return isFloat(Op.Ty) != Float; }),
      "sources mix floats and integers");
  requireOperand(isFloat(I.Dst.Ty) == Float || I.Op == Opcode::Mov ||
                     I.Op == Opcode::Cmp || I.Op == Opcode::Cmpn ||
                     I.Op == Opcode::Add,
                 "the opcode does not convert between floats and integers");
  for (unsigned N = 1; N < I.NumSources; ++N)
    requireOperand(I.Src[N].size() != 1, "src1 and src2 are never bytes");
  if (I.Src[0].size() == 1 && isFloat(I.Dst.Ty))
    requireOperand(I.ExecSize != 1 &&
                       (!isScalar(I.Src[0]) || I.Src[0].AddressPerRow),
                   "no direct conversion from a scalar byte to a float");
  if (hasSize(I, 8)) {
    requireOperand(!hasSize(I, 1) && !hasType(I, Type::HF),
                   "no direct conversion between 64 bits and a byte or hf");
    requireOperand(I.Op == Opcode::Mov || !hasType(I, Type::DF) ||
                       !anySource(I, [](auto &Op) { return Op.size() != 8; }),
                   "df mixes with other types only in mov");
  }
  if (!Float && hasSize(I, 8))
    requireOperand(I.Op == Opcode::Mov || I.Op == Opcode::Add ||
                       I.Op == Opcode::Shl || I.Op == Opcode::Shr ||
                       I.Op == Opcode::Asr || I.Op == Opcode::Rol ||
                       I.Op == Opcode::Ror,
                   "64-bit integers have only mov, add, shifts and rotates");
  if (isFloat(I.Dst.Ty) || hasSize(I, 8))
    requireOperand(
        I.ExecSize == 1 || !anyOperand(I,
                                       [](const Operand &Op) {
                                         return Op.isDirect() &&
                                                Op.row() >= FlagRow &&
                                                Op.row() != ScalarRow;
                                       }),
        "float and 64-bit operations take no architecture register but acc");
  if (hasType(I, Type::BF)) {
    requireOperand(hasType(I, Type::F) && !hasType(I, Type::HF) &&
                       I.ExecSize <= 16,
                   "bf appears only beside f, at SIMD16 or less");
    requireOperand(I.ExecSize == 1 || !anySource(I,
                                                 [](const Operand &Op) {
                                                   return Op.Ty == Type::BF &&
                                                          isScalar(Op);
                                                 }),
                   "bf is never broadcast");
  }
}

static void checkIntegerMultiply(const Instruction &I) {
  const Operand &Left = I.Src[I.NumSources - 2];
  const Operand &Right = I.Src[I.NumSources - 1];
  requireOperand(Right.size() < 4, "the second factor has at most 16 bits");
  if (Left.size() == 4 && I.Op != Opcode::Mac)
    requireOperand(
        !Left.hasModifier() && !Right.hasModifier(),
        "a product of a dword and a word has no modifier on a factor");
  if (I.Op != Opcode::Mul)
    return;
  requireOperand(!Left.isAcc() && !Right.isAcc(),
                 "an integer mul has no accumulator source");
  if (Left.size() == 4)
    requireOperand(!I.Saturate && I.Cond == Condition::None,
                   "a dword mul has no saturation and no condition");
}

static void checkOpcode(const Instruction &I) {
  bool HasCondition = I.Cond != Condition::None;
  bool Predicated = I.Pred != Predicate::None;
  switch (I.Op) {
  case Opcode::Mul:
  case Opcode::Mac:
  case Opcode::Mad:
    if (!isFloat(I.Src[0].Ty))
      checkIntegerMultiply(I);
    break;
  case Opcode::Sel:
    requireOperand(HasCondition != Predicated,
                   "sel has either a predicate or a condition");
    break;
  case Opcode::Csel:
    requireOperand(!Predicated, "csel has no predicate");
    [[fallthrough]];
  case Opcode::Cmp:
  case Opcode::Cmpn:
    requireOperand(HasCondition, "a comparison needs a condition");
    break;
  case Opcode::Math:
  case Opcode::Madm:
    requireOperand(
        !anySource(I, [&](const Operand &Op) { return Op.Ty != I.Dst.Ty; }) &&
            (I.Dst.Ty == Type::F ||
             I.Dst.Ty == (I.isMacro() ? Type::DF : Type::HF)),
        "math has one type: f, hf, or df in the IEEE macros");
    requireOperand((I.Dst.isGRF() || I.Dst.isIndirect()) &&
                       !anySource(I, [](auto &Op) { return Op.isAcc(); }),
                   "math works on GRFs");
    break;
  case Opcode::Mach:
  case Opcode::Macl:
  case Opcode::Addc:
  case Opcode::Subb:
    requireOperand(I.Dst.size() == 4 && !I.Dst.isIndirect(),
                   "the destination is a dword, addressed directly");
    break;
  case Opcode::Rol:
  case Opcode::Ror:
    requireOperand(I.Dst.size() == I.Src[0].size() && I.Dst.size() != 1,
                   "a rotate keeps the size of its source, a word or more");
    break;
  default:
    break;
  }
  if (I.isLogic())
    requireOperand(!anySource(I, [](auto &Op) { return Op.Absolute; }),
                   "logic takes no (abs)");
  requireOperand(I.Dst.isNull() || I.Dst.row() < ChannelEnableRow ||
                     I.Dst.isIndirect(),
                 "the destination is read-only");
}

/// From vISA's canDstBeAcc and canSrcBeAcc.
static void checkAccumulators(const Instruction &I, const Device &Dev) {
  auto IsAcc = [](const Operand &Op) { return Op.isAcc(); };
  if (!anyOperand(I, IsAcc))
    return;
  requireOperand(Dev.Gen == Generation::XeHPC ||
                     !anyOperand(I,
                                 [](const Operand &Op) {
                                   return Op.isAcc() && Op.Ty == Type::DF;
                                 }),
                 "only Xe-HPC keeps df in an accumulator");
  requireOperand((I.Op < Opcode::Fbh || I.Op > Opcode::Cbit) &&
                     I.Op < Opcode::Bfrev,
                 "bit-field and bit-count instructions take no accumulator");
  requireOperand(!I.Dst.isAcc() || (I.Op != Opcode::Shl && I.Op != Opcode::Cmp),
                 "the result of shl or cmp goes to no accumulator");
  requireOperand(I.NumSources != 3 || !I.Src[2].isAcc() || isFloat(I.Src[2].Ty),
                 "an accumulator in src2 is a float");
}

static void checkWorkarounds(const Instruction &I, const Device &Dev) {
  const Operand &Dst = I.Dst, &Src0 = I.Src[0], &Src1 = I.Src[1];
  bool HalfMath = I.Op == Opcode::Math && Dst.Ty == Type::HF && I.ExecSize > 1;
  require(!HalfMath || !isScalar(Src0),
          "Wa_22016140776: hf math takes no scalar source");
  if (Dev.Gen == Generation::Xe3)
    return;
  require(
      I.Op != Opcode::Sel || Dst.size() != 2 || isFloat(Dst.Ty) ||
          getExecutionBytes(I) != 4 || Dst.Offset % 8 == 0,
      "Wa_18027439769: a word destination of a dword sel is 8-byte aligned");
  bool ByteFromWord =
      Dst.size() == 1 && !Dst.isNull() && Src1.isDirect() && Src1.size() == 2;
  require(!ByteFromWord || Dst.VStride <= 2 || Src1.Offset % 4 == 0,
          "Wa_14017715663: a byte destination of stride 4 takes no word src1 "
          "at an odd subregister");
  if (Dev.Gen == Generation::Xe2) {
    require(!ByteFromWord || Dst.Stride != 2 || Src1.Stride != 2,
            "Wa_16012383669: a byte destination of stride 2 takes no word src1 "
            "of stride 2");
    return;
  }
  require(Src0.Ty != Type::HF || I.Op != Opcode::Mov || isFloat(Dst.Ty) ||
              Dst.size() == 1,
          "noHFToInteger: hf converts to an integer through f");
  require(!HalfMath || ((Dst.Stride != 1 || !Dst.byteInRow()) &&
                        (Src0.Stride != 1 || !Src0.byteInRow())),
          "Wa_22011647401: packed hf math operands start on a GRF");
}

static void checkDpas(const Instruction &I) {
  const Operand &Dst = I.Dst, &C = I.Src[0], &B = I.Src[1], &A = I.Src[2];
  requireOperand(I.ExecSize == 16 && I.Pred == Predicate::None,
                 "dpas is SIMD16 and has no predicate");
  requireOperand(Dst.isGRF() && (C.isGRF() || C.isNull()) && B.isGRF() &&
                     A.isGRF(),
                 "dpas works on GRFs");
  auto IsSum = [&](const Operand &Op) {
    if (!isFloat(B.Ty))
      return Op.size() == 4;
    return Op.Ty == Type::F || (Op.Ty == B.Ty && Op.size() == 2);
  };
  requireOperand(IsSum(Dst) && (C.isNull() || IsSum(C)) &&
                     (isFloat(B.Ty)
                          ? A.Ty == B.Ty && B.Ty != Type::F && B.Ty != Type::DF
                          : A.size() == 1 && B.size() == 1),
                 "dpas does not take these types");
  unsigned RowBytes = getDpasDepth(I) * A.ElementBits / 8;
  requireRegion(!Dst.byteInRow() && !C.byteInRow() && !B.byteInRow() &&
                    A.byteInRow() % RowBytes == 0,
                "dpas operands start on a GRF, and src2 on a row");
  requireRegion(
      !overlap(Dst.Offset, getDpasBytes(I, Dst), B.Offset, getDpasBytes(I, B)),
      "the destination of dpas overlaps src1");
}

static void checkSend(const Instruction &I, const Device &Dev) {
  const Message &M = I.Msg;
  unsigned Dst = I.Dst.row(), Src0 = I.Src[0].row(), Src1 = I.Src[1].row();
  requireOperand(!I.Wait.SrcTokens && !I.Wait.DstTokens,
                 "a send carries no .src or .dst wait");
  requireOperand((I.Src[0].isGRF() || M.Gathers) &&
                     (I.Src[1].isGRF() || I.Src[1].isNull()) &&
                     (I.Dst.isGRF() || I.Dst.isNull()),
                 "a send works on GRFs");
  if (M.Gathers) {
    requireRegion(I.Src[0].byteInRow() + M.Src0Length <= GRFBytes,
                  "the list of registers stays inside s0");
    return;
  }
  requireRegion(!overlap(Src0, M.Src0Length, Src1, M.Src1Length),
                "the two payloads of a send overlap");
  if (Dev.Gen == Generation::XeHPC && M.Kind != MessageKind::Fence)
    require(!overlap(Dst, M.DstLength, Src0, M.Src0Length) &&
                !overlap(Dst, M.DstLength, Src1, M.Src1Length),
            "WaDisableSendSrcDstOverlap: the destination overlaps a payload");
}

void gensim::checkRules(const Instruction &I, const Device &Dev) {
  requireRegion(I.ChannelOffset % I.ExecSize == 0,
                "the channel offset is a multiple of the execution size");
  if (I.Pred != Predicate::None || I.writesFlag())
    requireRegion(I.Flag % 2 * 16 + I.ChannelOffset + I.ExecSize <= 32,
                  "the lanes stay in one flag register");
  requireOperand(I.Wait.SetToken < 0 || I.Form == Format::Send ||
                     I.Form == Format::Dpas,
                 "only send and dpas set a token");
  if (I.Form == Format::ALU) {
    checkTypes(I);
    checkOpcode(I);
    checkRegions(I);
    checkAccumulators(I, Dev);
    checkWorkarounds(I, Dev);
  } else if (I.Form == Format::Dpas) {
    checkDpas(I);
  } else if (I.Form == Format::Send) {
    checkSend(I, Dev);
  } else if (I.is(SyncFunction::Barrier)) {
    require((I.Src[0].isImm() || I.Src[0].isNull()) &&
                I.Src[0].Imm < NumBarriers,
            "named barriers are not modelled");
  } else if (I.Form == Format::Branch) {
    requireOperand((I.Dst.isNull() || I.Dst.isGRF()) &&
                       (!I.NumSources || I.Src[0].isGRF()),
                   "a branch works on GRFs");
  }
}

void gensim::checkIndirectSource(const Instruction &I, const uint16_t *Offsets,
                                 const Device &Dev) {
  const Operand &Src = I.Src[0];
  if (Dev.Gen == Generation::Xe3 || !Src.isIndirect() || Src.AddressPerRow ||
      I.Dst.isNull() || getEnd(I.Dst, I.ExecSize) <= GRFBytes)
    return;
  require(Offsets[0] / GRFBytes == Offsets[I.ExecSize / 2 - 1] / GRFBytes,
          "Wa_13010473643: an indirect src0 crosses a GRF in the first of two "
          "passes");
}

void gensim::checkFirstInstruction(const Instruction &I, const Device &Dev) {
  if (Dev.Gen == Generation::XeHPC)
    require(I.NoMask, "needEmaskSetupProlog: the first instruction is NoMask");
  else
    require(!I.Atomic, "Wa_18042479026: the first instruction is not {Atomic}");
}

static bool isFlat(const Instruction &I, const Operand &Op) {
  unsigned Step = I.Dst.VStride * I.Dst.size();
  return Op.Stride * int(Op.size()) == int(Step) &&
         Op.byteInRow() == I.Dst.byteInRow() &&
         Step % getExecutionBytes(I) == 0;
}

void gensim::checkIntegerNeighbours(const Instruction &Previous,
                                    const Instruction &I) {
  auto IsMul = [](Opcode Op) { return Op == Opcode::Mul || Op == Opcode::Mac; };
  auto IsMach = [](Opcode Op) {
    return Op == Opcode::Mach || Op == Opcode::Macl;
  };
  const Operand &Before = Previous.Src[1], &Now = I.Src[1];
  if ((!IsMul(I.Op) && !IsMach(I.Op)) || !Before.isGRF() || !Now.isGRF() ||
      !isFlat(I, Now) ||
      !overlap(Before.row(), countGRFs(getEnd(Before, Previous.ExecSize)),
               Now.row(), countGRFs(getEnd(Now, I.ExecSize))))
    return;
  bool SameClass = IsMul(I.Op) ? IsMul(Previous.Op) : IsMach(Previous.Op);
  if (SameClass ? !isFlat(Previous, Before)
                : IsMach(I.Op) && !IsMul(Previous.Op))
    fail("Wa_18035690555: shares the GRF of src1 with the integer instruction "
         "before it, `%s`",
         Previous.str().c_str());
}

/// Whether the float pipe moves the sources over its other bus.
static bool usesSecondBus(const Instruction &I) {
  if (I.Src[0].Ty == Type::DF)
    return I.Dst.Ty == Type::F;
  if (I.Src[0].Ty != Type::HF || I.Dst.Ty != Type::HF || I.Saturate ||
      anySource(I, [](const Operand &Op) { return Op.hasModifier(); }))
    return false;
  if (I.Op == Opcode::Sel)
    return I.Cond == Condition::None || I.Cond == Condition::GE ||
           I.Cond == Condition::LT;
  return I.Op == Opcode::Mov && I.Cond == Condition::None &&
         !anyOperand(I, [](const Operand &Op) { return Op.isAcc(); });
}

void gensim::checkFloatNeighbours(const Instruction &Previous,
                                  const Instruction &I) {
  for (unsigned N = 0; N < std::min(Previous.NumSources, I.NumSources); ++N) {
    const Operand &A = Previous.Src[N], &B = I.Src[N];
    if (A.isGRF() && A.Offset == B.Offset && A.Ty == B.Ty &&
        A.Stride == B.Stride && A.Negate == B.Negate &&
        A.Absolute == B.Absolute && usesSecondBus(Previous) != usesSecondBus(I))
      fail("hasFPU0ReadSuppressionIssue: shares a source with the float "
           "instruction before it, `%s`",
           Previous.str().c_str());
  }
}

void gensim::checkDpasChain(const Instruction &Earlier, const Instruction &I) {
  auto Overlap = [](const Instruction &Writer, const Instruction &Reader,
                    const Operand &Src) {
    return Src.isGRF() &&
           overlap(Writer.Dst.Offset, getDpasBytes(Writer, Writer.Dst),
                   Src.Offset, getDpasBytes(Reader, Src));
  };
  bool Alike = Earlier.Dst.Ty == I.Dst.Ty && Earlier.NoMask == I.NoMask &&
               Earlier.ChannelOffset == I.ChannelOffset;
  for (unsigned N : {1, 2})
    Alike &= Earlier.Src[N].Ty == I.Src[N].Ty &&
             Earlier.Src[N].ElementBits == I.Src[N].ElementBits;
  require(Alike, "the dpas of an {Atomic} chain have the same types and mask");
  require(!anySource(I, [&](auto &Src) { return Overlap(Earlier, I, Src); }),
          "a dpas reads no result of its own {Atomic} chain");
}
