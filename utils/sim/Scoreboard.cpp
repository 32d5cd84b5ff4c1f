// One thread's software scoreboard. Instructions execute at once and in order,
// so a missing wait never shows in a value: only these checks find it.

#include "Scoreboard.h"
#include "Error.h"
#include "Rules.h"
#include "Support.h"
#include <algorithm>

using namespace gensim;

/// An instruction is complete once this many have followed it in its pipe.
static constexpr uint32_t PipeDepth[NumOrderedPipes] = {11, 11, 15, 18, 2};

/// Returns a footprint that lasts: the instruction's own, or else \p Copy.
static const Footprint *keep(const Instruction &I, const Footprint &Touched,
                             Footprint &Copy) {
  return &Touched == &I.Touched ? &Touched : &(Copy = Touched);
}

void Scoreboard::reset(Generation NewGen, uint32_t NewOrigin,
                       const Summary &State) {
  Gen = NewGen;
  Origin = NewOrigin;
  std::fill_n(Issued, NumOrderedPipes, 0);
  std::fill_n(Retired, NumOrderedPipes, 0);
  std::fill_n(Users, NumRows, RowUsers());
  for (InFlight &Owner : Owners)
    Owner.Instr = nullptr;
  Chain = Footprint();
  Chained.clear();
  Reading = Writing = Fences = SLMLoads = Systolic = 0;
  for (const Instruction *Owner : State.Pending)
    recordToken(*Owner, Owner->Touched);
  Reading = State.Reading;
  MustDrain = State.MustDrain;
  LastInteger = State.LastInteger;
  LastFloat = State.LastFloat;
  LateReads = State.LateReads;
}

std::optional<Scoreboard::Summary> Scoreboard::summarize() const {
  if (!Chained.empty())
    return std::nullopt;
  Summary State = {{}, Reading, MustDrain, LastInteger, LastFloat, LateReads};
  for (unsigned Token : setBits(Writing)) {
    const InFlight &Owner = Owners[Token];
    if (Owner.Touched != &Owner.Instr->Touched)
      return std::nullopt;
    State.Pending.push_back(Owner.Instr);
  }
  std::sort(State.Pending.begin(), State.Pending.end(),
            [&](const Instruction *A, const Instruction *B) {
              return TokenAges[A->Wait.SetToken] < TokenAges[B->Wait.SetToken];
            });
  return State;
}

/// Whether the later instruction starts only after the earlier has read.
static bool staysBehind(const Instruction &Earlier, const Instruction &I) {
  if (Earlier.Unit != I.Unit)
    return false;
  if (I.Unit == DpasPipe)
    return true;
  if (Earlier.Msg.Target != I.Msg.Target || Earlier.NoMask != I.NoMask ||
      Earlier.ExecSize != I.ExecSize ||
      Earlier.ChannelOffset != I.ChannelOffset || Earlier.Pred != I.Pred)
    return false;
  // vISA's hasSamePredicator never matches two unpredicated NoMask sends.
  if (I.Pred == Predicate::None)
    return !I.NoMask;
  return Earlier.Flag == I.Flag && Earlier.InvertPredicate == I.InvertPredicate;
}

void Scoreboard::takeWaits(const Instruction &I) {
  const Waits &W = I.Wait;
  for (unsigned P : setBits(W.Pipes))
    if (Issued[P] >= W.Distance)
      Retired[P] = std::max(Retired[P], Issued[P] + 1 - W.Distance);
  if (!(W.SrcTokens | W.getCompletedTokens()))
    return;
  uint32_t Written = W.getCompletedTokens() & Writing;
  uint32_t Read = (W.SrcTokens | Written) & Reading;
  // Sends of one kind read their payloads in order, and dpas is all in order.
  for (unsigned Token : setBits(Read))
    for (unsigned Other : setBits(Reading & ~Read))
      if (TokenAges[Other] < TokenAges[Token] &&
          staysBehind(*Owners[Other].Instr, *Owners[Token].Instr))
        Read |= 1u << Other;
  for (unsigned Token : setBits(Written & Systolic))
    for (unsigned Other : setBits(Writing & Systolic))
      if (TokenAges[Other] < TokenAges[Token])
        Written |= 1u << Other;
  Reading &= ~(Read | Written);
  Writing &= ~Written;
}

void Scoreboard::noteTakenBranch() {
  std::copy_n(Issued, NumOrderedPipes, Retired);
}

void Scoreboard::report(const std::string &Wait, unsigned Row, bool Writes,
                        const Instruction &Earlier, bool EarlierWrites) const {
  fail("missing scoreboard wait %s: %s is %s while it may still be %s by `%s` "
       "at offset 0x%x",
       Wait.c_str(), getRowName(Row).c_str(), Writes ? "written" : "read",
       EarlierWrites ? "written" : "read", Earlier.str().c_str(),
       Earlier.PC - Origin);
}

static bool touches(const Footprint &FP, bool Writes, RowAccess Access) {
  for (const RowAccess &Other : Writes ? FP.Writes : FP.Reads)
    if (Other.Row == Access.Row && Other.Bytes & Access.Bytes)
      return true;
  return false;
}

void Scoreboard::checkPipe(const Instruction &I, RowAccess Access, unsigned P,
                           bool Writes, bool EarlierWrites) const {
  if (P != ScalarPipe) {
    const RowUsers &U = Users[Access.Row];
    uint8_t Age = Issued[P] - (EarlierWrites ? U.Writers : U.Readers)[P];
    if (Age >= Issued[P] - Retired[P])
      return;
  }
  for (uint32_t N = Issued[P]; N > Retired[P]; --N) {
    const InFlight &Earlier = Recent[P][N % Window];
    // The byte writes of an {Atomic} block are combined into one.
    if (Writes && P == I.Unit && Earlier.Instr->Atomic)
      continue;
    if (touches(*Earlier.Touched, EarlierWrites, Access))
      report(format("%c@%u", "IFLMS"[P], std::min(Issued[P] + 1 - N, 7u)),
             Access.Row, Writes, *Earlier.Instr, EarlierWrites);
  }
}

void Scoreboard::checkTokens(const Instruction &I, RowAccess Access,
                             uint32_t Candidates, bool Writes,
                             bool EarlierWrites) const {
  for (unsigned Token : setBits(Candidates)) {
    const InFlight &Earlier = Owners[Token];
    if (touches(*Earlier.Touched, EarlierWrites, Access) &&
        (EarlierWrites || !staysBehind(*Earlier.Instr, I)))
      report(format("$%u.%s", Token, EarlierWrites ? "dst" : "src"), Access.Row,
             Writes, *Earlier.Instr, EarlierWrites);
  }
}

/// Whether nothing in flight uses any row that \p I uses in a conflicting way.
bool Scoreboard::isQuiet(const Instruction &I, const Footprint &Touched) const {
  uint32_t LatestBits = 0, PendingBits = 0;
  for (unsigned P = 0; P != ScalarPipe; ++P) {
    LatestBits |= (Issued[P] & 255) << 8 * P;
    PendingBits |= (Issued[P] - Retired[P]) << 8 * P;
  }
  // A write needs no wait behind its own pipe, unless it writes bytes.
  uint32_t Own = I.Dst.size() != 1 ? uint64_t(255) << 8 * I.Unit : 0;
  auto Latest = bitCast<Stamps>(LatestBits);
  auto Pending = bitCast<Stamps>(PendingBits);
  auto Foreign = bitCast<Stamps>(PendingBits & ~Own);
  auto Hits = [&](Stamps Used, Stamps Count) {
    return bitCast<uint32_t>(Stamps(Latest - Used) < Count);
  };
  uint32_t Conflicts = Issued[ScalarPipe] - Retired[ScalarPipe];
  for (RowAccess Access : Touched.Reads) {
    const RowUsers &U = Users[Access.Row];
    Conflicts |= Hits(U.Writers, Pending) | (U.WriterTokens & Writing);
  }
  for (RowAccess Access : Touched.Writes) {
    const RowUsers &U = Users[Access.Row];
    Conflicts |= Hits(U.Writers, Foreign) | Hits(U.Readers, Foreign) |
                 (U.WriterTokens & Writing) | (U.ReaderTokens & Reading);
  }
  return !Conflicts;
}

void Scoreboard::checkRead(const Instruction &I, RowAccess Access) const {
  // The hardware orders reads of the flags, the accumulators and a0.
  if (Access.Row >= AccRow && Access.Row != ScalarRow)
    return;
  for (unsigned P = 0; P != NumOrderedPipes; ++P)
    checkPipe(I, Access, P, false, true);
  checkTokens(I, Access, Users[Access.Row].WriterTokens & Writing, false, true);
}

/// Returns the bytes that share a word with \p Bytes and are not among them.
static uint64_t getWordPartners(uint64_t Bytes) {
  constexpr uint64_t Even = 0x5555555555555555;
  return ((Bytes & Even) << 1 | (Bytes >> 1 & Even)) & ~Bytes;
}

void Scoreboard::checkWrite(const Instruction &I, RowAccess Access) const {
  const RowUsers &U = Users[Access.Row];
  bool IsGRF = Access.Row < AccRow;
  for (unsigned P = 0; P != NumOrderedPipes; ++P) {
    if (Access.Row != AddressRow) {
      // Writing a byte rewrites its whole word.
      RowAccess Hazard = {Access.Row,
                          IsGRF ? getWordPartners(Access.Bytes) : 0};
      if (P != I.Unit)
        Hazard.Bytes |= Access.Bytes;
      if (Hazard.Bytes)
        checkPipe(I, Hazard, P, true, true);
    }
    if (P != I.Unit)
      checkPipe(I, Access, P, true, false);
  }
  if (uint32_t Tokens = U.WriterTokens & Writing)
    checkTokens(I, Access, Tokens, true, true);
  // A send has read its predicate when it issues.
  if (Access.Row == FlagRow ||
      (Access.Row == AddressRow && Gen == Generation::XeHPC))
    return;
  if (uint32_t Tokens = U.ReaderTokens & Reading)
    checkTokens(I, Access, Tokens, true, false);
}

void Scoreboard::checkDrained(const Instruction &I) {
  bool Drained = std::equal(Issued, Issued + NumOrderedPipes, Retired);
  if (I.Serializes)
    require(Drained && !(Systolic & Writing),
            "missing scoreboard wait A@1: an instruction that touches cr0, "
            "sr0, ce or tm0 waits for every pipe and for dpas");
  else
    require(Drained, "missing scoreboard wait A@1: the instruction before "
                     "touches cr0, sr0, ce or tm0");
}

void Scoreboard::checkXeHPC(const Instruction &I, const Footprint &Touched) {
  if (I.Form == Format::ALU && I.Dst.row() == AddressRow)
    require(std::equal(Issued, Issued + NumOrderedPipes, Retired),
            "missing scoreboard wait A@1: a write of a0 waits for every pipe");
  if (I.Form == Format::Send && I.Msg.Target == SharedFunction::SLM &&
      (I.Msg.Kind == MessageKind::Store || I.Msg.Kind == MessageKind::Fence))
    require(!(SLMLoads & Writing), "hasSLMWARIssue: an SLM store or fence "
                                   "waits for .dst of earlier SLM loads");
  for (unsigned Class = 0; Class != 2; ++Class) {
    for (LateRead &Late : LateReads[Class]) {
      if (!(Late.Token & Writing))
        Late = LateRead();
      // Intel's workaround waits only for the later of the two sends.
      if (!Late.Token ||
          (Late.Token & Reading && LateReads[Class][1].Token & Reading))
        continue;
      RowAccess Row = {Late.Row, ~uint64_t(0)};
      bool SameQueue = I.Form == Format::Send && I.Msg.isLSC() == Class;
      if (SameQueue ? touches(Touched, true, Row)
                    : I.Form == Format::ALU && touches(Touched, false, Row))
        Late = LateRead();
      else if (touches(Touched, true, Row))
        fail(
            "PVCSendWARWA: r%u is one of the last two GRFs that a send read; "
            "after $%d.src, an instruction has to read it before one writes it",
            Late.Row, __builtin_ctz(Late.Token));
    }
  }
}

void Scoreboard::checkNeighbours(const Instruction &I) {
  if (Gen != Generation::XeHPC) {
    if (I.Unit != IntPipe)
      return;
    if (LastInteger && I.Op >= Opcode::Mul && I.Op <= Opcode::Macl)
      checkIntegerNeighbours(*LastInteger, I);
    LastInteger = &I;
  } else if (isFloat(I.Dst.Ty)) {
    if (LastFloat)
      checkFloatNeighbours(*LastFloat, I);
    LastFloat = &I;
  }
}

void Scoreboard::check(const Instruction &I, const Footprint &Touched) {
  takeWaits(I);
  if (I.Unit == NoPipe)
    return;
  if (I.Serializes || MustDrain)
    checkDrained(I);
  MustDrain = I.Serializes;
  if (!isQuiet(I, Touched)) {
    if (!I.onlyWaits())
      for (RowAccess Access : Touched.Reads)
        checkRead(I, Access);
    for (RowAccess Access : Touched.Writes)
      checkWrite(I, Access);
  }
  if (Gen == Generation::XeHPC)
    checkXeHPC(I, Touched);
  checkNeighbours(I);
  if (I.Unit == SendPipe && I.Msg.Kind == MessageKind::Barrier)
    require(!(Fences & Writing), "missing scoreboard wait: a barrier is "
                                 "signalled before .dst of a fence");
  for (const Instruction *Earlier : Chained) {
    require(I.Unit == DpasPipe, "an {Atomic} dpas is followed by a dpas");
    checkDpasChain(*Earlier, I);
  }
}

void Scoreboard::recordToken(const Instruction &I, const Footprint &Touched) {
  const Footprint *All = &Touched;
  if (I.Unit == DpasPipe && (I.Wait.SetToken < 0 || !Chain.Writes.empty())) {
    Chain.Reads.insert(Chain.Reads.end(), Touched.Reads.begin(),
                       Touched.Reads.end());
    Chain.Writes.insert(Chain.Writes.end(), Touched.Writes.begin(),
                        Touched.Writes.end());
    All = &Chain;
    Chained.push_back(&I);
  }
  if (I.Wait.SetToken < 0)
    return require(I.Msg.EndsThread || (I.Unit == DpasPipe && I.Atomic),
                   "missing scoreboard token: a send or dpas sets one");

  uint32_t Bit = 1u << I.Wait.SetToken;
  InFlight &Owner = Owners[I.Wait.SetToken];
  if (Owner.Instr) {
    for (RowAccess Access : Owner.Touched->Reads)
      Users[Access.Row].ReaderTokens &= ~Bit;
    for (RowAccess Access : Owner.Touched->Writes)
      Users[Access.Row].WriterTokens &= ~Bit;
  }
  Owner = {&I, keep(I, *All, OwnerCopies[I.Wait.SetToken])};
  TokenAges[I.Wait.SetToken] = ++TokensSet;
  for (RowAccess Access : All->Reads)
    Users[Access.Row].ReaderTokens |= Bit;
  for (RowAccess Access : All->Writes)
    Users[Access.Row].WriterTokens |= Bit;
  Chain.Reads.clear();
  Chain.Writes.clear();
  Chained.clear();

  auto Assign = [Bit](uint32_t &Set, bool Member) {
    Set = Member ? Set | Bit : Set & ~Bit;
  };
  bool IsSend = I.Unit == SendPipe;
  Reading |= Bit;
  Writing |= Bit;
  Assign(Systolic, !IsSend);
  Assign(Fences, IsSend && I.Msg.Kind == MessageKind::Fence);
  Assign(SLMLoads, IsSend && I.Msg.Target == SharedFunction::SLM &&
                       I.Msg.Kind == MessageKind::Load);
  if (!IsSend || Gen != Generation::XeHPC)
    return;
  auto &Queue = LateReads[I.Msg.isLSC()];
  for (RowAccess Access : Touched.Reads) {
    if (Access.Row < AccRow) {
      Queue[0] = Queue[1];
      Queue[1] = {Access.Row, Bit};
    }
  }
}

void Scoreboard::record(const Instruction &I, const Footprint &Touched) {
  unsigned P = I.Unit;
  if (P == NoPipe)
    return;
  if (P >= NumOrderedPipes)
    return recordToken(I, Touched);

  uint32_t Number = ++Issued[P];
  unsigned Entry = Number % Window;
  Recent[P][Entry] = {&I, keep(I, Touched, RecentCopies[P][Entry])};
  if (Number - Retired[P] > PipeDepth[P])
    Retired[P] = Number - PipeDepth[P];
  if (P == ScalarPipe)
    return;
  // Storing all four bytes spares the host a stall when it next loads them.
  auto Stamp = [Mask = 255u << 8 * P, Bits = (Number & 255)
                                             << 8 * P](Stamps &S) {
    S = bitCast<Stamps>((bitCast<uint32_t>(S) & ~Mask) | Bits);
  };
  for (RowAccess Access : Touched.Reads)
    Stamp(Users[Access.Row].Readers);
  for (RowAccess Access : Touched.Writes)
    Stamp(Users[Access.Row].Writers);
}
