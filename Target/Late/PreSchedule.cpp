// Schedules each block of SSA code before allocation.
//
// First, a block that needs more registers or flags than there are takes the
// best of a few orders that start values late and end them early. Then every
// block is scheduled for latency, but an instruction moves ahead only if each
// point that it passes stays within the limits. So the second step never causes
// a spill, as far as the estimate of liveness can tell.

#include "Base/Options.h"
#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "Late/ListScheduler.h"
#include "Late/Passes.h"
#include <numeric>

using namespace llvm;
using namespace llvm::Gen;

namespace {
/// Bytes of GRFs, and flags.
struct Pressure {
  int Bytes = 0, Flags = 0;

  Pressure &operator+=(Pressure Other) {
    Bytes += Other.Bytes;
    Flags += Other.Flags;
    return *this;
  }
  Pressure operator+(Pressure Other) const { return Other += *this; }
  Pressure operator-() const { return {-Bytes, -Flags}; }
  Pressure max(Pressure Other) const {
    return {std::max(Bytes, Other.Bytes), std::max(Flags, Other.Flags)};
  }
};

/// Takes a value to be live in every block from its definition to its last use,
/// and all through a loop that uses it. Divergent code runs its blocks in
/// layout order, so this is close to what the allocator will see.
class LinearLiveness {
  const MachineRegisterInfo &MRI;
  unsigned SIMDWidth;
  /// By register: twice its last block, plus 1 if it lasts to that block's end.
  std::vector<unsigned> Ends;
  std::vector<Pressure> LiveIn;

public:
  explicit LinearLiveness(MachineFunction &MF);

  Pressure getSize(Register Reg) const;
  Pressure getLiveIn(const MachineBasicBlock &MBB) const {
    return LiveIn[MBB.getNumber()];
  }
  bool isLiveOut(Register Reg, const MachineBasicBlock &MBB) const {
    return Ends[Reg.virtRegIndex()] > 2 * unsigned(MBB.getNumber());
  }
};

/// A sequence with addition to a range and the maximum of a range.
class RangeMaximum {
  struct Entry {
    Pressure Added, Maximum;
  };
  size_t Size;
  std::vector<Entry> Tree;

  void update(size_t I) {
    Tree[I].Maximum =
        Tree[2 * I].Maximum.max(Tree[2 * I + 1].Maximum) + Tree[I].Added;
  }
  Pressure get(size_t I, size_t Low, size_t High, size_t From, size_t To) const;

public:
  explicit RangeMaximum(ArrayRef<Pressure> Values);

  // Both ends are included.
  void add(size_t From, size_t To, Pressure Amount);
  Pressure get(size_t From, size_t To) const {
    return get(1, 0, Size - 1, From, To);
  }
  Pressure getOverall() const { return Tree[1].Maximum; }
};

class BlockScheduler {
  /// Empty if the block is to stay as it is.
  SmallVector<MachineInstr *> Run;
  /// Built only when something is to move.
  DependenceGraph Graph;
  Pressure Initial;

  /// A value that ends in the block.
  struct Value {
    Pressure Size;
    SmallVector<unsigned, 2> Users;
  };
  std::vector<Value> Values;
  /// By node.
  std::vector<SmallVector<unsigned, 3>> Reads;
  std::vector<Pressure> Defined;

  /// By value, how many users are still to come.
  using Counts = SmallVector<unsigned>;
  Counts countUsers() const;
  Pressure getGrowth(unsigned Node, const Counts &Left) const;
  SmallVector<Pressure> getProfile(ArrayRef<unsigned> Order) const;
  SmallVector<unsigned> orderOnDemand(bool DeferAll) const;

public:
  BlockScheduler(MachineBasicBlock &MBB, const LinearLiveness &Live);

  /// Returns the most bytes that the block then needs.
  int reducePressure(Pressure Limit);
  void hideLatency(Pressure Limit);
};
} // namespace

LinearLiveness::LinearLiveness(MachineFunction &MF)
    : MRI(MF.getRegInfo()), SIMDWidth(getInfo(MF).SIMDWidth),
      Ends(MRI.getNumVirtRegs()), LiveIn(MF.size() + 1) {
  struct Loop {
    int Header, End, Parent;
  };
  SmallVector<Loop> Loops;
  std::vector<int> Innermost;
  int Open = -1;
  for (const MachineBasicBlock &MBB : MF) {
    int Number = MBB.getNumber(), End = -1;
    while (Open >= 0 && Loops[Open].End < Number)
      Open = Loops[Open].Parent;
    for (const MachineBasicBlock *Pred : MBB.predecessors())
      End = std::max(End, Pred->getNumber());
    if (End >= Number) {
      Loops.push_back({Number, End, Open});
      Open = Loops.size() - 1;
    }
    Innermost.push_back(Open);
  }

  for (auto [Index, End] : enumerate(Ends)) {
    Register Reg = Register::index2VirtReg(Index);
    const MachineInstr *Def = MRI.getVRegDef(Reg);
    if (!Def)
      continue;
    int First = Def->getParent()->getNumber();
    End = 2 * First;
    for (const MachineOperand &Use : MRI.use_operands(Reg)) {
      const MachineInstr &User = *Use.getParent();
      int Block = User.getParent()->getNumber();
      if (User.isPHI())
        Block = User.getOperand(Use.getOperandNo() + 1).getMBB()->getNumber();
      End = std::max<unsigned>(End, 2 * Block + User.isPHI());
      for (int L = Innermost[Block]; L >= 0 && Loops[L].Header > First;
           L = Loops[L].Parent)
        End = std::max<unsigned>(End, 2 * Loops[L].End + 1);
    }
    LiveIn[First + 1] += getSize(Reg);
    LiveIn[End / 2 + 1] += -getSize(Reg);
  }
  std::partial_sum(LiveIn.begin(), LiveIn.end(), LiveIn.begin());
}

Pressure LinearLiveness::getSize(Register Reg) const {
  if (isFlag(Reg, MRI))
    return {0, 1};
  Shape S = getShape(Reg, MRI);
  return {int(S.PerLane ? S.getGRFs(SIMDWidth) * GRFBytes : S.getBytes(1)), 0};
}

RangeMaximum::RangeMaximum(ArrayRef<Pressure> Values)
    : Size(bit_ceil(Values.size())), Tree(2 * Size) {
  for (auto [I, Value] : enumerate(Values))
    Tree[Size + I] = {Value, Value};
  for (size_t I = Size - 1; I; --I)
    update(I);
}

void RangeMaximum::add(size_t From, size_t To, Pressure Amount) {
  auto Apply = [&](size_t I) {
    Tree[I].Added += Amount;
    Tree[I].Maximum += Amount;
  };
  for (size_t L = From + Size, R = To + Size + 1; L < R; L /= 2, R /= 2) {
    if (L % 2)
      Apply(L++);
    if (R % 2)
      Apply(--R);
  }
  for (size_t L = (From + Size) / 2, R = (To + Size) / 2; L; L /= 2, R /= 2) {
    update(L);
    if (R != L)
      update(R);
  }
}

Pressure RangeMaximum::get(size_t I, size_t Low, size_t High, size_t From,
                           size_t To) const {
  if (From <= Low && High <= To)
    return Tree[I].Maximum;
  size_t Middle = (Low + High) / 2;
  auto Left = [&] { return get(2 * I, Low, Middle, From, To); };
  auto Right = [&] { return get(2 * I + 1, Middle + 1, High, From, To); };
  return Tree[I].Added + (To <= Middle    ? Left()
                          : From > Middle ? Right()
                                          : Left().max(Right()));
}

static bool staysAtTop(const MachineInstr &MI) {
  return MI.isPHI() || (MI.isCopy() && MI.getOperand(1).getReg().isPhysical());
}

/// Whether \p MI holds a value in a register that pseudo-instructions
/// overwrite, or copies a physical register, which no footprint describes.
static bool hasHiddenDependences(const MachineInstr &MI) {
  return any_of(MI.operands(), [&](const MachineOperand &MO) {
    if (!MO.isReg() || !MO.getReg().isPhysical())
      return false;
    return MO.getReg() == ACC0 || MO.getReg() == A0 ||
           (!getForm(MI).hasRegions() &&
            !isReservedGRF(MO.getReg(), *MI.getMF()));
  });
}

BlockScheduler::BlockScheduler(MachineBasicBlock &MBB,
                               const LinearLiveness &Live)
    : Initial(Live.getLiveIn(MBB)) {
  const MachineRegisterInfo &MRI = MBB.getParent()->getRegInfo();
  auto GetDefined = [&](const MachineInstr &MI) {
    Pressure Sum;
    for (const MachineOperand &MO : MI.all_defs())
      if (MO.getReg().isVirtual() && !MRI.use_empty(MO.getReg()))
        Sum += Live.getSize(MO.getReg());
    return Sum;
  };

  for (MachineInstr &MI : MBB) {
    if (Run.empty() && staysAtTop(MI))
      Initial += GetDefined(MI);
    else
      Run.push_back(&MI);
  }
  if (Run.size() < 2 || any_of(make_pointee_range(Run), hasHiddenDependences))
    Run.clear();

  Reads.resize(Run.size());
  DenseMap<Register, unsigned> Numbers;
  for (auto [Node, MI] : enumerate(Run)) {
    Defined.push_back(GetDefined(*MI));
    for (const MachineOperand &MO : MI->all_uses()) {
      Register Reg = MO.getReg();
      if (!Reg.isVirtual() || Live.isLiveOut(Reg, MBB))
        continue;
      auto [Entry, IsNew] = Numbers.try_emplace(Reg, Values.size());
      if (IsNew)
        Values.push_back({Live.getSize(Reg), {}});
      SmallVectorImpl<unsigned> &Users = Values[Entry->second].Users;
      if (Users.empty() || Users.back() != Node) {
        Users.push_back(Node);
        Reads[Node].push_back(Entry->second);
      }
    }
  }
}

BlockScheduler::Counts BlockScheduler::countUsers() const {
  return to_vector(map_range(
      Values, [](const Value &V) -> unsigned { return V.Users.size(); }));
}

Pressure BlockScheduler::getGrowth(unsigned Node, const Counts &Left) const {
  Pressure Growth = Defined[Node];
  for (unsigned V : Reads[Node])
    if (Left[V] == 1)
      Growth += -Values[V].Size;
  return Growth;
}

/// The pressure before each instruction.
SmallVector<Pressure>
BlockScheduler::getProfile(ArrayRef<unsigned> Order) const {
  Counts Left = countUsers();
  SmallVector<Pressure> Profile;
  Pressure Current = Initial;
  for (unsigned Node : Order) {
    Profile.push_back(Current);
    Current += getGrowth(Node, Left);
    for (unsigned V : Reads[Node])
      --Left[V];
  }
  return Profile;
}

/// Issues an instruction that adds nothing as soon as it is ready, and one that
/// adds only when a successor needs it. The rest keep their order, unless
/// \p DeferAll makes them wait for a successor too.
SmallVector<unsigned> BlockScheduler::orderOnDemand(bool DeferAll) const {
  Counts Left = countUsers();
  SmallVector<unsigned> Order, Unissued, Visited(Graph.size());
  BitVector Issued(Graph.size());
  for (const GraphNode &N : Graph)
    Unissued.push_back(N.Predecessors.size());
  auto Grows = [](Pressure Growth) {
    return Growth.Flags > 0 || (Growth.Flags == 0 && Growth.Bytes > 0);
  };

  SmallVector<unsigned> Candidates;
  auto Issue = [&](unsigned Node) {
    Order.push_back(Node);
    Issued.set(Node);
    for (Dependence Next : reverse(Graph[Node].Successors))
      if (!--Unissued[Next.Node])
        Candidates.push_back(Next.Node);
    for (unsigned V : Reads[Node])
      if (--Left[V] == 1)
        Candidates.push_back(*find_if(
            Values[V].Users, [&](unsigned User) { return !Issued[User]; }));
  };

  SmallVector<Pressure> Original =
      getProfile(to_vector(seq<unsigned>(Graph.size())));
  SmallVector<unsigned> Stack;
  for (auto [Root, N] : enumerate(Graph)) {
    bool EndsChain = N.Successors.empty() ||
                     mustBeLast(*Graph[N.Successors.front().Node].MI);
    if (!EndsChain && (DeferAll || Grows(Original[Root + 1] + -Original[Root])))
      continue;
    for (Stack.push_back(Root); !Stack.empty();) {
      unsigned Node = Stack.back();
      if (Issued[Node]) {
        Stack.pop_back();
      } else if (Unissued[Node]) {
        Stack.push_back(Graph[Node].Predecessors[Visited[Node]++]);
      } else {
        for (Issue(Node); !Candidates.empty();) {
          unsigned Free = Candidates.pop_back_val();
          if (!Issued[Free] && !Unissued[Free] && !Grows(getGrowth(Free, Left)))
            Issue(Free);
        }
      }
    }
  }
  return Order;
}

int BlockScheduler::reducePressure(Pressure Limit) {
  if (Run.empty())
    return Initial.Bytes;
  // How far over the limits an order is, and for how long; then its peak.
  auto Rate = [&](ArrayRef<unsigned> Order) {
    constexpr int FlagWeight = 4 * GRFBytes;
    std::pair<int64_t, int> Cost;
    for (Pressure P : getProfile(Order)) {
      Pressure Excess = (P + -Limit).max({});
      Cost.first += Excess.Bytes + FlagWeight * Excess.Flags;
      Cost.second = std::max(Cost.second, P.Bytes);
    }
    return Cost;
  };

  SmallVector<unsigned> Best = to_vector(seq<unsigned>(Run.size()));
  std::pair<int64_t, int> BestCost = Rate(Best);
  if (!BestCost.first)
    return BestCost.second;
  Graph = buildGraph(Run);
  for (bool DeferAll : {false, true}) {
    if (!BestCost.first)
      break;
    SmallVector<unsigned> Order = orderOnDemand(DeferAll);
    if (auto Cost = Rate(Order); Cost < BestCost) {
      BestCost = Cost;
      Best = std::move(Order);
    }
  }
  reorder(Graph, Best);
  return BestCost.second;
}

void BlockScheduler::hideLatency(Pressure Limit) {
  if (Run.empty())
    return;
  Graph = buildGraph(Run);
  // The pressure before each node if the rest were issued in program order.
  RangeMaximum Profile(getProfile(to_vector(seq<unsigned>(Graph.size()))));
  Counts Left = countUsers();
  BitVector Issued(Graph.size());

  auto Request = [&](unsigned Node, unsigned First) {
    auto Exceeds = [&](Pressure Peak, Pressure Growth) {
      return (Growth.Bytes > 0 && Peak.Bytes + Growth.Bytes > Limit.Bytes) ||
             (Growth.Flags > 0 && Peak.Flags + Growth.Flags > Limit.Flags);
    };
    Pressure Growth = getGrowth(Node, Left);
    if (Node != First && Exceeds(Profile.getOverall(), Growth) &&
        Exceeds(Profile.get(First, Node), Growth))
      return false;

    Issued.set(Node);
    if (Node != First)
      Profile.add(First, Node, Growth);
    for (unsigned V : Reads[Node]) {
      SmallVectorImpl<unsigned> &Users = Values[V].Users;
      if (!--Left[V] || Users.back() != Node)
        continue;
      while (Issued[Users.back()])
        Users.pop_back();
      Profile.add(Users.back() + 1, Node, -Values[V].Size);
    }
    return true;
  };
  reorder(Graph, scheduleForLatency(Graph, Request));
}

void Gen::scheduleBeforeAllocation(MachineFunction &MF) {
  if (!getOptions(MF.getFunction()).Schedule)
    return;
  const GenMachineFunctionInfo &Info = getInfo(MF);
  // Payloads need neighbouring registers, so the file cannot be filled. One
  // flag is left for compares whose flag nothing reads.
  auto GetLimit = [&](unsigned GRFCount) {
    return Pressure{int(GRFCount * GRFBytes * 13 / 16),
                    int(128 / Info.SIMDWidth - 1)};
  };

  MF.RenumberBlocks();
  LinearLiveness Live(MF);
  int Peak = 0;
  for (MachineBasicBlock &MBB : MF)
    Peak = std::max(Peak, BlockScheduler(MBB, Live).reducePressure(
                              GetLimit(Info.GRFCount)));

  unsigned GRFCount = Info.GRFCount;
  for (unsigned Larger : getDevice(MF).getGRFCounts())
    if (Peak > int(GRFCount * GRFBytes) && Larger <= Info.MaxGRFCount)
      GRFCount = std::max(GRFCount, Larger);
  for (MachineBasicBlock &MBB : MF)
    BlockScheduler(MBB, Live).hideLatency(GetLimit(GRFCount));
}
