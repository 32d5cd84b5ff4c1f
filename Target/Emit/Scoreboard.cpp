// Sets the software scoreboard bits. The hardware checks no dependence through
// a GRF, so each instruction names what it must wait for: a distance back in an
// in-order pipe, or the token of a send or dpas.
//
// A forward dataflow analysis finds what may still be in flight at each block,
// over every edge that the instruction pointer can take. An instruction waits
// only for what no earlier wait has covered. Nothing may be inserted or moved
// after this pass.

#include "Base/Options.h"
#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "Core/Timing.h"
#include "Emit/Passes.h"
#include "llvm/ADT/Statistic.h"
#include <bitset>

#define DEBUG_TYPE "gen-scoreboard"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumSyncs, "Waits that took an instruction");

static constexpr unsigned MaxDistance = 7;
static constexpr unsigned NumPipes = unsigned(Pipe::Scalar) + 1;
/// A block with more unfinished instructions than this waits for them all.
static constexpr unsigned MaxTracked = 96;
static constexpr uint8_t NoToken = 0xFF;

namespace {
/// What the analysis needs of one instruction.
struct Node {
  MachineInstr *MI;
  Footprint Accesses;
  std::optional<Pipe> InPipe;
  uint8_t Token = NoToken;

  bool touches(unsigned Unit, bool OnlyWrites = false) const {
    return any_of(Accesses, [&](const RegisterAccess &Access) {
      return Access.Unit == Unit && (Access.IsWrite || !OnlyWrites);
    });
  }
};

/// An instruction of an in-order pipe that may not have finished.
struct InOrder {
  const Node *N;
  /// 1 for the latest of its pipe.
  unsigned Distance;
};

/// The sends or dpas that may hold a token.
struct OutOfOrder {
  std::bitset<NumStorageUnits> Reads, Writes;
  /// Null when that differs from path to path.
  const Node *Owner;
  uint8_t Token;
  bool MayBeDPAS, MayLoadLocal;
  /// Whether it was issued in the current pass through the current block.
  bool IsRecent = false;
};

struct Waits {
  /// By pipe, or 0.
  std::array<uint8_t, NumPipes> Distances{};
  /// A bit for each token.
  uint32_t Sources = 0, Results = 0;

  void add(Pipe P, unsigned Distance) {
    uint8_t &Old = Distances[unsigned(P)];
    Old = std::min<unsigned>(Distance, Old ? Old : MaxDistance);
  }
};

struct State {
  SmallVector<InOrder, 0> Pipes;
  SmallVector<OutOfOrder, 0> Tokens;
  /// The last instruction touched a state register.
  bool MustDrain = false;
  /// Some path from the start has not written a0.
  bool MayNotHaveAddress = false;

  bool merge(const State &Other);
  uint32_t getFreedBy(uint32_t Awaited) const;
  void waitForDistance(Pipe P, unsigned Distance);
  void waitForTokens(uint32_t Sources, uint32_t Results);
  void advance(Pipe P);
  void issue(const Node &N);
};

class Scoreboard {
  MachineFunction &MF;
  const Device &D;
  const bool WaitAlways = getOptions(MF.getFunction()).WaitAlways;
  std::vector<std::vector<Node>> Blocks;
  std::vector<State> Entries;
  BitVector Changed;
  /// When each token was last handed out.
  SmallVector<unsigned, 32> LastUse;
  unsigned Clock = 0;
  /// By block: the header of the innermost loop around it, or 0.
  std::vector<unsigned> Headers;
  /// By header: the results to wait for before the loop rather than in it.
  std::vector<uint32_t> Hoisted;
  bool HasHoisted = false, MayHoist = true;
  bool Emit = false;

  Waits findWaits(const Node &N, const State &S) const;
  void addTokenWaits(const Node &N, const State &S, Waits &W) const;
  uint8_t chooseToken(const State &S, uint32_t Awaited);
  void drainSources(MachineInstr &MI, State &S, Waits &W);
  void sync(Builder B, SyncFunction Function, uint32_t Mask, SWSB Bits) const;
  void hoistFromLoop(const MachineInstr &MI, const State &S, uint32_t Results);
  void useEarlierBits(MachineInstr &MI, Waits &W) const;
  void annotate(const Node &N, Waits W, State &S);
  void waitAtEnd(MachineBasicBlock &MBB, State &S, uint32_t Results) const;
  void flowTo(const MachineBasicBlock &MBB, const State &S);
  void visit(MachineBasicBlock &MBB);
  void findLoops();
  void solve();

public:
  explicit Scoreboard(MachineFunction &MF);
  void run();
};
} // namespace

static SWSB getBits(const MachineInstr &MI) {
  return SWSB::unpack(MI.getOperand(getForm(MI).swsb()).getImm());
}
static void setBits(MachineInstr &MI, SWSB Bits) {
  MI.getOperand(getForm(MI).swsb()).setImm(Bits.pack());
}

/// How many later instructions of a pipe prove that one has finished.
static unsigned getDepth(Pipe P) {
  return P == Pipe::Math ? 18 : P == Pipe::Long ? 15 : 11;
}

bool State::merge(const State &Other) {
  bool Grew = (Other.MustDrain && !MustDrain) ||
              (Other.MayNotHaveAddress && !MayNotHaveAddress);
  MustDrain |= Other.MustDrain;
  MayNotHaveAddress |= Other.MayNotHaveAddress;
  for (const InOrder &New : Other.Pipes) {
    auto *Old = find_if(Pipes, [&](const InOrder &I) { return I.N == New.N; });
    if (Old != Pipes.end() && Old->Distance <= New.Distance)
      continue;
    if (Old != Pipes.end())
      *Old = New;
    else if (Pipes.size() < MaxTracked)
      Pipes.push_back(New);
    else if (std::exchange(MustDrain, true))
      continue;
    Grew = true;
  }
  for (const OutOfOrder &New : Other.Tokens) {
    auto *Old = find_if(
        Tokens, [&](const OutOfOrder &T) { return T.Token == New.Token; });
    if (Old == Tokens.end()) {
      Tokens.push_back(New);
      Tokens.back().IsRecent = false;
      Grew = true;
      continue;
    }
    OutOfOrder Both = {Old->Reads | New.Reads,
                       Old->Writes | New.Writes,
                       Old->Owner == New.Owner ? New.Owner : nullptr,
                       New.Token,
                       Old->MayBeDPAS || New.MayBeDPAS,
                       Old->MayLoadLocal || New.MayLoadLocal};
    auto Fields = [](const OutOfOrder &T) {
      return std::tie(T.Reads, T.Writes, T.Owner, T.MayBeDPAS, T.MayLoadLocal);
    };
    Grew |= Fields(Both) != Fields(*Old);
    *Old = Both;
  }
  return Grew;
}

void State::waitForDistance(Pipe P, unsigned Distance) {
  erase_if(Pipes, [&](const InOrder &I) {
    return (P == Pipe::All || I.N->InPipe == P) && I.Distance >= Distance;
  });
}

/// Sends that a shared function gets in order also read their payloads so.
/// Intel never counts on that for NoMask ones.
static bool readInOrder(const MachineInstr &A, const MachineInstr &B) {
  return getForm(A).isSend() && getForm(B).isSend() && !getPredicate(A) &&
         !getPredicate(B) && !getControl(A).NoMask &&
         getControl(A).pack() == getControl(B).pack();
}

/// The tokens whose sources are free once those of \p Awaited are.
uint32_t State::getFreedBy(uint32_t Awaited) const {
  uint32_t Freed = 0;
  for (auto [Index, Later] : enumerate(Tokens)) {
    if (!(Awaited >> Later.Token & 1) || !Later.IsRecent)
      continue;
    for (const OutOfOrder &T : ArrayRef(Tokens).take_front(Index))
      if (T.Reads.any() && T.Owner &&
          readInOrder(*T.Owner->MI, *Later.Owner->MI))
        Freed |= 1u << T.Token;
  }
  return Freed;
}

void State::waitForTokens(uint32_t Sources, uint32_t Results) {
  for (OutOfOrder &T : Tokens)
    if (Sources >> T.Token & 1)
      T.Reads.reset();
  erase_if(Tokens, [&](const OutOfOrder &T) {
    return (Results >> T.Token & 1) || (T.Reads.none() && T.Writes.none());
  });
}

void State::advance(Pipe P) {
  for (InOrder &I : Pipes)
    I.Distance += I.N->InPipe == P;
  waitForDistance(P, getDepth(P) + 1);
}

static bool isLocalMessage(const MachineInstr &MI) {
  return getForm(MI).isSend() && getSFID(MI) == SFID::SLM;
}

void State::issue(const Node &N) {
  MustDrain = N.touches(StateUnit);
  MayNotHaveAddress &= !N.touches(AddressUnit, /*OnlyWrites=*/true);
  if (N.InPipe) {
    // Whether a branch counts is in doubt. Leaving it out shortens distances.
    if (!N.MI->isBranch())
      advance(*N.InPipe);
    erase_if(Pipes, [&](const InOrder &I) { return I.N == &N; });
    Pipes.push_back({&N, 1});
  } else if (N.Token != NoToken) {
    OutOfOrder T = {{}, {}, &N, N.Token, N.MI->getOpcode() == DPAS, false};
    // A predicate is read when the instruction issues.
    for (const RegisterAccess &Access : N.Accesses)
      if (Access.Unit != FlagUnit)
        (Access.IsWrite ? T.Writes : T.Reads).set(Access.Unit);
    T.IsRecent = true;
    T.MayLoadLocal = isLocalMessage(*N.MI) && T.Writes.any();
    Tokens.push_back(T);
  }
}

/// A write of one byte rewrites the other byte of its word.
static uint64_t widenToWords(uint64_t Bytes) {
  constexpr uint64_t Even = 0x5555555555555555;
  return ((Bytes | Bytes >> 1) & Even) * 3;
}

static bool needsDistance(const Node &Earlier, const Node &Later) {
  bool SamePipe = Earlier.InPipe == Later.InPipe;
  for (const RegisterAccess &A : Earlier.Accesses)
    for (const RegisterAccess &B : Later.Accesses) {
      if (A.Unit != B.Unit || (!A.IsWrite && !B.IsWrite))
        continue;
      if (A.isGRF() && A.IsWrite && B.IsWrite) {
        uint64_t WordsA = widenToWords(A.Bytes), WordsB = widenToWords(B.Bytes);
        if ((WordsA & WordsB) &&
            (!SamePipe || WordsA != A.Bytes || WordsB != B.Bytes))
          return true;
      } else if (A.Bytes & B.Bytes) {
        // The hardware itself makes readers of a0 wait, and readers of a flag
        // or an accumulator in the writer's pipe.
        if (A.Unit == AddressUnit ? !SamePipe && !A.IsWrite
                                  : !SamePipe || (A.isGRF() && A.IsWrite))
          return true;
      }
    }
  return false;
}

void Scoreboard::addTokenWaits(const Node &N, const State &S, Waits &W) const {
  const MachineInstr &MI = *N.MI;
  bool OvertakesLoads =
      D.has(Erratum::LocalStoreOvertakes) && isLocalMessage(MI) &&
      (isFence(MI) || !getPayloadLength(MI, SendOperand::Dst));
  bool TouchesState = N.touches(StateUnit);
  for (const OutOfOrder &T : S.Tokens) {
    uint32_t Bit = 1u << T.Token;
    if (WaitAlways || (OvertakesLoads && T.MayLoadLocal) ||
        (TouchesState && T.MayBeDPAS))
      W.Results |= Bit;
    for (const RegisterAccess &Access : N.Accesses) {
      if (T.Writes[Access.Unit])
        W.Results |= Bit;
      else if (Access.IsWrite && T.Reads[Access.Unit] &&
               !(T.Owner && readInOrder(*T.Owner->MI, MI)))
        W.Sources |= Bit;
    }
  }
}

Waits Scoreboard::findWaits(const Node &N, const State &S) const {
  Waits W;
  addTokenWaits(N, S, W);
  if (WaitAlways || S.MustDrain || N.touches(StateUnit) ||
      (D.has(Erratum::AddressWriteOvertakes) &&
       N.touches(AddressUnit, /*OnlyWrites=*/true))) {
    W.add(Pipe::All, 1);
    return W;
  }
  if (S.MayNotHaveAddress && N.touches(AddressUnit, /*OnlyWrites=*/true))
    W.add(Pipe::Float, 1);
  for (const InOrder &I : S.Pipes)
    if (needsDistance(*I.N, N))
      W.add(*I.N->InPipe, I.Distance);
  return W;
}

/// Setting a token waits for its last owner. That is free when the instruction
/// needs the owner's result anyway; otherwise the oldest token stalls least.
uint8_t Scoreboard::chooseToken(const State &S, uint32_t Awaited) {
  uint32_t Loading = 0;
  for (const OutOfOrder &T : S.Tokens)
    Loading |= uint32_t(T.Writes.any()) << T.Token;
  auto Cost = [&](unsigned Token) {
    return std::tuple(!(Awaited >> Token & 1), Loading >> Token & 1,
                      LastUse[Token]);
  };
  unsigned Best = 0;
  for (unsigned Token = 1; Token != LastUse.size(); ++Token)
    if (Cost(Token) < Cost(Best))
      Best = Token;
  LastUse[Best] = ++Clock;
  return Best;
}

/// `.src` may come before the send has read its last two GRFs. Reading those
/// again, and waiting for that, closes the gap.
void Scoreboard::drainSources(MachineInstr &MI, State &S, Waits &W) {
  unsigned NumMoves = 0;
  auto Move = [&](const Operand &Source, SWSB Bits) {
    ++NumMoves;
    if (!Emit)
      return;
    MachineInstr &New = Builder(MI).build(
        MOV, Control::scalar(), Operand::null(Gen::Type::UD), {Source});
    setBits(New, Bits);
  };
  for (OutOfOrder &T : S.Tokens) {
    uint32_t Bit = 1u << T.Token;
    if (!(W.Sources & Bit) || (T.Owner && T.MayBeDPAS))
      continue;
    W.Sources &= ~Bit;
    SmallVector<unsigned> Read;
    if (T.Owner)
      for (const RegisterAccess &Access : T.Owner->Accesses)
        if (Access.isGRF() && !Access.IsWrite)
          Read.push_back(Access.Unit);
    ArrayRef<unsigned> Last = ArrayRef(Read).take_back(2);
    auto IsBeingLoaded = [&](unsigned GRF) {
      return any_of(S.Tokens,
                    [&](const OutOfOrder &Other) { return Other.Writes[GRF]; });
    };
    if (Last.empty() || any_of(Last, IsBeingLoaded)) {
      W.Results |= Bit;
      continue;
    }
    Move(Operand::immediate(Gen::Type::UD, 0),
         {0, Pipe::Inferred, TokenUse::Source, T.Token});
    for (unsigned GRF : Last)
      Move({getGRF(GRF), Region::scalar(Gen::Type::UD)}, {});
    T.Reads.reset();
  }
  if (!NumMoves)
    return;
  while (NumMoves--)
    S.advance(Pipe::Int);
  W.add(Pipe::Int, 1);
}

void Scoreboard::sync(Builder B, SyncFunction Function, uint32_t Mask,
                      SWSB Bits) const {
  if (!Emit)
    return;
  ++NumSyncs;
  Control C = Control::lanes(1);
  C.Function = uint8_t(Function);
  MachineInstr &Sync =
      B.build(SYNC, C, Operand(),
              {Mask ? Operand::immediate(Gen::Type::UD, Mask) : Operand()});
  setBits(Sync, Bits);
}

/// The pipe that a bare `@d` on \p MI stands for, where that is beyond doubt.
static Pipe getInferredPipe(const MachineInstr &MI) {
  std::optional<Pipe> Own = getPipe(MI);
  if (Own != Pipe::Int && Own != Pipe::Float)
    return Pipe::Inferred;
  unsigned Floats = 0, Sources = getForm(MI).getNumSources();
  for (unsigned N = 0; N != Sources; ++N) {
    Gen::Type Ty = getRegion(MI, getForm(MI).source(N)).Ty;
    if (getSize(Ty) == 8)
      return Pipe::Inferred;
    Floats += isFloat(Ty);
  }
  return Floats ? Pipe::Float : Pipe::Int;
}

/// One distance that covers all of \p W.
static SWSB combineDistances(const Waits &W) {
  SWSB Bits;
  for (auto [P, Distance] : enumerate(W.Distances)) {
    if (!Distance)
      continue;
    Bits.DistancePipe = Bits.Distance ? Pipe::All : Pipe(P);
    Bits.Distance =
        Bits.Distance ? std::min(Bits.Distance, Distance) : Distance;
  }
  return Bits;
}

/// Moves one token of \p W to \p Bits.
static void takeToken(Waits &W, SWSB &Bits, bool Result) {
  uint32_t &Mask = Result ? W.Results : W.Sources;
  Bits.Use = Result ? TokenUse::Destination : TokenUse::Source;
  Bits.Token = countr_zero(Mask);
  Mask &= Mask - 1;
}

/// Adds a token of \p W to \p Bits, those of an instruction that sets none, if
/// the two can be encoded together. \p MayWiden allows a distance to spread to
/// all pipes.
static void addToken(const MachineInstr &MI, Waits &W, SWSB &Bits,
                     bool MayWiden) {
  if (!(W.Results | W.Sources) || Bits.Use != TokenUse::None)
    return;
  if (!Bits.Distance ||
      (!getDevice(*MI.getMF()).has(Erratum::UnreliableInferredPipe) &&
       Bits.DistancePipe == getInferredPipe(MI))) {
    Bits.DistancePipe = Pipe::Inferred;
    takeToken(W, Bits, !W.Sources || has_single_bit(W.Results));
  } else if (W.Results && getPipe(MI) &&
             (MayWiden || Bits.DistancePipe == Pipe::All)) {
    Bits.DistancePipe = Pipe::All;
    takeToken(W, Bits, /*Result=*/true);
  }
}

/// Saves a sync if the arithmetic just before \p MI has room for all of \p W.
void Scoreboard::useEarlierBits(MachineInstr &MI, Waits &W) const {
  constexpr unsigned MaxEarlier = 6;
  Waits Rest = W;
  SmallVector<std::pair<MachineInstr *, SWSB>, MaxEarlier> Changes;
  MachineInstr *Earlier = MI.getPrevNode();
  for (unsigned N = 0;
       Earlier && N != MaxEarlier && (Rest.Results | Rest.Sources);
       ++N, Earlier = Earlier->getPrevNode()) {
    if (getPipe(*Earlier)) {
      SWSB Bits = getBits(*Earlier);
      addToken(*Earlier, Rest, Bits, /*MayWiden=*/true);
      Changes.emplace_back(Earlier, Bits);
    } else if (!usesToken(*Earlier) || Rest.Results ||
               Rest.Sources >> getBits(*Earlier).Token & 1) {
      // No message is held up for a result, which takes long.
      break;
    }
  }
  if (Rest.Results | Rest.Sources)
    return;
  W = Rest;
  for (auto [Earlier, Bits] : Changes)
    setBits(*Earlier, Bits);
}

/// A sync for what came before a loop would be issued in every iteration.
void Scoreboard::hoistFromLoop(const MachineInstr &MI, const State &S,
                               uint32_t Results) {
  unsigned Header = Headers[MI.getParent()->getNumber()];
  for (const OutOfOrder &T : S.Tokens)
    if ((Results >> T.Token & 1) && T.Owner &&
        unsigned(T.Owner->MI->getParent()->getNumber()) < Header) {
      Hoisted[Header] |= 1u << T.Token;
      HasHoisted = true;
    }
}

/// Encodes as much of \p W as fits in the instruction, and the rest in as few
/// syncs as can hold it.
void Scoreboard::annotate(const Node &N, Waits W, State &S) {
  MachineInstr &MI = *N.MI;
  Waits All = W;
  SWSB Own = combineDistances(W), Extra;
  Pipe P = Own.DistancePipe;
  if (N.Token != NoToken) {
    W.Results &= ~(1u << N.Token);
    if (MI.getOpcode() == DPAS)
      std::swap(Own, Extra);
    else if (P == Pipe::Long || P == Pipe::Math)
      Own.DistancePipe = Pipe::All;
    Own.Use = TokenUse::Set;
    Own.Token = N.Token;
  } else {
    addToken(MI, W, Own, popcount(W.Results | W.Sources) == 1);
  }
  if (MayHoist && !Emit && (W.Results | W.Sources))
    hoistFromLoop(MI, S, All.Results);
  S.waitForTokens(All.Sources, All.Results);
  if (unsigned Distance = std::max(Own.Distance, Extra.Distance))
    S.waitForDistance(Own.DistancePipe == Pipe::All ? Pipe::All : P, Distance);
  if (!Emit)
    return;
  setBits(MI, Own);
  if (!Extra.Distance && !WaitAlways)
    useEarlierBits(MI, W);

  // A sync has room for a mask of one kind and, in its own bits, one more wait.
  if (!Extra.Distance && has_single_bit(W.Sources))
    takeToken(W, Extra, /*Result=*/false);
  else if (!Extra.Distance && has_single_bit(W.Results))
    takeToken(W, Extra, /*Result=*/true);
  if (W.Sources)
    sync(Builder(MI), SyncFunction::AllRead, W.Sources,
         std::exchange(Extra, {}));
  if (W.Results)
    sync(Builder(MI), SyncFunction::AllWrite, W.Results,
         std::exchange(Extra, {}));
  if (Extra.pack())
    sync(Builder(MI), SyncFunction::Nop, 0, Extra);
}

void Scoreboard::waitAtEnd(MachineBasicBlock &MBB, State &S,
                           uint32_t Results) const {
  uint32_t Pending = 0;
  for (const OutOfOrder &T : S.Tokens)
    Pending |= Results & 1u << T.Token;
  if (!Pending)
    return;
  SWSB Bits;
  if (S.MustDrain)
    Bits = {1, Pipe::All};
  sync({MBB, MBB.end()}, SyncFunction::AllWrite, Pending, Bits);
  S.waitForTokens(0, Pending);
}

void Scoreboard::flowTo(const MachineBasicBlock &MBB, const State &S) {
  if (!Emit && Entries[MBB.getNumber()].merge(S))
    Changed.set(MBB.getNumber());
}

void Scoreboard::visit(MachineBasicBlock &MBB) {
  State S = Entries[MBB.getNumber()];
  std::vector<Node> &Nodes = Blocks[MBB.getNumber()];
  uint32_t Deferred = 0, BeforeLoop = Hoisted[MBB.getNumber() + 1];
  bool FallsThrough = true;
  for (Node &N : Nodes) {
    MachineInstr &MI = *N.MI;
    Waits W = findWaits(N, S);
    W.Results |= std::exchange(Deferred, 0);
    // The next instruction can do the waiting.
    if (MI.getOpcode() == WAIT) {
      Deferred = W.Results;
      continue;
    }
    // Lanes resume at a join's own address, so no sync may come before it.
    if (MI.getOpcode() == JOIN)
      W.Results = 0;
    else if (mustBeLast(MI))
      for (const OutOfOrder &T : S.Tokens)
        W.Results |= BeforeLoop & 1u << T.Token;

    if (usesToken(MI) && N.Token == NoToken)
      N.Token = chooseToken(S, W.Results);
    if (N.Token != NoToken)
      W.Results |= 1u << N.Token;
    W.Sources &= ~W.Results;
    bool DrainsEachSend = D.has(Erratum::EarlySourceSignal);
    if (!DrainsEachSend) {
      uint32_t Freed = S.getFreedBy(W.Results | W.Sources);
      W.Sources &= ~Freed;
      S.waitForTokens(Freed, 0);
    }
    // Whatever comes next to a state register drains, even an added sync.
    if (S.MustDrain && (W.Sources || popcount(W.Results) > 1))
      sync(Builder(MI), SyncFunction::Nop, 0, {1, Pipe::All});
    if (DrainsEachSend && W.Sources)
      drainSources(MI, S, W);
    annotate(N, W, S);
    S.issue(N);

    // A forward goto never jumps to its UIP, only to its JIP.
    bool IsFirstTarget = true;
    for (const MachineOperand &MO : MI.explicit_operands())
      if (MO.isMBB() && (std::exchange(IsFirstTarget, false) ||
                         MO.getMBB()->getNumber() <= MBB.getNumber()))
        flowTo(*MO.getMBB(), S);
    if (getControl(MI).EndOfThread ||
        (MI.getOpcode() == JMPI && !getPredicate(MI)))
      FallsThrough = false;
  }
  waitAtEnd(MBB, S, Deferred | BeforeLoop);
  if (FallsThrough && MBB.getNextNode())
    flowTo(*MBB.getNextNode(), S);
}

Scoreboard::Scoreboard(MachineFunction &MF)
    : MF(MF), D(getDevice(MF)), LastUse(D.getNumTokens(getInfo(MF).GRFCount)) {
  MF.RenumberBlocks();
  Blocks.resize(MF.size());
  Hoisted.resize(MF.size() + 1);
  findLoops();
  for (MachineBasicBlock &MBB : MF) {
    std::vector<Node> &Nodes = Blocks[MBB.getNumber()];
    Nodes.reserve(MBB.size());
    for (MachineInstr &MI : MBB)
      if (getForm(MI).hasRegions())
        Nodes.push_back(
            {&MI, getFootprint(MI), MI.isBranch() ? Pipe::Int : getPipe(MI)});
  }
}

void Scoreboard::findLoops() {
  // Headers of the loops that are open, from the last block backward.
  SmallVector<unsigned> Open;
  Headers.resize(MF.size());
  for (const MachineBasicBlock &MBB : reverse(MF)) {
    unsigned Number = MBB.getNumber();
    for (const MachineBasicBlock *Next : MBB.successors())
      if (unsigned(Next->getNumber()) <= Number)
        Open.push_back(Next->getNumber());
    while (!Open.empty() && Open.back() > Number)
      Open.pop_back();
    Headers[Number] = Open.empty() ? 0 : Open.back();
  }
}

void Scoreboard::solve() {
  Entries.assign(MF.size(), State());
  Entries.front().MayNotHaveAddress = D.has(Erratum::FirstAddressWrite);
  Changed = BitVector(MF.size(), true);
  // The entry states only grow, so this ends although waits shrink a state.
  while (Changed.any())
    for (MachineBasicBlock &MBB : MF)
      if (Changed.test(MBB.getNumber())) {
        Changed.reset(MBB.getNumber());
        visit(MBB);
      }
}

void Scoreboard::run() {
  solve();
  if (HasHoisted) {
    // The last pass must see the waits that the states were found with.
    MayHoist = false;
    solve();
  }

  Emit = true;
  for (MachineBasicBlock &MBB : MF) {
    visit(MBB);
    for (const Node &N : Blocks[MBB.getNumber()])
      if (N.MI->getOpcode() == WAIT)
        N.MI->eraseFromParent();
  }
}

void SetScoreboard::run(MachineFunction &MF) { Scoreboard(MF).run(); }
