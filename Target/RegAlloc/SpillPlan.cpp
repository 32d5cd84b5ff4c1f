// Decides what to spill.
//
// First it evicts whole variables, those that relieve the most pressure for the
// fewest messages first, and takes back any that later ones made needless. That
// keeps the spilled bytes near the least possible. Then it spends the registers
// that are left on removing reloads, hottest first: by loading before a loop,
// or by keeping a value from one reference to the next in its block.

#include "Core/GenMachineFunctionInfo.h"
#include "RegAlloc/Spill.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
struct Candidate : Variable {
  const Web *W;
  /// What a register that holds it takes.
  int Bytes = 0;
  float Cost = 0;
  float Priority = 0;
};

class Planner {
public:
  Planner(const Code &C, const Liveness &Live, int Limit)
      : C(C), CFG(C.getCFG()), Live(Live), Limit(Limit),
        Webs(coalesce(C, Live, Coalescing::Variables)),
        Initial(getInitialPressure()), Profile(Initial) {}

  SpillPlan run(bool UseScratch);

private:
  std::vector<Pressure> getInitialPressure() const;
  int getPeak(Segment S) const { return Profile.getPeak(S.Start, S.End).Bytes; }
  void add(Segment S, int Bytes) { Profile.add(S.Start, S.End, {Bytes}); }
  void findCandidates();
  void findReferences();
  void classify(Candidate &V) const;
  bool relieves(const Candidate &V) const;
  void setEvicted(const Candidate &V, bool IsEvicted);
  bool tryToKeep(const Candidate &V, Segment Gap, ArrayRef<Reference> Inside);
  void hoistLoads(Candidate &V);
  void bridgeGaps(ArrayRef<Candidate *> Evicted);

  const Code &C;
  const PhysicalCFG &CFG;
  const Liveness &Live;
  int Limit;
  std::vector<Web> Webs;
  std::vector<Pressure> Initial;
  PressureProfile Profile;
  std::vector<Candidate> Candidates;
};
} // namespace

/// The slots at which \p R needs a register.
static Segment getSlots(const Reference &R) {
  return {R.Reads ? getReadSlot(R.Index) : getWriteSlot(R.Index),
          getWriteSlot(R.Index) + 1};
}

std::vector<Pressure> Planner::getInitialPressure() const {
  std::vector<Pressure> Points = getLifetimes(C, Webs).sum();
  // The pieces of a COLLECT will mostly be in place.
  for (unsigned Index : seq(C.size()))
    for (const Access &A : C.getAccesses(Index))
      if (A.IsCopy && C.getInstr(Index)->getOpcode() == COLLECT &&
          !Live[*C.getParts(getCopySource(A)).begin()].Enabled.conflicts(
              {getReadSlot(Index + 1), getWriteSlot(Index + 1)}))
        Points[getWriteSlot(Index)].Bytes -= A.End - A.Begin;
  return Points;
}

/// Takes the webs that are live where the pressure is too high.
void Planner::findCandidates() {
  std::vector<int64_t> ExcessBefore(1);
  for (Pressure P : Initial)
    ExcessBefore.push_back(ExcessBefore.back() + std::max(P.Bytes - Limit, 0));

  for (const Web &W : Webs) {
    int64_t Relief = 0;
    for (const Range &Column : W.Columns)
      for (const Segment &S : Column)
        Relief += (ExcessBefore[S.End] - ExcessBefore[S.Start]) * W.ColumnBytes;
    if (Relief == 0)
      continue;
    Candidate &V = Candidates.emplace_back();
    V.W = &W;
    V.Priority = Relief;
    V.Extent = W.getExtent();
    for (const Web::Member &M : W.Members)
      V.Members.push_back(M.Reg);
  }
}

void Planner::findReferences() {
  std::vector<Candidate *> Owners(C.getNumVirtRegs());
  for (Candidate &V : Candidates)
    for (Register Reg : V.Members)
      Owners[Reg.virtRegIndex()] = &V;

  BitVector IsWritten(C.getNumVirtRegs());
  for (unsigned Block : seq(CFG.size()))
    for (unsigned Index : C.getIndices(Block))
      for (const Access &A : C.getAccesses(Index)) {
        Candidate *V = Owners[A.Reg.virtRegIndex()];
        if (!V)
          continue;
        MachineInstr &MI = *C.getInstr(Index);
        bool IsInternal = A.IsCopy && MI.getOpcode() != COLLECT &&
                          getCopySource(A).Begin == A.Begin &&
                          Owners[getCopySource(A).Reg.virtRegIndex()] == V;
        if (IsInternal)
          V->References.pop_back();
        if (IsInternal || MI.isImplicitDef())
          V->Redundant.push_back(&MI);
        else if (V->References.empty() || V->References.back().Index != Index)
          V->References.push_back({Index, Block});
        if (!IsInternal && !MI.isImplicitDef()) {
          Reference &R = V->References.back();
          bool IsUpdate = IsWritten[A.Reg.virtRegIndex()] && !C[A.Reg].IsPhi &&
                          MI.getOpcode() != COLLECT;
          R.Reads |= !A.IsWrite || IsUpdate;
          R.Writes |= A.IsWrite;
        }
        if (A.IsWrite)
          IsWritten.set(A.Reg.virtRegIndex());
      }
}

void Planner::classify(Candidate &V) const {
  const MachineRegisterInfo &MRI = C.getFunction().getRegInfo();
  Range Waiting;
  if (!C[V.Members.front()].isUniform())
    for (Register Reg : V.Members)
      for (unsigned Part : C.getParts(Reg))
        Waiting.add(Live[Part].Waiting);

  unsigned Writes = 0;
  for (const Reference &R : V.References)
    if (R.Writes && Writes++ == 0)
      V.Recipe =
          getConstantDef(C.getInstr(R.Index)->getOperand(0).getReg(), MRI);
  V.IsRecomputed = Writes == 0 || (Writes == 1 && V.Recipe);
  if (V.IsRecomputed)
    erase_if(V.References, [](const Reference &R) { return R.Writes; });

  constexpr float RecomputeCost = 0.125f;
  V.Cost = RecomputeCost;
  for (Reference &R : V.References) {
    // A spill stores all lanes, so it must first load those that are waiting.
    R.Merges = R.Writes && Waiting.conflicts(getSlots(R));
    R.Reads |= R.Merges;
    V.Cost += CFG.getFrequency(R.Block) *
              (V.IsRecomputed ? RecomputeCost : R.Reads + R.Writes);
  }
  V.Priority /= V.Cost;
  V.Bytes = V.W->getBytes();
  if (!V.IsRecomputed)
    V.Bytes = alignTo(V.Bytes, C.GRFBytes);
}

/// Whether the pressure is too high somewhere between the references of \p V.
bool Planner::relieves(const Candidate &V) const {
  const Reference *Next = V.References.begin();
  for (Segment Rest : V.Extent) {
    for (; Next != V.References.end() && getSlots(*Next).Start < Rest.End;
         ++Next) {
      if (getPeak({Rest.Start, getSlots(*Next).Start}) > Limit)
        return true;
      Rest.Start = std::max(Rest.Start, getSlots(*Next).End);
    }
    if (getPeak(Rest) > Limit)
      return true;
  }
  return false;
}

void Planner::setEvicted(const Candidate &V, bool IsEvicted) {
  int Sign = IsEvicted ? 1 : -1;
  for (const Range &Column : V.W->Columns)
    for (const Segment &S : Column)
      add(S, -Sign * int(V.W->ColumnBytes));
  for (const Reference &R : V.References)
    add(getSlots(R), Sign * V.Bytes);
}

/// Keeps \p V in a register during \p Gap, if there is room.
bool Planner::tryToKeep(const Candidate &V, Segment Gap,
                        ArrayRef<Reference> Inside) {
  if (getPeak(Gap) + V.Bytes > Limit)
    return false;
  add(Gap, V.Bytes);
  for (const Reference &R : Inside)
    add(getSlots(R), -V.Bytes);
  return true;
}

/// Loads \p V before each outermost loop that only reads it and has room.
void Planner::hoistLoads(Candidate &V) {
  SmallVector<Reference> Result;
  for (ArrayRef<Reference> Rest = V.References; !Rest.empty();) {
    // The loops in which this is the first reference, innermost first.
    SmallVector<unsigned> Loops;
    for (unsigned L = CFG[Rest.front().Block].Loop;
         L != PhysicalCFG::None && (Result.empty() || Result.back().Block < L);
         L = CFG[L].OuterLoop)
      Loops.push_back(L);

    ArrayRef<Reference> Inside;
    auto Hoisted = find_if(reverse(Loops), [&](unsigned Header) {
      const MachineBasicBlock &MBB = *C.getFunction().getBlockNumbered(Header);
      unsigned Latch = CFG[Header].Latch;
      Inside =
          Rest.take_while([=](const Reference &R) { return R.Block <= Latch; });
      return MBB.pred_size() == 2 && MBB.getPrevNode()->isSuccessor(&MBB) &&
             none_of(Inside, [](const Reference &R) { return R.Writes; }) &&
             tryToKeep(V, {C.getStartSlot(Header), C.getEndSlot(Latch)},
                       Inside);
    });
    if (Hoisted == Loops.rend()) {
      Result.push_back(Rest.consume_front());
      continue;
    }
    Reference Load = {C.getStartSlot(*Hoisted) / 2, *Hoisted - 1};
    Load.Reads = Load.IsHoisted = true;
    Result.push_back(Load);
    for (Reference R : Inside) {
      R.Continues = true;
      Result.push_back(R);
    }
    Rest = Rest.drop_front(Inside.size());
  }
  V.References = std::move(Result);
}

void Planner::bridgeGaps(ArrayRef<Candidate *> Evicted) {
  struct Gap {
    float Priority;
    Segment Slots;
    const Candidate *V;
    Reference *To;
  };
  std::vector<Gap> Gaps;
  for (Candidate *V : Evicted)
    for (auto [From, To] : zip(V->References, drop_begin(V->References))) {
      if (From.Block != To.Block || !To.Reads || To.Continues)
        continue;
      float Gain = CFG.getFrequency(To.Block) / (V->IsRecomputed ? 8 : 1);
      Gaps.push_back({Gain / (To.Index - From.Index),
                      {getSlots(From).End, getSlots(To).Start},
                      V,
                      &To});
    }
  sort(Gaps, [](const Gap &A, const Gap &B) {
    return std::tuple(B.Priority, A.V, A.To) <
           std::tuple(A.Priority, B.V, B.To);
  });
  for (const Gap &G : Gaps)
    G.To->Continues = tryToKeep(*G.V, G.Slots, {});
}

SpillPlan Planner::run(bool UseScratch) {
  findCandidates();
  findReferences();
  SmallVector<Candidate *> Evicted;
  for (Candidate &V : Candidates) {
    classify(V);
    if (V.IsRecomputed || UseScratch)
      Evicted.push_back(&V);
  }
  // What is recomputed needs no scratch space, so it goes first.
  sort(Evicted, [](const Candidate *A, const Candidate *B) {
    return std::tuple(A->IsRecomputed, A->Priority, B) >
           std::tuple(B->IsRecomputed, B->Priority, A);
  });
  for (Candidate *&V : Evicted)
    if (relieves(*V))
      setEvicted(*V, true);
    else
      V = nullptr;
  erase(Evicted, nullptr);

  for (Candidate *&V : reverse(Evicted)) {
    setEvicted(*V, false);
    if (relieves(*V))
      setEvicted(*V, true);
    else
      V = nullptr;
  }
  erase(Evicted, nullptr);

  sort(Evicted, [](const Candidate *A, const Candidate *B) {
    return std::pair(A->Cost, B) > std::pair(B->Cost, A);
  });
  for (Candidate *V : Evicted)
    hoistLoads(*V);
  bridgeGaps(Evicted);

  SpillPlan Plan;
  Plan.PeakBytes = Profile.getPeak().Bytes;
  for (Candidate *V : Evicted)
    Plan.Variables.push_back(std::move(*V));
  return Plan;
}

SpillPlan Gen::planSpills(const Code &C, const Liveness &Live,
                          unsigned LimitBytes, bool UseScratch) {
  return Planner(C, Live, LimitBytes).run(UseScratch);
}
