// Turns an MCInst into its bits. Whatever has no encoding is an error.

#include "MC/Bits.h"
#include "MC/GenMCTargetDesc.h"
#include "MC/Syntax.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/Casting.h"
#include "llvm/Support/EndianStream.h"

using namespace llvm;
using namespace llvm::Gen;

static uint64_t encodeLog(unsigned Value) {
  return isPowerOf2_32(Value) ? Log2_32(Value) : NoCode;
}

static uint64_t encodeStride(unsigned Stride) {
  return !Stride ? 0 : isPowerOf2_32(Stride) ? Log2_32(Stride) + 1 : NoCode;
}

template <class T, size_t N>
static uint64_t findCode(const T (&Values)[N], T Value) {
  const T *Found = find(Values, Value);
  return Found == std::end(Values) ? NoCode : Found - Values;
}

namespace {
class Encoder {
  const MCInst &I;
  const Device &D;
  const OpcodeInfo &Info;
  const Form Operands;
  const Control C;
  SmallVectorImpl<MCFixup> *Fixups;

  InstBits Bits = {};
  bool HasFixup = false;
  /// The operand that is being encoded, and the first fault.
  const char *Subject = "the instruction";
  std::string Fault;

  void require(bool Condition, const char *Problem) {
    if (!Condition && Fault.empty())
      Fault = std::string(Subject) + " " + Problem;
  }
  void put(FieldId Id, uint64_t Value,
           const char *Problem = "has a field that is out of range") {
    require(getField(Id).write(Bits, Value), Problem);
  }
  void addFixup(unsigned Byte, const MCExpr *Value, FixupKind Kind);
  unsigned beginSource(unsigned N);

  void encodeFlag();
  void encodeControl();
  void encodeRegister(const RegisterFields &Fields, unsigned Index);
  void encodeImmediate(const SourceFields &Fields, unsigned Index);
  void encodeModifier(FieldId Id, Region R);
  void encodeTarget(FieldId Id, const MCOperand &Target);
  void encodeBasicSource(unsigned N);
  void encodeTernarySource(unsigned N);
  void encodePayload(const RegisterFields &Fields, unsigned Index);
  void encodeExDesc();

  void encodeBasic();
  void encodeTernary();
  void encodeMessage();
  void encodeJump();
  void encodeCall();
  void encodeSync();

public:
  Encoder(const MCInst &I, const Device &D, const OpcodeInfo &Info,
          SmallVectorImpl<MCFixup> *Fixups)
      : I(I), D(D), Info(Info), Operands(getForm(Info.Opcode)),
        C(getControl(I)), Fixups(Fixups) {}

  Expected<InstBits> run();
};
} // namespace

static constexpr const char *BadType = "has a type that cannot be encoded";
static constexpr const char *BadRegion = "has a region that cannot be encoded";
static constexpr const char *BadOffset = "has an offset that cannot be encoded";
static constexpr const char *BadFunction = "has an unknown function";

void Encoder::addFixup(unsigned Byte, const MCExpr *Value, FixupKind Kind) {
  HasFixup = true;
  if (Fixups)
    Fixups->push_back(MCFixup::create(Byte, Value, Kind, Kind == FixupBranch));
}

unsigned Encoder::beginSource(unsigned N) {
  static constexpr const char *Names[] = {"src0", "src1", "src2"};
  Subject = Names[N];
  return Operands.source(N);
}

void Encoder::encodeFlag() {
  MCRegister Predicate = I.getOperand(Operands.predicate()).getReg();
  MCRegister Written = I.getOperand(Operands.condFlag()).getReg();
  require(!Predicate || !Written || Predicate == Written,
          "names different flags in its predicate and its condition");
  if (MCRegister Flag = Predicate ? Predicate : Written) {
    RegisterCode Code = getRegisterCode(Flag);
    require(!Code.IsGRF, "needs a flag register");
    put(Field::FlagNumber,
        (Code.Number - getRegisterCode(F0_0).Number) * 2 + Code.Offset / 2,
        "needs a flag register");
  }
  if (Predicate) {
    put(Field::Predication, unsigned(C.Predicate));
    put(Field::InvertPredicate, C.InvertPredicate);
  }
  // These two use their condition without writing it anywhere.
  require(C.Cond == Condition::None || Written || Info.Opcode == SEL ||
              Info.Opcode == CSEL,
          "has a condition but no flag");
}

void Encoder::encodeControl() {
  put(Field::OpcodeField, Info.HardwareOpcode);
  SWSB Wait = SWSB::unpack(I.getOperand(Operands.swsb()).getImm());
  put(Field::Scoreboard, encodeSWSB(Wait, Info.Format),
      "cannot combine this distance with this token");
  require(!Wait.Distance || Wait.DistancePipe != Pipe::Scalar ||
              D.has(Feature::ScalarRegister),
          "waits for the scalar pipe, which only Xe3 has");
  put(Field::Breakpoint, bool(C.Options & Option::Breakpoint));

  bool IsALU = Info.Format == BasicFormat || Info.Format == TernaryFormat;
  bool IsMath = Info.Opcode == MATH || Info.Opcode == MATH2;
  require(!C.Saturate || IsALU || Info.Format == SystolicFormat,
          "cannot saturate");
  require(C.Cond == Condition::None || (IsALU && !IsMath),
          "takes no condition");
  require(C.Cond == Condition::None || !getName(C.Cond).empty(),
          "has an unknown condition");
  require(!C.EndOfThread || Info.Format == MessageFormat,
          "cannot end the thread");
  require(!C.BranchControl || Info.Format == JumpFormat, "is not a branch");
  if (Info.Format == BareFormat)
    return require(!I.getOperand(Operands.predicate()).getReg(),
                   "takes no predicate");

  put(Field::LogExecSize, encodeLog(C.ExecSize),
      "has an execution size that is not a power of two");
  require(C.ChannelOffset % 8 == 0,
          "has a channel offset that is not a multiple of 8");
  put(Field::LaneGroup, C.ChannelOffset / 8);
  put(Field::NoMask, C.NoMask);
  put(Field::Atomic, bool(C.Options & Option::Atomic));
  put(Field::Saturate, C.Saturate);
  encodeFlag();
}

void Encoder::encodeRegister(const RegisterFields &Fields, unsigned Index) {
  const MCOperand &Op = I.getOperand(Index);
  if (!Op.isReg() || !Op.getReg())
    return require(false, "must be a register");
  Region R = getRegion(I, Index);
  bool IsMacro = isMacro(Info.Opcode, C);
  require(IsMacro == bool(R.Mme),
          IsMacro ? "needs an mme annotation" : "takes no mme annotation");

  if (R.Mode != Addressing::Direct) {
    require(!IsMacro, "cannot be indirect");
    put(Fields.IsIndirect, 1, "cannot be indirect");
    require(Op.getReg() == A0, "must take its address from a0");
    require(isInt<11>(R.Offset), BadOffset);
    put(Fields.AddressSub, R.AddressSub);
    put(Fields.IndirectWord, R.Offset >> 1 & 0x3FF);
    return put(Fields.OddByte, R.Offset & 1, BadOffset);
  }

  RegisterCode Code = getRegisterCode(Op.getReg());
  require(Op.getReg() != S0 || D.has(Feature::ScalarRegister),
          "is s0, which only Xe3 has");
  put(Fields.IsGRF, Code.IsGRF);
  put(Fields.Reg, Code.Number);
  if (IsMacro) {
    require(R.Offset == 0 && R.Mme <= NoMme, BadOffset);
    return put(Fields.Word, R.Mme - 1);
  }
  int Offset = Code.Offset + R.Offset;
  require(Offset % getSize(R.Ty) == 0, "is not aligned to its type");
  put(Fields.Word, Offset >> 1, BadOffset);
  put(Fields.OddByte, Offset & 1, BadOffset);
}

void Encoder::encodeImmediate(const SourceFields &Fields, unsigned Index) {
  const MCOperand &Op = I.getOperand(Index);
  Region R = getRegion(I, Index);
  unsigned Width = getImmediateBits(R.Ty);
  put(Fields.IsImmediate, 1, "cannot be an immediate");
  require(!R.hasModifier(), "is an immediate with a modifier");
  require(R.Ty != Gen::Type::VF || D.has(Feature::PackedFloatImmediates),
          BadType);
  require(Width == 16 || !Info.hasThreeSources(),
          "must be a register or a 16-bit immediate");

  if (Op.isExpr()) {
    auto *Part = dyn_cast<MCSpecifierExpr>(Op.getExpr());
    if (!Part || Width != 32)
      return require(false, "must be a 32-bit half of an address");
    return addFixup(12, Part->getSubExpr(),
                    Part->getSpecifier() == AddressLow ? FixupAddressLow
                                                       : FixupAddressHigh);
  }

  require(isUIntN(Width, Op.getImm()) || isIntN(Width, Op.getImm()),
          "does not fit its type");
  uint64_t Value = Op.getImm() & maxUIntN(Width);
  if (Width == 64) {
    require(Operands.getNumSources() == 1 && C.Cond == Condition::None &&
                Info.Opcode != MATH,
            "has no room for a 64-bit immediate");
    return put(Field::Immediate64, Value);
  }
  bool IsRepeated = Width == 16 && !Info.hasThreeSources();
  put(Fields.Immediate, IsRepeated ? Value << 16 | Value : Value);
}

void Encoder::encodeModifier(FieldId Id, Region R) {
  if (!R.hasModifier())
    return;
  require(Info.Opcode != BFN && Info.Opcode != DPAS, "takes no modifier");
  put(Id, R.Negate << 1 | R.Abs);
}

void Encoder::encodeBasicSource(unsigned N) {
  const SourceFields &Fields = getSourceFields(BasicFormat, N);
  unsigned Index = beginSource(N);
  Region R = getRegion(I, Index);
  bool IsImmediate = !I.getOperand(Index).isReg();
  put(Fields.Ty, encodeType(R.Ty, IsImmediate), BadType);
  if (IsImmediate) {
    require(N + 1 == Operands.getNumSources(), "cannot be an immediate");
    return encodeImmediate(Fields, Index);
  }
  encodeRegister(Fields.Register, Index);
  encodeModifier(Fields.Modifier, R);
  put(Fields.VStride,
      R.Mode == Addressing::IndirectPerRow ? PerRowStrideCode
                                           : encodeStride(R.VStride),
      BadRegion);
  put(Fields.LogWidth, encodeLog(R.Width), BadRegion);
  put(Fields.HStride, encodeStride(R.HStride), BadRegion);
}

void Encoder::encodeBasic() {
  if (Info.Opcode == MATH || Info.Opcode == MATH2) {
    auto Function = MathFunction(C.Function);
    require(!getName(Function).empty() &&
                (Function == MathFunction::InvM) == (Info.Opcode == MATH2),
            BadFunction);
    put(Field::Function, C.Function);
  } else {
    put(Field::Function, unsigned(C.Cond));
  }

  Subject = "the destination";
  Region Dst = getRegion(I, 0);
  encodeRegister(getDstFields(BasicFormat), 0);
  put(Field::DstType, encodeType(Dst.Ty, false), BadType);
  require(Dst.VStride && Dst.Width == 1 && !Dst.hasModifier() &&
              Dst.Mode != Addressing::IndirectPerRow,
          BadRegion);
  put(Field::DstStride, encodeStride(Dst.VStride), BadRegion);

  for (unsigned N = 0; N != Operands.getNumSources(); ++N)
    encodeBasicSource(N);
}

void Encoder::encodeTernarySource(unsigned N) {
  const SourceFields &Fields = getSourceFields(Info.Format, N);
  unsigned Index = beginSource(N);
  Region R = getRegion(I, Index);
  bool IsSystolic = Info.Format == SystolicFormat;
  bool IsImmediate = !IsSystolic && !I.getOperand(Index).isReg();
  uint64_t Code = encodeType(R.Ty, IsImmediate);
  put(IsSystolic ? Fields.Precision : Field::Absent, Code >> 4, BadType);
  put(Fields.Ty, Code & 7);
  require(isFloat(R.Ty) == isFloat(getRegion(I, 0).Ty),
          "and the destination mix integers with floats");
  if (IsImmediate)
    return encodeImmediate(Fields, Index);

  encodeRegister(Fields.Register, Index);
  encodeModifier(Fields.Modifier, R);
  if (IsSystolic)
    return;
  if (N == 2) {
    require(R.Width == 1, BadRegion);
    return put(Fields.HStride, encodeStride(R.VStride), BadRegion);
  }
  Region Implied = R;
  setTernaryStrides(Implied, R.VStride, R.HStride);
  require(Implied == R, BadRegion);
  put(Fields.VStride, findCode(TernaryVStrides, R.VStride), BadRegion);
  put(Fields.HStride, encodeStride(R.HStride), BadRegion);
}

void Encoder::encodeTernary() {
  bool IsSystolic = Info.Format == SystolicFormat;
  if (IsSystolic) {
    put(Field::RepeatCountLess1, C.Function - 1,
        "has a repeat count outside 1 to 8");
    put(Field::LogDepth, Log2_32(SystolicDepth));
  } else if (Info.Opcode == BFN) {
    put(Field::TruthTable, C.Function);
    put(Field::BFNCondition, findCode(BFNConditions, C.Cond),
        "takes only the conditions eq, gt and lt");
  } else {
    put(Field::Function, unsigned(C.Cond));
  }

  Subject = "the destination";
  Region Dst = getRegion(I, 0);
  encodeRegister(getDstFields(Info.Format), 0);
  uint64_t Code = encodeType(Dst.Ty, false);
  put(Field::TernaryIsFloat, Code >> 3, BadType);
  put(Field::TernaryDstType, Code & 7);
  require(Dst.Width == 1 && !Dst.hasModifier(), BadRegion);
  if (!IsSystolic)
    put(Field::TernaryDstIsStrided, Dst.VStride - 1, BadRegion);

  for (unsigned N = 0; N != 3; ++N)
    encodeTernarySource(N);
}

void Encoder::encodePayload(const RegisterFields &Fields, unsigned Index) {
  const MCOperand &Op = I.getOperand(Index);
  if (!Op.isReg() || !Op.getReg())
    return require(false, "must be a register");
  RegisterCode Code = getRegisterCode(Op.getReg());
  Region R = getRegion(I, Index);
  if (Index == SendOperand::Address && Op.getReg() == S0) {
    require(D.has(Feature::ScalarRegister), "is s0, which only Xe3 has");
    require(R.Offset % 2 == 0, BadOffset);
    require(I.getOperand(SendOperand::DataLength).getImm() == 0,
            "is s0, which excludes src1");
    put(Field::DataLength, R.Offset / 2, BadOffset);
  } else {
    require(Code.IsGRF || Op.getReg() == NULLREG, "must be a GRF or null");
    require(R.Offset == 0 && R.Mode == Addressing::Direct,
            "must start on a GRF");
  }
  put(Fields.IsGRF, Code.IsGRF);
  put(Fields.Reg, Code.Number);
}

void Encoder::encodeExDesc() {
  Subject = "ExDesc";
  const MCOperand &ExDesc = I.getOperand(SendOperand::ExDesc);
  if (ExDesc.isImm()) {
    uint32_t Value = ExDesc.getImm();
    require(Value % 2048 == 0, "has bits below bit 11");
    return put(Field::ExDescriptor, Value >> 11);
  }
  require(ExDesc.isReg() && ExDesc.getReg() == A0,
          "must be an immediate or a0");
  put(Field::ExDescIsRegister, 1);
  int64_t Byte = I.getOperand(SendOperand::ExDescSub).getImm();
  require(Byte % 4 == 0, BadOffset);
  put(Field::ExDescDword, Byte / 4, BadOffset);

  uint32_t Extra = I.getOperand(SendOperand::ExDescImm).getImm();
  bool HasLength = !(C.Options & Option::LengthInExDesc);
  if (!hasExDescImm(D, SFID(C.Function))) {
    require(!Extra, "cannot have an immediate part here");
    return put(Field::ExBSO, HasLength);
  }
  require(HasLength, "cannot hold the data length here");
  require(!(Extra & 0x70FFF), "has an immediate part that cannot be encoded");
  put(Field::ExDescImmLow, Extra >> 12 & 15);
  put(Field::ExDescImmHigh, Extra >> 19);
}

void Encoder::encodeMessage() {
  put(Field::Function, C.Function, BadFunction);
  put(Field::EndOfThread, C.EndOfThread);
  if (!(C.Options & Option::LengthInExDesc))
    put(Field::DataLength, I.getOperand(SendOperand::DataLength).getImm(),
        "has more than 31 GRFs of data");
  Subject = "the destination";
  encodePayload(getDstFields(MessageFormat), SendOperand::Dst);
  for (unsigned N = 0; N != 2; ++N)
    encodePayload(getSourceFields(MessageFormat, N).Register, beginSource(N));
  encodeExDesc();

  Subject = "the descriptor";
  const MCOperand &Desc = I.getOperand(SendOperand::Desc);
  if (Desc.isImm())
    return put(Field::Descriptor, uint32_t(Desc.getImm()));
  require(Desc.isReg() && Desc.getReg() == A0, "must be an immediate or a0.0");
  put(Field::DescIsRegister, 1);
}

void Encoder::encodeTarget(FieldId Id, const MCOperand &Target) {
  Subject = "the target";
  put(Id == Field::JIP ? Field::Src0IsImmediate : Field::Src1IsImmediate, 1);
  if (Target.isExpr())
    return addFixup(getField(Id).Ranges[0].Low / 8, Target.getExpr(),
                    FixupBranch);
  if (!Target.isImm() || !isInt<32>(Target.getImm()))
    return require(false, "must be a label or a 32-bit offset");
  put(Id, uint32_t(Target.getImm()));
}

void Encoder::encodeJump() {
  put(Field::BranchControl, C.BranchControl);
  encodeTarget(Field::JIP, I.getOperand(0));
  if (Operands.control() == 2)
    encodeTarget(Field::UIP, I.getOperand(1));
}

void Encoder::encodeCall() {
  if (Operands.hasDst()) {
    Subject = "the destination";
    encodeRegister(getDstFields(CallFormat), 0);
  }
  unsigned Index = beginSource(0);
  if (Operands.hasDst() && !I.getOperand(Index).isReg())
    return encodeTarget(Field::JIP, I.getOperand(Index));
  encodeRegister(getSourceFields(CallFormat, 0).Register, Index);
}

void Encoder::encodeSync() {
  require(!getName(SyncFunction(C.Function)).empty(), BadFunction);
  put(Field::Function, C.Function);
  put(Field::DstStride, encodeStride(1));
  const MCOperand &Source = I.getOperand(beginSource(0));
  if (Source.isReg() && Source.getReg() == NULLREG)
    return;
  put(Field::Src0Type, encodeType(Gen::Type::UD, Source.isImm()));
  if (Source.isImm()) {
    put(Field::Src0IsImmediate, 1);
    return put(Field::Immediate32, Source.getImm(), "does not fit its type");
  }
  encodeRegister(getSourceFields(SyncFormat, 0).Register, 0);
  require(!getField(Field::Src0IsGRF).read(Bits), "cannot be a GRF");
}

Expected<InstBits> Encoder::run() {
  encodeControl();
  switch (Info.Format) {
  case BasicFormat:
    encodeBasic();
    break;
  case TernaryFormat:
  case SystolicFormat:
    encodeTernary();
    break;
  case MessageFormat:
    encodeMessage();
    break;
  case JumpFormat:
    encodeJump();
    break;
  case CallFormat:
    encodeCall();
    break;
  case SyncFormat:
    encodeSync();
    break;
  case BareFormat:
    break;
  }
  if (!Fault.empty())
    return createStringError(Fault);
  if (!(C.Options & Option::Compacted))
    return Bits;
  if (!HasFixup)
    if (std::optional<InstBits> Short = compactBits(Bits, Info, D))
      return *Short;
  return createStringError("the instruction has no compacted form");
}

Expected<InstBits> Gen::encode(const MCInst &I, const Device &D,
                               SmallVectorImpl<MCFixup> *Fixups) {
  const OpcodeInfo *Info = getOpcodeInfo(I.getOpcode());
  if (!Info)
    return createStringError("the hardware has no such instruction");
  return Encoder(I, D, *Info, Fixups).run();
}

namespace {
class GenMCCodeEmitter final : public MCCodeEmitter {
  MCContext &Ctx;

public:
  explicit GenMCCodeEmitter(MCContext &Ctx) : Ctx(Ctx) {}

  void encodeInstruction(const MCInst &I, SmallVectorImpl<char> &Code,
                         SmallVectorImpl<MCFixup> &Fixups,
                         const MCSubtargetInfo &STI) const override {
    Expected<InstBits> Bits = encode(I, getDevice(STI), &Fixups);
    if (!Bits) {
      Fixups.clear();
      return Ctx.reportError(I.getLoc(), toString(Bits.takeError()));
    }
    for (uint64_t Word : ArrayRef(*Bits).take_front(getEncodedSize(I) / 8))
      support::endian::write(Code, Word, endianness::little);
  }
};
} // namespace

MCCodeEmitter *llvm::createGenMCCodeEmitter(const MCInstrInfo &,
                                            MCContext &Ctx) {
  return new GenMCCodeEmitter(Ctx);
}
