// Computes liveness by walking back from each read to the writes that reach it.
//
// A copy gives its destination the value number of its source. That is sound
// because the code is nearly in SSA form: a register is written in one block,
// or it stands for a phi and is live only on the edges into the phi's block.

#include "RegAlloc/Liveness.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
class LivenessBuilder {
public:
  explicit LivenessBuilder(const Code &C)
      : C(C), Parts(C.getNumParts()), Visited(C.getCFG().size(), ~0u) {}

  Liveness build();

private:
  struct Part {
    /// In order, and each within a block.
    SmallVector<Segment, 1> Local;
    /// The blocks that read the part before they write it.
    SmallVector<unsigned, 1> LiveIn;
    unsigned Value = Segment::UnknownValue;
  };

  void read(const Access &A, unsigned Index, unsigned Block);
  void write(const Access &A, unsigned Index);
  void separatePayloads(ArrayRef<Access> Accesses);
  PartLiveness propagate(Register Reg, unsigned Number);

  const Code &C;
  std::vector<Part> Parts;
  /// For each block, the last part that was found live into it.
  std::vector<unsigned> Visited;
  unsigned LastValue = Segment::UnknownValue;
};
} // namespace

void LivenessBuilder::read(const Access &A, unsigned Index, unsigned Block) {
  unsigned Start = C.getStartSlot(Block), End = getWriteSlot(Index) + A.IsLate;
  for (unsigned Number : C.getParts(A)) {
    Part &P = Parts[Number];
    if (!P.Local.empty() && P.Local.back().Start >= Start) {
      P.Local.back().End = std::max(P.Local.back().End, End);
      continue;
    }
    if (C[A.Reg].IsPhi)
      P.Value = ++LastValue;
    P.Local.push_back({Start, End, P.Value});
    P.LiveIn.push_back(Block);
  }
}

void LivenessBuilder::write(const Access &A, unsigned Index) {
  unsigned Slot = getWriteSlot(Index);
  bool IsFirst = Parts[C[A.Reg].FirstPart].Local.empty();
  unsigned Start = IsFirst && C[A.Reg].Fixed ? 0 : Slot;
  // What the first write leaves out is undefined from there on.
  if (IsFirst)
    for (unsigned Number : C.getParts(A.Reg))
      Parts[Number].Local.push_back(
          {Slot, Slot, Parts[Number].Value = ++LastValue});

  for (unsigned Number : C.getParts(A)) {
    Part &P = Parts[Number];
    P.Value = keepsValue(C, A) ? Parts[getCopiedPart(C, A, Number)].Value
                               : ++LastValue;
    if (!P.Local.empty() && P.Local.back().Start == Slot)
      P.Local.pop_back();
    P.Local.push_back({Start, Slot + 1, P.Value});
  }
}

/// The payloads of a send may not overlap, even where they hold the same value.
void LivenessBuilder::separatePayloads(ArrayRef<Access> Accesses) {
  if (Accesses.size() < 2 || Accesses[1].Operand != SendOperand::Data)
    return;
  for (unsigned Address : C.getParts(Accesses[0]))
    for (unsigned Data : C.getParts(Accesses[1]))
      if (Parts[Address].Value == Parts[Data].Value)
        Parts[Address].Local.back().Value = Segment::UnknownValue;
}

PartLiveness LivenessBuilder::propagate(Register Reg, unsigned Number) {
  Part &P = Parts[Number];
  if (P.LiveIn.empty())
    return {Range(P.Local), Range()};

  unsigned Value = C[Reg].IsPhi ? Segment::UnknownValue : P.Value;
  SmallVector<Segment> Through, Waiting;
  for (unsigned Block : P.LiveIn)
    Visited[Block] = Number;
  while (!P.LiveIn.empty()) {
    unsigned Block = P.LiveIn.pop_back_val();
    if (const PhysicalCFG::Block &Info = C.getCFG()[Block]; Info.isJoin()) {
      // Waiting lanes may hold an older value than the enabled ones.
      unsigned Start = C.getStartSlot(Info.WaitingFrom);
      bool IsSettled = C[Reg].isUniform() && P.Local.front().Start < Start;
      Waiting.push_back({Start, C.getStartSlot(Block),
                         IsSettled ? Value : Segment::UnknownValue});
    }

    for (const MachineBasicBlock *MBB :
         C.getFunction().getBlockNumbered(Block)->predecessors()) {
      unsigned Pred = MBB->getNumber();
      unsigned Start = C.getStartSlot(Pred), End = C.getEndSlot(Pred);
      Segment *After = partition_point(
          P.Local, [=](const Segment &S) { return S.Start < End; });
      if (After != P.Local.begin() && After[-1].Start >= Start) {
        After[-1].End = End;
      } else if (std::exchange(Visited[Pred], Number) != Number) {
        Through.push_back({Start, End, Value});
        P.LiveIn.push_back(Pred);
      }
    }
  }
  append_range(Through, P.Local);
  return {Range(Through), Range(Waiting)};
}

Liveness LivenessBuilder::build() {
  for (unsigned Block = 0; Block != C.getCFG().size(); ++Block)
    for (unsigned Index : C.getIndices(Block)) {
      ArrayRef<Access> Accesses = C.getAccesses(Index);
      for (const Access &A : Accesses)
        if (!A.IsWrite)
          read(A, Index, Block);
      if (getForm(*C.getInstr(Index)).isSend())
        separatePayloads(Accesses);
      for (const Access &A : Accesses)
        if (A.IsWrite)
          write(A, Index);
    }

  Liveness Result(C.getNumParts());
  for (Register Reg : C.getRegisters())
    for (unsigned Number : C.getParts(Reg))
      Result[Number] = propagate(Reg, Number);
  return Result;
}

Liveness Gen::computeLiveness(const Code &C) {
  return LivenessBuilder(C).build();
}
