// The plan that spills nothing, and the places of values between blocks.

#include "RegAlloc/Plan.h"

using namespace llvm;
using namespace llvm::Gen;

Plan::Plan(const Code &C, std::vector<Web> AllWebs)
    : Webs(std::move(AllWebs)), Accesses(C.getNumAccesses()),
      Homes(C.getNumVirtRegs()) {
  for (auto [Number, W] : enumerate(Webs))
    for (auto [Reg, FirstColumn] : W.Members)
      Homes[Reg.virtRegIndex()] = {unsigned(Number),
                                   int(FirstColumn * W.ColumnBytes)};

  for (unsigned Index : seq(C.size()))
    for (const Access &A : C.getAccesses(Index)) {
      Spot Home = Homes[A.Reg.virtRegIndex()];
      if (!C.getInstr(Index)->isImplicitDef())
        Accesses[C.getNumber(A)] = Home;
      if (!A.IsCopy)
        continue;
      const Access &Read = getCopySource(A);
      Spot &Source = Accesses[C.getNumber(Read)];
      if (Source.Web == Home.Web &&
          Source.Offset + Read.Begin == Home.Offset + A.Begin)
        Accesses[C.getNumber(A)] = Source = Spot();
      else if (getRepeatedConstant(C, A))
        Source = Spot();
    }
}

Whereabouts Plan::locate(const Code &C, Register Reg, unsigned Part,
                         unsigned Block) const {
  if (Spot Home = Homes[Reg.virtRegIndex()])
    return {Home + (Part - C[Reg].FirstPart) * C[Reg].PartBytes, std::nullopt};
  auto [History, Offset] = Travellers.at(Part);
  Whereabouts Where = partition_point(Histories[History], [&](const Period &P) {
                        return P.End <= C.getStartSlot(Block);
                      })->Where;
  Where.InRegister.Offset += Offset;
  if (Where.Slot)
    *Where.Slot += Offset;
  return Where;
}
