// Selects memory accesses, synchronisation and the matrix instruction.

#include "Base/Diagnostics.h"
#include "GISel/Selection.h"
#include "MC/Encoding.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"

using namespace llvm;
using namespace llvm::Gen;

static Operand asPayload(Register Reg) {
  return {Reg, Region::strided(Gen::Type::UD, 1)};
}

static unsigned getNumElements(LLT Ty) {
  return Ty.isVector() ? Ty.getNumElements() : 1;
}

/// Gathers scalars into one register of shape \p S.
Register Selection::getPlanes(ArrayRef<Register> Elements, Shape S) {
  SmallVector<std::pair<Operand, Region>> Pieces;
  Gen::Type Ty = getIntegerType(S.ElementBytes);
  for (auto [Index, Element] : enumerate(Elements)) {
    if (MRI.getVRegDef(Element)->getOpcode() == G_IMPLICIT_DEF)
      continue;
    Operand From = getWhole(Element, Ty);
    // Only bytes can move into packed bytes, and no immediate is one.
    if (!isPerLane(Element) && getBytes(Element) == S.ElementBytes &&
        S.ElementBytes > 1)
      From = getSource(Element, Ty, FoldImm);
    else if (S.PerLane && S.ElementBytes < 4)
      if (Operand Found = locate(Element, Ty, 0, FoldAlways);
          Found.Rgn.VStride * S.ElementBytes <= 4)
        From = Found;
    Pieces.push_back(
        {From, Region::strided(Ty, 1, Index * S.getPlaneBytes(Width))});
  }

  Register Planes = createRegister(S);
  MachineInstrBuilder MIB =
      emitPseudo(Pieces.empty() ? unsigned(IMPLICIT_DEF) : COLLECT);
  MIB.addDef(Planes);
  for (auto &[From, To] : Pieces)
    MIB.add(From.Value).addImm(From.Rgn.pack()).addImm(To.pack());
  return Planes;
}

/// \p Data as a message reads it. With \p Packed, even a lone byte or word
/// leaves its dword.
Register Selection::getMessageData(Register Data, bool PerLane, bool Packed) {
  LLT Ty = MRI.getType(Data);
  Shape S{PerLane, getBytes(Data), getNumElements(Ty)};
  if (!Ty.isVector())
    return Packed && S.ElementBytes < 4 ? getPlanes(Data, S)
                                        : getInClass(Data, PerLane);

  const MachineInstr &Def = *MRI.getVRegDef(Data);
  if (Def.getOpcode() == G_IMPLICIT_DEF)
    return getPlanes({}, S);
  if (const auto *Build = dyn_cast<GBuildVector>(&Def))
    return getPlanes(
        map_to_vector(seq(S.Count),
                      [&](unsigned N) { return Build->getSourceReg(N); }),
        S);
  if (isPerLane(Data) == PerLane)
    return Data;

  Register Planes = createRegister(S);
  MachineInstrBuilder MIB = emitPseudo(COLLECT).addDef(Planes);
  Gen::Type Element = getIntegerType(S.ElementBytes);
  for (unsigned N : seq(S.Count))
    MIB.addUse(Data)
        .addImm(Region::scalar(Element, N * S.ElementBytes).pack())
        .addImm(Region::strided(Element, 1, N * S.getPlaneBytes(Width)).pack());
  return Planes;
}

/// The whole GRFs of another vector that \p Build puts together again.
std::optional<Operand> Selection::findSlice(const GBuildVector &Build) const {
  Register Vector;
  uint64_t First = 0;
  for (unsigned N : seq(Build.getNumSources())) {
    const auto *Extract =
        getOpcodeDef<GExtractVectorElement>(Build.getSourceReg(N), MRI);
    if (!Extract || !isPerLane(Extract->getVectorReg()))
      return std::nullopt;
    uint64_t Index =
        getIConstantVRegValWithLookThrough(Extract->getIndexReg(), MRI)
            ->Value.getLimitedValue();
    if (N == 0)
      std::tie(Vector, First) = std::pair(Extract->getVectorReg(), Index);
    if (Extract->getVectorReg() != Vector || Index != First + N ||
        Index >= MRI.getType(Vector).getNumElements())
      return std::nullopt;
  }
  unsigned Offset = First * getBytes(Vector) * Width;
  if (Offset % GRFBytes)
    return std::nullopt;
  return Operand(Vector, Region::strided(Type::UD, 1, Offset));
}

/// \p Data as a block message or dpas reads it. Its users share one copy.
Operand Selection::getPackedData(Register Data) {
  const auto *Build = dyn_cast<GBuildVector>(MRI.getVRegDef(Data));
  if (!Build || !isPerLane(Data))
    return asPayload(getMessageData(Data, true, /*Packed=*/true));
  return findSlice(*Build).value_or(asPayload(Data));
}

/// Where a message that packs its elements can put \p Dst, before unpack().
Register Selection::getPackedDst(Register Dst) {
  if (MRI.getType(Dst).isVector() || getBytes(Dst) >= 4)
    return Dst;
  return createRegister({true, getBytes(Dst), 1});
}

/// The same for code that also writes disabled lanes. Those that have left a
/// loop must keep the value of their last turn; where none needs it, the
/// allocator coalesces the moves of unpack().
Register Selection::getUnmaskedDst(Register Dst) {
  if (!InDivergentLoop.contains(MBB))
    return getPackedDst(Dst);
  return createRegister(
      {true, getBytes(Dst), getNumElements(MRI.getType(Dst))});
}

void Selection::unpack(Register Dst, Register Packed) {
  if (Dst == Packed)
    return;
  unsigned Bytes = getBytes(Dst);
  auto GetPlane = [&](unsigned N) {
    return Region::strided(getIntegerType(Bytes), 1, N * Bytes * Width);
  };
  if (!MRI.getType(Dst).isVector()) {
    emit(MOV, getDst(Dst, getIntegerType(std::max(Bytes, 4u))),
         Operand(Packed, GetPlane(0)));
    return;
  }
  MachineInstrBuilder MIB = emitPseudo(COLLECT).addDef(Dst);
  for (unsigned N : seq<unsigned>(MRI.getType(Dst).getNumElements()))
    MIB.addUse(Packed).addImm(GetPlane(N).pack()).addImm(GetPlane(N).pack());
}

/// \p Surface is the binding-table index of a message that needs one.
void Selection::send(MachineInstr &MI, Control Lanes, Message M,
                     Register Surface) {
  if (Surface)
    setSurface(Lanes, M, Surface);
  // The two payloads may not overlap.
  if (M.DataLength && M.Data.getReg() == M.Address.getReg()) {
    Register Copy = MRI.createVirtualRegister(MRI.getRegClass(M.Data.getReg()));
    Gen::Type Ty = getIntegerType(getShape(Copy, MRI).getBytes(1));
    emit(MOV, getDst(Copy, Ty), getWhole(M.Data.getReg(), Ty));
    M.Data = asPayload(Copy);
  }
  Builder::send(Lanes, M).cloneMemRefs(MF, MI);
}

void Selection::setSurface(Control &C, Message &M, Register Index) {
  Operand Slot = getUniform(Index, Type::UD, FoldImm);
  if (!Slot.isReg()) {
    M.ExDesc |= ExtendedDescriptor{unsigned(Slot.Value.getImm())}.encode(
        LSCDescriptor::decode(M.Desc));
    return;
  }
  auto Update = [&](unsigned Opcode, Operand Old, uint32_t Constant) {
    M.ExDescReg = MRI.createVirtualRegister(&Uniform32RegClass);
    emit(Opcode, getDst(M.ExDescReg, Type::UD),
         {Old, Operand::immediate(Type::UD, Constant)});
  };
  Update(SHL, Slot, 24);
  if (hasExDescImm(TheDevice, M.Unit))
    return;
  // ExBSO would make a surface offset of the index.
  C.Options |= Option::LengthInExDesc;
  if (M.DataLength)
    Update(OR, getWhole(M.ExDescReg, Type::UD), M.DataLength << 6);
}

static DataSize getDataSize(unsigned Bytes) {
  return Bytes == 1   ? DataSize::D8U32
         : Bytes == 2 ? DataSize::D16U32
         : Bytes == 4 ? DataSize::D32
                      : DataSize::D64;
}

void Selection::selectMemory(MachineInstr &MI) {
  GMessage Access(MI);
  unsigned Opcode = MI.getOpcode();
  Register Address = Access.address().getReg();
  // What is read or written, and the registers that are sent.
  Register Value;
  SmallVector<Register, 2> Sent;
  LSCDescriptor Desc;
  if (Opcode == G_GEN_STORE) {
    Desc.Op = LSCOp::Store;
    Sent.push_back(Value = Access.extra(0).getReg());
  } else if (Opcode != G_GEN_PREFETCH) {
    Value = MI.getOperand(0).getReg();
  }
  if (Opcode == G_GEN_ATOMIC) {
    Desc.Op = LSCOp(Access.extra(0).getImm());
    if (Desc.Op > LSCOp::AtomicLoad)
      Sent.push_back(Access.extra(1).getReg());
    if (Desc.Op == LSCOp::AtomicCAS || Desc.Op == LSCOp::AtomicFCAS)
      Sent.push_back(Access.extra(2).getReg());
  }

  bool IsLoad = Desc.Op == LSCOp::Load && Value;
  bool PerLane = (Value && isPerLane(Value)) || (!IsLoad && isPerLane(Address));
  unsigned Lanes = PerLane ? Width : 1;
  unsigned Bytes = Value ? getBytes(Value) : 4;
  Desc.Model = Access.getModel();
  Desc.Address =
      Access.getMemory() == Memory::Flat ? AddressSize::A64 : AddressSize::A32;
  Desc.Data = getDataSize(Bytes);
  Desc.VectorLength =
      Value ? getNumElements(MRI.getType(Value)) : Access.extra(0).getImm();
  bool IsAligned = Value && !(Access.getFlags() & Access::Unaligned);
  Desc.Transposed = !PerLane && Bytes >= 4 && IsAligned;
  unsigned Slots = Desc.Transposed ? 1 : std::max(Lanes, MinMessageLanes);
  Desc.AddressLength = divideCeil(Slots * getBytes(Address), GRFBytes);
  unsigned Length =
      divideCeil(Slots * std::max(Bytes, 4u) * Desc.VectorLength, GRFBytes);

  Message M;
  M.Unit = Access.getMemory() == Memory::Local ? SFID::SLM : SFID::UGM;
  if (Opcode == G_GEN_PREFETCH)
    Desc.Cache = CachePolicy::Cached;
  else if (Access.getFlags() & Access::Volatile && Opcode != G_GEN_ATOMIC &&
           M.Unit == SFID::UGM && Access.getMemory() != Memory::Scratch)
    Desc.Cache = CachePolicy::BypassL1;
  if (IsLoad || (Opcode == G_GEN_ATOMIC && !MRI.use_empty(Value))) {
    M.Dst = asPayload(Value);
    Desc.DstLength = Length;
  }
  M.Desc = Desc.encode();

  M.ExDesc =
      ExtendedDescriptor{0, int32_t(Access.offset().getImm())}.encode(Desc);
  // One lane's address is padded to the length of many.
  M.Address = asPayload(
      !PerLane && Desc.AddressLength > 1
          ? getPlanes(getInClass(Address, false), {false, 8, MinMessageLanes})
          : getInClass(Address, PerLane));
  M.DataLength = Sent.size() * Length;
  if (!Sent.empty())
    M.Data = asPayload(Sent.size() == 1
                           ? getMessageData(Sent[0], PerLane)
                           : getPlanes(Sent, {true, std::max(Bytes, 4u), 2}));
  send(MI, Control::lanes(Lanes, /*NoMask=*/!PerLane), M,
       Access.getMemory() == Memory::Surface ? Access.getSlot() : Register());
}

/// A block lies in memory as a packed vector does in registers.
void Selection::selectRows(MachineInstr &MI) {
  GMessage Access(MI);
  bool IsLoad = MI.getOpcode() == G_GEN_BLOCK_LOAD;
  Register Value = (IsLoad ? MI.getOperand(0) : Access.extra(0)).getReg();
  unsigned Bytes = MRI.getType(Value).getSizeInBytes() * Width;
  LSCDescriptor Desc;
  Desc.Op = IsLoad ? LSCOp::Load : LSCOp::Store;
  Desc.Model = Access.getModel();
  Desc.Address =
      Access.getMemory() == Memory::Flat ? AddressSize::A64 : AddressSize::A32;
  Desc.Data = DataSize::D32;
  Desc.VectorLength = Bytes / 4;
  Desc.Transposed = true;
  Desc.AddressLength = 1;

  Message M;
  M.Unit = Access.getMemory() == Memory::Local ? SFID::SLM : SFID::UGM;
  M.Address = asPayload(getInClass(Access.address().getReg(), false));
  if (IsLoad)
    M.Dst = asPayload(getUnmaskedDst(Value));
  else
    M.Data = getPackedData(Value);
  Desc.DstLength = IsLoad ? divideCeil(Bytes, GRFBytes) : 0;
  M.DataLength = IsLoad ? 0 : divideCeil(Bytes, GRFBytes);
  M.Desc = Desc.encode();
  if (LSCDescriptor::decode(M.Desc).VectorLength != Bytes / 4)
    reportError(MF.getFunction(),
                "a block message cannot move " + Twine(Bytes) + " bytes",
                MI.getDebugLoc());
  M.ExDesc =
      ExtendedDescriptor{0, int32_t(Access.offset().getImm())}.encode(Desc);
  send(MI, Control::scalar(), M);
  if (IsLoad)
    unpack(Value, M.Dst.getReg());
}

void Selection::selectBlockPayload(MachineInstr &MI) {
  Register Dst = MI.getOperand(0).getReg(), Payload;
  auto Write = [&](unsigned Dword, const Operand &Value, bool IsLast) {
    Register Next = IsLast ? Dst : createRegister({false, 4, 8});
    Gen::Type Ty = Dword == 0 ? Type::UQ : Type::UD;
    MachineInstr &Move = emit(MOV, getDst(Next, Ty, 4 * Dword), Value);
    if (Payload)
      keepRest(Move, 0, Payload);
    Payload = Next;
  };
  auto Read = [&](unsigned Index, Gen::Type Ty) {
    return getUniform(MI.getOperand(Index).getReg(), Ty, FoldImm);
  };

  if (MI.getOpcode() == G_GEN_BLOCK2D_MOVE) {
    Payload = MI.getOperand(1).getReg();
    return Write(MI.getOperand(3).getImm(), Read(2, Type::UD), true);
  }
  Write(0, Read(1, Type::UQ), false);
  for (unsigned Dword = 2; Dword != 7; ++Dword)
    if (!getOpcodeDef(G_IMPLICIT_DEF, MI.getOperand(Dword).getReg(), MRI))
      Write(Dword, Read(Dword, Type::UD), false);
  Write(7, Operand::immediate(Type::UD, MI.getOperand(7).getImm()), true);
}

/// Rows are padded to a power of two, and blocks to whole GRFs.
static unsigned getBlockGRFs(BlockShape S, unsigned GRFBytes) {
  unsigned Row = S.Transposed ? S.Height : S.Width;
  unsigned Rows = S.Transposed ? S.Width : S.Height;
  return S.Count * divideCeil(bit_ceil(Row) * Rows * S.ElementBytes, GRFBytes);
}

void Selection::selectBlockMessage(MachineInstr &MI) {
  GBlockMessage Block(MI);
  BlockShape S = Block.getShape();
  LSCDescriptor Desc;
  Desc.Op = LSCOp::LoadBlock2D;
  Desc.Data = DataSize(Log2_32(S.ElementBytes));
  Desc.Transposed = S.Transposed;
  Desc.VNNI = S.VNNI;

  Message M;
  M.Address = asPayload(Block.payload().getReg());
  M.ExDesc = ExtendedDescriptor{0, 0, int32_t(Block.offset(0).getImm()),
                                int32_t(Block.offset(1).getImm())}
                 .encode(Desc);
  if (MI.getOpcode() == G_GEN_BLOCK2D_STORE) {
    Desc.Op = LSCOp::StoreBlock2D;
    M.Data = getPackedData(Block.getData());
    M.DataLength = getBlockGRFs(S, GRFBytes);
  } else if (MI.getOpcode() == G_GEN_BLOCK2D_LOAD) {
    M.Dst = asPayload(getPackedDst(MI.getOperand(0).getReg()));
    Desc.DstLength = getBlockGRFs(S, GRFBytes);
  } else {
    Desc.Cache = CachePolicy::Cached;
  }
  M.Desc = Desc.encode();
  send(MI, Control::scalar(), M);
  if (Desc.DstLength)
    unpack(MI.getOperand(0).getReg(), M.Dst.getReg());
}

void Selection::selectMatrix(MachineInstr &MI) {
  auto GetMatrix = [&](unsigned Index) {
    Operand Matrix = getPackedData(MI.getOperand(Index).getReg());
    Matrix.Rgn.Ty = Gen::Type(MI.getOperand(Index + 3).getImm());
    return Matrix;
  };
  auto IsZero = [&](const MachineOperand &MO) {
    std::optional<Operand> Imm = getImmediate(MO.getReg(), Type::UD, FoldImm);
    return Imm && Imm->Value.getImm() == 0;
  };
  auto [Dst, Sum] = MI.getFirst2Regs();
  auto SumTy = Gen::Type(MI.getOperand(4).getImm());
  const MachineInstr &SumDef = *MRI.getVRegDef(Sum);
  bool StartsAtZero = isa<GBuildVector>(SumDef) ? all_of(SumDef.uses(), IsZero)
                                                : IsZero(MI.getOperand(1));

  Operand Sources[] = {Operand::null(SumTy), GetMatrix(2), GetMatrix(3)};
  if (!StartsAtZero) {
    // The result can take the place only of a whole value from this block.
    Register Start = getMessageData(Sum, true, /*Packed=*/true);
    if (Start == Sum && SumDef.getParent() != MBB) {
      Start = MRI.createVirtualRegister(MRI.getRegClass(Sum));
      emitPseudo(COPY).addDef(Start).addUse(Sum);
    }
    Sources[0].Value.setReg(Start);
  }
  Control C = Control::lanes(Width);
  C.Function = getNumElements(MRI.getType(Dst));
  Register Packed = getPackedDst(Dst);
  build(DPAS, C, {Packed, Region::strided(SumTy, 1)}, Sources);
  unpack(Dst, Packed);
}

/// r0, or a copy of it where a message cannot start there.
Register Selection::getThreadHeader() {
  if (!TheDevice.has(Erratum::PreemptionUsesR1))
    return R0;
  Register Copy = MRI.createVirtualRegister(getWholeGRFClass(TheDevice));
  build(MOV, Control::lanes(GRFBytes / 4, /*NoMask=*/true), asPayload(Copy),
        asPayload(R0));
  return Copy;
}

void Selection::signalBarrier() {
  if (!BarrierPayload) {
    // Dword 2 holds the barrier's number, then twice the group's thread count.
    constexpr unsigned ActiveThreadsOnly = 0x100;
    Builder Entry = atEntry();
    Register Number = MRI.createVirtualRegister(&Uniform128RegClass);
    BarrierPayload = MRI.cloneVirtualRegister(Number);
    Entry.build(MOV, Control::scalar(), getDst(Number, Type::UD, 8),
                Operand::immediate(Type::UD,
                                   TheDevice.has(Feature::ActiveThreadBarriers)
                                       ? ActiveThreadsOnly
                                       : 0));
    keepRest(Entry.build(MOV, Control::lanes(2, /*NoMask=*/true),
                         {BarrierPayload, Region::strided(Type::UB, 1, 10)},
                         getPayload(11, Type::UB)),
             0, Number);
  }
  Message M;
  M.Unit = SFID::Gateway;
  M.Desc = BarrierDesc;
  M.Address = asPayload(BarrierPayload);
  Builder::send(Control::scalar(), M);
}

void Selection::selectBarrier(unsigned Opcode) {
  uint64_t GroupSize = getRequiredGroupSize(MF.getFunction());
  if (GroupSize && GroupSize <= Width)
    return;
  if (Opcode != G_GEN_BARRIER_WAIT)
    signalBarrier();
  if (Opcode == G_GEN_BARRIER_ARRIVE)
    return;
  Control C = Control::scalar();
  C.Function = uint8_t(SyncFunction::Barrier);
  build(SYNC, C, Operand(), Operand::immediate(Type::UD, 0));
}

/// The scope and the cache operation, as Intel's compiler chooses them. A group
/// shares its L1, and scopes beyond the GPU are not used.
static FenceDescriptor chooseFence(const Device &D, SFID Unit, unsigned Flags,
                                   Scope Reach) {
  if (Unit == SFID::TGM)
    return {FenceScope::GPU, FenceAction::Evict};
  if (Unit == SFID::SLM || Reach == Scope::Group)
    return {FenceScope::Group, FenceAction::None};
  if (D.has(Feature::WriteBackL1) && !(Flags & FenceAcquireOnly))
    return {FenceScope::GPU, FenceAction::Evict};
  return {FenceScope::GPU, Flags & FenceReleaseOnly ? FenceAction::None
                                                    : FenceAction::Invalidate};
}

void Selection::selectFence(MachineInstr &MI) {
  unsigned Flags = MI.getOperand(0).getImm();
  auto Reach = Scope(MI.getOperand(1).getImm());
  static constexpr std::pair<FenceMemory, SFID> Units[] = {
      {FenceLocal, SFID::SLM},
      {FenceGlobal, SFID::UGM},
      {FenceImage, SFID::TGM}};

  SmallVector<Register, 3> Replies;
  for (auto [Memory, Unit] : Units) {
    if (!(Flags & Memory))
      continue;
    Replies.push_back(MRI.createVirtualRegister(getWholeGRFClass(TheDevice)));
    Message M;
    M.Unit = Unit;
    M.Desc = chooseFence(TheDevice, Unit, Flags, Reach).encode();
    M.Dst = asPayload(Replies.back());
    M.Address = asPayload(getThreadHeader());
    Builder::send(Control::scalar(), M);
  }
  for (Register Reply : Replies)
    build(WAIT, Control::scalar(), Operand(), getWhole(Reply, Type::UD));
}
