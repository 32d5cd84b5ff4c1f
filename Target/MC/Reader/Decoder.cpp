// Turns bits into an MCInst. Bits that mean nothing to the instruction are
// ignored, and the encoder judges whether the result is valid.

#include "MC/Bits.h"
#include "MC/Reader/Reader.h"
#include "MC/Syntax.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::Gen;

static unsigned decodeStride(unsigned Code) { return 1 << Code >> 1; }

static const OpcodeInfo *findOpcode(const InstBits &Bits) {
  unsigned Number = getField(Field::OpcodeField).read(Bits);
  const OpcodeInfo *Info = find_if(getHardwareOpcodes(), [&](const auto &Info) {
    return Info.HardwareOpcode == Number;
  });
  if (Info == getHardwareOpcodes().end())
    return nullptr;
  if (Info->Opcode == MATH &&
      MathFunction(getField(Field::Function).read(Bits)) == MathFunction::InvM)
    return getOpcodeInfo(MATH2);
  if (Info->Opcode == JMPI && !getField(Field::Src0IsImmediate).read(Bits))
    return getOpcodeInfo(JMPI_REG);
  return Info;
}

namespace {
class Decoder : InstructionParts {
  const InstBits Bits;
  const Device &D;
  const Form Shape;
  const char *Fault = nullptr;

  uint64_t get(FieldId Id) const { return getField(Id).read(Bits); }
  Region getTyped(unsigned Code, bool IsImmediate);
  MCOperand getRegister(const RegisterFields &Fields);
  void addRegister(const RegisterFields &Fields, Region R);
  void addTarget(FieldId Id) { addImm(int32_t(get(Id))); }
  void setModifier(Region &R, FieldId Id) const {
    R.Abs = get(Id) & 1;
    R.Negate = get(Id) >> 1;
  }

  void decodeControl();
  void decodeBasic();
  void decodeTernary();
  void decodeMessage();
  void decodeCall();
  void decodeSync();

public:
  Decoder(const InstBits &Bits, const OpcodeInfo &Opcode, const Device &D)
      : Bits(Bits), D(D), Shape(getForm(Opcode.Opcode)) {
    Info = &Opcode;
  }

  Expected<MCInst> run();
};
} // namespace

Region Decoder::getTyped(unsigned Code, bool IsImmediate) {
  std::optional<Gen::Type> Ty = decodeType(Code, IsImmediate);
  if (!Ty)
    Fault = "unknown type";
  return Region::scalar(Ty.value_or(Gen::Type::UD));
}

MCOperand Decoder::getRegister(const RegisterFields &Fields) {
  MCRegister Reg = findRegister(get(Fields.Reg), get(Fields.IsGRF));
  if (!Reg)
    Fault = "unknown register";
  return MCOperand::createReg(Reg);
}

void Decoder::addRegister(const RegisterFields &Fields, Region R) {
  if (get(Fields.IsIndirect)) {
    if (R.Mode == Addressing::Direct)
      R.Mode = Addressing::Indirect;
    R.AddressSub = get(Fields.AddressSub);
    R.Offset =
        SignExtend32<11>(get(Fields.IndirectWord) << 1 | get(Fields.OddByte));
    return add(MCOperand::createReg(A0), R);
  }
  if (isMacro(Info->Opcode, C))
    R.Mme = std::min<unsigned>(get(Fields.Word), NoMme) + 1;
  else
    R.Offset = get(Fields.Word) << 1 | get(Fields.OddByte);
  add(getRegister(Fields), R);
}

void Decoder::decodeControl() {
  if (std::optional<SWSB> S = decodeSWSB(get(Field::Scoreboard), Info->Format))
    Wait = *S;
  else
    Fault = "unknown scoreboard code";
  C.Options = get(Field::Breakpoint) ? Option::Breakpoint : 0u;
  if (Info->Format == BareFormat)
    return;
  if (get(Field::LogExecSize) > 5)
    Fault = "unknown execution size";
  else
    C.ExecSize = 1 << get(Field::LogExecSize);
  C.ChannelOffset = 8 * get(Field::LaneGroup);
  C.NoMask = get(Field::NoMask);
  C.Options |= get(Field::Atomic) ? Option::Atomic : 0u;
  if (unsigned Mode = get(Field::Predication)) {
    Predicate = getFlag(get(Field::FlagNumber));
    C.Predicate = PredicateMode(Mode);
    C.InvertPredicate = get(Field::InvertPredicate);
  }
}

void Decoder::decodeBasic() {
  C.Saturate = get(Field::Saturate);
  bool HasLongImmediate =
      get(Field::Src0IsImmediate) &&
      getImmediateBits(getTyped(get(Field::Src0Type), true).Ty) == 64;
  if (Info->Opcode == MATH || Info->Opcode == MATH2)
    C.Function = get(Field::Function);
  else if (!HasLongImmediate)
    C.Cond = Condition(get(Field::Function));

  Region Dst = getTyped(get(Field::DstType), false);
  Dst.VStride = decodeStride(get(Field::DstStride));
  addRegister(getDstFields(BasicFormat), Dst);

  for (unsigned N = 0; N != Shape.getNumSources(); ++N) {
    const SourceFields &Fields = getSourceFields(BasicFormat, N);
    Region R = getTyped(get(Fields.Ty), get(Fields.IsImmediate));
    if (get(Fields.IsImmediate)) {
      add(MCOperand::createImm(get(Field::Immediate64) &
                               maxUIntN(getImmediateBits(R.Ty))),
          R);
      continue;
    }
    setModifier(R, Fields.Modifier);
    bool IsPerRow = get(Fields.VStride) == PerRowStrideCode;
    if (get(Fields.LogWidth) > 4 ||
        (IsPerRow && !get(Fields.Register.IsIndirect)))
      Fault = "unknown region";
    else
      R.Width = 1 << get(Fields.LogWidth);
    R.HStride = decodeStride(get(Fields.HStride));
    if (IsPerRow)
      R.Mode = Addressing::IndirectPerRow;
    else
      R.VStride = decodeStride(get(Fields.VStride));
    addRegister(Fields.Register, R);
  }
}

void Decoder::decodeTernary() {
  bool IsSystolic = Info->Format == SystolicFormat;
  C.Saturate = get(Field::Saturate);
  if (IsSystolic) {
    C.Function = get(Field::RepeatCountLess1) + 1;
    if (get(Field::LogDepth) != Log2_32(SystolicDepth))
      Fault = "unknown systolic depth";
  } else if (Info->Opcode == BFN) {
    C.Function = get(Field::TruthTable);
    C.Cond = BFNConditions[get(Field::BFNCondition)];
  } else {
    C.Cond = Condition(get(Field::Function));
  }

  unsigned FloatBit = get(Field::TernaryIsFloat) << 3;
  Region Dst = getTyped(FloatBit | get(Field::TernaryDstType), false);
  Dst.VStride = IsSystolic ? 1 : 1 + get(Field::TernaryDstIsStrided);
  addRegister(getDstFields(Info->Format), Dst);

  for (unsigned N = 0; N != 3; ++N) {
    const SourceFields &Fields = getSourceFields(Info->Format, N);
    unsigned Code = FloatBit | get(Fields.Ty);
    if (IsSystolic) {
      addRegister(Fields.Register,
                  getTyped(get(Fields.Precision) << 4 | Code, false));
      continue;
    }
    Region R = getTyped(Code, get(Fields.IsImmediate));
    if (get(Fields.IsImmediate)) {
      add(MCOperand::createImm(get(Fields.Immediate)), R);
      continue;
    }
    if (Info->Opcode != BFN)
      setModifier(R, Fields.Modifier);
    unsigned HStride = decodeStride(get(Fields.HStride));
    if (N == 2)
      R.VStride = HStride;
    else
      setTernaryStrides(R, TernaryVStrides[get(Fields.VStride)], HStride);
    addRegister(Fields.Register, R);
  }
}

void Decoder::decodeMessage() {
  C.Function = get(Field::Function);
  C.EndOfThread = get(Field::EndOfThread);
  MCOperand Address = getRegister(getSourceFields(MessageFormat, 0).Register);
  bool Gathers = Address.getReg() == S0;
  unsigned DataLength = get(Field::DataLength);
  add(getRegister(getDstFields(MessageFormat)), Region());
  add(Address, Region::scalar(Gen::Type::UD,
                              Gathers ? 2 * std::exchange(DataLength, 0) : 0));
  add(getRegister(getSourceFields(MessageFormat, 1).Register), Region());

  if (!get(Field::ExDescIsRegister)) {
    addImm(get(Field::ExDescriptor) << 11);
    addImm(0);
    addImm(0);
  } else {
    bool HasImm = hasExDescImm(D, SFID(C.Function));
    Operands.push_back(MCOperand::createReg(A0));
    addImm(4 * get(Field::ExDescDword));
    addImm(HasImm ? get(Field::ExDescImmHigh) << 19 | get(Field::ExDescImmLow)
                                                          << 12
                  : 0);
    if (!HasImm && !get(Field::ExBSO)) {
      C.Options |= Option::LengthInExDesc;
      DataLength = 0;
    }
  }
  Operands.push_back(get(Field::DescIsRegister)
                         ? MCOperand::createReg(A0)
                         : MCOperand::createImm(get(Field::Descriptor)));
  addImm(DataLength);
}

void Decoder::decodeCall() {
  Region R = Region::scalar(Gen::Type::D);
  if (Shape.hasDst())
    addRegister(getDstFields(CallFormat), R);
  if (get(Field::Src0IsImmediate))
    add(MCOperand::createImm(int32_t(get(Field::JIP))), R);
  else
    addRegister(getSourceFields(CallFormat, 0).Register, R);
}

void Decoder::decodeSync() {
  C.Function = get(Field::Function);
  if (get(Field::Src0IsImmediate))
    add(MCOperand::createImm(get(Field::Immediate32)), Region());
  else
    addRegister(getSourceFields(SyncFormat, 0).Register, Region());
}

Expected<MCInst> Decoder::run() {
  decodeControl();
  switch (Info->Format) {
  case BasicFormat:
    decodeBasic();
    break;
  case TernaryFormat:
  case SystolicFormat:
    decodeTernary();
    break;
  case MessageFormat:
    decodeMessage();
    break;
  case JumpFormat:
    C.BranchControl = get(Field::BranchControl);
    addTarget(Field::JIP);
    if (Shape.control() == 2)
      addTarget(Field::UIP);
    break;
  case CallFormat:
    decodeCall();
    break;
  case SyncFormat:
    decodeSync();
    break;
  case BareFormat:
    break;
  }
  if (C.Cond != Condition::None || endsEarly(Info->Opcode, C))
    CondFlag = getFlag(get(Field::FlagNumber));
  if (Fault)
    return createStringError(Fault);
  return build(D);
}

static InstBits readBits(ArrayRef<uint8_t> Code) {
  InstBits Bits = {};
  for (unsigned Word = 0; Word != 2 && Code.size() >= 8 * (Word + 1); ++Word)
    Bits[Word] = support::endian::read64le(&Code[8 * Word]);
  return Bits;
}

unsigned Gen::getEncodedSize(ArrayRef<uint8_t> Code) {
  return getField(Field::Compacted).read(readBits(Code)) ? 8 : 16;
}

SmallVector<unsigned, 2> Gen::getTargetOperands(const MCInst &I) {
  Form Operands = getForm(I.getOpcode());
  if (I.getOpcode() == CALL)
    return {Operands.source(0)};
  if (getOpcodeInfo(I.getOpcode())->Format != JumpFormat)
    return {};
  return to_vector<2>(seq(0u, Operands.control()));
}

Expected<MCInst> Gen::decode(ArrayRef<uint8_t> Code, const Device &D) {
  if (Code.size() < getEncodedSize(Code))
    return createStringError("the code ends inside an instruction");
  InstBits Bits = readBits(Code);
  const OpcodeInfo *Info = findOpcode(Bits);
  if (!Info)
    return createStringError("unknown opcode");
  if (!getField(Field::Compacted).read(Bits))
    return Decoder(Bits, *Info, D).run();

  std::optional<InstBits> Long = expandBits(Bits, *Info, D);
  if (!Long)
    return createStringError("the instruction has no compacted form");
  Expected<MCInst> I = Decoder(*Long, *Info, D).run();
  if (I) {
    Control C = getControl(*I);
    C.Options |= Option::Compacted;
    setControl(*I, C);
  }
  return I;
}
