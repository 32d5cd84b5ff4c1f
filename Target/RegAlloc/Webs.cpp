// The coalescer. It merges the webs at the two ends of each copy, hottest
// first, unless two of their parts would then need the same bytes at once.

#include "RegAlloc/Webs.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
/// The addresses that are Phase modulo Alignment, a power of two.
struct Constraint {
  unsigned Alignment = 1;
  unsigned Phase = 0;

  Constraint() = default;
  Constraint(const Code &C, Register Reg)
      : Alignment(C[Reg].Fixed ? Web::FixedAlignment : C[Reg].Alignment),
        Phase(C[Reg].Fixed ? getGRFNumber(C[Reg].Fixed) * C.GRFBytes : 0) {}

  /// Adds the demand that \p Other makes \p Offset bytes further on.
  bool meet(Constraint Other, int Offset) {
    Other.Phase = (Other.Phase - Offset) % Other.Alignment;
    if ((Phase - Other.Phase) % std::min(Alignment, Other.Alignment))
      return false;
    if (Other.Alignment > Alignment)
      *this = Other;
    return true;
  }
};

/// The liveness of the parts that share a column.
struct Column {
  PartLiveness All;
  /// Of those parts alone that some access touches without regard to the mask.
  PartLiveness Unmasked;

  bool conflicts(const Column &Other) const {
    // A masked write cannot hurt the lanes that are waiting.
    auto Disturbs = [](const Column &A, const Column &B) {
      return A.Unmasked.Enabled.conflicts(B.All.Waiting) ||
             A.Unmasked.Waiting.conflicts(B.All.Enabled);
    };
    return All.Enabled.conflicts(Other.All.Enabled) || Disturbs(*this, Other) ||
           Disturbs(Other, *this);
  }
  void add(const Column &Other) {
    All.Enabled.add(Other.All.Enabled);
    All.Waiting.add(Other.All.Waiting);
    Unmasked.Enabled.add(Other.Unmasked.Enabled);
    Unmasked.Waiting.add(Other.Unmasked.Waiting);
  }
};

/// A web while it grows. Columns count from the start of the first member.
struct Group {
  SmallVector<Register, 2> Members;
  SmallVector<Column, 1> Columns;
  int Begin = 0;
  Constraint Address;

  int getEnd() const { return Begin + Columns.size(); }
  bool isFixed() const { return Address.Alignment == Web::FixedAlignment; }
};

struct Affinity {
  float Weight;
  const Access *Write;
};

class Coalescer {
public:
  Coalescer(const Code &C, const Liveness &Live)
      : C(C), Live(Live), Places(C.getNumVirtRegs()) {}

  void merge(const Access &Write);
  std::vector<Web> getWebs() const;

private:
  struct Place {
    Group *In = nullptr;
    int Column = 0;
  };

  Place &getPlace(Register Reg);
  void merge(Group &Into, Group &From, int Shift, unsigned ColumnBytes);

  const Code &C;
  const Liveness &Live;
  std::vector<Place> Places;
  SpecificBumpPtrAllocator<Group> Groups;
};
} // namespace

Web::Web(const Code &C, const Liveness &Live, ArrayRef<Member> Members)
    : Members(Members), ColumnBytes(C[Members.front().Reg].PartBytes) {
  Constraint Address;
  SmallVector<SmallVector<Segment, 4>, 4> Needed;
  for (auto [Reg, FirstColumn] : Members) {
    Address.meet(Constraint(C, Reg), FirstColumn * ColumnBytes);
    Needed.resize(
        std::max<size_t>(Needed.size(), FirstColumn + C[Reg].NumParts));
    unsigned Column = FirstColumn;
    for (unsigned Part : C.getParts(Reg)) {
      for (const Range *R : {&Live[Part].Enabled, &Live[Part].Waiting})
        for (const Segment &S : *R)
          Needed[Column].push_back({S.Start, S.End});
      if (!C[Reg].isUniform() && !Live[Part].Waiting.empty()) {
        Waiting.resize(Needed.size());
        Waiting[Column].add(Live[Part].Waiting);
      }
      ++Column;
    }
  }
  for (SmallVector<Segment, 4> &Segments : Needed)
    Columns.emplace_back(Segments);
  if (!Waiting.empty())
    Waiting.resize(Columns.size());
  Alignment = Address.Alignment;
  Phase = Address.Phase;
}

Web Web::createUniform(unsigned Bytes, unsigned Alignment, Segment Live) {
  Web W(4);
  W.Columns.assign(Bytes / 4, Range(Live));
  W.Alignment = Alignment;
  return W;
}

void Web::forEachDemand(ArrayRef<Range> Some, unsigned GRFBytes,
                        function_ref<void(const Range &, int)> Visit) const {
  if (ColumnBytes >= GRFBytes || Alignment < GRFBytes) {
    for (const Range &Column : Some)
      Visit(Column, ColumnBytes);
    return;
  }
  for (size_t First = 0; First < Some.size(); First += GRFBytes / ColumnBytes)
    Visit(getExtent(Some.drop_front(First).take_front(GRFBytes / ColumnBytes)),
          GRFBytes);
}

Range Web::getExtent(ArrayRef<Range> Columns) {
  SmallVector<Segment, 16> Segments;
  for (const Range &R : Columns)
    append_range(Segments, R);
  return Range(Segments);
}

Coalescer::Place &Coalescer::getPlace(Register Reg) {
  Place &P = Places[Reg.virtRegIndex()];
  if (P.In)
    return P;
  P.In = new (Groups.Allocate()) Group;
  P.In->Members.push_back(Reg);
  P.In->Address = Constraint(C, Reg);
  for (unsigned Part : C.getParts(Reg))
    P.In->Columns.push_back(
        {Live[Part], C[Reg].IsMasked ? PartLiveness() : Live[Part]});
  return P;
}

/// Column N of \p From would become column N + \p Shift of \p Into.
void Coalescer::merge(Group &Into, Group &From, int Shift,
                      unsigned ColumnBytes) {
  int FromBegin = From.Begin + Shift, FromEnd = From.getEnd() + Shift;
  int Begin = std::min(Into.Begin, FromBegin);
  int End = std::max(Into.getEnd(), FromEnd);

  // A chain of overlapping tuples could grow too wide to place. A payload has
  // neighbours, so it cannot grow at all.
  size_t MaxColumns = std::max<size_t>(
      {Into.Columns.size(), From.Columns.size(),
       (ColumnBytes < C.GRFBytes ? 1 : 16) * C.GRFBytes / ColumnBytes});
  if (Into.isFixed() || From.isFixed())
    MaxColumns = (Into.isFixed() ? Into : From).Columns.size();
  Constraint Address = Into.Address;
  if (size_t(End - Begin) > MaxColumns ||
      !Address.meet(From.Address, Shift * ColumnBytes))
    return;
  for (int N = std::max(Into.Begin, FromBegin);
       N < std::min(Into.getEnd(), FromEnd); ++N)
    if (Into.Columns[N - Into.Begin].conflicts(From.Columns[N - FromBegin]))
      return;

  Into.Columns.insert(Into.Columns.begin(), Into.Begin - Begin, Column());
  Into.Columns.resize(End - Begin);
  Into.Begin = Begin;
  Into.Address = Address;
  for (int N = FromBegin; N != FromEnd; ++N)
    Into.Columns[N - Begin].add(From.Columns[N - FromBegin]);
  for (Register Reg : From.Members) {
    Place &P = Places[Reg.virtRegIndex()];
    P = {&Into, P.Column + Shift};
    Into.Members.push_back(Reg);
  }
  From = Group();
}

void Coalescer::merge(const Access &Write) {
  const Access &Read = getCopySource(Write);
  Place Src = getPlace(Read.Reg), Dst = getPlace(Write.Reg);
  if (Src.In == Dst.In)
    return;
  unsigned ColumnBytes = C[Write.Reg].PartBytes;
  Src.Column += Read.Begin / ColumnBytes;
  Dst.Column += Write.Begin / ColumnBytes;
  if (Src.In->Members.size() < Dst.In->Members.size())
    std::swap(Src, Dst);
  merge(*Src.In, *Dst.In, Src.Column - Dst.Column, ColumnBytes);
}

std::vector<Web> Coalescer::getWebs() const {
  std::vector<Web> Webs;
  Webs.reserve(C.getRegisters().size());
  for (Register Reg : C.getRegisters()) {
    const Group *G = Places[Reg.virtRegIndex()].In;
    if (!G) {
      Webs.emplace_back(C, Live, Web::Member{Reg, 0});
    } else if (G->Members.front() == Reg) {
      SmallVector<Web::Member> Members;
      for (Register Member : G->Members)
        Members.push_back(
            {Member,
             unsigned(Places[Member.virtRegIndex()].Column - G->Begin)});
      Webs.emplace_back(C, Live, Members);
    }
  }
  return Webs;
}

static bool isWanted(const Code &C, const Access &Write, Coalescing Kind) {
  const Access &Read = getCopySource(Write);
  const RegisterLayout &Src = C[Read.Reg], &Dst = C[Write.Reg];
  if (Kind == Coalescing::All || Kind == Coalescing::None)
    return Kind == Coalescing::All;
  // What a send writes has a GRF to itself, and what it reads starts one.
  bool IsWasteful =
      (Src.Alignment < C.GRFBytes) != (Dst.Alignment < C.GRFBytes);
  return !IsWasteful || Src.Fixed;
}

std::vector<Web> Gen::coalesce(const Code &C, const Liveness &Live,
                               Coalescing Kind) {
  const MachineRegisterInfo &MRI = C.getFunction().getRegInfo();
  std::vector<Affinity> Affinities;
  for (unsigned Block = 0; Block != C.getCFG().size(); ++Block)
    for (unsigned Index : C.getIndices(Block))
      for (const Access &A : C.getAccesses(Index)) {
        const MachineInstr &MI = *C.getInstr(Index);
        if (!A.IsCopy || !isWanted(C, A, Kind))
          continue;
        // A copy of a constant can take the place of its definition. Among
        // equals, a phi comes before the tuples that its operands are in.
        float Weight = C.getCFG().getFrequency(Block);
        if (getConstantDef(getCopySource(A).Reg, MRI))
          Weight /= 2;
        else if (MI.isCopy())
          Weight *= 2;
        Affinities.push_back({Weight, &A});
      }
  sort(Affinities, [](const Affinity &A, const Affinity &B) {
    return std::pair(B.Weight, A.Write) < std::pair(A.Weight, B.Write);
  });

  Coalescer Merger(C, Live);
  for (const Affinity &A : Affinities)
    Merger.merge(*A.Write);
  return Merger.getWebs();
}

std::vector<Web> Gen::takeApart(const Code &C, const Liveness &Live,
                                ArrayRef<Web> Webs, ArrayRef<unsigned> Chosen) {
  std::vector<Web> Result(Webs);
  for (unsigned Number : Chosen) {
    MapVector<std::pair<unsigned, unsigned>, SmallVector<Web::Member>> Groups;
    for (auto [Reg, FirstColumn] : Webs[Number].Members)
      Groups[{FirstColumn, C[Reg].NumParts}].push_back({Reg, 0});
    Result[Number] = Web(Webs[Number].ColumnBytes);
    for (ArrayRef<Web::Member> Members : make_second_range(Groups))
      Result.emplace_back(C, Live, Members);
  }
  return Result;
}

SmallVector<unsigned> Gen::findLastingTuples(const Code &C,
                                             ArrayRef<Web> Webs) {
  // In slots. Below this the moves would cost more than the holes.
  constexpr unsigned MinLength = 1024;
  SmallVector<unsigned> Numbers;
  for (auto [Number, W] : enumerate(Webs))
    if (W.ColumnBytes >= C.GRFBytes && W.Columns.size() > 1 &&
        any_of(W.Columns,
               [](const Range &R) { return R.getLength() > MinLength; }) &&
        none_of(W.Members,
                [&](const Web::Member &M) { return C[M.Reg].IsPhi; }))
      Numbers.push_back(Number);
  return Numbers;
}

Lifetimes Gen::getLifetimes(const Code &C, ArrayRef<Web> Webs) {
  Lifetimes Result(getReadSlot(C.size()));
  for (const Web &W : Webs)
    W.forEachDemand(W.Columns, C.GRFBytes, [&](const Range &Live, int Bytes) {
      for (const Segment &S : Live)
        Result.add(S.Start, S.End, {Bytes});
    });
  return Result;
}
