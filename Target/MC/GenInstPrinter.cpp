// Prints instructions in the syntax of Intel's assembler, IGA.

#include "MC/GenMCTargetDesc.h"
#include "MC/Syntax.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSymbol.h"
#include "llvm/MC/MCValue.h"
#include "llvm/Support/Casting.h"
#include "llvm/Support/Format.h"
#include <cmath>

using namespace llvm;
using namespace llvm::Gen;

ArrayRef<StringLiteral> Gen::getNames(Gen::Type) {
  static constexpr StringLiteral Names[] = {
      "ub", "b",  "uw", "w",  "ud",   "d",  "uq", "q",  "hf", "f",   "df",
      "bf", "uv", "v",  "vf", "tf32", "u4", "s4", "u2", "s2", "bf8", "hf8"};
  return Names;
}
ArrayRef<StringLiteral> Gen::getNames(Condition) {
  static constexpr StringLiteral Names[] = {"",   "eq", "ne", "gt", "ge",
                                            "lt", "le", "",   "ov", "un"};
  return Names;
}
ArrayRef<StringLiteral> Gen::getNames(MathFunction) {
  static constexpr StringLiteral Names[] = {
      "", "inv", "log", "exp", "sqt", "rsqt", "sin",  "cos",
      "", "",    "",    "",    "",    "",     "invm", "rsqtm"};
  return Names;
}
ArrayRef<StringLiteral> Gen::getNames(SyncFunction) {
  static constexpr StringLiteral Names[] = {
      "nop", "", "allrd", "allwr", "",      "",      "",    "",
      "",    "", "",      "",      "flush", "fence", "bar", "host"};
  return Names;
}
ArrayRef<StringLiteral> Gen::getNames(SFID) {
  static constexpr StringLiteral Names[] = {
      "null", "ugml", "smpl", "gtwy", "dc2", "rc",  "urb", "btd",
      "rta",  "dcro", "dc0",  "pixi", "dc1", "tgm", "slm", "ugm"};
  return Names;
}
ArrayRef<StringLiteral> Gen::getNames(Pipe) {
  static constexpr StringLiteral Names[] = {"", "A", "F", "I", "L", "M", "S"};
  return Names;
}
ArrayRef<StringLiteral> Gen::getNames(PredicateMode) {
  static constexpr StringLiteral Names[] = {"", "", ".any", ".all"};
  return Names;
}
ArrayRef<StringLiteral> Gen::getNames(TokenUse) {
  static constexpr StringLiteral Names[] = {"", "", ".src", ".dst"};
  return Names;
}

StringRef Gen::getRegisterName(MCRegister Reg) {
  static const std::vector<std::string> Names = [] {
    std::vector<std::string> Names;
    for (unsigned Reg = 0; Reg != NUM_TARGET_REGS; ++Reg)
      Names.push_back(StringRef(getGenMCRegisterInfo().getName(Reg))
                          .split('_')
                          .first.lower());
    Names[NULLREG] = "null";
    return Names;
  }();
  return Names[Reg.id()];
}

void Gen::printWord(StringRef Text, raw_ostream &OS) {
  if (!Text.empty() && all_of(Text, isWordChar)) {
    OS << Text;
    return;
  }
  OS << '"';
  OS.write_escaped(Text);
  OS << '"';
}

static std::string formatHex(uint64_t Value) { return "0x" + utohexstr(Value); }

/// A short decimal where that is exact, and otherwise the bits.
static std::string formatFloat(uint64_t Bits, Gen::Type Ty) {
  double Value = Ty == Gen::Type::F ? bit_cast<float>(uint32_t(Bits))
                                    : bit_cast<double>(Bits);
  if (!(std::abs(Value) < 1e6) || Value * 64 != std::trunc(Value * 64))
    return formatHex(Bits);
  std::string Text;
  raw_string_ostream(Text) << format("%.6f", Value);
  Text.erase(std::max(Text.find_last_not_of('0'), Text.find('.') + 1) + 1);
  return Text;
}

namespace {
class Printer {
  const MCInst &I;
  const Device &D;
  const OpcodeInfo &Info;
  const Form Operands;
  const Control C;

  SmallString<160> Line;
  raw_svector_ostream OS{Line};
  unsigned Column = 0;

  /// Starts the next column; the one that ends here is \p Width wide.
  void tab(unsigned Width) {
    Column += Width;
    OS.indent(std::max<int>(1, Column - Line.size()));
  }
  MCRegister getReg(unsigned Index) const {
    return I.getOperand(Index).getReg();
  }

  void printFlag(MCRegister Flag);
  void printPredicate();
  void printMnemonic();
  void printCondition();
  void printRegister(unsigned Index, bool WithSubregister = true);
  void printImmediate(unsigned Index);
  void printRegion(Region R, unsigned Source);
  void printTarget(const MCOperand &Target);
  void printALUOperands();
  void printMessageOperands();
  void printSyncOperand();
  void printOptions();
  void printComment();

public:
  Printer(const MCInst &I, const Device &D)
      : I(I), D(D), Info(*getOpcodeInfo(I.getOpcode())),
        Operands(getForm(Info.Opcode)), C(getControl(I)) {}

  StringRef print();
};
} // namespace

void Printer::printFlag(MCRegister Flag) {
  OS << getRegisterName(Flag) << '.' << getRegisterCode(Flag).Offset / 2;
}

void Printer::printPredicate() {
  MCRegister Flag = getReg(Operands.predicate());
  if (Info.Format == BareFormat || (!Flag && !C.NoMask))
    return;
  OS << (!C.NoMask ? "(" : Flag ? "(W&" : "(W");
  if (Flag) {
    OS << (C.InvertPredicate ? "~" : "");
    printFlag(Flag);
    OS << getName(C.Predicate);
  }
  OS << ')';
}

void Printer::printMnemonic() {
  OS << Info.Mnemonic;
  if (Info.Opcode == MATH || Info.Opcode == MATH2)
    OS << '.' << getName(MathFunction(C.Function));
  else if (Info.Opcode == BFN)
    OS << '.' << formatHex(C.Function);
  else if (Info.Format == SyncFormat)
    OS << '.' << getName(SyncFunction(C.Function));
  else if (Info.Format == MessageFormat)
    OS << '.' << getName(SFID(C.Function));
  else if (Info.Format == SystolicFormat)
    OS << '.' << SystolicDepth << 'x' << unsigned(C.Function);
  else if (C.BranchControl)
    OS << ".b";

  bool IsScalarOpcode = Info.Format == SyncFormat || Info.Opcode == JMPI ||
                        Info.Opcode == JMPI_REG;
  if (Info.Format != BareFormat &&
      (!IsScalarOpcode || C.ExecSize != 1 || C.ChannelOffset))
    OS << " (" << unsigned(C.ExecSize) << "|M" << unsigned(C.ChannelOffset)
       << ')';
}

void Printer::printCondition() {
  bool EndsEarly = endsEarly(Info.Opcode, C);
  if (C.Cond == Condition::None && !EndsEarly)
    return;
  MCRegister Flag = getReg(Operands.condFlag());
  if (!Flag)
    Flag = getReg(Operands.predicate());
  OS << " (" << (EndsEarly ? "eo" : getName(C.Cond)) << ')';
  printFlag(Flag ? Flag : MCRegister(F0_0));
}

void Printer::printRegister(unsigned Index, bool WithSubregister) {
  MCRegister Reg = getReg(Index);
  Region R = getRegion(I, Index);
  if (R.Mode != Addressing::Direct) {
    OS << "r[a0." << unsigned(R.AddressSub);
    if (R.Offset)
      OS << ',' << R.Offset;
    OS << ']';
    return;
  }
  OS << getRegisterName(Reg);
  int Offset = getRegisterCode(Reg).Offset + R.Offset;
  if (R.Mme == NoMme)
    OS << ".nomme";
  else if (R.Mme)
    OS << ".mme" << R.Mme - 1;
  else if (Offset || (WithSubregister && Reg != NULLREG && Reg != IP))
    OS << '.' << Offset * 8 / int(getElementBits(R.Ty));
}

void Printer::printImmediate(unsigned Index) {
  const MCOperand &Op = I.getOperand(Index);
  Gen::Type Ty = getRegion(I, Index).Ty;
  unsigned Width = getImmediateBits(Ty);
  uint64_t Bits = Op.isImm() ? Op.getImm() & maxUIntN(Width) : 0;
  int64_t Signed = SignExtend64(Bits, Width);
  if (Ty == Gen::Type::F || Ty == Gen::Type::DF)
    OS << formatFloat(Bits, Ty);
  else if (isSignedInteger(Ty) && Ty != Gen::Type::V && isInt<32>(Signed))
    OS << Signed;
  else
    OS << formatHex(Bits);
}

void Printer::printRegion(Region R, unsigned Source) {
  if (Info.Format == SystolicFormat || Info.Opcode == MADM)
    return;
  unsigned V = R.VStride, W = R.Width, H = R.HStride;
  if (Source == 2)
    OS << '<' << V << '>';
  else if (Info.Format == TernaryFormat)
    OS << '<' << V << ';' << H << '>';
  else if (R.Mode == Addressing::IndirectPerRow)
    OS << '<' << W << ',' << H << '>';
  else
    OS << '<' << V << ';' << W << ',' << H << '>';
}

void Printer::printTarget(const MCOperand &Target) {
  if (Target.isImm())
    OS << Target.getImm();
  else
    OS << cast<MCSymbolRefExpr>(Target.getExpr())->getSymbol().getName();
}

void Printer::printALUOperands() {
  bool IsSystolic = Info.Format == SystolicFormat;
  Region Dst = getRegion(I, 0);
  OS << (C.Saturate ? "(sat)" : "");
  printRegister(0, !IsSystolic);
  if (!IsSystolic && !Dst.Mme)
    OS << '<' << unsigned(Dst.VStride) << '>';
  OS << ':' << getName(Dst.Ty);

  for (unsigned N = 0; N != Operands.getNumSources(); ++N) {
    unsigned Index = Operands.source(N);
    Region R = getRegion(I, Index);
    tab(N ? 18 : 14);
    if (I.getOperand(Index).isReg()) {
      OS << (!R.Negate ? ""
             : getForm(Info.Opcode).getModifiers() == SourceModifiers::Invert
                 ? "~"
                 : "-")
         << (R.Abs ? "(abs)" : "");
      printRegister(Index, !IsSystolic || N == 2);
      printRegion(R, N);
    } else {
      printImmediate(Index);
    }
    OS << ':' << getName(R.Ty);
  }
}

void Printer::printMessageOperands() {
  auto GetImm = [&](unsigned Index) -> uint32_t {
    return I.getOperand(Index).getImm();
  };
  OS << getRegisterName(getReg(SendOperand::Dst)) << ' ';
  if (getReg(SendOperand::Address) == S0) {
    OS << "r[s0." << getRegion(I, SendOperand::Address).Offset << ']';
  } else {
    OS << getRegisterName(getReg(SendOperand::Address)) << ' '
       << getRegisterName(getReg(SendOperand::Data));
    if (!(C.Options & Option::LengthInExDesc))
      OS << ':' << GetImm(SendOperand::DataLength);
  }

  tab(14);
  if (I.getOperand(SendOperand::ExDesc).isImm()) {
    OS << formatHex(GetImm(SendOperand::ExDesc));
  } else {
    if (uint32_t Extra = GetImm(SendOperand::ExDescImm))
      OS << formatHex(Extra) << ':';
    OS << "a0." << GetImm(SendOperand::ExDescSub) / 4;
  }
  tab(18);
  if (I.getOperand(SendOperand::Desc).isImm())
    OS << format_hex(GetImm(SendOperand::Desc), 10, /*Upper=*/true);
  else
    OS << "a0.0";
}

void Printer::printSyncOperand() {
  const MCOperand &Op = I.getOperand(0);
  if (Op.isReg()) {
    printRegister(0);
    if (Op.getReg() != NULLREG)
      OS << ':' << getName(getRegion(I, 0).Ty);
    return;
  }
  auto Function = SyncFunction(C.Function);
  if (!Op.getImm() || (Function != SyncFunction::AllRead &&
                       Function != SyncFunction::AllWrite)) {
    OS << formatHex(Op.getImm());
    return;
  }
  ListSeparator Comma(",");
  OS << '(';
  for (unsigned Token = 0; Token != 32; ++Token)
    if (Op.getImm() >> Token & 1)
      OS << Comma << '$' << Token;
  OS << ')';
}

void Printer::printOptions() {
  bool HasExBSO = Info.Format == MessageFormat &&
                  I.getOperand(SendOperand::ExDesc).isReg() &&
                  !hasExDescImm(D, SFID(C.Function)) &&
                  !(C.Options & Option::LengthInExDesc);
  SmallVector<std::string> Options;
  for (auto [IsSet, Name] :
       {std::pair<bool, const char *>{C.Options & Option::Atomic, "Atomic"},
        {C.Options & Option::Breakpoint, "Breakpoint"},
        {C.Options & Option::Compacted, "Compacted"},
        {C.EndOfThread, "EOT"},
        {HasExBSO, "ExBSO"}})
    if (IsSet)
      Options.push_back(Name);
  SWSB Wait = SWSB::unpack(I.getOperand(Operands.swsb()).getImm());
  if (Wait.Distance)
    Options.push_back(
        (getName(Wait.DistancePipe) + "@" + Twine(+Wait.Distance)).str());
  if (Wait.Use != TokenUse::None)
    Options.push_back(("$" + Twine(+Wait.Token) + getName(Wait.Use)).str());
  if (Options.empty())
    return;
  Column = 68;
  tab(18);
  OS << '{' << join(Options, ",") << '}';
}

void Printer::printComment() {
  if (Info.Format == MessageFormat) {
    SmallString<64> Text;
    raw_svector_ostream Description(Text);
    describeMessage(I, D, Description);
    OS << (Text.empty() ? "" : " // ") << Text;
    return;
  }
  // IGA has no relocations, so it sees a zero and a comment.
  for (const MCOperand &Op : I) {
    auto *Part =
        Op.isExpr() ? dyn_cast<MCSpecifierExpr>(Op.getExpr()) : nullptr;
    MCValue Address;
    if (!Part || !Part->getSubExpr()->evaluateAsRelocatable(Address, nullptr))
      continue;
    OS << (Part->getSpecifier() == AddressLow ? " //.low " : " //.high ");
    printWord(Address.getAddSym()->getName(), OS);
    if (int64_t Addend = Address.getConstant())
      OS << (Addend > 0 ? "+" : "") << Addend;
  }
}

StringRef Printer::print() {
  printPredicate();
  tab(10);
  printMnemonic();
  printCondition();
  tab(26);
  switch (Info.Format) {
  case BasicFormat:
  case TernaryFormat:
  case SystolicFormat:
    printALUOperands();
    break;
  case MessageFormat:
    printMessageOperands();
    break;
  case JumpFormat:
    for (unsigned Index = 0; Index != Operands.control(); ++Index) {
      printTarget(I.getOperand(Index));
      tab(14);
    }
    break;
  case CallFormat:
    for (unsigned Index = 0; Index != Operands.control(); Index += 2) {
      if (I.getOperand(Index).isReg())
        printRegister(Index);
      else
        printTarget(I.getOperand(Index));
      tab(14);
    }
    break;
  case SyncFormat:
    printSyncOperand();
    break;
  case BareFormat:
    break;
  }
  printOptions();
  printComment();
  return Line.str().rtrim();
}

void Gen::printInstruction(const MCInst &I, const Device &D, raw_ostream &OS) {
  OS << Printer(I, D).print();
}

namespace {
class GenInstPrinter final : public MCInstPrinter {
public:
  using MCInstPrinter::MCInstPrinter;

  std::pair<const char *, uint64_t>
  getMnemonic(const MCInst &I) const override {
    return {getOpcodeInfo(I.getOpcode())->Mnemonic, 0};
  }
  void printRegName(raw_ostream &OS, MCRegister Reg) override {
    OS << getRegisterName(Reg);
  }
  void printInst(const MCInst *I, uint64_t, StringRef Annotation,
                 const MCSubtargetInfo &STI, raw_ostream &OS) override {
    printInstruction(*I, getDevice(STI), OS);
    printAnnotation(OS, Annotation);
  }
};
} // namespace

MCInstPrinter *llvm::createGenInstPrinter(const Triple &, unsigned,
                                          const MCAsmInfo &MAI,
                                          const MCInstrInfo &MII,
                                          const MCRegisterInfo &MRI) {
  return new GenInstPrinter(MAI, MII, MRI);
}
