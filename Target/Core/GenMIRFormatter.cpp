// A readable MIR form of packed regions, controls and scoreboard bits. Each
// structure is described once, for a printer and a parser to walk.

#include "Core/GenMIRFormatter.h"
#include "Core/GenInstrInfo.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
/// Names of an enumeration's values, in order. An empty one has no name.
using Names = ArrayRef<StringRef>;

class Printer {
  raw_ostream &OS;

public:
  explicit Printer(raw_ostream &OS) : OS(OS) {}

  void flag(StringRef Name, bool Value) {
    if (Value)
      OS << '.' << Name;
  }
  template <class T> void number(StringRef Name, T Value, int Default = 0) {
    if (Value != Default)
      OS << '.' << Name << int(Value);
  }
  template <class T> void choice(Names Choices, T Value) {
    if (size_t(Value) < Choices.size() && !Choices[size_t(Value)].empty())
      OS << '.' << Choices[size_t(Value)];
  }
  template <class T> void numberedChoice(Names Choices, T Value, int Number) {
    if (size_t(Value) < Choices.size() && !Choices[size_t(Value)].empty())
      OS << '.' << Choices[size_t(Value)] << Number;
  }
};

/// Reads one word into the field that it names.
class Parser {
  StringRef Word;

public:
  bool Matched = false;

  explicit Parser(StringRef Word) : Word(Word) {}

  void flag(StringRef Name, bool &Value) {
    if (Word == Name)
      Matched = Value = true;
  }
  template <class T> bool number(StringRef Name, T &Value, int = 0) {
    StringRef Digits = Word;
    if (!Digits.consume_front(Name) || Digits.getAsInteger(10, Value))
      return false;
    return Matched = true;
  }
  template <class T> void choice(Names Choices, T &Value) {
    const StringRef *Found = find(Choices, Word);
    if (Word.empty() || Found == Choices.end())
      return;
    Value = T(Found - Choices.begin());
    Matched = true;
  }
  template <class T>
  void numberedChoice(Names Choices, T &Value, uint8_t &Number) {
    for (auto [Index, Name] : enumerate(Choices))
      if (!Name.empty() && number(Name, Number))
        Value = T(Index);
  }
};
} // namespace

static constexpr StringRef TypeNames[] = {
    "ub",    "b",    "uw",    "w",    "ud",  "d",   "uq", "q",
    "hf",    "f",    "df",    "bf",   "uv",  "v",   "vf", "tf32",
    "uint4", "int4", "uint2", "int2", "bf8", "hf8", "hf2"};

static Names getFunctionNames(unsigned Opcode) {
  static constexpr StringRef Math[] = {
      "", "inv", "log", "exp", "sqrt", "rsqrt", "sin",  "cos",
      "", "",    "",    "",    "",     "",      "invm", "rsqrtm"};
  static constexpr StringRef Sync[] = {
      "nop", "", "allrd", "allwr", "",      "",      "",    "",
      "",    "", "",      "",      "flush", "fence", "bar", "host"};
  static constexpr StringRef Units[] = {
      "", "ugml", "sampler", "gateway", "", "",    "",    "",
      "", "",     "",        "",        "", "tgm", "slm", "ugm"};
  if (Opcode == MATH)
    return Math;
  if (Opcode == SYNC)
    return Sync;
  return Opcode == SEND ? Names(Units) : Names();
}

template <class Walker> static void walk(Walker &W, Region &R, unsigned) {
  W.choice(TypeNames, R.Ty);
  W.number("s", R.VStride);
  W.number("w", R.Width, 1);
  W.number("h", R.HStride);
  W.number("o", R.Offset);
  W.flag("neg", R.Negate);
  W.flag("abs", R.Abs);
  W.choice({"", "indirect", "rows"}, R.Mode);
  W.number("a", R.AddressSub);
  W.number("mme", R.Mme);
}

template <class Walker>
static void walk(Walker &W, Control &C, unsigned Opcode) {
  W.number("x", C.ExecSize, -1);
  W.number("m", C.ChannelOffset);
  W.flag("nomask", C.NoMask);
  if (Names Functions = getFunctionNames(Opcode); !Functions.empty())
    W.choice(Functions, C.Function);
  else
    W.number("fn", C.Function);
  W.choice({"", "eq", "ne", "gt", "ge", "lt", "le", "", "ov", "un"}, C.Cond);
  W.flag("sat", C.Saturate);
  W.flag("not", C.InvertPredicate);
  W.choice({"", "", "any", "all"}, C.Predicate);
  W.flag("eot", C.EndOfThread);
  W.flag("back", C.BranchControl);
  W.number("options", C.Options);
}

template <class Walker> static void walk(Walker &W, SWSB &S, unsigned) {
  if (S.Distance || std::is_same_v<Walker, Parser>)
    W.numberedChoice({"D", "A", "F", "I", "L", "M", "S"}, S.DistancePipe,
                     S.Distance);
  W.numberedChoice({"", "set", "src", "dst"}, S.Use, S.Token);
}

template <class T>
static void print(raw_ostream &OS, int64_t Imm, unsigned Opcode) {
  Printer P(OS);
  T Value = T::unpack(Imm);
  walk(P, Value, Opcode);
}

template <class T>
static bool parse(StringRef Src, int64_t &Imm, unsigned Opcode,
                  MIRFormatter::ErrorCallbackType Error) {
  T Value;
  for (StringRef Word : split(Src.drop_front(), '.')) {
    Parser P(Word);
    walk(P, Value, Opcode);
    if (!P.Matched)
      return Error(Word.begin(), "unknown word '" + Word + "'");
  }
  Imm = Value.pack();
  return false;
}

void GenMIRFormatter::printImm(raw_ostream &OS, const MachineInstr &MI,
                               std::optional<unsigned> OpIdx,
                               int64_t Imm) const {
  Form F = getForm(MI);
  unsigned Opcode = MI.getOpcode();
  if (OpIdx && Opcode == COLLECT && *OpIdx % 3 != 1)
    return ::print<Region>(OS, Imm, Opcode);
  if (OpIdx && F.hasRegions()) {
    if (*OpIdx % 2 && *OpIdx < F.source(F.getNumSources()))
      return ::print<Region>(OS, Imm, Opcode);
    if (*OpIdx == F.control())
      return ::print<Control>(OS, Imm, Opcode);
    if (*OpIdx == F.swsb() && Imm)
      return ::print<SWSB>(OS, Imm, Opcode);
  }
  OS << Imm;
}

bool GenMIRFormatter::parseImmMnemonic(unsigned Opcode, unsigned, StringRef Src,
                                       int64_t &Imm,
                                       ErrorCallbackType Error) const {
  StringRef First = Src.drop_front().split('.').first;
  if (is_contained(TypeNames, First))
    return parse<Region>(Src, Imm, Opcode, Error);
  if (First.starts_with("x"))
    return parse<Control>(Src, Imm, Opcode, Error);
  return parse<SWSB>(Src, Imm, Opcode, Error);
}
