// Decides which instructions have a quick form, and how wide its lanes are.

#include "QuickForms.h"
#include "Vectors.h"
#include <algorithm>

using namespace gensim;

static bool hasQwords(const Instruction &I) {
  return anyOperand(I, [](const Operand &Op) { return Op.size() == 8; });
}

static unsigned getPitch(const Operand &Op) {
  return Op.isDirect() ? Op.Stride * Op.size() : 0;
}

static bool isEvenlySpaced(const Operand &Op) {
  if (isVectorImmediate(Op.Ty) || Op.Ty == Type::TF32)
    return false;
  return Op.isImm() || (Op.isDirect() && Op.Stride >= 0 && getPitch(Op) <= 8);
}

/// Whether the first vector of lanes writes what the second is yet to read.
static bool overtakes(const Operand &Written, const Operand &Read) {
  if (!Written.isDirect() || !Read.isDirect())
    return false;
  unsigned Start = Read.Offset + VectorLanes * getPitch(Read);
  unsigned End = Start + (VectorLanes - 1) * getPitch(Read) + Read.size();
  return Written.Offset < End &&
         Start < Written.Offset + VectorLanes * getPitch(Written);
}

static bool hasQuickOperands(const Instruction &I) {
  if (!allSources(I, isEvenlySpaced) ||
      (I.Dst.row() == FlagRow && I.writesFlag()) ||
      !(I.Dst.isNull() ? I.Dst.Ty != Type::TF32 : isEvenlySpaced(I.Dst)))
    return false;
  if (I.ExecSize <= VectorLanes)
    return true;
  // The two vectors are executed in turn, and must not depend on each other.
  bool UsesAcc = I.readsImplicitAcc() || I.writesImplicitAcc();
  return !(UsesAcc && anyOperand(I, [](auto &Op) { return Op.isAcc(); })) &&
         I.Dst.row() != FlagRow && allSources(I, [&](const Operand &Op) {
           return Op.row() != FlagRow && !overtakes(I.Dst, Op);
         });
}

static int64_t getConstant(const Operand &Op) {
  return isSigned(Op.Ty) ? signExtend(Op.Imm, 8 * Op.size())
                         : zeroExtend(Op.Imm, 8 * Op.size());
}

/// Whether every value of a source fits a signed dword, or an unsigned one.
static bool fitsSigned(const Operand &Op) {
  return !Op.hasModifier() &&
         (Op.Ty != Type::UD || (Op.isImm() && getConstant(Op) <= INT32_MAX));
}

static bool fitsUnsigned(const Operand &Op) {
  return !Op.hasModifier() &&
         (!isSigned(Op.Ty) || (Op.isImm() && getConstant(Op) >= 0));
}

static bool comparesSources(const Instruction &I) {
  return I.Op == Opcode::Cmp ||
         (I.Op == Opcode::Sel && I.Cond != Condition::None);
}

static bool converts(const Instruction &I) {
  return isFloat(I.Dst.Ty) != isFloat(I.Src[0].Ty) && I.Op != Opcode::Cmp;
}

/// An accumulator keeps more than a dword of an integer.
static bool writesWideAcc(const Instruction &I) {
  return I.writesImplicitAcc() || (I.Dst.isAcc() && I.Dst.size() == 4);
}

/// Returns the bytes that a lane of an integer instruction needs, or 0.
static unsigned getIntegerLaneBytes(const Instruction &I) {
  if (I.Saturate && (converts(I) || hasQwords(I)))
    return 0;
  if (converts(I) && (I.Op != Opcode::Mov || I.writesFlag() ||
                      I.Dst.Ty == Type::BF || I.Src[0].hasModifier()))
    return 0;
  // An accumulator's upper halves are moved as whole vectors.
  if ((writesWideAcc(I) || I.readsImplicitAcc()) &&
      (I.Dst.isNull() || I.Dst.Stride > 1 ||
       (I.Dst.isAcc() && I.Dst.byteInRow())))
    return 0;
  unsigned Least = hasQwords(I) || I.Saturate || writesWideAcc(I) ? 8 : 4;
  if (comparesSources(I))
    return allSources(I, fitsSigned) || allSources(I, fitsUnsigned) ? Least : 8;
  switch (I.Op) {
  case Opcode::Mov:
  case Opcode::Sel:
  case Opcode::Add:
  case Opcode::Add3:
  case Opcode::Mul:
  case Opcode::Mad:
  case Opcode::Macl:
  case Opcode::Mach:
  case Opcode::Addc:
  case Opcode::Subb:
  case Opcode::Not:
  case Opcode::And:
  case Opcode::Or:
  case Opcode::Xor:
  case Opcode::Bfn:
  case Opcode::Shl:
  case Opcode::Shr:
    return Least;
  case Opcode::Asr:
    return fitsSigned(I.Src[0]) ? Least : 8;
  case Opcode::Csel:
    return fitsSigned(I.Src[2]) ? Least : 8;
  case Opcode::Avg:
    return 8;
  case Opcode::Rol:
  case Opcode::Ror:
    return I.Src[0].size() == Least ? Least : 0;
  case Opcode::Dp4a:
  case Opcode::Lzd:
  case Opcode::Cbit:
    return Least == 4 && I.Src[0].size() == 4 ? 4 : 0;
  default:
    return 0;
  }
}

/// The same for one whose sources are floats.
static unsigned getFloatLaneBytes(const Instruction &I) {
  unsigned Least = hasQwords(I) ? 8 : 4;
  if (I.Op == Opcode::Cmp)
    return Least;
  if (I.writesFlag() || (converts(I) && (I.Op != Opcode::Mov || I.Dst.isAcc())))
    return 0;
  switch (I.Op) {
  case Opcode::Mov:
  case Opcode::Sel:
  case Opcode::Csel:
  case Opcode::Rndd:
  case Opcode::Rndu:
  case Opcode::Rndz:
  case Opcode::Rnde:
    return Least;
  case Opcode::Add:
  case Opcode::Mul:
  case Opcode::Frc:
    // A float has twice the bits of an hf and two more, so that rounding twice
    // does no harm.
    if (!anyOperand(I, [](auto &Op) { return Op.Ty != Type::HF; }))
      return 4;
    return I.Dst.Ty == Type::F ? Least : 8;
  case Opcode::Mad:
    // The general form fuses in the destination's type if that is f.
    return I.Dst.Ty != Type::F ? 8 : Least == 4 ? 4 : 0;
  case Opcode::Math:
    return 8;
  default:
    return 0;
  }
}

static QuickOperand describe(const Operand &Op, unsigned LaneBytes,
                             bool AsFloat) {
  QuickOperand Quick;
  Quick.Offset = Op.Offset;
  Quick.Pitch = getPitch(Op);
  Quick.Size = Op.size();
  Quick.Ty = Op.Ty;
  Quick.IsConstant = Op.isImm();
  Quick.IsPlain =
      !Op.hasModifier() && (Op.size() == LaneBytes || (Op.isImm() && !AsFloat));
  Quick.Negate = Op.Negate;
  Quick.Absolute = Op.Absolute;
  return Quick;
}

QuickForm gensim::getQuickForm(const Instruction &I) {
  QuickForm Quick;
  if (I.Form == Format::Dpas)
    Quick.Execute = getQuickDpas(I);
  if (I.Form != Format::ALU || I.Serializes || I.Cond > Condition::LE ||
      !hasQuickOperands(I))
    return Quick;
  bool AsFloat = isFloat(I.Src[0].Ty) && !I.IsRawMove;
  unsigned LaneBytes = AsFloat ? getFloatLaneBytes(I) : getIntegerLaneBytes(I);
  if (!LaneBytes || (I.Dst.isNull() && !I.writesFlag()))
    return Quick;
  Quick.Dst = describe(I.Dst, LaneBytes, AsFloat);
  for (unsigned N = 0; N != I.NumSources; ++N) {
    Quick.Src[N] = describe(I.Src[N], LaneBytes, AsFloat);
    Quick.Constants[N] = getConstant(I.Src[N]);
  }
  Quick.Converts = converts(I);
  Quick.ComparesUnsigned = LaneBytes == 4 && !allSources(I, fitsSigned);
  Quick.EndsPlainly = !I.Saturate && !I.writesFlag() && !Quick.Converts &&
                      (AsFloat ? Quick.Dst.IsPlain : !I.Dst.isAcc());
  for (Type Ty : {I.Dst.Ty, I.Src[0].Ty, I.Src[1].Ty, I.Src[2].Ty})
    Quick.DenormalBits |= isFloat(Ty) ? getDenormalBit(Ty) : 0;
  auto IsPacked = [&](const QuickOperand &Op) {
    return Op.IsPlain && (!Op.Pitch || Op.Pitch == LaneBytes);
  };
  Quick.Execute = (AsFloat ? getQuickFloat : getQuickInteger)(
      LaneBytes,
      Quick.EndsPlainly && IsPacked(Quick.Dst) &&
          std::all_of(Quick.Src, Quick.Src + I.NumSources, IsPacked));
  return Quick;
}

bool gensim::hasQuickForm(const Message &M) {
  return (M.Kind == MessageKind::Store ||
          (M.Kind == MessageKind::Load && M.DstLength)) &&
         M.AddressBytes >= 4 && !M.ChannelMask && !M.HighHalf;
}
