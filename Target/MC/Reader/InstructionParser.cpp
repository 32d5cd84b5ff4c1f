// Parses one instruction in IGA's syntax.

#include "MC/Reader/Cursor.h"
#include "MC/Syntax.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/MC/MCExpr.h"

using namespace llvm;
using namespace llvm::Gen;

static MCRegister findNamedRegister(StringRef Name) {
  static const StringMap<MCRegister> Registers = [] {
    StringMap<MCRegister> Registers;
    for (unsigned Reg = 1; Reg != NUM_TARGET_REGS; ++Reg)
      if (!getRegisterCode(Reg).Offset)
        Registers[getRegisterName(Reg)] = Reg;
    // IGA's other names.
    Registers["ce"] = CE0;
    for (unsigned N = 0; N != 8; ++N)
      Registers["acc" + utostr(8 + N)] = MME0 + N;
    return Registers;
  }();
  return Registers.lookup(Name);
}

static const fltSemantics *getSemantics(Gen::Type Ty) {
  return Ty == Gen::Type::HF   ? &APFloat::IEEEhalf()
         : Ty == Gen::Type::F  ? &APFloat::IEEEsingle()
         : Ty == Gen::Type::DF ? &APFloat::IEEEdouble()
                               : nullptr;
}

/// Reads `inf`, `qnan(0x1)`, `snan(0x1)` or a decimal.
static std::optional<APFloat> parseFloat(StringRef Text,
                                         const fltSemantics &Semantics) {
  bool IsQuiet = Text.consume_front("qnan(");
  if (IsQuiet || Text.consume_front("snan(")) {
    APInt Payload;
    if (!Text.consume_back(")") || Text.getAsInteger(0, Payload))
      return std::nullopt;
    return IsQuiet ? APFloat::getQNaN(Semantics, false, &Payload)
                   : APFloat::getSNaN(Semantics, false, &Payload);
  }
  APFloat Value(Semantics);
  std::optional<APFloat::opStatus> Status = expectedToOptional(
      Value.convertFromString(Text, APFloat::rmNearestTiesToEven));
  if (!Status || *Status & APFloat::opOverflow)
    return std::nullopt;
  return Value;
}

namespace {
class InstructionParser : InstructionParts {
  Cursor &In;
  const Device &D;
  function_ref<MCSymbol *(StringRef)> GetLabel;

  template <class EnumT> EnumT readNamed(StringRef What);
  MCRegister readRegister();
  MCRegister readFlag();
  Gen::Type readType();
  uint8_t readTruthTable(unsigned Level, unsigned Depth);
  bool atRegister() const;
  bool atImmediate() const;
  MCOperand readTarget();

  void parsePredicate();
  void parseMnemonic();
  void parseLanes();
  void parseCondition();
  void parseRegion(Region &R, std::optional<unsigned> Source);
  void parseRegister(Region R, std::optional<unsigned> Source);
  void parseImmediate();
  void parseALUOperands();
  void parseMessageOperands();
  void parseCallOperands();
  void parseSyncOperand();
  void parseOption();

public:
  InstructionParser(Cursor &In, const Device &D,
                    function_ref<MCSymbol *(StringRef)> GetLabel)
      : In(In), D(D), GetLabel(GetLabel) {}

  std::optional<MCInst> run();
};
} // namespace

template <class EnumT> EnumT InstructionParser::readNamed(StringRef What) {
  SMLoc Loc = In.getLoc();
  StringRef Name = In.readName();
  std::optional<EnumT> Value = findNamed<EnumT>(Name);
  if (!Value)
    In.fail("unknown " + What + " '" + Name + "'", Loc);
  return Value.value_or(EnumT());
}

MCRegister InstructionParser::readRegister() {
  SMLoc Loc = In.getLoc();
  MCRegister Reg = findNamedRegister(In.readName());
  if (!Reg)
    In.fail("expected a register", Loc);
  return Reg;
}

MCRegister InstructionParser::readFlag() {
  In.expect("f");
  unsigned Number = In.readUnsigned(3);
  return getFlag(2 * Number + (In.consume(".") ? In.readUnsigned(1) : 0));
}

Gen::Type InstructionParser::readType() {
  In.expect(":");
  return readNamed<Gen::Type>("type");
}

/// Evaluates an expression such as `s0&s1|~s2`. The levels are |, ^ and &.
uint8_t InstructionParser::readTruthTable(unsigned Level, unsigned Depth) {
  if (Depth == 64) {
    In.fail("the expression is nested too deeply");
    return 0;
  }
  if (Level != 3) {
    uint8_t Table = readTruthTable(Level + 1, Depth);
    while (In.consume(StringRef("|^&").substr(Level, 1))) {
      uint8_t Next = readTruthTable(Level + 1, Depth);
      Table = !Level ? Table | Next : Level == 1 ? Table ^ Next : Table & Next;
    }
    return Table;
  }
  if (In.consume("~"))
    return ~readTruthTable(Level, Depth + 1);
  if (In.consume("(")) {
    uint8_t Table = readTruthTable(0, Depth + 1);
    In.expect(")");
    return Table;
  }
  if (In.atDigit())
    return In.readUnsigned(255);
  static constexpr uint8_t Sources[] = {0xAA, 0xCC, 0xF0};
  In.expect("s");
  return Sources[In.readUnsigned(2)];
}

bool InstructionParser::atRegister() const {
  return findNamedRegister(In.rest().take_while(
                               [](char C) { return isAlnum(C) || C == '_'; }))
      .isValid();
}

bool InstructionParser::atImmediate() const {
  StringRef Text = In.rest();
  Text.consume_front("-");
  return !Text.empty() &&
         (isDigit(Text.front()) || Text.starts_with("inf") ||
          Text.starts_with("qnan") || Text.starts_with("snan"));
}

MCOperand InstructionParser::readTarget() {
  if (In.atDigit() || In.rest().starts_with("-"))
    return MCOperand::createImm(In.readSigned(32));
  StringRef Label = In.readName();
  if (Label.empty()) {
    In.fail("expected a label");
    return MCOperand();
  }
  return MCOperand::createExpr(
      MCSymbolRefExpr::create(GetLabel(Label), In.getContext()));
}

void InstructionParser::parsePredicate() {
  if (!In.consume("("))
    return;
  C.NoMask = In.consume("W");
  if (!C.NoMask || In.consume("&")) {
    C.InvertPredicate = In.consume("~");
    Predicate = readFlag();
    if (In.consume(".any"))
      C.Predicate = PredicateMode::Any;
    else if (In.consume(".all"))
      C.Predicate = PredicateMode::All;
  }
  In.expect(")");
}

void InstructionParser::parseMnemonic() {
  SMLoc Loc = In.getLoc();
  StringRef Name = In.readName();
  Info = find_if(getHardwareOpcodes(),
                 [&](const OpcodeInfo &Info) { return Info.Mnemonic == Name; });
  if (Info == getHardwareOpcodes().end())
    return In.fail("unknown instruction '" + Name + "'", Loc);

  if (Info->Format == JumpFormat) {
    C.BranchControl = In.consume(".b");
    C.NoMask |= Info->Opcode == JMPI;
    return;
  }
  if (Info->Opcode != MATH && Info->Opcode != BFN && Info->Opcode != DPAS &&
      Info->Format != SyncFormat && Info->Format != MessageFormat)
    return;
  In.expect(".");
  if (Info->Opcode == MATH) {
    C.Function = uint8_t(readNamed<MathFunction>("function"));
    if (MathFunction(C.Function) == MathFunction::InvM)
      Info = getOpcodeInfo(MATH2);
  } else if (Info->Opcode == BFN) {
    C.Function = readTruthTable(/*Level=*/3, /*Depth=*/0);
  } else if (Info->Opcode == DPAS) {
    In.expect(utostr(SystolicDepth) + "x");
    C.Function = In.readUnsigned(8);
  } else if (Info->Format == SyncFormat) {
    C.Function = uint8_t(readNamed<SyncFunction>("function"));
  } else {
    C.Function = uint8_t(readNamed<SFID>("unit"));
  }
}

void InstructionParser::parseLanes() {
  StringRef Text = In.rest();
  if (Text.size() < 2 || Text[0] != '(' || !isDigit(Text[1]))
    return;
  In.expect("(");
  C.ExecSize = In.readUnsigned(32);
  if (In.consume("|")) {
    In.expect("M");
    C.ChannelOffset = In.readUnsigned(31);
  }
  In.expect(")");
}

void InstructionParser::parseCondition() {
  if (In.rest().starts_with("(sat)") || !In.consume("("))
    return;
  if (endsEarly(Info->Opcode, C))
    In.expect("eo");
  else
    C.Cond = readNamed<Condition>("condition");
  In.expect(")");
  CondFlag = readFlag();
}

/// An operand with no region is packed, or a scalar if there is one lane.
void InstructionParser::parseRegion(Region &R, std::optional<unsigned> Source) {
  R.VStride = !Source || C.ExecSize != 1;
  if (Source && Info->Opcode == MADM)
    return setMADMStrides(R, *Source);
  if (Info->Format == SystolicFormat || !In.consume("<"))
    return;

  auto SetWidth = [&](unsigned Width) {
    if (!Width || Width > 16)
      return In.fail("a width is from 1 to 16");
    R.Width = Width;
    In.expect(",");
    R.HStride = In.readUnsigned(4);
  };
  unsigned First = In.readUnsigned(32);
  R.VStride = First;
  if (Source && R.Mode != Addressing::Direct && In.rest().starts_with(",")) {
    R.Mode = Addressing::IndirectPerRow;
    R.VStride = 0;
    SetWidth(First);
  } else if (Source && Source != 2u) {
    In.expect(";");
    if (Info->Format == TernaryFormat)
      setTernaryStrides(R, First, In.readUnsigned(4));
    else
      SetWidth(In.readUnsigned());
    if (R.Width > 16)
      In.fail("the region cannot be encoded");
  }
  In.expect(">");
}

void InstructionParser::parseRegister(Region R,
                                      std::optional<unsigned> Source) {
  MCRegister Reg = A0;
  unsigned Element = 0;
  if (In.consume("r[")) {
    R.Mode = Addressing::Indirect;
    In.expect("a0.");
    R.AddressSub = In.readUnsigned(15);
    if (In.consume(","))
      R.Offset = In.readSigned(15);
    In.expect("]");
  } else {
    Reg = readRegister();
    if (In.consume(".nomme"))
      R.Mme = NoMme;
    else if (In.consume(".mme"))
      R.Mme = In.readUnsigned(7) + 1;
    else if (In.consume("."))
      Element = In.readUnsigned(255);
  }
  parseRegion(R, Source);
  if (Info->Format == CallFormat || Info->Format == SyncFormat)
    R.Ty = In.rest().starts_with(":") ? readType() : Gen::Type::UD;
  else
    R.Ty = readType();
  if (Element * getElementBits(R.Ty) % 8)
    In.fail("the operand does not start on a byte");
  R.Offset += Element * getElementBits(R.Ty) / 8;
  add(MCOperand::createReg(Reg), R);
}

void InstructionParser::parseImmediate() {
  // The type comes last, and decides what the digits mean.
  SMLoc Loc = In.getLoc();
  StringRef Text =
      In.rest().take_until([](char C) { return C == ':' || isSpace(C); });
  In.skip(Text.size());
  Gen::Type Ty = readType();
  unsigned Width = getImmediateBits(Ty);
  bool IsNegative = Text.consume_front("-");
  bool IsHex = Text.consume_front_insensitive("0x");

  uint64_t Bits = 0;
  bool IsValid;
  if (const fltSemantics *Semantics = getSemantics(Ty)) {
    if (IsHex) {
      IsValid = !Text.getAsInteger(16, Bits) && isUIntN(Width, Bits);
    } else {
      std::optional<APFloat> Value = parseFloat(Text, *Semantics);
      IsValid = Value.has_value();
      Bits = Value ? Value->bitcastToAPInt().getZExtValue() : 0;
    }
    Bits ^= uint64_t(IsNegative) << (Width - 1);
  } else {
    IsValid =
        !Text.getAsInteger(IsHex ? 16 : 10, Bits) &&
        Bits <= (IsNegative ? uint64_t(1) << (Width - 1) : maxUIntN(Width));
    Bits = (IsNegative ? -Bits : Bits) & maxUIntN(Width);
  }
  if (!IsValid)
    In.fail("this is not a value of type :" + getName(Ty), Loc);
  add(MCOperand::createImm(Bits), Region::scalar(Ty));
}

void InstructionParser::parseALUOperands() {
  parseCondition();
  C.Saturate = In.consume("(sat)");
  parseRegister(Region(), std::nullopt);
  for (unsigned N = 0; N != getForm(Info->Opcode).getNumSources(); ++N) {
    if (atImmediate()) {
      parseImmediate();
      continue;
    }
    Region R;
    R.Negate = In.consume("-") || In.consume("~");
    R.Abs = In.consume("(abs)");
    parseRegister(R, N);
  }
}

void InstructionParser::parseMessageOperands() {
  std::optional<unsigned> DataLength;
  add(MCOperand::createReg(readRegister()), Region());
  if (In.consume("r[s0.")) {
    add(MCOperand::createReg(S0),
        Region::scalar(Gen::Type::UD, In.readUnsigned(63)));
    In.expect("]");
    add(MCOperand::createReg(NULLREG), Region());
    DataLength = 0;
  } else {
    add(MCOperand::createReg(readRegister()), Region());
    add(MCOperand::createReg(readRegister()), Region());
    if (In.consume(":"))
      DataLength = In.readUnsigned(UINT32_MAX);
  }

  bool HasImm = In.atDigit();
  uint32_t Imm = HasImm ? In.readUnsigned(UINT32_MAX) : 0;
  if (HasImm && !In.consume(":")) {
    if (!DataLength && Operands[SendOperand::Data].getReg() != NULLREG)
      In.fail("src1 needs a length, as in r4:2");
    addImm(Imm);
    addImm(0);
    addImm(0);
  } else {
    In.expect("a0.");
    Operands.push_back(MCOperand::createReg(A0));
    addImm(4 * In.readUnsigned(7));
    addImm(Imm);
    if (!DataLength)
      C.Options |= Option::LengthInExDesc;
  }
  Operands.push_back(In.consume("a0.0")
                         ? MCOperand::createReg(A0)
                         : MCOperand::createImm(In.readUnsigned(UINT32_MAX)));
  addImm(DataLength.value_or(0));
}

void InstructionParser::parseCallOperands() {
  if (getForm(Info->Opcode).hasDst())
    parseRegister(Region(), std::nullopt);
  if (atRegister())
    parseRegister(Region(), 0);
  else
    add(readTarget(), Region());
}

void InstructionParser::parseSyncOperand() {
  if (atRegister())
    return parseRegister(Region(), 0);
  uint32_t Value = 0;
  if (In.consume("(")) {
    for (bool More = !In.rest().starts_with(")"); More;
         More = In.consume(",")) {
      In.expect("$");
      Value |= 1u << In.readUnsigned(31);
    }
    In.expect(")");
  } else {
    Value = In.readUnsigned(UINT32_MAX);
    In.consume(":ud");
  }
  add(MCOperand::createImm(Value), Region());
}

void InstructionParser::parseOption() {
  SMLoc Loc = In.getLoc();
  if (In.consume("$")) {
    if (Wait.Use != TokenUse::None)
      In.fail("an instruction has one token", Loc);
    Wait.Token = In.readUnsigned(31);
    Wait.Use = In.consume(".src")   ? TokenUse::Source
               : In.consume(".dst") ? TokenUse::Destination
                                    : TokenUse::Set;
    return;
  }

  StringRef Name = In.readName();
  if (In.consume("@")) {
    std::optional<Pipe> P =
        Name.empty() ? Pipe::Inferred : findNamed<Pipe>(Name);
    if (!P || Wait.Distance)
      In.fail(P ? "an instruction has one distance" : "unknown pipe", Loc);
    Wait.DistancePipe = P.value_or(Pipe::All);
    Wait.Distance = In.readUnsigned(7);
    if (!Wait.Distance)
      In.fail("a distance is from 1 to 7", Loc);
    return;
  }

  C.EndOfThread |= Name == "EOT";
  // A length on src1 implies ExBSO, and nothing is compacted unasked.
  std::optional<unsigned> Bit = StringSwitch<std::optional<unsigned>>(Name)
                                    .Case("Atomic", Option::Atomic)
                                    .Case("Breakpoint", Option::Breakpoint)
                                    .Case("Compacted", Option::Compacted)
                                    .Cases({"EOT", "ExBSO", "NoCompact"}, 0)
                                    .Default(std::nullopt);
  if (!Bit)
    In.fail("unknown option '" + Name + "'", Loc);
  else if (Name == "ExBSO" && C.Options & Option::LengthInExDesc)
    In.fail("ExBSO needs a length on src1, as in r4:2", Loc);
  C.Options |= Bit.value_or(0);
}

std::optional<MCInst> InstructionParser::run() {
  SMLoc Loc = In.getLoc();
  parsePredicate();
  parseMnemonic();
  if (In.hasFailed())
    return std::nullopt;
  if (Info->Format != BareFormat)
    parseLanes();
  if (Info->Opcode == JMPI && atRegister())
    Info = getOpcodeInfo(JMPI_REG);

  switch (Info->Format) {
  case BasicFormat:
  case TernaryFormat:
  case SystolicFormat:
    parseALUOperands();
    break;
  case MessageFormat:
    parseMessageOperands();
    break;
  case JumpFormat:
    while (Operands.size() != getForm(Info->Opcode).control())
      Operands.push_back(readTarget());
    break;
  case CallFormat:
    parseCallOperands();
    break;
  case SyncFormat:
    parseSyncOperand();
    break;
  case BareFormat:
    break;
  }
  if (In.consume("{") && !In.consume("}")) {
    do
      parseOption();
    while (In.consume(","));
    In.expect("}");
  }
  if (!In.atEnd())
    In.fail("expected the end of the instruction");
  if (In.hasFailed())
    return std::nullopt;

  Expected<MCInst> I = build(D);
  if (!I) {
    In.fail(toString(I.takeError()), Loc);
    return std::nullopt;
  }
  I->setLoc(Loc);
  return *I;
}

std::optional<MCInst>
Gen::parseInstruction(Cursor &In, const Device &D,
                      function_ref<MCSymbol *(StringRef)> GetLabel) {
  return InstructionParser(In, D, GetLabel).run();
}
