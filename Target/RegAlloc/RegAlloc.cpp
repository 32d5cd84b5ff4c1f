// The register allocator's strategy. It tries ever more costly ways to make the
// function fit: fewer coalesced copies, recomputed values, a larger register
// file, and then spills. docs/register-allocation.md has the whole picture.

#include "Base/Diagnostics.h"
#include "Base/Options.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "RegAlloc/Passes.h"
#include "RegAlloc/Spill.h"
#include "RegAlloc/Validator.h"
#include "llvm/ADT/Statistic.h"

#define DEBUG_TYPE "gen-allocate-registers"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumFailedTries, "Assignments that did not fit");
STATISTIC(NumSpillBytes, "Bytes of spills");

namespace {
/// What is known about the function until it changes.
class Analysis {
public:
  Analysis(MachineFunction &MF, const PhysicalCFG &CFG)
      : C(MF, CFG), Live(computeLiveness(C)),
        Options(getOptions(MF.getFunction())) {
    if (Options.ForgetLiveness != LaneSet::None)
      for (PartLiveness &Part : Live)
        (Options.ForgetLiveness == LaneSet::Enabled ? Part.Enabled
                                                    : Part.Waiting) = {};
  }

  ArrayRef<Web> getWebs(Coalescing Kind) {
    std::vector<Web> &Cached = Webs[size_t(Kind)];
    if (Cached.empty())
      Cached =
          coalesce(C, Live, Options.StressCopies ? Coalescing::None : Kind);
    return Cached;
  }

  const Code C;
  Liveness Live;

private:
  KernelOptions Options;
  std::array<std::vector<Web>, size_t(Coalescing::All) + 1> Webs;
};

/// The instructions as they were, so that each try at spilling starts afresh.
class Snapshot {
public:
  explicit Snapshot(MachineFunction &MF) : MF(MF) {
    for (MachineBasicBlock &MBB : MF)
      for (MachineInstr &MI : MBB)
        Instrs.emplace_back(&MBB, MF.CloneMachineInstr(&MI));
  }

  void restore() {
    for (MachineBasicBlock &MBB : MF)
      MBB.clear();
    for (auto [MBB, MI] : Instrs)
      MBB->push_back(MF.CloneMachineInstr(MI));
  }

private:
  MachineFunction &MF;
  std::vector<std::pair<MachineBasicBlock *, MachineInstr *>> Instrs;
};

class Allocator {
public:
  Allocator(MachineFunction &MF, const PhysicalCFG &CFG)
      : MF(MF), Info(getInfo(MF)), CFG(CFG) {}

  void run();

private:
  void analyze() { Current = std::make_unique<Analysis>(MF, CFG); }
  unsigned getLimit(unsigned GRFCount, unsigned Slack) const;
  bool canLowerGRFCount() const;
  bool tryAssign(unsigned GRFCount, Coalescing Kind, bool MaySplit);
  bool tryEveryWay(unsigned GRFCount);
  bool tryPlan(const SpillPlan &Plan, unsigned GRFCount);
  bool tryWithoutScratch();
  void spillToScratch();

  MachineFunction &MF;
  const unsigned GRFBytes = getDevice(MF).GRFBytes;
  GenMachineFunctionInfo &Info;
  const PhysicalCFG &CFG;
  std::optional<unsigned> StressSpill =
      getOptions(MF.getFunction()).StressSpill;
  std::unique_ptr<Analysis> Current;
  std::optional<Snapshot> Unspilled;
};
} // namespace

/// The bytes of \p GRFCount registers that are left for values when r0 and
/// \p Slack others are set aside.
unsigned Allocator::getLimit(unsigned GRFCount, unsigned Slack) const {
  return (GRFCount - std::min(GRFCount, 1 + Slack)) * GRFBytes;
}

bool Allocator::canLowerGRFCount() const {
  return getDevice(MF).has(Feature::VariableRegisters) &&
         MF.getFunction().hasFnAttribute(MaxGRFCountAttr);
}

/// Finishes the allocation if it succeeds.
bool Allocator::tryAssign(unsigned GRFCount, Coalescing Kind, bool MaySplit) {
  const Code &C = Current->C;
  std::optional<Assignment> Addresses =
      assignWebs(C, Current->Live, Current->getWebs(Kind), GRFCount, MaySplit);
  LLVM_DEBUG(
      dbgs() << MF.getName() << (Addresses ? " fits in " : " does not fit in ")
             << GRFCount << " GRFs at coalescing level " << int(Kind) << '\n');
  if (!Addresses) {
    ++NumFailedTries;
    return false;
  }

  Info.GRFCount = GRFCount;
  if (canLowerGRFCount()) {
    // The prologue needs a little room beyond the payload.
    unsigned End = Info.Payload.getRegisterByte(Info.Payload.CrossThreadBytes) +
                   4 * GRFBytes;
    for (Register Reg : C.getRegisters())
      End = std::max(End, (*Addresses)[Reg.virtRegIndex()] + C[Reg].getBytes());
    Info.GRFCount = *lower_bound(getDevice(MF).getGRFCounts(),
                                 std::min(divideCeil(End, GRFBytes), GRFCount));
  }

  Validator Original(C);
  SmallVector<Register> Dropped = rewrite(C, *Addresses);
  tidy(C, Current->Live, *Addresses);
  if (std::string Error = Original.check(*Addresses, Dropped); !Error.empty())
    reportError(MF.getFunction(),
                "internal error in register allocation: " + Error);
  return true;
}

bool Allocator::tryEveryWay(unsigned GRFCount) {
  return tryAssign(GRFCount, Coalescing::All, /*MaySplit=*/false) ||
         tryAssign(GRFCount, Coalescing::Compact, /*MaySplit=*/false) ||
         tryAssign(GRFCount, Coalescing::Compact, /*MaySplit=*/true);
}

/// Leaves the function as it was if it fails.
bool Allocator::tryPlan(const SpillPlan &Plan, unsigned GRFCount) {
  if (!Unspilled)
    Unspilled.emplace(MF);
  Info.SpillBytes = insertSpillCode(Current->C, Plan);
  analyze();
  if (tryEveryWay(GRFCount))
    return true;
  Info.SpillBytes = 0;
  Unspilled->restore();
  analyze();
  return false;
}

bool Allocator::tryWithoutScratch() {
  const Device &D = getDevice(MF);
  // A smaller file is worth a try if it lets more threads run.
  for (unsigned Count : D.getGRFCounts())
    if (canLowerGRFCount() && Count < Info.GRFCount &&
        D.getThreadsPerEngine(Count) > D.getThreadsPerEngine(Count + 32) &&
        tryAssign(Count, Coalescing::All, /*MaySplit=*/false))
      return true;
  if (tryAssign(Info.GRFCount, Coalescing::All, /*MaySplit=*/false))
    return true;

  loosenTuples(MF, CFG);
  analyze();
  for (unsigned Count : D.getGRFCounts()) {
    if (Count < Info.GRFCount || Count > Info.MaxGRFCount)
      continue;
    if (tryEveryWay(Count))
      return true;
    if (Count == Info.MaxGRFCount)
      break;
    unsigned Limit = getLimit(Count, /*Slack=*/2);
    SpillPlan Plan =
        planSpills(Current->C, Current->Live, Limit, /*UseScratch=*/false);
    if (Plan.PeakBytes <= Limit && tryPlan(Plan, Count))
      return true;
  }
  return false;
}

void Allocator::spillToScratch() {
  unsigned Count = std::max(Info.GRFCount, Info.MaxGRFCount);
  // One GRF holds the address of the spills. The rest of the slack makes up for
  // fragmentation, and grows until everything is spilled.
  for (unsigned Slack = 2;; Slack += Slack / 2 + 1) {
    unsigned Limit = getLimit(Count, Slack);
    if (StressSpill)
      Limit = std::min(Limit, *StressSpill * GRFBytes);
    if (tryPlan(planSpills(Current->C, Current->Live, Limit,
                           /*UseScratch=*/true),
                Count))
      break;
    if (Limit == 0)
      return reportError(MF.getFunction(), "an instruction needs more than " +
                                               Twine(Count) + " registers");
  }

  NumSpillBytes += Info.SpillBytes;
  uint64_t Bytes = uint64_t(Info.PrivateBytes) + Info.SpillBytes;
  if (Bytes > MaxScratchBytes)
    reportError(MF.getFunction(), "private memory and spilled registers take " +
                                      Twine(Bytes) +
                                      " bytes in each thread; the limit is " +
                                      Twine(MaxScratchBytes));
}

void Allocator::run() {
  analyze();
  if (StressSpill || !tryWithoutScratch())
    spillToScratch();
}

void AllocateRegisters::run(MachineFunction &MF) {
  leaveSSA(MF);
  Allocator(MF, getAnalysis<PhysicalCFGAnalysis>().get(MF)).run();
}
