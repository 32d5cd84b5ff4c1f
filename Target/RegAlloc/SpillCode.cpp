// Gives each spilled variable a place in scratch space, and writes the loads,
// stores and recomputations. The messages are transposed: they move all lanes
// from one scalar address.

#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "RegAlloc/Spill.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
/// Hands out the lowest run of units that is free.
class SlotPool {
public:
  unsigned allocate(unsigned Units, const Range &Lifetime) {
    unsigned First = 0;
    for (unsigned N = 0; N != size() && N != First + Units; ++N)
      if (Busy[N].conflicts(Lifetime))
        First = N + 1;
    Busy.resize(std::max(size(), First + Units));
    for (unsigned N = First; N != First + Units; ++N)
      Busy[N].add(Lifetime);
    return First;
  }
  unsigned size() const { return Busy.size(); }

private:
  std::vector<Range> Busy;
};

class SpillWriter {
public:
  explicit SpillWriter(const Code &C)
      : C(C), MF(C.getFunction()), MRI(MF.getRegInfo()),
        Start(alignTo(getInfo(MF).PrivateBytes, GRFBytes)) {}

  unsigned run(ArrayRef<Variable> Variables);

private:
  using Position = MachineBasicBlock::iterator;

  unsigned getBytes(Register Reg) const {
    return getShape(Reg, MRI).getBytes(getInfo(MF).SIMDWidth);
  }
  Register buildAddress(Builder B, unsigned Address);
  void transfer(Builder B, LSCOp Op, Register Reg, unsigned Offset);
  void recompute(const Variable &V, MachineBasicBlock &MBB, Position Before,
                 Register Reg);
  void rewrite(const Variable &V, unsigned Offset);

  const Code &C;
  const unsigned GRFBytes = C.GRFBytes;
  MachineFunction &MF;
  MachineRegisterInfo &MRI;
  /// The address of the first spill, and the register that holds it.
  unsigned Start;
  Register Base;
};
} // namespace

Register SpillWriter::buildAddress(Builder B, unsigned Address) {
  Register Reg = MRI.createVirtualRegister(&Uniform32RegClass);
  B.build(MOV, Control::scalar(), {Reg, Region::strided(Gen::Type::UD, 1)},
          Operand::immediate(Gen::Type::UD, Address));
  return Reg;
}

void SpillWriter::transfer(Builder B, LSCOp Op, Register Reg, unsigned Offset) {
  constexpr unsigned MaxMessageBytes = 256;
  for (unsigned Done = 0, Bytes; Done != getBytes(Reg); Done += Bytes) {
    Bytes = std::min(bit_floor(getBytes(Reg) - Done), MaxMessageBytes);
    Message M;
    ExtendedDescriptor ExDesc;
    Register Address;
    if (getDevice(MF).has(Feature::MessageOffsets) &&
        isLegalOffset(getDevice(MF), AddressModel::SS, Offset + Done)) {
      if (!Base)
        Base = buildAddress(Builder(MF.front(), MF.front().begin()), Start);
      Address = Base;
      ExDesc.Offset = Offset + Done;
    } else {
      Address = buildAddress(B, Start + Offset + Done);
    }
    M.Address = {Address, Region::strided(Gen::Type::UD, 1)};

    LSCDescriptor Desc;
    Desc.Op = Op;
    Desc.Model = AddressModel::SS;
    Desc.Transposed = true;
    Desc.VectorLength = Bytes / 4;
    bool IsLoad = Op == LSCOp::Load;
    (IsLoad ? M.Dst : M.Data) = {Reg, Region::strided(Gen::Type::UD, 1, Done)};
    (IsLoad ? Desc.DstLength : M.DataLength) = divideCeil(Bytes, GRFBytes);
    M.Desc = Desc.encode();
    M.ExDesc = ExDesc.encode(Desc);
    B.send(Control::scalar(), M);
  }
}

void SpillWriter::recompute(const Variable &V, MachineBasicBlock &MBB,
                            Position Before, Register Reg) {
  if (!V.Recipe) {
    BuildMI(MBB, Before, DebugLoc(),
            MF.getSubtarget().getInstrInfo()->get(IMPLICIT_DEF), Reg);
    return;
  }
  MachineInstr *Clone = MF.CloneMachineInstr(V.Recipe);
  Clone->getOperand(0).setReg(Reg);
  // A reader may look at lanes that were enabled at the original.
  Control Lanes = getControl(*Clone);
  Lanes.NoMask |= any_of(V.Members, [&](Register M) { return !C[M].IsMasked; });
  setControl(*Clone, Lanes);
  MBB.insert(Before, Clone);
}

void SpillWriter::rewrite(const Variable &V, unsigned Offset) {
  SmallDenseSet<Register> Members(V.Members.begin(), V.Members.end());
  Register Reg;
  for (const Reference &R : V.References) {
    MachineBasicBlock &MBB = *MF.getBlockNumbered(R.Block);
    Position At = R.IsHoisted ? MBB.getFirstTerminator() : C.getInstr(R.Index);
    DebugLoc Loc = MBB.findDebugLoc(At);
    if (!R.Continues) {
      Reg = MRI.cloneVirtualRegister(V.Members.front());
      if (V.IsRecomputed)
        recompute(V, MBB, At, Reg);
      else if (R.Reads)
        transfer(Builder(MBB, At, Loc), LSCOp::Load, Reg, Offset);
    }
    if (R.IsHoisted)
      continue;

    for (MachineOperand &MO : At->operands())
      if (MO.isReg() && Members.contains(MO.getReg()))
        MO.setReg(Reg);
    if (R.Merges)
      At->addOperand(MachineOperand::CreateReg(Reg, false, /*isImp=*/true));

    const Reference *Next = &R + 1;
    bool IsOverwritten =
        Next != V.References.end() && Next->Continues && Next->Writes;
    if (R.Writes && !IsOverwritten)
      transfer(Builder(MBB, std::next(At), Loc), LSCOp::Store, Reg, Offset);
  }
}

unsigned SpillWriter::run(ArrayRef<Variable> Variables) {
  SmallVector<const Variable *> ByStart(make_pointer_range(Variables));
  sort(ByStart, [](const Variable *A, const Variable *B) {
    return std::pair(A->Extent.begin()->Start, A) <
           std::pair(B->Extent.begin()->Start, B);
  });

  // Values of whole GRFs come first, so that they are aligned.
  unsigned Used = 0;
  for (unsigned Unit : {GRFBytes, 4u}) {
    SlotPool Pool;
    for (const Variable *V : ByStart) {
      unsigned Bytes = getBytes(V->Members.front());
      if (!V->IsRecomputed && (Bytes < GRFBytes) == (Unit < GRFBytes))
        rewrite(*V, Used + Unit * Pool.allocate(Bytes / Unit, V->Extent));
    }
    Used += Unit * Pool.size();
  }
  for (const Variable &V : Variables)
    if (V.IsRecomputed)
      rewrite(V, 0);

  for (const Variable &V : Variables) {
    for (MachineInstr *MI : V.Redundant)
      MI->eraseFromParent();
    if (V.IsRecomputed && V.Recipe)
      V.Recipe->eraseFromParent();
  }
  return Used ? Start - getInfo(MF).PrivateBytes + Used : 0;
}

unsigned Gen::insertSpillCode(const Code &C, const SpillPlan &Plan) {
  return SpillWriter(C).run(Plan.Variables);
}
