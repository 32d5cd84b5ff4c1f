// Even and odd GRFs are in different banks, and those a period apart are in the
// same bundle too. A pass of an instruction takes another cycle if two of its
// sources share a bundle, or three a bank. A GRF that another source names, or
// that the pass before read, is not read again.

#include "RegAlloc/Banks.h"
#include "Core/GenSubtarget.h"

using namespace llvm;
using namespace llvm::Gen;

Banks::Banks(const Code &C, const Plan &P)
    : GRFBytes(C.GRFBytes), Period(getDevice(C.getFunction()).BundlePeriod),
      Readers(P.Webs.size()) {
  for (unsigned Block : seq(C.getCFG().size()))
    for (unsigned Index : C.getIndices(Block)) {
      Form F = getForm(*C.getInstr(Index));
      if (F.hasRegions() && F.getUnit() == ExecutionUnit::ByDestination &&
          F.getNumSources() > 1)
        addPasses(C, P, Index, C.getCFG().getFrequency(Block));
    }
}

void Banks::addPasses(const Code &C, const Plan &P, unsigned Index,
                      float Frequency) {
  constexpr unsigned LanesInPass = 16;
  const MachineInstr &MI = *C.getInstr(Index);
  for (unsigned Lane = 0; Lane < getControl(MI).ExecSize; Lane += LanesInPass) {
    Pass New;
    New.Frequency = Frequency;
    for (const Access &A : C.getAccesses(Index)) {
      if (A.IsWrite || MI.getOperand(A.Operand).isImplicit())
        continue;
      Region R = getRegion(MI, A.Operand);
      if (!Lane || R.getLaneOffset(Lane) - R.Offset >= int(GRFBytes))
        New.Sources[New.NumSources++] =
            P.Accesses[C.getNumber(A)] + R.getLaneOffset(Lane);
    }
    if (New.NumSources < 2)
      return;
    for (Spot Source : ArrayRef(New.Sources).take_front(New.NumSources))
      if (auto &List = Readers[Source.Web];
          List.empty() || List.back() != Passes.size())
        List.push_back(Passes.size());
    Passes.push_back(New);
  }
}

static bool shareBank(ArrayRef<unsigned> GRFs) {
  return all_of(GRFs, [&](unsigned GRF) { return (GRF ^ GRFs[0]) % 2 == 0; });
}

BankCosts Banks::getCosts(unsigned Number, const Assignment &Others) const {
  // A source that is still to be placed can often avoid the bank of two others.
  constexpr float Risk = 0.25f;
  const uint32_t EvenStarts = 0x55555555 & maskTrailingOnes<uint32_t>(Period);
  BankCosts Costs(Period);
  for (unsigned Reader : Readers[Number]) {
    const Pass &P = Passes[Reader];
    SmallVector<unsigned, 3> Own, Placed;
    unsigned NumUnplaced = 0;
    for (Spot Source : ArrayRef(P.Sources).take_front(P.NumSources)) {
      bool IsOwn = Source.Web == Number;
      if (!IsOwn && Others.Addresses[Source.Web] == Unplaced) {
        ++NumUnplaced;
        continue;
      }
      unsigned GRF = (IsOwn ? Source.Offset : Others[Source]) / GRFBytes;
      if (auto &List = IsOwn ? Own : Placed; !is_contained(List, GRF))
        List.push_back(GRF);
    }
    if (Placed.empty())
      continue;

    uint32_t SameBundle = 0, SameBank = 0;
    for (unsigned Offset : Own)
      for (unsigned GRF : Placed)
        SameBundle |= 1u << (GRF - Offset) % Period;
    if (Own.size() + Placed.size() + NumUnplaced == 3 && shareBank(Own) &&
        shareBank(Placed))
      SameBank = EvenStarts << (Placed[0] - Own[0]) % 2;
    Costs.add(SameBundle, P.Frequency);
    Costs.add(SameBank & ~SameBundle, P.Frequency * (NumUnplaced ? Risk : 1));
  }
  return Costs;
}
