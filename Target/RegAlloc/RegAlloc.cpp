// The register allocator's strategy. It plans ever more costly ways to make the
// function fit: fewer coalesced copies, recomputed values, a larger register
// file, and then spills. Only the plan that fits is carried out.
// docs/register-allocation.md has the whole picture.

#include "Base/Diagnostics.h"
#include "Base/Options.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "RegAlloc/Passes.h"
#include "RegAlloc/Validator.h"
#include "llvm/ADT/Statistic.h"

#define DEBUG_TYPE "gen-allocate-registers"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumFailedPlans, "Plans that did not fit");
STATISTIC(NumSpillBytes, "Bytes of spills");

namespace {
class Allocator {
public:
  Allocator(MachineFunction &MF, const PhysicalCFG &CFG)
      : MF(MF), Info(getInfo(MF)), CFG(CFG) {}

  void run();

private:
  void analyze();
  Plan makePlan(Coalescing Kind) const;
  unsigned getLimit(unsigned GRFCount, unsigned Slack) const;
  bool canLowerGRFCount() const;
  bool tryPlan(const Plan &P, unsigned GRFCount);
  bool loosen(Plan &P, ArrayRef<unsigned> Chosen) const;
  bool tryTakingApart(const Plan &Compact, unsigned GRFCount);
  void carryOut(const Plan &P, const Assignment &Addresses, unsigned GRFCount);
  bool tryAsItIs();
  bool tryWithoutScratch(const Plan &Compact);
  void spillToScratch(Plan Compact);

  MachineFunction &MF;
  const unsigned GRFBytes = getDevice(MF).GRFBytes;
  const KernelOptions Options = getOptions(MF.getFunction());
  GenMachineFunctionInfo &Info;
  const PhysicalCFG &CFG;
  std::optional<Code> C;
  Liveness Live;
  /// The webs for which the latest plan had no room.
  SmallVector<unsigned> Misfits;
};
} // namespace

void Allocator::analyze() {
  Live = computeLiveness(C.emplace(MF, CFG));
  if (Options.ForgetLiveness != LaneSet::None)
    for (PartLiveness &Part : Live)
      (Options.ForgetLiveness == LaneSet::Enabled ? Part.Enabled
                                                  : Part.Waiting) = {};
}

Plan Allocator::makePlan(Coalescing Kind) const {
  return {*C,
          coalesce(*C, Live, Options.StressCopies ? Coalescing::None : Kind)};
}

/// The bytes of \p GRFCount registers that are left for values when the
/// reserved ones and \p Slack others are set aside.
unsigned Allocator::getLimit(unsigned GRFCount, unsigned Slack) const {
  Slack += getDevice(MF).getNumReservedGRFs();
  return (GRFCount - std::min(GRFCount, Slack)) * GRFBytes;
}

bool Allocator::canLowerGRFCount() const {
  return getDevice(MF).has(Feature::VariableRegisters) &&
         MF.getFunction().hasFnAttribute(MaxGRFCountAttr);
}

void Allocator::carryOut(const Plan &P, const Assignment &Addresses,
                         unsigned GRFCount) {
  Info.GRFCount = GRFCount;
  if (canLowerGRFCount()) {
    // The prologue needs a little room beyond the payload.
    unsigned End = Info.Payload.getRegisterByte(Info.Payload.CrossThreadBytes) +
                   4 * GRFBytes;
    for (auto [W, Address] : zip(P.Webs, Addresses.Addresses))
      End = std::max(End, Address + W.getBytes());
    Info.GRFCount = *lower_bound(getDevice(MF).getGRFCounts(),
                                 std::min(divideCeil(End, GRFBytes), GRFCount));
  }

  NumSpillBytes += P.SpillBytes;
  if (P.SpillBytes)
    Info.SpillBytes = getSpillStart(MF) - Info.PrivateBytes + P.SpillBytes;
  if (uint64_t Bytes = uint64_t(Info.PrivateBytes) + Info.SpillBytes;
      P.SpillBytes && Bytes > MaxScratchBytes)
    return reportError(
        MF.getFunction(),
        "private memory and spilled registers take " + Twine(Bytes) +
            " bytes in each thread; the limit is " + Twine(MaxScratchBytes));

  Validator Original(*C);
  insertSpillCode(*C, P, Addresses);
  SmallVector<Register> Dropped = rewrite(*C, P, Addresses);
  tidy(*C, P, Addresses);
  if (std::string Error = Original.check(P, Addresses, Dropped); !Error.empty())
    reportError(MF.getFunction(),
                "internal error in register allocation: " + Error);
}

/// Finishes the allocation if it succeeds.
bool Allocator::tryPlan(const Plan &P, unsigned GRFCount) {
  Misfits.clear();
  int Peak = getLifetimes(*C, P.Webs).getPeak().Bytes;
  std::optional<Assignment> Addresses;
  if (Peak <= int(getLimit(GRFCount, /*Slack=*/0)))
    Addresses = assignWebs(*C, P, GRFCount, Misfits);
  LLVM_DEBUG(dbgs() << MF.getName() << (Addresses ? " fits" : " does not fit")
                    << " in " << GRFCount << " GRFs with " << Peak
                    << " bytes live and " << P.SpillBytes << " spilled\n");
  if (Addresses)
    carryOut(P, *Addresses, GRFCount);
  NumFailedPlans += !Addresses;
  return Addresses.has_value();
}

/// Gives up the coalescing of some webs of \p P. Returns whether there are any.
bool Allocator::loosen(Plan &P, ArrayRef<unsigned> Chosen) const {
  if (!Chosen.empty())
    P = Plan(*C, takeApart(*C, Live, P.Webs, Chosen));
  return !Chosen.empty();
}

/// Tries \p Compact, and then without the webs that fit nowhere or leave holes.
bool Allocator::tryTakingApart(const Plan &Compact, unsigned GRFCount) {
  if (tryPlan(Compact, GRFCount))
    return true;
  if (Misfits.empty())
    return false;
  Plan P = Compact;
  return (loosen(P, Misfits) && tryPlan(P, GRFCount)) ||
         (loosen(P, Misfits) && tryPlan(P, GRFCount)) ||
         (loosen(P, findLastingTuples(*C, P.Webs)) && tryPlan(P, GRFCount));
}

bool Allocator::tryAsItIs() {
  const Device &D = getDevice(MF);
  Plan P = makePlan(Coalescing::All);
  // A smaller file is worth a try if it lets more threads run.
  for (unsigned Count : D.getGRFCounts())
    if (canLowerGRFCount() && Count < Info.GRFCount &&
        D.getThreadsPerEngine(Count) > D.getThreadsPerEngine(Count + 32) &&
        tryPlan(P, Count))
      return true;
  return tryPlan(P, Info.GRFCount);
}

bool Allocator::tryWithoutScratch(const Plan &Compact) {
  Plan All = makePlan(Coalescing::All);
  for (unsigned Count : getDevice(MF).getGRFCounts()) {
    if (Count < Info.GRFCount || Count > Info.MaxGRFCount)
      continue;
    if (tryPlan(All, Count) || tryTakingApart(Compact, Count))
      return true;
    if (Count == Info.MaxGRFCount)
      break;
    Plan P = Compact;
    if (recompute(*C, P, getLimit(Count, /*Slack=*/2)) && tryPlan(P, Count))
      return true;
  }
  return false;
}

void Allocator::spillToScratch(Plan Compact) {
  unsigned Count = std::max(Info.GRFCount, Info.MaxGRFCount);
  // One GRF holds the address of the spills. The rest of the slack makes up for
  // fragmentation, and grows until everything is spilled.
  constexpr unsigned ManyMisfits = 16, MisfitsPerGRF = 8;
  bool IsLoose = false;
  for (unsigned Slack = 2;;) {
    unsigned Limit = getLimit(Count, Slack);
    if (Options.StressSpill)
      Limit = std::min(Limit, *Options.StressSpill * GRFBytes);
    Plan P = Compact;
    spill(*C, P, Limit);
    if (tryPlan(P, Count))
      return;
    if (Limit == 0)
      return reportError(MF.getFunction(), "an instruction needs more than " +
                                               Twine(Count) + " registers");
    if (Misfits.size() < ManyMisfits || std::exchange(IsLoose, true) ||
        !loosen(Compact, findLastingTuples(*C, Compact.Webs)))
      Slack +=
          std::max<unsigned>(Slack / 2 + 1, Misfits.size() / MisfitsPerGRF);
  }
}

void Allocator::run() {
  if (!Options.StressSpill) {
    analyze();
    if (tryAsItIs())
      return;
  }
  loosenTuples(MF, CFG);
  analyze();
  Plan Compact = makePlan(Coalescing::Compact);
  if (Options.StressSpill || !tryWithoutScratch(Compact))
    spillToScratch(std::move(Compact));
}

void AllocateRegisters::run(MachineFunction &MF) {
  leaveSSA(MF);
  Allocator(MF, getAnalysis<PhysicalCFGAnalysis>().get(MF)).run();
}
