// Checks an assignment. It runs on every function, and uses neither the
// allocator's live ranges nor its webs.
//
// A dataflow analysis finds what is live into each block. A walk through the
// blocks then tracks the value in each dword of the register file, and demands
// that each read, each edge and each waiting lane finds the value that it
// needs.

#include "RegAlloc/Steps.h"
#include "llvm/ADT/SparseBitVector.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
class Validator {
public:
  Validator(const Code &C, const Assignment &Addresses, unsigned GRFCount)
      : C(C), CFG(C.getCFG()), Addresses(Addresses), GRFCount(GRFCount),
        Parts(C.getNumParts()), LiveIn(CFG.size()),
        Contents(GRFCount * GRFBytes / 4), Waiting(GRFCount) {}

  std::string run();

private:
  static constexpr unsigned Undefined = 0;

  struct Part {
    Register Reg;
    unsigned Address = 0;
    unsigned Value = Undefined;
    /// The pending joins that it is live into.
    unsigned Joins = 0;
  };

  void fail(Register Reg, StringRef Problem);
  void checkPlaces();
  void findLiveIns();
  MutableArrayRef<unsigned> getContents(const Part &P) {
    return MutableArrayRef(Contents).slice(P.Address / 4,
                                           C[P.Reg].PartBytes / 4);
  }
  void expect(unsigned Number);
  void setWaiting(unsigned Join, bool IsPending);
  void checkWaiting(const Access &Write, const Part &Written);
  void write(const Access &A);
  void checkInstruction(unsigned Index);
  void checkBlock(unsigned Block);

  const Code &C;
  const PhysicalCFG &CFG;
  const Assignment &Addresses;
  unsigned GRFCount;
  std::vector<Part> Parts;
  std::vector<SparseBitVector<>> LiveIn;
  std::vector<unsigned> Contents;
  /// The parts that waiting lanes need, by their first GRF.
  std::vector<SmallVector<unsigned>> Waiting;
  unsigned LastValue = Undefined;
  unsigned CurrentBlock = 0;
  std::string Error;
};
} // namespace

void Validator::fail(Register Reg, StringRef Problem) {
  if (Error.empty())
    raw_string_ostream(Error)
        << printReg(Reg) << " in r" << Addresses[Reg.virtRegIndex()] / GRFBytes
        << ' ' << Problem << " in bb." << CurrentBlock;
}

void Validator::checkPlaces() {
  for (Register Reg : C.getRegisters()) {
    const RegisterLayout &L = C[Reg];
    unsigned Address = Addresses[Reg.virtRegIndex()];
    unsigned End = Address + L.getBytes();
    if (L.Fixed ? Address != getGRFNumber(L.Fixed) * GRFBytes
                : Address % L.Alignment)
      fail(Reg, "is misplaced");
    if (Address < GRFBytes || End > GRFCount * GRFBytes)
      fail(Reg, "is outside the free registers");
    for (unsigned Number : C.getParts(Reg))
      Parts[Number] = {Reg, Address + (Number - L.FirstPart) * L.PartBytes};
  }
}

void Validator::findLiveIns() {
  // The last block that wrote each part, counting from 1.
  std::vector<unsigned> WrittenIn(C.getNumParts());
  std::vector<SparseBitVector<>> Written(CFG.size());
  for (unsigned Block : seq(CFG.size()))
    for (unsigned Index : C.getIndices(Block)) {
      for (const Access &A : C.getAccesses(Index))
        for (unsigned Number : C.getParts(A))
          if (!A.IsWrite && WrittenIn[Number] != Block + 1)
            LiveIn[Block].set(Number);
      for (const Access &A : C.getAccesses(Index)) {
        if (!A.IsWrite)
          continue;
        bool IsFirst = !WrittenIn[C[A.Reg].FirstPart];
        for (unsigned Number : IsFirst ? C.getParts(A.Reg) : C.getParts(A)) {
          WrittenIn[Number] = Block + 1;
          Written[Block].set(Number);
        }
      }
    }

  for (bool Changed = true; std::exchange(Changed, false);)
    for (const MachineBasicBlock &MBB : reverse(C.getFunction())) {
      SparseBitVector<> Through;
      for (const MachineBasicBlock *Succ : MBB.successors())
        Through |= LiveIn[Succ->getNumber()];
      Through.intersectWithComplement(Written[MBB.getNumber()]);
      Changed |= LiveIn[MBB.getNumber()] |= Through;
    }
}

void Validator::expect(unsigned Number) {
  const Part &P = Parts[Number];
  unsigned Differences = 0;
  for (unsigned Value : getContents(P))
    Differences |= Value ^ P.Value;
  if (Differences && P.Value != Undefined)
    fail(P.Reg, "is overwritten");
}

void Validator::setWaiting(unsigned Join, bool IsPending) {
  for (unsigned Number : LiveIn[Join]) {
    Part &P = Parts[Number];
    SmallVector<unsigned> &List = Waiting[P.Address / GRFBytes];
    if (IsPending && P.Joins++ == 0)
      List.push_back(Number);
    else if (!IsPending && --P.Joins == 0)
      erase(List, Number);
  }
}

void Validator::checkWaiting(const Access &Write, const Part &Written) {
  constexpr unsigned MaxPartGRFs = 4;
  const RegisterLayout &L = C[Write.Reg];
  unsigned End = Written.Address + L.PartBytes;
  for (unsigned GRF = alignDown(Written.Address / GRFBytes, MaxPartGRFs);
       GRF * GRFBytes < End; ++GRF)
    for (unsigned Number : Waiting[GRF]) {
      const Part &P = Parts[Number];
      const RegisterLayout &Other = C[P.Reg];
      if (&P == &Written || P.Address >= End ||
          P.Address + Other.PartBytes <= Written.Address)
        continue;
      bool IsHarmless = L.ElementBytes == Other.ElementBytes &&
                        (L.isUniform() ? P.Value == Written.Value
                                       : Write.IsMasked && Other.IsMasked);
      if (!IsHarmless)
        fail(P.Reg, "is overwritten while lanes wait for it");
    }
}

void Validator::write(const Access &A) {
  for (unsigned Number : C.getParts(A)) {
    Part &P = Parts[Number];
    const Part *Source =
        A.IsCopy ? &Parts[getCopiedPart(C, A, Number)] : nullptr;
    P.Value = Source ? Source->Value : ++LastValue;
    if (Source && Source->Address == P.Address)
      continue;
    fill(getContents(P), P.Value);
    checkWaiting(A, P);
  }
}

void Validator::checkInstruction(unsigned Index) {
  ArrayRef<Access> Accesses = C.getAccesses(Index);
  for (const Access &A : Accesses)
    if (!A.IsWrite)
      for (unsigned Number : C.getParts(A))
        expect(Number);
  for (const Access &A : Accesses)
    if (A.IsWrite)
      write(A);
  for (const Access &A : Accesses)
    if (A.IsLate)
      for (unsigned Number : C.getParts(A))
        expect(Number);

  if (!getForm(*C.getInstr(Index)).isSend() || Accesses.size() < 2 ||
      Accesses[1].Operand != SendOperand::Data)
    return;
  const Access &Address = Accesses[0], &Data = Accesses[1];
  unsigned AddressBase = Addresses[Address.Reg.virtRegIndex()];
  unsigned DataBase = Addresses[Data.Reg.virtRegIndex()];
  if (AddressBase + Address.Begin < DataBase + Data.End &&
      DataBase + Data.Begin < AddressBase + Address.End)
    fail(Address.Reg, "overlaps the data of its message");
}

void Validator::checkBlock(unsigned Block) {
  for (unsigned Number : LiveIn[Block]) {
    Part &P = Parts[Number];
    if (C[P.Reg].IsPhi)
      P.Value = ++LastValue;
    if (P.Value != Undefined)
      fill(getContents(P), P.Value);
  }
  for (unsigned Number : LiveIn[Block])
    expect(Number);
  for (unsigned Index : C.getIndices(Block))
    checkInstruction(Index);
  for (const MachineBasicBlock *Succ :
       C.getFunction().getBlockNumbered(Block)->successors())
    for (unsigned Number : LiveIn[Succ->getNumber()])
      expect(Number);
}

std::string Validator::run() {
  checkPlaces();
  if (!Error.empty())
    return Error;
  findLiveIns();

  std::vector<SmallVector<unsigned, 1>> NewJoins(CFG.size());
  for (unsigned Block : seq(CFG.size()))
    if (CFG[Block].isJoin())
      NewJoins[CFG[Block].WaitingFrom].push_back(Block);
  for (; CurrentBlock != CFG.size(); ++CurrentBlock) {
    for (unsigned Join : NewJoins[CurrentBlock])
      setWaiting(Join, true);
    if (CFG[CurrentBlock].isJoin())
      setWaiting(CurrentBlock, false);
    checkBlock(CurrentBlock);
  }
  return Error;
}

std::string Gen::validate(const Code &C, const Assignment &Addresses,
                          unsigned GRFCount) {
  return Validator(C, Addresses, GRFCount).run();
}
