// The table of opcodes, and the text of an instruction.

#include "Instruction.h"
#include "Error.h"
#include <algorithm>
#include <cinttypes>

using namespace gensim;

static std::array<OpcodeInfo, 128> makeOpcodeTable() {
  std::array<OpcodeInfo, 128> Table;
  auto Other = [&](Opcode Op, const char *Name, Format Form, uint8_t Sources) {
    Table[unsigned(Op)] = {Name, Form, Sources, false, false};
  };
  Other(Opcode::Nop, "nop", Format::Nop, 0);
  Other(Opcode::Sync, "sync", Format::Sync, 1);
  Other(Opcode::Dpas, "dpas", Format::Dpas, 3);
  Other(Opcode::Send, "send", Format::Send, 2);
  Other(Opcode::Sendc, "sendc", Format::Send, 2);
  Other(Opcode::Jmpi, "jmpi", Format::Branch, 0);
  Other(Opcode::Calla, "calla", Format::Branch, 0);
  Other(Opcode::Call, "call", Format::Branch, 0);
  Other(Opcode::Ret, "ret", Format::Branch, 0);
  Other(Opcode::Goto, "goto", Format::Branch, 0);
  Other(Opcode::Join, "join", Format::Branch, 0);

  enum Domain { Int = 1, Float = 2, Both = 3 };
  static const struct {
    Opcode Op;
    const char *Name;
    uint8_t Sources;
    Domain Takes;
  } ALU[] = {{Opcode::Math, "math", 2, Float}, {Opcode::Add, "add", 2, Both},
             {Opcode::Mul, "mul", 2, Both},    {Opcode::Avg, "avg", 2, Int},
             {Opcode::Frc, "frc", 1, Float},   {Opcode::Rndu, "rndu", 1, Float},
             {Opcode::Rndd, "rndd", 1, Float}, {Opcode::Rnde, "rnde", 1, Float},
             {Opcode::Rndz, "rndz", 1, Float}, {Opcode::Mac, "mac", 2, Both},
             {Opcode::Mach, "mach", 2, Int},   {Opcode::Lzd, "lzd", 1, Int},
             {Opcode::Fbh, "fbh", 1, Int},     {Opcode::Fbl, "fbl", 1, Int},
             {Opcode::Cbit, "cbit", 1, Int},   {Opcode::Addc, "addc", 2, Int},
             {Opcode::Subb, "subb", 2, Int},   {Opcode::Add3, "add3", 3, Int},
             {Opcode::Macl, "macl", 2, Int},   {Opcode::Dp4a, "dp4a", 3, Int},
             {Opcode::Mad, "mad", 3, Both},    {Opcode::Madm, "madm", 3, Float},
             {Opcode::Mov, "mov", 1, Both},    {Opcode::Sel, "sel", 2, Both},
             {Opcode::Not, "not", 1, Int},     {Opcode::And, "and", 2, Int},
             {Opcode::Or, "or", 2, Int},       {Opcode::Xor, "xor", 2, Int},
             {Opcode::Shr, "shr", 2, Int},     {Opcode::Shl, "shl", 2, Int},
             {Opcode::Bfn, "bfn", 3, Int},     {Opcode::Asr, "asr", 2, Int},
             {Opcode::Ror, "ror", 2, Int},     {Opcode::Rol, "rol", 2, Int},
             {Opcode::Cmp, "cmp", 2, Both},    {Opcode::Cmpn, "cmpn", 2, Both},
             {Opcode::Csel, "csel", 3, Both},  {Opcode::Bfrev, "bfrev", 1, Int},
             {Opcode::Bfe, "bfe", 3, Int},     {Opcode::Bfi1, "bfi1", 2, Int},
             {Opcode::Bfi2, "bfi2", 3, Int}};
  for (const auto &Entry : ALU)
    Table[unsigned(Entry.Op)] = {Entry.Name, Format::ALU, Entry.Sources,
                                 (Entry.Takes & Int) != 0,
                                 (Entry.Takes & Float) != 0};
  return Table;
}

const OpcodeInfo &gensim::getOpcodeInfo(Opcode Op) {
  static const std::array<OpcodeInfo, 128> Table = makeOpcodeTable();
  return Table[unsigned(Op)];
}

Operand Instruction::getImplicitAcc() const {
  Operand Acc;
  Acc.Kind = OperandKind::Direct;
  Acc.Ty = Dst.Ty;
  Acc.VStride = Dst.VStride;
  Acc.Stride = Dst.Stride;
  Acc.Offset = AccRow * GRFBytes + Dst.byteInRow();
  return Acc;
}

unsigned gensim::getDpasDepth(const Instruction &I) {
  unsigned Bits = std::max(I.Src[1].ElementBits, I.Src[2].ElementBits);
  return 8 * std::min(32 / Bits, 8u);
}

unsigned gensim::getDpasBytes(const Instruction &I, const Operand &Op) {
  if (&Op == &I.Src[1])
    return getDpasDepth(I) * I.ExecSize * Op.ElementBits / 8;
  if (&Op == &I.Src[2])
    return getDpasDepth(I) * I.Function * Op.ElementBits / 8;
  return I.Function * I.ExecSize * Op.size();
}

std::string gensim::getRowName(unsigned Row) {
  static const char *const Names[] = {"a flag", "a0",  "s0",   "cr0", "sr0",
                                      "ce",     "tm0", "msg0", "null"};
  if (Row < AccRow)
    return format("r%u", Row);
  if (Row < FlagRow)
    return format("acc%u", Row - AccRow);
  return Names[std::min<unsigned>(Row, NullRow) - FlagRow];
}

static const char *getTypeName(Type Ty) {
  static const char *const Names[] = {"ub",   "uw", "ud", "uq", "b",  "w", "d",
                                      "q",    "?",  "hf", "f",  "df", "?", "bf",
                                      "tf32", "?",  "uv", "v",  "vf"};
  return Names[unsigned(Ty)];
}

static std::string printRegister(const Instruction &I, const Operand &Op) {
  if (Op.isNull())
    return "null";
  if (Op.isIndirect())
    return Op.AddressOffset
               ? format("r[a0.%u,%d]", Op.AddressRegister, Op.AddressOffset)
               : format("r[a0.%u]", Op.AddressRegister);
  if (Op.row() == FlagRow)
    return format("f%u.%u", Op.byteInRow() / 4, Op.byteInRow() % 4 / Op.size());
  std::string Name = getRowName(Op.row());
  if (!I.isMacro())
    return Name + format(".%u", Op.byteInRow() / Op.size());
  return Name + (Op.MacroRegister == NoMacroRegister
                     ? ".nomme"
                     : format(".mme%u", Op.MacroRegister));
}

static std::string printOperand(const Instruction &I, const Operand &Op) {
  std::string Suffix = format(":%s", getTypeName(Op.Ty));
  if (Op.isImm())
    return format("0x%" PRIX64, Op.Imm) + Suffix;
  std::string Text = !Op.Negate ? "" : I.isLogic() ? "~" : "-";
  Text += (Op.Absolute ? "(abs)" : "") + printRegister(I, Op);
  if (I.isMacro() || I.Form != Format::ALU)
    return Text + Suffix;
  if (&Op == &I.Dst || &Op == &I.Src[2])
    Text += format("<%u>", Op.VStride);
  else if (I.NumSources == 3)
    Text += format("<%u;%u>", Op.VStride, Op.HStride);
  else if (Op.AddressPerRow)
    Text += format("<%u,%u>", Op.Width, Op.HStride);
  else
    Text += format("<%u;%u,%u>", Op.VStride, Op.Width, Op.HStride);
  return Text + Suffix;
}

static std::string printSuffix(const Instruction &I) {
  static const char *const Math[16] = {
      "", "inv", "log", "exp", "sqt", "rsqt", "sin",  "cos",
      "", "",    "",    "",    "",    "",     "invm", "rsqtm"};
  switch (I.Op) {
  case Opcode::Math:
    return format(".%s", Math[I.Function]);
  case Opcode::Sync:
    return I.is(SyncFunction::AllRead)    ? ".allrd"
           : I.is(SyncFunction::AllWrite) ? ".allwr"
           : I.is(SyncFunction::Barrier)  ? ".bar"
                                          : ".nop";
  case Opcode::Bfn:
    return format(".0x%02X", I.Function);
  case Opcode::Dpas:
    return format(".8x%u", I.Function);
  case Opcode::Send:
  case Opcode::Sendc:
    return format(".%s", getTargetName(I.Msg.Target));
  default:
    return I.Backward ? ".b" : "";
  }
}

static std::string printSendOperands(const Instruction &I) {
  const Message &M = I.Msg;
  std::string Text = " " + getRowName(I.Dst.row()) + " ";
  if (M.Gathers)
    Text += format("r[s0.%u]", I.Src[0].byteInRow());
  else
    Text += getRowName(I.Src[0].row()) + " " + getRowName(I.Src[1].row()) +
            format(":%u", M.Src1Length);
  if (!M.ExDescInRegister)
    Text += format(" 0x%X", M.ExDesc);
  else if (M.ExDesc)
    Text += format(" 0x%X:a0.%u", M.ExDesc, M.ExDescRegister);
  else
    Text += format(" a0.%u", M.ExDescRegister);
  return Text + (M.DescInRegister ? " a0.0" : format(" 0x%08X", M.Desc));
}

static std::string printOptions(const Instruction &I) {
  std::string Text;
  auto Add = [&](const std::string &Option) {
    Text += (Text.empty() ? " {" : ",") + Option;
  };
  if (I.Atomic)
    Add("Atomic");
  if (I.Msg.EndsThread)
    Add("EOT");
  const Waits &W = I.Wait;
  if (W.Distance && W.InferredPipe)
    Add(format("@%u", W.Distance));
  else if (W.Distance)
    Add(format("%c@%u",
               W.Pipes & (W.Pipes - 1) ? 'A' : "IFLMS"[__builtin_ctz(W.Pipes)],
               W.Distance));
  if (W.SetToken >= 0)
    Add(format("$%d", W.SetToken));
  // The tokens of sync.allrd and sync.allwr are printed as their operand.
  if (W.SrcTokens && !I.is(SyncFunction::AllRead))
    Add(format("$%d.src", __builtin_ctz(W.SrcTokens)));
  if (W.DstTokens && !I.is(SyncFunction::AllWrite))
    Add(format("$%d.dst", __builtin_ctz(W.DstTokens)));
  return Text.empty() ? Text : Text + "}";
}

std::string Instruction::str() const {
  static const char *const Groups[] = {"", "", ".any", ".all"};
  static const char *const Conditions[] = {"eo", "eq", "ne", "gt", "ge",
                                           "lt", "le", "",   "ov", "un"};
  std::string FlagName = format("f%u.%u", Flag / 2, Flag % 2);
  std::string Text = NoMask ? "W" : "";
  if (Pred != Predicate::None)
    Text += format("%s%s%s%s", NoMask ? "&" : "", InvertPredicate ? "~" : "",
                   FlagName.c_str(), Groups[unsigned(Pred)]);
  if (!Text.empty())
    Text = "(" + Text + ") ";
  Text += getOpcodeInfo(Op).Name + printSuffix(*this);
  if (Form != Format::Nop && Form != Format::Sync && Op != Opcode::Jmpi)
    Text += format(" (%u|M%u)", ExecSize, ChannelOffset);
  if (Cond != Condition::None || writesFlag())
    Text += format(" (%s)", Conditions[unsigned(Cond)]) + FlagName;

  if (Form == Format::Send) {
    Text += printSendOperands(*this);
  } else if (Form == Format::Sync) {
    Text += Src[0].isImm() ? format(" 0x%" PRIX64, Src[0].Imm) : " null";
  } else if (Form == Format::Branch) {
    if (!Dst.isNull())
      Text += " " + printRegister(*this, Dst);
    Text +=
        NumSources ? " " + printRegister(*this, Src[0]) : format(" %d", JIP);
    if (Op == Opcode::Goto)
      Text += format(" %d", UIP);
  } else if (Form != Format::Nop) {
    Text += (Saturate ? " (sat)" : " ") + printOperand(*this, Dst);
    for (unsigned N = 0; N != NumSources; ++N)
      Text += " " + printOperand(*this, Src[N]);
  }
  return Text + printOptions(*this);
}
