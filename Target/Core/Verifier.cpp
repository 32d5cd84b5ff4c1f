// The operand rules of the hardware. The encoding has room for much that the
// hardware gets wrong in silence, so every kernel is checked before it is
// emitted. docs/errata.md lists the rules that come from errata.

#include "Core/Verifier.h"
#include "Base/Diagnostics.h"
#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "MC/Encoding.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
using Gen::Type;

/// Each check returns the rule that is broken, or null.
class Checker {
  const MachineInstr &MI;
  const Device &D;
  unsigned GRFBytes, GRFCount;
  unsigned Opcode;
  Control C;
  Operand Dst;
  SmallVector<Operand, 3> Sources;

  bool anySource(function_ref<bool(Type)> Test) const {
    return any_of(Sources, [&](const Operand &S) { return Test(S.Rgn.Ty); });
  }
  unsigned getExecutionBytes() const;

  const char *checkLanes() const;
  const char *checkRegion(const Operand &Op, bool IsDst) const;
  const char *checkRegions() const;
  const char *checkStrides() const;
  const char *checkTypes() const;
  const char *checkImmediates() const;
  const char *checkOpcode() const;
  const char *checkErrata() const;
  const char *checkOverlap() const;
  const char *checkDescriptors() const;
  const char *checkSend() const;
  const char *checkDPAS() const;

public:
  explicit Checker(const MachineInstr &MI);
  const char *check() const;
};
} // namespace

static bool is64Bit(Gen::Type Ty) { return getSize(Ty) == 8; }
static bool isByte(Gen::Type Ty) { return getSize(Ty) == 1; }
static bool isInteger(Gen::Type Ty) { return !isFloat(Ty); }
static bool is(const Operand &Op, Register Reg) {
  return Op.isReg() && Op.getReg() == Reg;
}
static bool isAccumulator(const Operand &Op) {
  return Op.isReg() && Op.getReg() >= ACC0 && Op.getReg() <= ACC7;
}
static bool isDirect(const Operand &Op) {
  return Op.Rgn.Mode == Addressing::Direct;
}
static unsigned getByteStride(Region R) {
  return (R.Width == 1 ? R.VStride : R.HStride) * getSize(R.Ty);
}

Checker::Checker(const MachineInstr &MI)
    : MI(MI), D(getDevice(*MI.getMF())), GRFBytes(D.GRFBytes),
      GRFCount(getInfo(*MI.getMF()).GRFCount), Opcode(MI.getOpcode()),
      C(getControl(MI)) {
  Form F = getForm(MI);
  if (F.hasDst())
    Dst = Operand(MI, 0);
  for (unsigned N = 0; N != F.getNumSources(); ++N)
    Sources.emplace_back(MI, F.source(N));
}

unsigned Checker::getExecutionBytes() const {
  unsigned Bytes = 2;
  for (const Operand &Source : Sources)
    Bytes = std::max(Bytes, getSize(Source.Rgn.Ty));
  return Bytes;
}

const char *Checker::checkLanes() const {
  if (!isPowerOf2_32(C.ExecSize) || C.ChannelOffset + C.ExecSize > 32)
    return "the execution size is a power of two, within 32 lanes";
  if (C.ChannelOffset % 8 || C.ChannelOffset % C.ExecSize)
    return "the channel offset is a multiple of 8 and of the execution size";
  Register Predicate = getPredicate(MI), CondFlag = getCondFlag(MI);
  if (Predicate && CondFlag && Predicate != CondFlag)
    return "the predicate and the condition use the same flag";
  if (Register Flag = Predicate ? Predicate : CondFlag) {
    if (!FlagRegClass.contains(Flag))
      return "a predicate or condition names a flag";
    if ((Flag - F0_0) % 2 && C.ChannelOffset + C.ExecSize > 16)
      return "lanes 16 and up need an even flag";
  }
  bool SetsFlag = C.Cond != Condition::None && Opcode != SEL && Opcode != CSEL;
  if (SetsFlag && !CondFlag)
    return "a condition names the flag that it writes";
  if (is(Dst, R0))
    return "r0 stays as it is, for preemption";
  for (const RegisterAccess &Access : getFootprint(MI))
    if (Access.isGRF() && Access.Unit >= GRFCount && isDirect(Dst) &&
        all_of(Sources, isDirect))
      return "an operand lies within the kernel's GRFs";
  return nullptr;
}

const char *Checker::checkRegion(const Operand &Op, bool IsDst) const {
  if (!Op.isReg())
    return nullptr;
  Region R = Op.Rgn;
  if (IsDst &&
      (R.Width != 1 || R.HStride || R.VStride > 4 || !isPowerOf2_32(R.VStride)))
    return "the destination stride is 1, 2 or 4";
  if (R.Mode == Addressing::IndirectPerRow)
    return isFloat(R.Ty) || is64Bit(R.Ty) || IsDst || C.ExecSize > 16 * R.Width
               ? "per-lane indirect operands are sources of at most 16 "
                 "integers of up to 32 bits"
               : nullptr;
  if (R.Width > C.ExecSize || !isPowerOf2_32(R.Width) ||
      (R.VStride && !isPowerOf2_32(R.VStride)) || R.HStride == 3 ||
      R.HStride > 4 || (R.Width == 1 && R.HStride) ||
      (R.isScalar() && R.Width != 1) ||
      (R.Width == C.ExecSize && R.HStride && R.VStride != R.Width * R.HStride))
    return "a region's width and strides agree with the execution size";
  if (!isDirect(Op))
    return nullptr;
  if (R.Offset < 0 || R.Offset >= int(GRFBytes) || R.Offset % getSize(R.Ty))
    return "an operand starts at an aligned offset in its register";
  if (getSpan(R, 0, C.ExecSize, GRFBytes) > 2)
    return "an operand spans at most two GRFs";
  if (R.Width > 1)
    for (unsigned Lane = 0; Lane != C.ExecSize; Lane += R.Width)
      if (getSpan(R, Lane, R.Width, GRFBytes) > 1)
        return "a row stays in one GRF";
  return nullptr;
}

const char *Checker::checkRegions() const {
  if (const char *Rule = checkRegion(Dst, /*IsDst=*/true))
    return Rule;
  for (auto [N, Source] : enumerate(Sources)) {
    if (const char *Rule = checkRegion(Source, /*IsDst=*/false))
      return Rule;
    if (N && isByte(Source.Rgn.Ty))
      return "src1 and src2 are never bytes";
    if (Sources.size() == 3 && !isDirect(Source))
      return "three-source operands are direct";
  }
  if (Sources.size() == 3 && (!isDirect(Dst) || Dst.Rgn.VStride > 2))
    return "a three-source destination is direct, with stride 1 or 2";
  if (C.ExecSize > 16 && (is64Bit(Dst.Rgn.Ty) || anySource(is64Bit)))
    return "64-bit types stop at 16 lanes";
  return nullptr;
}

const char *Checker::checkStrides() const {
  unsigned DstBytes = getSize(Dst.Rgn.Ty), Stride = getByteStride(Dst.Rgn);
  bool IsNull = is(Dst, NULLREG);
  bool IsRawMove = Opcode == MOV && DstBytes == getSize(Sources[0].Rgn.Ty) &&
                   !Sources[0].Rgn.hasModifier() && !C.Saturate;
  bool HasBFloat = Dst.Rgn.Ty == Type::BF ||
                   anySource([](Type Ty) { return Ty == Type::BF; });
  if (C.ExecSize == 1 || HasBFloat)
    return nullptr;
  if (unsigned Exec = getExecutionBytes();
      DstBytes < Exec && !IsRawMove && !IsNull &&
      (Stride != Exec || Dst.Rgn.Offset % Exec > (DstBytes == 1)) &&
      (Stride < Exec || Exec > 2))
    return "a narrow destination is strided and aligned to the execution type";

  if (Sources.size() == 3 && !Sources[2].Rgn.isScalar() &&
      (getByteStride(Sources[2].Rgn) != Stride ||
       Sources[2].Rgn.Offset != Dst.Rgn.Offset))
    return "src2 is scalar or has the destination's stride and offset";

  bool NeedsSameLayout =
      isFloat(Dst.Rgn.Ty) || DstBytes == 8 || anySource(is64Bit);
  for (const Operand &Source : Sources) {
    if (!Source.isReg() || Source.Rgn.isScalar() || !isDirect(Source))
      continue;
    Region R = Source.Rgn;
    unsigned SourceStride = getByteStride(R);
    if (NeedsSameLayout &&
        (SourceStride != Stride || (!IsNull && R.Offset != Dst.Rgn.Offset) ||
         (R.Width > 1 && R.VStride != R.Width * R.HStride)))
      return "with a float destination or a 64-bit type, sources have the "
             "destination's stride and offset";
    // Lanes that are packed more tightly pass through a crossbar that serves
    // only some offsets.
    bool Packs = Stride < 4 && getSize(R.Ty) < 4 && SourceStride > Stride;
    if (Packs && !IsNull &&
        (SourceStride > 4 * Stride ||
         unsigned(Dst.Rgn.Offset) / Stride % (GRFBytes / SourceStride) !=
             R.Offset / SourceStride))
      return "a strided narrow source lines up with its packed destination";
  }
  return nullptr;
}

const char *Checker::checkTypes() const {
  Type DstTy = Dst.Rgn.Ty;
  auto IsTiny = [](Type Ty) { return isByte(Ty) || Ty == Type::HF; };
  if ((is64Bit(DstTy) && anySource(IsTiny)) ||
      (IsTiny(DstTy) && anySource(is64Bit)))
    return "64-bit types do not convert to or from bytes or hf";
  if (isFloat(DstTy) && isByte(Sources[0].Rgn.Ty) &&
      (C.ExecSize == 1 || Sources[0].Rgn.isScalar()))
    return "a scalar byte does not convert to a float";
  bool FromHalf = anySource([](Type Ty) { return Ty == Type::HF; });
  bool MixesHalf =
      DstTy == Type::HF ? anySource(isInteger) : isInteger(DstTy) && FromHalf;
  if (Opcode == MOV && MixesHalf &&
      ((C.ExecSize > 1 && getByteStride(Dst.Rgn) != 4) || Dst.Rgn.Offset % 4))
    return "between integers and hf the destination has dword lanes";
  if (DstTy == Type::BF || anySource([](Type Ty) { return Ty == Type::BF; })) {
    auto IsOther = [](Type Ty) { return Ty != Type::BF && Ty != Type::F; };
    if (C.ExecSize > 16 || IsOther(DstTy) || anySource(IsOther))
      return "bf mixes only with f, at up to 16 lanes";
  }
  Form F = getForm(MI);
  if (!F.takes(DstTy) || anySource([&](Type Ty) { return !F.takes(Ty); }))
    return "operands have types that the opcode takes";
  if ((C.Saturate && !F.saturates()) ||
      (F.getModifiers() == SourceModifiers::None &&
       any_of(Sources, [](const Operand &S) { return S.Rgn.hasModifier(); })))
    return "saturation and modifiers are ones that the opcode takes";
  if (Sources.size() > 1 && anySource(isFloat) && anySource(isInteger))
    return "sources are all integers or all floats";
  if (Sources.size() == 3 && isFloat(DstTy) != anySource(isFloat))
    return "three-source operands are all integers or all floats";
  return nullptr;
}

const char *Checker::checkImmediates() const {
  for (auto [N, Source] : enumerate(Sources)) {
    if (Source.isReg())
      continue;
    Type Ty = Source.Rgn.Ty;
    if (Source.Rgn.hasModifier() || isByte(Ty))
      return "an immediate has no modifier and is no byte";
    if (Sources.size() == 3 && (N == 1 || getSize(Ty) != 2))
      return "a three-source immediate has 16 bits and is src0 or src2";
    if (Sources.size() == 2 && N == 0)
      return "of two sources only the second can be an immediate";
    if (is64Bit(Ty) && (Sources.size() > 1 || C.Cond != Condition::None))
      return "a 64-bit immediate excludes another source and a condition";
    if ((Ty == Type::V || Ty == Type::UV) &&
        (Dst.Rgn.Offset % 16 || getByteStride(Dst.Rgn) != 2))
      return "a vector immediate needs an aligned destination of word lanes";
    if (Ty == Type::VF && !D.has(Feature::PackedFloatImmediates))
      return "a :vf immediate needs a device that has them";
  }
  return nullptr;
}

static const char *checkFactors(Region Other, Region Word) {
  return getSize(Other.Ty) == 4 && (Other.hasModifier() || Word.hasModifier())
             ? "no factor of a dword by a word takes a modifier"
             : nullptr;
}

const char *Checker::checkOpcode() const {
  switch (Opcode) {
  case MUL:
    if (isFloat(Sources[1].Rgn.Ty))
      break;
    if (getSize(Sources[1].Rgn.Ty) > 2 || is64Bit(Sources[0].Rgn.Ty))
      return "an integer mul takes a word in src1";
    if (getSize(Sources[0].Rgn.Ty) == 4 &&
        (any_of(Sources, isAccumulator) || C.Saturate ||
         C.Cond != Condition::None))
      return "a mul of a dword takes no accumulator, no saturation and no "
             "condition";
    return checkFactors(Sources[0].Rgn, Sources[1].Rgn);
  case MAD:
    if (isFloat(Sources[2].Rgn.Ty))
      break;
    if (getSize(Sources[2].Rgn.Ty) > 2)
      return "an integer mad takes a word in src2";
    return checkFactors(Sources[1].Rgn, Sources[2].Rgn);
  case MACH:
  case MACL:
    if (C.ExecSize > 16 || Dst.Rgn.Offset || Dst.Rgn.VStride != 1)
      return "the destination of mach and macl lines up with acc0";
    break;
  case SEL:
    if (getPredicate(MI).isValid() == (C.Cond != Condition::None))
      return "sel has either a predicate or a condition";
    break;
  case CMP:
    if (C.Cond == Condition::None)
      return "cmp has a condition";
    break;
  case MATH:
    if (!isFloat(Dst.Rgn.Ty) || Dst.Rgn.Ty != Sources[0].Rgn.Ty ||
        !isGRF(Dst.getReg()) || (is64Bit(Dst.Rgn.Ty) && !Dst.Rgn.Mme))
      return "math has one type, f or hf, and a GRF destination";
    break;
  }
  return nullptr;
}

const char *Checker::checkErrata() const {
  Region R = Dst.Rgn;
  if (Opcode == MATH && R.Ty == Gen::Type::HF && C.ExecSize > 1) {
    if (Sources[0].Rgn.isScalar())
      return "hf math takes no scalar source (Wa_22016140776)";
    if (D.has(Erratum::PackedHalfMath) && R.VStride == 1 && R.Offset)
      return "packed hf math starts on a GRF (Wa_22011647401)";
  }
  if (Opcode == SEL && D.has(Erratum::NarrowingSelect) && getSize(R.Ty) == 2 &&
      getExecutionBytes() == 4 && R.Offset % 8)
    return "a narrowing sel is 8-byte aligned (Wa_18027439769)";
  if (Sources.size() > 1 && Sources[1].isReg() && isByte(R.Ty) &&
      getSize(Sources[1].Rgn.Ty) == 2) {
    if (D.has(Erratum::SparseByteDestination) && R.VStride > 2 &&
        Sources[1].Rgn.Offset % 4)
      return "a sparse byte destination takes no odd word in src1 "
             "(Wa_14017715663)";
    if (D.has(Erratum::ByteCrossbar) && R.VStride == 2 &&
        getByteStride(Sources[1].Rgn) == 4)
      return "a byte destination of stride 2 takes no src1 of stride 2 "
             "(Wa_16012383669)";
  }
  if (Opcode == MOV && D.has(Erratum::HalfToInteger) &&
      Sources[0].Rgn.Ty == Gen::Type::HF && isInteger(R.Ty) && !isByte(R.Ty))
    return "Xe-HPC converts hf to integers only through f";
  return nullptr;
}

const char *Checker::checkOverlap() const {
  if (!isGRF(Dst.getReg()) || getSpan(Dst.Rgn, 0, C.ExecSize, GRFBytes) < 2)
    return nullptr;
  for (const Operand &Source : Sources) {
    if (!Source.isReg() || !isGRF(Source.getReg()))
      continue;
    int Distance = int(Source.getReg()) - int(Dst.getReg());
    if (Distance != 0 && Distance != -1)
      continue;
    for (unsigned Late = C.ExecSize / 2; Late != C.ExecSize; ++Late) {
      int Read = Distance * GRFBytes + Source.Rgn.getLaneOffset(Late);
      if (Read >= Dst.Rgn.Offset &&
          Read < Dst.Rgn.getLaneOffset(C.ExecSize / 2))
        return "the second half does not read what the first half writes";
    }
  }
  return nullptr;
}

const char *Checker::checkDescriptors() const {
  const MachineOperand &ExDesc = MI.getOperand(SendOperand::ExDesc);
  if (ExDesc.isReg() && ExDesc.getReg() != A0)
    return "ExDesc is an immediate or in a0";
  if (ExDesc.isImm() && D.has(Erratum::ExDescNibble) &&
      (ExDesc.getImm() >> 12 & 15) == 0xB)
    return "ExDesc[15:12] is never 0xB (Wa_14020375314)";
  if (isFence(MI) && D.has(Erratum::DiscardingFence) &&
      FenceDescriptor::decode(getDescriptor(MI)).Action == FenceAction::Discard)
    return "no fence discards (Wa_22017182272)";

  if (getSFID(MI) == SFID::Sampler &&
      !SamplerDescriptor::decode(getDescriptor(MI)).HasHeader)
    return "a sampler message has a header";
  if (!isLSC(MI) || isFence(MI))
    return nullptr;
  LSCDescriptor Desc = getLSCDescriptor(MI);
  if (ExDesc.isReg() && Desc.Model == AddressModel::BTI &&
      !hasExDescImm(D, getSFID(MI)) && !(C.Options & Option::LengthInExDesc))
    return "a table index in a0 comes with the data length";
  if (!Desc.Transposed && !Desc.isBlock2D() &&
      Desc.Address == AddressSize::A64 &&
      Desc.AddressLength * GRFBytes < 8 * MinMessageLanes)
    return "a message that is not transposed has the lengths of 16 lanes";
  return nullptr;
}

const char *Checker::checkSend() const {
  for (const Operand &Op : {Dst, Sources[0], Sources[1]})
    if (!Op.isReg() || Op.Rgn.Offset ||
        !(isGRF(Op.getReg()) || is(Op, NULLREG)))
      return "a payload starts on a GRF";
  if (const char *Rule = checkDescriptors())
    return Rule;
  if (D.has(Erratum::PreemptionUsesR1) &&
      any_of(Sources, [&](const Operand &Op) {
        return isReservedGRF(Op.getReg(), *MI.getMF());
      }))
    return "no payload is in a reserved GRF";

  Footprint Written = getFootprint(MI, SendOperand::Dst),
            Address = getFootprint(MI, SendOperand::Address),
            Data = getFootprint(MI, SendOperand::Data);
  if (overlap(Address, Data))
    return "the two payloads of a send do not overlap";
  if (D.has(Erratum::SendOverlap) &&
      (overlap(Written, Address) || overlap(Written, Data)))
    return "on Xe-HPC a send's destination overlaps no payload";
  if (C.EndOfThread && !D.has(Feature::EndFromAnyGRF) &&
      getGRFNumber(Sources[0].getReg()) + 16 < GRFCount)
    return "the last message is sent from the last 16 GRFs";
  return nullptr;
}

const char *Checker::checkDPAS() const {
  if (C.ExecSize != 16 || C.Function < 1 || C.Function > 8)
    return "dpas has 16 lanes and 1 to 8 rows";
  if (Dst.Rgn.Offset || Sources[0].Rgn.Offset || Sources[1].Rgn.Offset)
    return "the destination, src0 and src1 of dpas start on a GRF";
  if (overlap(getFootprint(MI, 0), getFootprint(MI, getForm(MI).source(1))))
    return "the destination of dpas does not overlap src1";
  return nullptr;
}

const char *Checker::check() const {
  if (const char *Rule = checkLanes())
    return Rule;
  if (getForm(MI).isSend())
    return checkSend();
  if (Opcode == DPAS)
    return checkDPAS();
  if (!getForm(MI).hasDst())
    return nullptr;
  for (auto Check :
       {&Checker::checkRegions, &Checker::checkTypes, &Checker::checkImmediates,
        &Checker::checkStrides, &Checker::checkOpcode, &Checker::checkErrata,
        &Checker::checkOverlap})
    if (const char *Rule = (this->*Check)())
      return Rule;
  return nullptr;
}

const char *Gen::findBrokenRule(const MachineInstr &MI) {
  if (MI.isPseudo() || !getForm(MI).hasRegions())
    return "only hardware instructions are left";
  for (const MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.getReg().isVirtual())
      return "every register is physical";
  if (MI.getOpcode() == JOIN && MI.getPrevNode())
    return "a join starts its block";
  return Checker(MI).check();
}

void VerifyOperands::run(MachineFunction &MF) {
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB) {
      const char *Rule = findBrokenRule(MI);
      if (!Rule)
        continue;
      std::string Text;
      raw_string_ostream OS(Text);
      MI.print(OS, /*IsStandalone=*/true, /*SkipOpers=*/false,
               /*SkipDebugLoc=*/true, /*AddNewLine=*/false);
      return reportError(MF.getFunction(),
                         "internal error: '" + Text +
                             "' breaks the rule that " + Rule,
                         MI.getDebugLoc());
    }
}
