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
#include "Core/PhysicalCFG.h"
#include "Core/Pressure.h"
#include "Sched/ListScheduler.h"
#include "Sched/Passes.h"
#include "llvm/ADT/Statistic.h"

#define DEBUG_TYPE "gen-pre-schedule"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumCrowded, "Blocks that were reordered for pressure");

namespace {
/// What is live at the edges of blocks. Point 2N is the start of block N, and
/// the next is its end.
class LinearLiveness {
  const MachineRegisterInfo &MRI;
  unsigned SIMDWidth, GRFBytes;
  /// By register: the first point at which it is dead.
  std::vector<unsigned> Ends;
  std::vector<Pressure> Live;

public:
  LinearLiveness(MachineFunction &MF, const PhysicalCFG &CFG);

  Pressure getSize(Register Reg) const;
  Pressure getLiveIn(const MachineBasicBlock &MBB) const {
    return Live[2 * MBB.getNumber()];
  }
  bool isLiveOut(Register Reg, const MachineBasicBlock &MBB) const {
    return Ends[Reg.virtRegIndex()] > 2 * unsigned(MBB.getNumber()) + 1;
  }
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

LinearLiveness::LinearLiveness(MachineFunction &MF, const PhysicalCFG &CFG)
    : MRI(MF.getRegInfo()), SIMDWidth(getInfo(MF).SIMDWidth),
      GRFBytes(getDevice(MF).GRFBytes), Ends(MRI.getNumVirtRegs()) {
  Lifetimes Values(2 * CFG.size());
  for (unsigned Block : seq(CFG.size()))
    if (CFG[Block].Latch != PhysicalCFG::None)
      Values.addLoop(2 * Block, 2 * CFG[Block].Latch + 2);

  for (auto [Index, End] : enumerate(Ends)) {
    Register Reg = Register::index2VirtReg(Index);
    const MachineInstr *Def = MRI.getVRegDef(Reg);
    if (!Def)
      continue;
    unsigned Begin = End = 2 * Def->getParent()->getNumber() + 1;
    for (const MachineOperand &Use : MRI.use_operands(Reg)) {
      const MachineInstr &User = *Use.getParent();
      const MachineBasicBlock *MBB =
          User.isPHI() ? User.getOperand(Use.getOperandNo() + 1).getMBB()
                       : User.getParent();
      unsigned Last = 2 * MBB->getNumber() + User.isPHI();
      End = std::max({End, Last + 1, Values.getEnd(Begin, Last)});
    }
    Values.add(Begin, End, getSize(Reg));
  }
  Live = Values.sum();
}

Pressure LinearLiveness::getSize(Register Reg) const {
  if (isFlag(Reg, MRI))
    return {0, 1};
  Shape S = getShape(Reg, MRI);
  return {
      int(S.PerLane ? alignTo(S.getBytes(SIMDWidth), GRFBytes) : S.getBytes(1)),
      0};
}

static bool staysAtTop(const MachineInstr &MI) {
  return MI.isPHI() || (MI.isCopy() && MI.getOperand(1).getReg().isPhysical());
}

/// Whether \p MI copies a physical register, which no footprint describes.
static bool hasHiddenDependences(const MachineInstr &MI) {
  return !getForm(MI).hasRegions() &&
         any_of(MI.operands(), [&](const MachineOperand &MO) {
           return MO.isReg() && MO.getReg().isPhysical() &&
                  !isReservedGRF(MO.getReg(), *MI.getMF());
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
    int FlagWeight = 4 * getGRFBytes(*Run.front());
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
  ++NumCrowded;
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
  PressureProfile Profile(getProfile(to_vector(seq<unsigned>(Graph.size()))));
  Counts Left = countUsers();
  BitVector Issued(Graph.size());

  auto Request = [&](unsigned Node, unsigned First) {
    auto Exceeds = [&](Pressure Peak, Pressure Growth) {
      return (Growth.Bytes > 0 && Peak.Bytes + Growth.Bytes > Limit.Bytes) ||
             (Growth.Flags > 0 && Peak.Flags + Growth.Flags > Limit.Flags);
    };
    Pressure Growth = getGrowth(Node, Left);
    if (Node != First && Exceeds(Profile.getPeak(), Growth) &&
        Exceeds(Profile.getPeak(First, Node + 1), Growth))
      return false;

    Issued.set(Node);
    if (Node != First)
      Profile.add(First, Node + 1, Growth);
    for (unsigned V : Reads[Node]) {
      SmallVectorImpl<unsigned> &Users = Values[V].Users;
      if (!--Left[V] || Users.back() != Node)
        continue;
      while (Issued[Users.back()])
        Users.pop_back();
      Profile.add(Users.back() + 1, Node + 1, -Values[V].Size);
    }
    return true;
  };
  reorder(Graph, scheduleForLatency(Graph, Request));
}

void PreSchedule::run(MachineFunction &MF) {
  if (!getOptions(MF.getFunction()).Schedule)
    return;
  const GenMachineFunctionInfo &Info = getInfo(MF);
  unsigned GRFBytes = getDevice(MF).GRFBytes;
  // Payloads need neighbouring registers, so the file cannot be filled. One
  // flag is left for compares whose flag nothing reads.
  auto GetLimit = [&](unsigned GRFCount) {
    return Pressure{int(GRFCount * GRFBytes * 13 / 16),
                    int(128 / Info.SIMDWidth - 1)};
  };

  LinearLiveness Live(MF, getAnalysis<PhysicalCFGAnalysis>().get(MF));
  int Peak = 0;
  for (MachineBasicBlock &MBB : MF)
    Peak = std::max(Peak, BlockScheduler(MBB, Live).reducePressure(
                              GetLimit(Info.GRFCount)));

  unsigned GRFCount = Info.GRFCount;
  for (unsigned Larger : getDevice(MF).getGRFCounts())
    if (Peak > int(GRFCount * GRFBytes) && Larger <= Info.MaxGRFCount)
      GRFCount = std::max(GRFCount, Larger);
  LLVM_DEBUG(dbgs() << MF.getName() << " needs " << Peak
                    << " bytes; scheduling for " << GRFCount << " GRFs\n");
  for (MachineBasicBlock &MBB : MF)
    BlockScheduler(MBB, Live).hideLatency(GetLimit(GRFCount));
}
