// Selects sampler and typed messages. Both take each coordinate as a plane of
// dwords, and return each channel as one.

#include "GISel/Selection.h"

using namespace llvm;
using namespace llvm::Gen;

void Selection::selectImage(MachineInstr &MI) {
  unsigned Opcode = MI.getOpcode();
  bool Stores = Opcode == G_GEN_IMAGE_STORE;
  auto GetArg = [&](unsigned N) { return MI.getOperand(MI.getNumDefs() + N); };
  auto CountPlanes = [&](Register Reg) -> unsigned {
    return MRI.getType(Reg).getSizeInBits() / 32;
  };
  Register Coords = GetArg(0).getReg();
  Register Texel = (Stores ? GetArg(2) : MI.getOperand(0)).getReg();
  unsigned PlaneLength = 4 * Width / GRFBytes;
  unsigned AddressLength = CountPlanes(Coords) * PlaneLength;
  unsigned TexelLength = CountPlanes(Texel) * PlaneLength;

  Region Planes = Region::strided(Type::UD, 1);
  Message M;
  M.Address = {getMessageData(Coords, /*PerLane=*/true), Planes};
  if (Stores) {
    M.Data = {getMessageData(Texel, /*PerLane=*/true), Planes};
    M.DataLength = TexelLength;
  } else {
    M.Dst = {Texel, Planes};
  }

  if (Opcode == G_GEN_IMAGE_SAMPLE) {
    M.Unit = SFID::Sampler;
    M.Desc = GetArg(1).getImm() | GetArg(2).getImm() << 8 |
             GetArg(3).getImm() << 12 | Width / 16 << 17 | TexelLength << 20 |
             AddressLength << 25;
    if (GetArg(4).getImm() & Access::Invariant)
      MI.setMemRefs(
          MF, MF.getMachineMemOperand(MI.memoperands().front(),
                                      MachineMemOperand::MOLoad |
                                          MachineMemOperand::MOInvariant));
  } else {
    LSCDescriptor Desc;
    Desc.Op = Stores ? LSCOp::StoreQuad : LSCOp::LoadQuad;
    Desc.VectorLength = maskTrailingOnes<unsigned>(CountPlanes(Texel));
    Desc.DstLength = Stores ? 0 : TexelLength;
    Desc.AddressLength = AddressLength;
    Desc.Model = AddressModel::BTI;
    M.Unit = SFID::TGM;
    M.Desc = Desc.encode();
    setSurface(M, GetArg(1).getReg());
  }
  send(MI, Control::lanes(Width), M);
}
