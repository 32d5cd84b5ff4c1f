// Executes random instructions in their quick and their general form, on random
// and edge values, and fails at the first difference.

#include "sim/Error.h"
#include "sim/MessageUnit.h"
#include "sim/Program.h"
#include "sim/Races.h"
#include "sim/Rules.h"
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>

using namespace gensim;

static Garbage Random(0);

static unsigned below(unsigned Limit) { return Random.next() % Limit; }
static bool oneIn(unsigned Count) { return !below(Count); }

template <typename T> static T pick(std::initializer_list<T> Choices) {
  return Choices.begin()[below(Choices.size())];
}

[[noreturn]] static void differ(const std::string &Case, const char *What) {
  std::printf("%s: the forms differ in %s\n", Case.c_str(), What);
  std::exit(1);
}

static uint64_t makeInteger(unsigned Bits) {
  uint64_t Power = uint64_t(1) << pick({below(Bits), Bits - 1, Bits / 2});
  return pick<uint64_t>({Random.next(), Random.next(), below(5) - uint64_t(2),
                         Power + below(3) - 1, below(3) - Power - 1});
}

/// Returns one near an end of some type's range, or of the integers'.
static int makeExponent() {
  return pick({-1074, -1022, -1019, -149, -133, -126, -123, -24, -14, -11,
               -3,    0,     7,     15,   23,   31,   52,   63,  127, 1023});
}

/// The fractions have few bits or nearly all, to make ties. Without an
/// \p Exponent, the value may be anything.
static uint64_t makeFloat(Type Ty, std::optional<int> Exponent) {
  double Tiny = std::ldexp(1, -int(below(53)));
  double Fraction = pick({1 + std::ldexp(Random.next(), -64), 1 + Tiny,
                          2 - Tiny, 1 + below(8) / 8.0 + Tiny * below(2),
                          1 + below(4096) / 4096.0 + Tiny * below(2)});
  double Value = std::ldexp(Fraction, Exponent.value_or(makeExponent()) +
                                          int(below(5)) - 2);
  if (oneIn(12))
    Value = Exponent || oneIn(2) ? 0 : oneIn(4) ? NAN : INFINITY;
  return encodeFloat(oneIn(2) ? Value : -Value, Ty);
}

static uint64_t makeValue(Type Ty, std::optional<int> Exponent = {}) {
  return isFloat(Ty) ? makeFloat(Ty, Exponent) : makeInteger(8 * sizeOf(Ty));
}

static uint32_t makeLanes(unsigned Count) {
  uint32_t Lanes = pick<uint32_t>({~0u, ~0u, uint32_t(Random.next()),
                                   ~0u << below(Count), 1u << below(Count)});
  return Lanes & maskOfLanes(Count) ? Lanes & maskOfLanes(Count) : 1;
}

static Operand makeRegister(Type Ty, unsigned Offset) {
  Operand Op;
  Op.Kind = OperandKind::Direct;
  Op.Ty = Ty;
  Op.Offset = Offset;
  return Op;
}

/// Most operands have the \p Pitch and the \p Start in their GRF, as the rules
/// often demand.
static Operand makeRegion(const Instruction &I, Type Ty, unsigned Pitch,
                          unsigned Start, bool IsSource) {
  unsigned Size = sizeOf(Ty);
  unsigned Row = oneIn(12) ? AccRow + below(2) : oneIn(40) ? FlagRow : below(8);
  unsigned Stride = oneIn(4) ? 1 << below(3) : std::max(Pitch / Size, 1u);
  if (IsSource && oneIn(4))
    Stride = 0;
  if (!Stride || oneIn(8))
    Start = below(GRFBytes);
  if (Row == FlagRow)
    Start %= 16;
  Operand Op = makeRegister(Ty, Row * GRFBytes + Start / Size * Size);
  Op.VStride = Stride;
  Op.Stride = I.ExecSize == 1 ? 0 : Stride;
  return Op;
}

static Instruction makeALU() {
  Instruction I;
  do
    I.Op = oneIn(6) ? Opcode::Mov : Opcode(below(128));
  while (getOpcodeInfo(I.Op).Form != Format::ALU || I.Op == Opcode::Madm);
  const OpcodeInfo &Info = getOpcodeInfo(I.Op);
  I.Form = Format::ALU;
  I.NumSources = I.Op == Opcode::Math ? 1 : Info.NumSources;
  I.Function = I.Op == Opcode::Math ? 1 + below(7) : below(256);
  I.ExecSize = pick({1, 2, 8, 16, 16, 16, 32, 32});
  I.ChannelOffset = below(MaxLanes / I.ExecSize) * I.ExecSize;
  I.Flag = 2 * below(2);
  I.Saturate = oneIn(6);
  if (I.Op == Opcode::Cmp || I.Op == Opcode::Csel ||
      oneIn(I.Op == Opcode::Sel ? 2 : 6))
    I.Cond = Condition(pick({1, 2, 3, 4, 4, 5, 5, 6, 8, 9}));
  if (I.Op == Opcode::Sel && I.Cond == Condition::None) {
    I.Pred = Predicate(pick({1, 1, 2, 3}));
    I.InvertPredicate = oneIn(2);
  }

  auto MakeType = [](bool IsFloat) {
    return IsFloat ? pick({Type::F, Type::F, Type::HF, Type::DF, Type::BF})
                   : Type(pick({0, 1, 2, 2, 3, 4, 5, 6, 6, 7}));
  };
  bool IsFloat = Info.TakesFloats && (!Info.TakesIntegers || oneIn(2));
  Type Usual = MakeType(IsFloat);
  Type Types[4];
  unsigned Pitch = 1;
  for (unsigned N = 0; N <= I.NumSources; ++N) {
    bool Converts = !N && oneIn(I.Op == Opcode::Mov ? 2 : 10);
    Types[N] = Converts || oneIn(3) ? MakeType(IsFloat != Converts) : Usual;
    if (N == I.NumSources && !IsFloat && oneIn(2) &&
        (I.Op == Opcode::Mul || I.Op == Opcode::Mad))
      Types[N] = pick({Type::W, Type::UW});
    Pitch = std::max(Pitch, sizeOf(Types[N]));
  }
  unsigned Start = oneIn(4) ? below(GRFBytes) / Pitch * Pitch : 0;
  I.Dst = makeRegion(I, Types[0], Pitch, Start, false);
  if (I.writesFlag() && oneIn(2)) {
    I.Dst.Kind = OperandKind::Null;
    I.Dst.Offset = NullRow * GRFBytes;
  }
  for (unsigned N = 0; N != I.NumSources; ++N) {
    Operand &Op = I.Src[N];
    if (oneIn(6)) {
      Op.Kind = OperandKind::Immediate;
      Op.Ty = Types[N + 1];
      Op.Imm = zeroExtend(makeValue(Op.Ty), 8 * Op.size());
      continue;
    }
    Op = makeRegion(I, Types[N + 1], Pitch, Start, true);
    Op.Negate = oneIn(8);
    Op.Absolute = oneIn(10);
  }
  return I;
}

static Instruction makeDpas() {
  Instruction I;
  I.Op = Opcode::Dpas;
  I.Form = Format::Dpas;
  I.NumSources = 3;
  I.ExecSize = 16;
  I.Function = 1 + below(8);
  Type Factor = pick({Type::HF, Type::BF, Type::B});
  auto MakeSum = [&] {
    Type Ty = isFloat(Factor) ? pick({Type::F, Factor})
                              : pick({Type::D, Type::UD, Type::F});
    return makeRegister(Ty, below(3) * 4 * GRFBytes);
  };
  I.Dst = MakeSum();
  I.Src[0] = oneIn(4) ? Operand() : MakeSum();
  for (unsigned N : {1, 2}) {
    I.Src[N] =
        makeRegister(isFloat(Factor) ? Factor : pick({Type::B, Type::UB}),
                     N == 1 ? 24 * GRFBytes : below(40) * 32);
    I.Src[N].ElementBits = 8 * sizeOf(Factor);
  }
  return I;
}

/// Returns false if the instruction is illegal.
static bool prepare(Instruction &I, const Device &Dev) {
  try {
    if (I.Form == Format::Send)
      decodeMessage(I, Dev);
    checkRules(I, Dev);
  } catch (const Violation &) {
    return false;
  }
  analyze(I, Dev);
  return true;
}

static void fillSources(Thread &T, const Instruction &I) {
  bool IsALU = I.Form == Format::ALU;
  for (const Operand &Op : I.Src) {
    if (!Op.isDirect())
      continue;
    // One odd lane is enough for a quick form to decline, so that many operands
    // have to be alike in all lanes.
    auto Exponent = pick<std::optional<int>>({0, makeExponent(), std::nullopt});
    unsigned Count = IsALU ? I.ExecSize : getDpasBytes(I, Op) / Op.size();
    for (unsigned N = 0; N != Count; ++N) {
      unsigned Offset = IsALU ? Op.getLaneOffset(N) : N * Op.size();
      writeSized(T.Registers + Op.Offset + Offset, Op.size(),
                 makeValue(Op.Ty, Exponent));
    }
  }
}

/// Prints the opcodes of which the quick form has done every lane at times.
static void compareArithmetic(unsigned Count) {
  static Thread Quick, General;
  std::map<std::string, unsigned> Done;
  for (unsigned Case = 0; Case != Count; ++Case) {
    Instruction I = oneIn(100) ? makeDpas() : makeALU();
    if (!prepare(I, getDevices()[below(4)]) || !I.Quick.Execute)
      continue;
    for (unsigned Trial = 0; Trial != 3; ++Trial) {
      Random.fill(Quick.Registers, 32 * GRFBytes);
      Random.fill(Quick.row(AccRow), (ControlRow - AccRow) * GRFBytes);
      Random.fill(Quick.AccHigh, sizeof(Quick.AccHigh));
      fillSources(Quick, I);
      uint32_t Modes = KeepDoubleDenormals | KeepFloatDenormals |
                       KeepHalfDenormals | KeepSystolicDenormals * below(2);
      Quick.setDword(ControlRow, 0,
                     Modes ^ (oneIn(2) ? 1 << pick({4, 5, 6, 7, 7, 10}) : 0));
      Quick.Math = MathUnit(oneIn(8) ? "mixed" : "", 0);
      General = Quick;
      uint32_t Lanes = makeLanes(I.ExecSize);
      auto *Execute = I.Form == Format::ALU ? executeALU : executeDpas;
      Execute(General, I, Lanes);
      if (uint32_t Left = I.Quick.Execute(Quick, I, Lanes))
        Execute(Quick, I, Left);
      else
        ++Done[getOpcodeInfo(I.Op).Name];
      if (std::memcmp(Quick.Registers, General.Registers, NullRow * GRFBytes))
        differ(I.str(), "the registers");
      if (std::memcmp(Quick.AccHigh, General.AccHigh, sizeof(Quick.AccHigh)))
        differ(I.str(), "the accumulators");
    }
  }
  std::printf("same results:");
  for (const auto &[Name, Times] : Done)
    std::printf(" %s", Name.c_str());
  std::printf("\n");
}

namespace {

struct RandomAccess {
  explicit RandomAccess(const Device &Dev);

  Instruction Quick, General;
  uint32_t Lanes;
  uint8_t Payload[MaxPayloadLength * GRFBytes];
};

/// The memories and the registers on which one form works.
struct Machine {
  static constexpr unsigned Bytes = 16380;

  explicit Machine(const Device &Dev) : Code(Dev, {}, 0) {
    Memory.map({Address, Bytes, Global.data(), true}, "");
    Memory.map({2 * Address, Bytes, Global.data(), false}, "");
    Launch.SLMBytes = Bytes;
    Launch.Payload.resize(Bytes - 4 * GRFBytes);
    Launch.BindingTable[0].Address = Address + 4;
    Launch.BindingTable[0].Size = Bytes - 4;
    for (std::vector<uint8_t> *Each : {&Global, &SLM, &Launch.Payload})
      Junk.fill(Each->data(), Each->size());
    Unit.emplace(Code, Launch, Memory, Junk, false);
  }

  /// Returns the fault, or nothing.
  std::string execute(const RandomAccess &A, bool Quickly,
                      RaceChecker *Races = nullptr) {
    std::string Fault;
    const Instruction &I = Quickly ? A.Quick : A.General;
    try {
      Unit->execute(State, I, A.Lanes, A.Payload, {SLM, SLM, 0, Races});
    } catch (const Violation &V) {
      Fault = V.Message + std::to_string(V.Lane.value_or(MaxLanes));
    }
    When = Unit->Timing.complete(I, When.SourcesFree);
    return Fault;
  }

  /// The buffer spans a multiple of 4 GiB.
  static constexpr uint64_t Address = (uint64_t(1) << 40) - 4096;
  std::vector<uint8_t> Global = std::vector<uint8_t>(Bytes), SLM = Global;
  Program Code;
  Dispatch Launch;
  AddressSpace Memory;
  Garbage Junk{0};
  std::optional<MessageUnit> Unit;
  Thread State = {};
  Completion When = {};
};

} // namespace

static Instruction makeAccess() {
  Instruction I;
  Message &M = I.Msg;
  I.Op = Opcode::Send;
  I.Form = Format::Send;
  I.NumSources = 2;
  bool Stores = oneIn(2), Transposed = oneIn(6);
  I.ExecSize = Transposed ? 1 : pick({1, 8, 16, 16, 32, 32});
  M.Target = oneIn(3) ? SharedFunction::SLM : SharedFunction::UGM;
  bool Is64 = M.Target == SharedFunction::UGM && !oneIn(3);
  bool IsBound = M.Target == SharedFunction::UGM && !Is64 && !oneIn(3);
  // The codes of d32, d64, d8u32 and d16u32, and of a vector's length.
  unsigned Data = pick({2, 2, 3, 4, 5});
  unsigned Vector = Data > 3 || oneIn(3) ? 0 : below(Transposed ? 8 : 5);
  unsigned Components = Vector < 4 ? Vector + 1 : 1 << (Vector - 1);
  unsigned Lanes = std::max<unsigned>(I.ExecSize, 16), Size = Data == 3 ? 8 : 4;
  unsigned Length = Transposed ? countGRFs(Components * Size)
                               : Components * countGRFs(Lanes * Size);
  M.Desc = Stores * 4 | (2 + Is64) << 7 | Data << 9 | Vector << 12 |
           Transposed << 15 | (Stores ? 0 : Length % 32) << 20 |
           (Transposed ? 1 : countGRFs(Lanes * (Is64 ? 8 : 4))) << 25 |
           IsBound * 3 << 29;
  M.Src1Length = Stores ? Length % 32 : 0;
  M.ExDesc = oneIn(2) ? 0 : (below(64) - 32) * 4 << 12;
  M.ExDesc &= IsBound ? 0xFFFFFF : ~0u;
  I.Src[0] = makeRegister(Type::UD, 0);
  (Stores ? I.Src[1] : I.Dst) = makeRegister(Type::UD, 4 * GRFBytes);
  return I;
}

/// The lanes are evenly spaced or scattered, near or far, and now and then
/// unaligned or outside.
static void makeAddresses(const Instruction &I, uint8_t *Payload) {
  const Message &M = I.Msg;
  unsigned Bytes = M.Components * M.MemoryBytes;
  unsigned Unit = pick({4u, 4u, Bytes, Bytes, 1u, 128u});
  unsigned Step = pick({Bytes, Bytes, 0u, Unit * below(5), 128u});
  unsigned Spread = pick({1u, 1u, 8u, 64u, 4000 / Unit, 9000 / Unit});
  uint64_t First =
      pick({0u, below(7000) / Unit * Unit, below(7000) / Unit * Unit,
            Machine::Bytes - Bytes - Step * (I.ExecSize - 1) + 4 * below(2)});
  if (M.AddressBytes == 8)
    First += Machine::Address << oneIn(10);
  else if (M.Target == SharedFunction::SLM)
    First += oneIn(2) ? 0 : oneIn(2) ? 1 << 28 : uint64_t(1) << (27 + below(5));
  else if (M.Model == AddressModel::Flat)
    First += PayloadHeapOffset;
  for (unsigned Lane = 0; Lane != I.ExecSize; ++Lane)
    writeSized(Payload + Lane * M.AddressBytes, M.AddressBytes,
               oneIn(200)
                   ? makeInteger(64)
                   : First - M.Offset + Lane * Step + below(Spread) * Unit);
}

RandomAccess::RandomAccess(const Device &Dev) {
  do
    Quick = makeAccess();
  while (!prepare(Quick, Dev) || !Quick.Msg.HasQuickForm);
  Quick.NoMask = oneIn(4);
  General = Quick;
  General.Msg.HasQuickForm = false;
  Lanes = makeLanes(Quick.ExecSize);
  Random.fill(Payload, sizeof(Payload));
  makeAddresses(Quick, Payload);
}

static void printShare(const char *Title, unsigned Faults, unsigned Count) {
  bool IsMixed = Faults > Count / 100 && Faults < Count / 2;
  std::printf("%s: %s\n", Title, IsMixed ? "some fail" : "too few of a kind");
}

static void compareAccesses(unsigned Count) {
  const Device &Dev = *findDevice("bmg");
  static Machine Quick(Dev), General(Dev);
  unsigned Faults = 0;
  for (unsigned Case = 0; Case != Count; ++Case) {
    RandomAccess A(Dev);
    std::string Fault = Quick.execute(A, true);
    if (Fault != General.execute(A, false))
      differ(A.Quick.str(), "the fault");
    if (Quick.When.Done != General.When.Done ||
        Quick.Unit->Timing.getFreeTime() != General.Unit->Timing.getFreeTime())
      differ(A.Quick.str(), "the cycles");
    if (Quick.Global != General.Global || Quick.SLM != General.SLM)
      differ(A.Quick.str(), "memory");
    if (std::memcmp(Quick.State.Registers, General.State.Registers,
                    sizeof(Thread::Registers)))
      differ(A.Quick.str(), "the registers");
    Faults += !Fault.empty();
  }
  printShare("same accesses", Faults, Count);
}

/// Two threads make one access each, with nothing to order them.
static void compareRaces(unsigned Count) {
  const Device &Dev = *findDevice("bmg");
  static Machine M(Dev);
  const std::vector<uint8_t> Before = M.Global;
  unsigned Races = 0;
  for (unsigned Case = 0; Case != Count; ++Case) {
    RandomAccess First(Dev), Second(Dev);
    // Only those to one memory, of which one stores, can race.
    while (Second.Quick.Msg.Target != First.Quick.Msg.Target ||
           !(First.Quick.Msg.stores() || Second.Quick.Msg.stores()))
      Second = RandomAccess(Dev);
    auto Run = [&](bool Quickly) {
      M.Global = M.SLM = Before;
      M.Unit.emplace(M.Code, M.Launch, M.Memory, M.Junk, false);
      LaunchOrder Launch;
      GroupOrder Group({});
      RaceChecker A(Launch, Group, 0, M.Memory), B(Launch, Group, 1, M.Memory);
      std::string Fault = M.execute(First, Quickly, &A);
      return Fault.empty() ? M.execute(Second, Quickly, &B) : Fault;
    };
    std::string Fault = Run(true);
    if (Fault != Run(false))
      differ(First.Quick.str() + ", " + Second.Quick.str(), "the race");
    Races += !Fault.rfind("data race", 0);
  }
  printShare("same races", Races, Count);
}

int main(int Argc, char **Argv) {
  if (Argc != 3) {
    std::fprintf(stderr, "usage: compare-forms CASES SEED\n");
    return 2;
  }
  unsigned Count = std::atoi(Argv[1]);
  Random = Garbage(std::atoi(Argv[2]));
  compareArithmetic(Count);
  compareAccesses(Count / 4);
  compareRaces(Count / 20);
}
