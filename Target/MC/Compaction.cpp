// Converts between the long and short forms of an instruction, and chooses
// among equivalent ways to write one.
//
// Compaction runs after the workarounds and the scoreboard. An equivalent must
// therefore read and write the same bytes, in the same operands and pipe.

#include "MC/Bits.h"
#include "MC/Syntax.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
#define GET_CompactGroup_DECL
#include "GenGenEncodingTables.inc"

struct CompactField {
  CompactGroup AppliesTo;
  FeatureSet Devices;
  BitRanges Short, Long;
  uint8_t NumValues;
  uint64_t Values[32];

  bool applies(const OpcodeInfo &Info, const Device &D,
               bool HasImmediate) const;
  std::optional<uint64_t> shorten(const InstBits &Key) const;
};

#define GET_CompactFields_IMPL
#include "GenGenEncodingTables.inc"
} // namespace

bool CompactField::applies(const OpcodeInfo &Info, const Device &D,
                           bool HasImmediate) const {
  if ((D.Features & Devices).none())
    return false;
  switch (AppliesTo) {
  case AllGroups:
    return true;
  case BasicGroup:
    return !Info.hasThreeSources();
  case RegistersGroup:
    return !Info.hasThreeSources() && !HasImmediate;
  case ThreeSourceGroup:
    return Info.hasThreeSources();
  case TernaryGroup:
    return Info.Format == TernaryFormat;
  case SystolicGroup:
    return Info.Format == SystolicFormat;
  }
  llvm_unreachable("unknown group");
}

std::optional<uint64_t> CompactField::shorten(const InstBits &Key) const {
  uint64_t Value = Long.read(Key);
  if (!NumValues)
    return Value;
  uint64_t Index = find(ArrayRef(Values, NumValues), Value) - Values;
  return Index == NumValues ? std::nullopt : std::optional(Index);
}

/// The type of the immediate that a one- or two-source instruction has.
static std::optional<Gen::Type> getImmediateType(const InstBits &Long,
                                                 const OpcodeInfo &Info) {
  if (Info.hasThreeSources())
    return std::nullopt;
  for (unsigned N = 0; N != 2; ++N) {
    const SourceFields &Fields = getSourceFields(BasicFormat, N);
    if (getField(Fields.IsImmediate).read(Long))
      return decodeType(getField(Fields.Ty).read(Long), /*IsImmediate=*/true);
  }
  return std::nullopt;
}

/// A float keeps its top twelve bits, and an integer its bottom twelve.
static unsigned getDroppedBits(Gen::Type Ty) {
  return Ty == Gen::Type::F ? 20 : Ty == Gen::Type::HF ? 4 : 0;
}

static uint32_t expandImmediate(uint32_t Short, Gen::Type Ty) {
  uint32_t Value = Ty == Gen::Type::W || Ty == Gen::Type::D
                       ? SignExtend32<12>(Short)
                       : Short << getDroppedBits(Ty);
  return getImmediateBits(Ty) == 16 ? Value << 16 | uint16_t(Value) : Value;
}

std::optional<InstBits> Gen::expandBits(const InstBits &Short,
                                        const OpcodeInfo &Info,
                                        const Device &D) {
  if (!Info.IsCompactable)
    return std::nullopt;
  InstBits Long = {};
  for (const CompactField &F : CompactFields) {
    if (!F.applies(Info, D, /*HasImmediate=*/false))
      continue;
    uint64_t Value = F.Short.read(Short);
    F.Long.write(Long, F.NumValues ? F.Values[Value] : Value);
  }
  // An immediate replaces all that src1's fields have written.
  if (std::optional<Gen::Type> Ty = getImmediateType(Long, Info)) {
    if (getImmediateBits(*Ty) == 64)
      return std::nullopt;
    uint32_t Value = getField(Field::ShortImmediate).read(Short);
    getField(Field::Immediate32).write(Long, expandImmediate(Value, *Ty));
  }
  return Long;
}

/// The long form as the tables see it: with zero in place of an immediate.
static InstBits getKey(InstBits Long, bool HasImmediate) {
  if (HasImmediate)
    getField(Field::Immediate32).write(Long, 0);
  return Long;
}

std::optional<InstBits> Gen::compactBits(const InstBits &Long,
                                         const OpcodeInfo &Info,
                                         const Device &D) {
  InstBits Short = {};
  getField(Field::Compacted).write(Short, 1);
  std::optional<Gen::Type> Immediate = getImmediateType(Long, Info);
  if (Immediate) {
    uint64_t Value = getField(Field::Immediate32).read(Long);
    getField(Field::ShortImmediate)
        .write(Short, Value >> getDroppedBits(*Immediate));
  }
  InstBits Key = getKey(Long, Immediate.has_value());
  for (const CompactField &F : CompactFields) {
    if (!F.applies(Info, D, Immediate.has_value()))
      continue;
    std::optional<uint64_t> Value = F.shorten(Key);
    if (!Value)
      return std::nullopt;
    F.Short.write(Short, *Value);
  }
  if (expandBits(Short, Info, D) != Long)
    return std::nullopt;
  return Short;
}

/// The distance between the elements of a one-dimensional region.
static std::optional<unsigned> getStride(Region R, unsigned ExecSize) {
  if (ExecSize == 1)
    return 0;
  if (R.Width == 1)
    return R.VStride;
  if (R.Width >= ExecSize || R.VStride == R.Width * R.HStride)
    return R.HStride;
  return std::nullopt;
}

void Gen::chooseRegionForms(MCInst &I) {
  const OpcodeInfo &Info = *getOpcodeInfo(I.getOpcode());
  if (Info.Format != BasicFormat && Info.Format != TernaryFormat)
    return;
  Form Operands = getForm(Info.Opcode);
  unsigned ExecSize = getControl(I).ExecSize;
  if (Region Dst = getRegion(I, 0); ExecSize == 1 && !Dst.VStride) {
    Dst.VStride = 1;
    setRegion(I, 0, Dst);
  }

  for (unsigned N = 0; N != Operands.getNumSources(); ++N) {
    Region R = getRegion(I, Operands.source(N));
    std::optional<unsigned> Stride = getStride(R, ExecSize);
    if (!Stride || R.Mode == Addressing::IndirectPerRow)
      continue;
    if (Info.Opcode == MADM) {
      setMADMStrides(R, N);
    } else if (Info.Format == TernaryFormat && N != 2 && *Stride > 1) {
      // <S;0> would repeat one element S times.
      setTernaryStrides(R, std::min(*Stride * 2, 32u), std::min(*Stride, 4u));
    } else if (Info.Format == TernaryFormat || ExecSize == 1) {
      R.VStride = *Stride;
      R.Width = 1;
      R.HStride = 0;
    }
    setRegion(I, Operands.source(N), R);
  }
}

static bool isPlainInteger(Gen::Type Ty) { return Ty <= Gen::Type::Q; }

/// Whether only the low bits of each integer operand decide what \p I does.
static bool ignoresSign(const MCInst &I, const OpcodeInfo &Info) {
  Control C = getControl(I);
  if (!Info.IgnoresSign || C.Saturate || C.Cond != Condition::None)
    return false;
  for (unsigned Index = 0, End = getForm(Info.Opcode).control(); Index != End;
       Index += 2) {
    Region R = getRegion(I, Index);
    const MCOperand &Op = I.getOperand(Index);
    // An accumulator keeps more bits than its type has.
    if (!isPlainInteger(R.Ty) || R.hasModifier() ||
        (Op.isReg() && !getRegisterCode(Op.getReg()).IsGRF))
      return false;
  }
  return true;
}

/// Gives the operands that are as wide as the destination one signedness.
static void setSignedness(MCInst &I, bool Signed) {
  unsigned Size = getSize(getRegion(I, 0).Ty);
  for (unsigned Index = 0, End = getForm(I.getOpcode()).control(); Index != End;
       Index += 2) {
    Region R = getRegion(I, Index);
    if (getSize(R.Ty) == Size)
      R.Ty = getIntegerType(Size, Signed);
    setRegion(I, Index, R);
  }
}

static bool tryCompact(const MCInst &I, const OpcodeInfo &Info,
                       const Device &D) {
  std::optional<InstBits> Long = expectedToOptional(encode(I, D));
  return Long && compactBits(*Long, Info, D);
}

/// Looks for a type that makes \p I compact and holds the same immediate.
static bool tryImmediateTypes(MCInst &I, unsigned Index, const OpcodeInfo &Info,
                              const Device &D) {
  Region R = getRegion(I, Index);
  int64_t Value = I.getOperand(Index).getImm();
  unsigned Width = getImmediateBits(R.Ty);
  Value = isSignedInteger(R.Ty) ? SignExtend64(Value, Width)
                                : Value & maxUIntN(Width);
  for (Gen::Type Ty :
       {Gen::Type::W, Gen::Type::D, Gen::Type::UW, Gen::Type::UD}) {
    if (isSignedInteger(Ty) ? !isInt<12>(Value) : !isUInt<12>(Value))
      continue;
    setRegion(I, Index, Region::scalar(Ty));
    I.getOperand(Index).setImm(Value & maxUIntN(getImmediateBits(Ty)));
    if (tryCompact(I, Info, D))
      return true;
  }
  return false;
}

/// Whether every table but the one for the types has an entry for \p Long.
static bool needsOnlyOtherTypes(const InstBits &Long, const OpcodeInfo &Info,
                                const Device &D) {
  InstBits TypeBit = {};
  getField(Field::DstType).write(TypeBit, 1);
  bool HasImmediate = getImmediateType(Long, Info).has_value();
  InstBits Key = getKey(Long, HasImmediate);
  return all_of(CompactFields, [&](const CompactField &F) {
    return !F.applies(Info, D, HasImmediate) || F.Long.read(TypeBit) ||
           F.shorten(Key);
  });
}

static bool findEquivalent(MCInst &I, const OpcodeInfo &Info, const Device &D) {
  if (!ignoresSign(I, Info))
    return false;
  Form Operands = getForm(Info.Opcode);
  unsigned Last = Operands.source(Operands.getNumSources() - 1);
  // Beside dwords, the size of an immediate does not change the execution type.
  bool CanRetype = Info.Format == BasicFormat && I.getOperand(Last).isImm() &&
                   getSize(getRegion(I, Last).Ty) <= 4 &&
                   getSize(getRegion(I, 0).Ty) >= 4;
  for (bool Signed : {true, false}) {
    MCInst Other = I;
    setSignedness(Other, Signed);
    if (tryCompact(Other, Info, D) ||
        (CanRetype && tryImmediateTypes(Other, Last, Info, D))) {
      I = Other;
      return true;
    }
  }
  return false;
}

bool Gen::compact(MCInst &I, const Device &D) {
  const OpcodeInfo &Info = *getOpcodeInfo(I.getOpcode());
  Control C = getControl(I);
  if (C.Options & Option::Compacted)
    return true;
  if (!Info.IsCompactable ||
      any_of(I, [](const MCOperand &Op) { return Op.isExpr(); }))
    return false;
  std::optional<InstBits> Long = expectedToOptional(encode(I, D));
  if (!Long || !needsOnlyOtherTypes(*Long, Info, D) ||
      (!compactBits(*Long, Info, D) && !findEquivalent(I, Info, D)))
    return false;
  C.Options |= Option::Compacted;
  setControl(I, C);
  return true;
}
