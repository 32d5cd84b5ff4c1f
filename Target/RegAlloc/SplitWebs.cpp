// Turns the cuts that the spiller chose into new webs, slots and transfers.
//
// A stay is what a row spends in registers between two cuts. Stays that a jump
// connects, or that one operand spans, need one address and so share a web. A
// write is stored only if a load can see it.

#include "Core/GenSubtarget.h"
#include "RegAlloc/Rows.h"
#include "RegAlloc/Steps.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
/// Hands out the lowest run of units that is free.
class SlotPool {
public:
  /// \p Lifetimes has one for each unit.
  unsigned allocate(ArrayRef<const Range *> Lifetimes) {
    auto Conflicts = [&](unsigned First) {
      for (auto [Taken, Lifetime] : zip(drop_begin(Busy, First), Lifetimes))
        if (Taken.conflicts(*Lifetime))
          return true;
      return false;
    };
    unsigned First = 0;
    while (Conflicts(First))
      ++First;
    Busy.resize(std::max(Busy.size(), First + Lifetimes.size()));
    for (auto [Taken, Lifetime] : zip(drop_begin(Busy, First), Lifetimes))
      Taken.add(*Lifetime);
    return First;
  }
  unsigned size() const { return Busy.size(); }

private:
  std::vector<Range> Busy;
};

/// A row of a web that is being split.
struct Traveller {
  const Row *R;
  /// The number of its first stop among those of all travellers.
  unsigned FirstStop;
  /// By gap: whether a load can see what the slot holds then.
  BitVector NeedsSlot = {};
  Range SlotLifetime = {};
  unsigned Slot = 0;

  bool isStoredAt(unsigned N) const {
    return R->Stops[N].Writes && R->isMade(N) && NeedsSlot[N + 1];
  }
};

class Splitter {
public:
  Splitter(const Code &C, RowTable &Table, Plan &P)
      : C(C), Table(Table), P(P), GRFBytes(C.GRFBytes) {}

  void run();

private:
  const Web &getWeb(const Traveller &T) const { return P.Webs[T.R->Web]; }
  unsigned getBytes(const Traveller &T) const {
    return T.R->NumColumns * getWeb(T).ColumnBytes;
  }
  /// Whether its messages go through another GRF.
  bool isStaged(const Web &W) const {
    return W.Alignment < GRFBytes && W.getBytes() <= GRFBytes / 2;
  }
  /// The columns that put the start of a uniform row's stay on a GRF.
  unsigned getPadding(const Web &W) const {
    return isStaged(W) ? 0 : W.Phase % GRFBytes / W.ColumnBytes;
  }
  unsigned getSlotBytes(const Traveller &T) const;
  unsigned getStay(const Row &R, unsigned N) const {
    return Travellers[Numbers.at(&R)].FirstStop + N;
  }
  /// Where the first column of \p T is at stop \p N.
  Spot getSpot(const Traveller &T, unsigned N) const;

  void findTravellers();
  void joinStays();
  void createWebs();
  void occupy(const Traveller &T, unsigned N);
  void assignSlots();
  Spot getTemporary(unsigned Slot, unsigned Bytes);
  void addTransfers(const Traveller &T, unsigned N, bool IsStore);
  void record(const Traveller &T);
  void redirect();

  const Code &C;
  RowTable &Table;
  Plan &P;
  unsigned GRFBytes;
  std::vector<Traveller> Travellers;
  DenseMap<const Row *, unsigned> Numbers;
  /// The accesses to travellers, with their instructions.
  std::vector<std::pair<const Access *, unsigned>> Accesses;
  IntEqClasses Stays;
  /// By class of stays: where column 0 of the old web would be.
  std::vector<Spot> Origins;
  DenseMap<std::pair<unsigned, unsigned>, Spot> Temporaries;
};
} // namespace

/// Goes back from each load to the writes that reach it.
static BitVector findSlotGaps(const Row &R) {
  BitVector Needs(R.Stops.size());
  for (bool Changed = !R.Constant; std::exchange(Changed, false);)
    for (unsigned N : reverse(seq<unsigned>(R.Stops.size()))) {
      const Stop &S = R.Stops[N];
      bool Passes = S.Role != Stop::End && !(S.Writes && R.isMade(N));
      if (!Needs[N] &&
          (R.isReloadedAt(N) || (Passes && Needs[N + 1]) ||
           any_of(S.Targets, [&](unsigned To) { return Needs[To]; })))
        Changed = Needs[N] = true;
    }
  return Needs;
}

void Splitter::findTravellers() {
  unsigned NumStops = 0;
  for (unsigned Number : seq(P.Webs.size())) {
    ArrayRef<Row> Rows = Table.getRows(Number);
    if (none_of(Rows, [](const Row &R) { return R.hasCuts(); }))
      continue;
    for (const Row &R : Rows) {
      Numbers[&R] = Travellers.size();
      Travellers.push_back({&R, NumStops, findSlotGaps(R)});
      NumStops += R.Stops.size();
    }
    for (const Web::Member &M : P.Webs[Number].Members)
      P.Homes[M.Reg.virtRegIndex()] = Spot();
  }
  Stays.grow(NumStops);

  for (unsigned Index : seq(C.size()))
    for (const Access &A : C.getAccesses(Index))
      if (P.Accesses[C.getNumber(A)] && !P.Homes[A.Reg.virtRegIndex()])
        Accesses.emplace_back(&A, Index);
}

void Splitter::joinStays() {
  for (const Traveller &T : Travellers)
    for (auto [N, S] : enumerate(T.R->Stops)) {
      if (S.IsCut)
        continue;
      if (N)
        Stays.join(T.FirstStop + N - 1, T.FirstStop + N);
      for (unsigned To : S.Targets)
        if (!T.R->Stops[To].IsCut)
          Stays.join(T.FirstStop + N, T.FirstStop + To);
    }
  for (auto [A, Index] : Accesses) {
    ArrayRef<Row> Rows = Table.getRows(*A);
    for (auto [Low, High] : zip(Rows, drop_begin(Rows)))
      Stays.join(getStay(Low, Low.findStop(Index)),
                 getStay(High, High.findStop(Index)));
  }
  Stays.compress();
}

unsigned Splitter::getSlotBytes(const Traveller &T) const {
  const Web &W = getWeb(T);
  return isStaged(W)
             ? bit_ceil(getBytes(T))
             : alignTo(getBytes(T) + getPadding(W) * W.ColumnBytes, GRFBytes);
}

void Splitter::createWebs() {
  Origins.resize(Stays.getNumClasses());
  // The rows of a web come in order, so the first of a class is its lowest.
  for (const Traveller &T : Travellers)
    for (auto [N, S] : enumerate(T.R->Stops)) {
      if (S.IsCut && !T.R->isMade(N))
        continue;
      Spot &Origin = Origins[Stays[T.FirstStop + N]];
      if (!Origin) {
        const Web &Old = getWeb(T);
        int Offset = (getPadding(Old) - T.R->FirstColumn) * Old.ColumnBytes;
        Origin = {unsigned(P.Webs.size()), Offset};
        Web New(Old.ColumnBytes);
        New.Alignment = Old.Alignment;
        if (Old.isFixed())
          New.Alignment = GRFBytes;
        else if (!isStaged(Old))
          New.Alignment = std::max(Old.Alignment, GRFBytes);
        New.Phase = (Old.Phase - Offset) % New.Alignment;
        P.Webs.push_back(std::move(New));
      }
      occupy(T, N);
    }

  for (auto [A, Index] : Accesses)
    if (A->IsWrite && C[A->Reg].Fixed) {
      const Row &R = Table.getRows(*A).front();
      Spot Origin = Origins[Stays[getStay(R, R.findStop(Index))]];
      P.Webs[Origin.Web].Alignment = Web::FixedAlignment;
      P.Webs[Origin.Web].Phase = P.Webs[R.Web].Phase - Origin.Offset;
    }
}

Spot Splitter::getSpot(const Traveller &T, unsigned N) const {
  return Origins[Stays[T.FirstStop + N]] +
         T.R->FirstColumn * getWeb(T).ColumnBytes;
}

/// Adds stop \p N, and the gap before it unless that is cut, to their web.
void Splitter::occupy(const Traveller &T, unsigned N) {
  const Row &R = *T.R;
  const Web &Old = getWeb(T);
  Spot Where = getSpot(T, N);
  Web &New = P.Webs[Where.Web];
  unsigned First = Where.Offset / Old.ColumnBytes;
  New.grow(First + R.NumColumns);

  Segment Stay = R.getGap(N);
  unsigned Index = R.Stops[N].Index;
  if (R.Stops[N].IsCut)
    Stay.Start = Stay.End;
  if (R.isMade(N))
    Stay.End += 2;
  for (unsigned Column : seq(R.NumColumns))
    New.Columns[First + Column].add(Old.Columns[R.FirstColumn + Column], Stay);
  if (!Old.Waiting.empty()) {
    New.Waiting.resize(New.Columns.size());
    for (unsigned Column : seq(R.NumColumns))
      New.Waiting[First + Column].add(Old.Waiting[R.FirstColumn + Column],
                                      Stay);
  }

  // A transfer moves the dead columns too, and a message whole GRFs.
  auto OccupyAll = [&](unsigned Slot) {
    unsigned Begin = First - getPadding(Old);
    unsigned End = isStaged(Old) ? First + R.NumColumns
                                 : Begin + getSlotBytes(T) / Old.ColumnBytes;
    New.grow(End);
    for (unsigned Column : seq(Begin, End))
      New.Columns[Column].add({Slot, Slot + 1});
  };
  if (R.isReloadedAt(N))
    OccupyAll(getReadSlot(Index));
  if (T.isStoredAt(N))
    OccupyAll(getWriteSlot(Index));
}

void Splitter::assignSlots() {
  // Neighbours in a web get neighbouring slots, so that one message moves them.
  SmallVector<MutableArrayRef<Traveller>> Runs;
  for (Traveller &T : Travellers) {
    if (T.NeedsSlot.none())
      continue;
    for (unsigned N : T.NeedsSlot.set_bits()) {
      Segment Gap = T.R->getGap(N);
      T.SlotLifetime.add(T.R->Live,
                         {Gap.Start - std::min(Gap.Start, 1u), Gap.End + 1});
    }
    if (!Runs.empty() && Runs.back().end() == &T &&
        Runs.back().back().R->Web == T.R->Web &&
        (Runs.back().size() + 1) * getBytes(T) <= MaxTransferBytes)
      Runs.back() = {Runs.back().begin(), &T + 1};
    else
      Runs.push_back(T);
  }
  sort(Runs, [](ArrayRef<Traveller> A, ArrayRef<Traveller> B) {
    return std::pair(A[0].SlotLifetime.begin()->Start, A.data()) <
           std::pair(B[0].SlotLifetime.begin()->Start, B.data());
  });

  // Values of whole GRFs come first, so that they are aligned.
  for (unsigned Unit : {GRFBytes, 4u}) {
    SlotPool Pool;
    for (MutableArrayRef<Traveller> Run : Runs) {
      unsigned Bytes = getSlotBytes(Run[0]);
      if ((Bytes < GRFBytes) != (Unit < GRFBytes))
        continue;
      SmallVector<const Range *> Lifetimes;
      for (const Traveller &T : Run)
        Lifetimes.append(Bytes / Unit, &T.SlotLifetime);
      unsigned Slot = P.SpillBytes + Unit * Pool.allocate(Lifetimes);
      for (Traveller &T : Run)
        T.Slot = std::exchange(Slot, Slot + Bytes);
    }
    P.SpillBytes += Unit * Pool.size();
  }
}

/// The start of a GRF for the transfers at \p Slot, which take turns with it.
Spot Splitter::getTemporary(unsigned Slot, unsigned Bytes) {
  Spot &Temporary = Temporaries[{Slot, Bytes}];
  if (!Temporary) {
    Temporary = {unsigned(P.Webs.size()), 0};
    P.Webs.push_back(Web::createUniform(Bytes, GRFBytes, {Slot, Slot + 1}));
  }
  return Temporary;
}

void Splitter::addTransfers(const Traveller &T, unsigned N, bool IsStore) {
  unsigned Index = T.R->Stops[N].Index;
  unsigned Time = IsStore ? getWriteSlot(Index) : getReadSlot(Index);
  Spot Start = getSpot(T, N) + -4 * int(getPadding(getWeb(T)));
  bool IsStaged = isStaged(getWeb(T));
  unsigned Total = IsStaged ? getBytes(T) : getSlotBytes(T);
  for (unsigned Done = 0, Bytes; Done != Total; Done += Bytes) {
    Bytes =
        IsStaged ? Total : std::min(bit_floor(Total - Done), MaxTransferBytes);
    Transfer New = {Index, IsStore, Start + Done, Bytes, T.Slot + Done, {}, {}};
    if (IsStaged)
      New.Staging = getTemporary(Time, GRFBytes);
    const Device &D = getDevice(C.getFunction());
    if (!D.has(Feature::MessageOffsets) ||
        !isLegalOffset(D, AddressModel::SS, New.Slot)) {
      New.Address = getTemporary(Time, 4);
    } else if (!P.Base) {
      P.Base = {unsigned(P.Webs.size()), 0};
      P.Webs.push_back(
          Web::createUniform(4, GRFBytes, {0, getReadSlot(C.size())}));
    }
    P.Transfers.push_back(New);
  }
}

/// Adds the transfers and the history of \p T to the plan.
void Splitter::record(const Traveller &T) {
  const Row &R = *T.R;
  auto &History = P.Histories.emplace_back();
  for (auto [N, S] : enumerate(R.Stops)) {
    if (R.isReloadedAt(N) && R.Constant) {
      int Offset = P.Accesses[C.getNumber(*R.Constant)].Offset;
      P.Recomputations.push_back(
          {S.Index, C.getFunction().getRegInfo().getVRegDef(R.Constant->Reg),
           Origins[Stays[T.FirstStop + N]] + Offset});
    } else if (R.isReloadedAt(N)) {
      addTransfers(T, N, /*IsStore=*/false);
    }
    if (T.isStoredAt(N))
      addTransfers(T, N, /*IsStore=*/true);

    Whereabouts Where;
    if (!S.IsCut)
      Where.InRegister = getSpot(T, N);
    if (T.NeedsSlot[N])
      Where.Slot = T.Slot + 4 * getPadding(getWeb(T));
    Where.IsRecomputed = R.Constant || !R.IsWritten;
    History.push_back({getWriteSlot(S.Index), Where});
  }
}

/// Points the accesses and the parts of the old webs to what replaces those.
void Splitter::redirect() {
  for (auto [A, Index] : Accesses) {
    const Row &R = Table.getRows(*A).front();
    Spot &Where = P.Accesses[C.getNumber(*A)];
    Where = Origins[Stays[getStay(R, R.findStop(Index))]] + Where.Offset;
  }
  for (auto [Number, T] : enumerate(Travellers)) {
    if (T.R->isDefinitionDead())
      P.Accesses[C.getNumber(*T.R->Constant)] = Spot();
    if (T.R->FirstColumn != 0)
      continue;
    Web &Old = P.Webs[T.R->Web];
    for (auto [Reg, Column] : Old.Members)
      for (unsigned Part : C.getParts(Reg)) {
        P.Travellers[Part] = {Number + Column / T.R->NumColumns,
                              Column % T.R->NumColumns * Old.ColumnBytes};
        ++Column;
      }
    Old = Web(Old.ColumnBytes);
  }
}

void Splitter::run() {
  findTravellers();
  joinStays();
  createWebs();
  assignSlots();
  for (const Traveller &T : Travellers)
    record(T);
  redirect();
  sort(P.Transfers, [](const Transfer &A, const Transfer &B) {
    return std::tuple(A.Index, A.IsStore, A.Slot) <
           std::tuple(B.Index, B.IsStore, B.Slot);
  });
}

void Gen::splitWebs(const Code &C, RowTable &Table, Plan &P) {
  Splitter(C, Table, P).run();
}
