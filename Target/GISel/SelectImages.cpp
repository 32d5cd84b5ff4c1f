// Selects the messages that reach images. Sampler and typed messages take each
// coordinate as a plane of dwords, and return each channel as one. Block
// messages move rows of bytes.

#include "GISel/Selection.h"

using namespace llvm;
using namespace llvm::Gen;

/// A thread that can be preempted must give every sampler message a header.
Register Selection::getSamplerHeader(unsigned Channels) {
  Register &Header = SamplerHeaders[Channels];
  if (Header)
    return Header;
  Builder Entry = atEntry();
  Header = createRegister({false, 4, 8});
  Entry.build(MOV, Control::lanes(8, /*NoMask=*/true), getDst(Header, Type::UD),
              Operand(R0, Region::strided(Type::UD, 1)));
  auto Write = [&](unsigned Dword, unsigned Opcode, ArrayRef<Operand> Sources) {
    Register Old = std::exchange(Header, MRI.cloneVirtualRegister(Header));
    keepRest(Entry.build(Opcode, Control::scalar(),
                         getDst(Header, Type::UD, 4 * Dword), Sources),
             0, Old);
  };
  // Dword 2 turns channels off. Bit 0 of dword 3 would pick a bindless sampler.
  Write(2, MOV, Operand::immediate(Type::UD, (15 << Channels & 15) << 12));
  Write(3, AND, {getPayload(12, Type::UD), Operand::immediate(Type::UD, ~1u)});
  Write(4, MOV, Operand::immediate(Type::UD, 0));
  return Header;
}

/// Adds \p Fields to dword 2. Such headers are many, so none is kept.
Register Selection::getSamplerHeader(unsigned Channels, Register Fields) {
  Register Plain = getSamplerHeader(Channels);
  if (getIConstantVRegSExtVal(Fields, MRI) == 0)
    return Plain;
  Register Header = MRI.cloneVirtualRegister(Plain);
  Operand Added = getUniform(Fields, Type::UD, FoldImm);
  keepRest(emit(OR, getDst(Header, Type::UD, 8),
                {Operand(Plain, Region::scalar(Type::UD, 8)), Added}),
           0, Plain);
  return Header;
}

void Selection::selectImage(MachineInstr &MI) {
  unsigned Opcode = MI.getOpcode();
  bool Updates = Opcode == G_GEN_IMAGE_ATOMIC;
  bool Stores = MI.mayStore();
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

  auto AddFlag = [&](MachineMemOperand::Flags Flag) {
    const MachineMemOperand *Old = MI.memoperands().front();
    MI.setMemRefs(MF, MF.getMachineMemOperand(Old, Old->getFlags() | Flag));
  };
  Register Surface;
  if (Opcode == G_GEN_IMAGE_SAMPLE) {
    M.Unit = SFID::Sampler;
    M.Data = M.Address;
    M.DataLength = AddressLength;
    M.Address = {getSamplerHeader(CountPlanes(Texel), GetArg(5).getReg()),
                 Planes};
    SamplerDescriptor Desc;
    Desc.Surface = GetArg(1).getImm();
    Desc.Sampler = GetArg(2).getImm();
    Desc.Op = SamplerOp(GetArg(3).getImm());
    Desc.Lanes = Width;
    Desc.DstLength = TexelLength;
    M.Desc = Desc.encode();
    if (GetArg(4).getImm() & Access::Invariant)
      AddFlag(MachineMemOperand::MOInvariant);
  } else {
    LSCDescriptor Desc;
    Desc.Op = Stores ? LSCOp::StoreQuad : LSCOp::LoadQuad;
    Desc.VectorLength = maskTrailingOnes<unsigned>(CountPlanes(Texel));
    Desc.DstLength = Stores ? 0 : TexelLength;
    if (Opcode == G_GEN_IMAGE_VOLATILE_LOAD ||
        Opcode == G_GEN_IMAGE_VOLATILE_STORE) {
      Desc.Cache = CachePolicy::BypassL1;
      AddFlag(MachineMemOperand::MOVolatile);
    }
    if (Updates) {
      Desc.Op = LSCOp(GetArg(3).getImm());
      Desc.VectorLength = 1;
      if (Register Old = MI.getOperand(0).getReg(); !MRI.use_empty(Old)) {
        M.Dst = {Old, Planes};
        Desc.DstLength = PlaneLength;
      }
    }
    Desc.AddressLength = AddressLength;
    Desc.Model = AddressModel::BTI;
    M.Unit = SFID::TGM;
    M.Desc = Desc.encode();
    Surface = GetArg(1).getReg();
  }
  send(MI, Control::lanes(Width), M, Surface);
}

/// A message, as yet without its data, for the columns from \p FirstByte on.
Message Selection::getImageBlockMessage(MachineInstr &MI, unsigned FirstByte,
                                        unsigned RowBytes, unsigned Rows) {
  auto GetArg = [&](unsigned N) {
    return MI.getOperand(MI.getNumDefs() + N).getReg();
  };
  // Dwords 5 to 7 of the payload hold X, Y and the block's size.
  Register Payload;
  auto Write = [&](unsigned Dword, unsigned Opcode, ArrayRef<Operand> Sources) {
    Register Next = createRegister({false, 4, 8});
    MachineInstr &Def =
        emit(Opcode, getDst(Next, Type::UD, 4 * Dword), Sources);
    if (Payload)
      keepRest(Def, 0, Payload);
    Payload = Next;
  };
  if (FirstByte)
    Write(5, ADD,
          {getUniform(GetArg(0), Type::UD),
           Operand::immediate(Type::UD, FirstByte)});
  else
    Write(5, MOV, getUniform(GetArg(0), Type::UD, FoldImm));
  Write(6, MOV, getUniform(GetArg(1), Type::UD, FoldImm));
  Write(7, MOV, Operand::immediate(Type::UD, (RowBytes - 1) | (Rows - 1) << 8));

  Message M;
  M.Unit = SFID::TGM;
  M.Address = {Payload, Region::strided(Type::UD, 1)};
  LSCDescriptor Desc;
  Desc.Data = DataSize::D8;
  Desc.Model = AddressModel::BTI;
  Desc.Op = MI.getNumDefs() ? LSCOp::LoadBlock2D : LSCOp::StoreBlock2D;
  (MI.getNumDefs() ? Desc.DstLength : M.DataLength) =
      divideCeil(RowBytes * Rows, GRFBytes);
  M.Desc = Desc.encode();
  return M;
}

/// Fills \p Dst with whole GRFs, each named by a register and its index there.
void Selection::gatherGRFs(Register Dst,
                           ArrayRef<std::pair<Register, unsigned>> GRFs) {
  auto At = [&](Register Reg, unsigned Index) {
    return Operand(Reg, Region::strided(Type::UD, 1, Index * GRFBytes));
  };
  Register Partial;
  for (auto [Index, From] : enumerate(GRFs)) {
    Register Next =
        Index + 1 == GRFs.size() ? Dst : MRI.cloneVirtualRegister(Dst);
    MachineInstr &Move =
        build(MOV, Control::lanes(GRFBytes / 4, /*NoMask=*/true),
              At(Next, Index), At(From.first, From.second));
    if (Partial)
      keepRest(Move, 0, Partial);
    Partial = Next;
  }
}

/// A message's rows are at most one GRF wide, so wider ones go in columns.
void Selection::selectImageBlock(MachineInstr &MI) {
  bool Loads = MI.getNumDefs();
  Register Data = MI.getOperand(Loads ? 0 : 3).getReg();
  unsigned Rows = MRI.getType(Data).getSizeInBytes() / getBytes(Data);
  unsigned RowBytes = getBytes(Data) * Width;
  unsigned Columns = divideCeil(RowBytes, GRFBytes);
  Register Block =
      Loads ? getPackedDst(Data) : getMessageData(Data, true, /*Packed=*/true);

  SmallVector<std::pair<Register, unsigned>> Loaded(Rows * Columns);
  for (unsigned Column : seq(Columns)) {
    Register Part = Block;
    if (Columns > 1)
      Part = createRegister({false, 4, Rows * GRFBytes / 4});
    SmallVector<std::pair<Register, unsigned>> Stored;
    for (unsigned Row : seq(Rows)) {
      Loaded[Row * Columns + Column] = {Part, Row};
      Stored.push_back({Block, Row * Columns + Column});
    }
    if (!Loads && Columns > 1)
      gatherGRFs(Part, Stored);
    Message M =
        getImageBlockMessage(MI, Column * GRFBytes, RowBytes / Columns, Rows);
    (Loads ? M.Dst : M.Data) = {Part, Region::strided(Type::UD, 1)};
    send(MI, Control::scalar(), M, MI.getOperand(Loads + 2).getReg());
  }
  if (Loads && Columns > 1)
    gatherGRFs(Block, Loaded);
  if (Loads)
    unpack(Data, Block);
}
