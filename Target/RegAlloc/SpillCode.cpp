// Writes the loads, stores and recomputations of a plan. The messages are
// transposed: they move all lanes from one scalar address.

#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "RegAlloc/Steps.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
class SpillWriter {
public:
  SpillWriter(const Code &C, const Plan &P, const Assignment &Addresses)
      : C(C), P(P), Addresses(Addresses), MF(C.getFunction()) {}

  void run();

private:
  Operand getDwords(Spot Where, unsigned Stride = 1) const {
    return getOperandAt(Addresses[Where],
                        Region::strided(Gen::Type::UD, Stride), C.GRFBytes);
  }
  Builder getBuilder(unsigned Index, bool IsAfter) const;
  void setAddress(Builder B, Spot Where, unsigned Slot) const;
  void copy(Builder B, Spot To, Spot From, unsigned Bytes) const;
  void write(const Transfer &T) const;
  unsigned countNeighbours(ArrayRef<Transfer> Transfers) const;

  const Code &C;
  const Plan &P;
  const Assignment &Addresses;
  MachineFunction &MF;
};
} // namespace

unsigned Gen::getSpillStart(const MachineFunction &MF) {
  return alignTo(getInfo(MF).PrivateBytes, getDevice(MF).GRFBytes);
}

/// Inserts just before an instruction, or just before the next one.
Builder SpillWriter::getBuilder(unsigned Index, bool IsAfter) const {
  unsigned Block = C.getBlock(Index);
  MachineBasicBlock &MBB = *MF.getBlockNumbered(Block);
  MachineInstr *MI = C.getInstr(Index);
  if (MI && !IsAfter)
    return Builder(*MI);
  if (getReadSlot(Index + 1) == C.getEndSlot(Block))
    return Builder(MBB, MBB.end(), MI ? MI->getDebugLoc() : DebugLoc());
  return Builder(*C.getInstr(Index + 1));
}

void SpillWriter::setAddress(Builder B, Spot Where, unsigned Slot) const {
  B.build(MOV, Control::scalar(), getDwords(Where),
          Operand::immediate(Gen::Type::UD, getSpillStart(MF) + Slot));
}

void SpillWriter::copy(Builder B, Spot To, Spot From, unsigned Bytes) const {
  for (unsigned Done = 0; Done != Bytes; Done += 4)
    B.build(MOV, Control::scalar(), getDwords(To + Done),
            getDwords(From + Done, /*Stride=*/0));
}

void SpillWriter::write(const Transfer &T) const {
  Builder B = getBuilder(T.Index, T.IsStore);
  if (T.Staging && T.IsStore)
    copy(B, T.Staging, T.Value, T.Bytes);
  ExtendedDescriptor ExDesc;
  if (T.Address)
    setAddress(B, T.Address, T.Slot);
  else
    ExDesc.Offset = T.Slot;

  LSCDescriptor Desc;
  Desc.Op = T.IsStore ? LSCOp::Store : LSCOp::Load;
  Desc.Model = AddressModel::SS;
  Desc.Transposed = true;
  Desc.VectorLength = bit_ceil(T.Bytes) / 4;
  Message M;
  M.Address = getDwords(T.Address ? T.Address : P.Base);
  (T.IsStore ? M.Data : M.Dst) = getDwords(T.Staging ? T.Staging : T.Value);
  (T.IsStore ? M.DataLength : Desc.DstLength) = divideCeil(T.Bytes, C.GRFBytes);
  M.Desc = Desc.encode();
  M.ExDesc = ExDesc.encode(Desc);
  B.send(Control::scalar(), M);
  if (T.Staging && !T.IsStore)
    copy(B, T.Value, T.Staging, T.Bytes);
}

/// How many of \p Transfers, from the first on, one message can do.
unsigned SpillWriter::countNeighbours(ArrayRef<Transfer> Transfers) const {
  const Transfer &First = Transfers.front();
  unsigned Count = 1, Bytes = 0;
  for (auto [N, T] : enumerate(Transfers)) {
    if (T.Index != First.Index || T.IsStore != First.IsStore || T.Staging ||
        T.Slot != First.Slot + Bytes ||
        Addresses[T.Value] != Addresses[First.Value] + Bytes ||
        Bytes + T.Bytes > MaxTransferBytes)
      break;
    Bytes += T.Bytes;
    if (has_single_bit(Bytes))
      Count = N + 1;
  }
  return Count;
}

void SpillWriter::run() {
  for (ArrayRef<Transfer> Rest = P.Transfers; !Rest.empty();) {
    unsigned Count = countNeighbours(Rest);
    Transfer Whole = Rest.front();
    Whole.Bytes = Rest[Count - 1].Slot + Rest[Count - 1].Bytes - Whole.Slot;
    write(Whole);
    Rest = Rest.drop_front(Count);
  }
  // These follow the stores, whose registers they may take.
  for (auto [Index, Recipe, Dst] : P.Recomputations) {
    // Lanes that are waiting may need the value too.
    Control Lanes = getControl(*Recipe);
    Lanes.NoMask = true;
    getBuilder(Index, /*IsAfter=*/false)
        .build(MOV, Lanes,
               getOperandAt(Addresses[Dst], getRegion(*Recipe, 0), C.GRFBytes),
               Operand(*Recipe, 2));
  }
  if (P.Base)
    setAddress(Builder(MF.front(), MF.front().begin()), P.Base, 0);
}

void Gen::insertSpillCode(const Code &C, const Plan &P,
                          const Assignment &Addresses) {
  SpillWriter(C, P, Addresses).run();
}
