// Loads the payload into the registers that Base/Payload.h names, finds the
// thread's private memory if that is global, and sets the denormal modes.
//
// A launch whose local IDs come from memory starts at the first entry, which
// loads them and falls into the second. The second entry's instructions go in
// the kernel's first block, where the scheduler can overlap them with its work.

#include "Base/Diagnostics.h"
#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "Emit/Passes.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
using Gen::Type;

class PrologueBuilder : public Builder {
  const Device &D;
  const unsigned GRFBytes = D.GRFBytes;
  /// Addresses take the last GRFs, which the kernel is slowest to reuse.
  unsigned NextTemporary;

  Register takeTemporary() { return getGRF(NextTemporary--); }

public:
  PrologueBuilder(MachineBasicBlock &MBB, unsigned LastTemporary)
      : Builder(MBB, MBB.begin()), D(getDevice(*MBB.getParent())),
        NextTemporary(LastTemporary) {}

  Register getPayloadAddress();
  void load(unsigned FirstGRF, Register Address, unsigned Bytes);
  void loadLocalIDs(const Payload &P);
  void readThreadSlot(Register Slot);
  void findPrivateMemory(unsigned BaseByte, uint64_t ThreadBytes);
};
} // namespace

static Operand dstDword(Register Reg, unsigned Index = 0) {
  return {Reg, Region::strided(Gen::Type::UD, 1, 4 * Index)};
}
static Operand srcDword(Register Reg, unsigned Index = 0) {
  return {Reg, Region::scalar(Gen::Type::UD, 4 * Index)};
}

Register PrologueBuilder::getPayloadAddress() {
  Register Address = takeTemporary();
  build(AND, Control::scalar(), dstDword(Address),
        {srcDword(R0), Operand::immediate(Type::UD, ~63u)});
  return Address;
}

void PrologueBuilder::load(unsigned FirstGRF, Register Address,
                           unsigned Bytes) {
  constexpr unsigned StatelessSlot = 255;
  Register Spare;
  for (unsigned Done = 0; Done != Bytes;) {
    unsigned Size = std::min(bit_floor(Bytes - Done), 8 * GRFBytes);
    Message M;
    ExtendedDescriptor ExDesc = {StatelessSlot};
    M.Address = srcDword(Address);
    if (isLegalOffset(D, AddressModel::BTI, Done)) {
      ExDesc.Offset = Done;
    } else {
      Spare = Spare ? Spare : takeTemporary();
      build(ADD, Control::scalar(), dstDword(Spare),
            {srcDword(Address), Operand::immediate(Type::UW, Done)});
      M.Address = srcDword(Spare);
    }
    LSCDescriptor Desc;
    Desc.Model = AddressModel::BTI;
    Desc.Transposed = true;
    Desc.Data = Size > 4 * GRFBytes ? DataSize::D64 : DataSize::D32;
    Desc.VectorLength = std::min(Size / 4, 64u);
    Desc.Cache = D.has(Feature::ConstantCaching) ? CachePolicy::CachedAsConstant
                                                 : CachePolicy::Cached;
    Desc.DstLength = divideCeil(Size, GRFBytes);
    M.Desc = Desc.encode();
    M.ExDesc = ExDesc.encode(Desc);
    M.Dst = dstDword(getGRF(FirstGRF + Done / GRFBytes));
    MachineFunction &MF = *MBB->getParent();
    send(Control::scalar(), M)
        .addMemOperand(
            MF, MF.getMachineMemOperand(MachinePointerInfo(),
                                        MachineMemOperand::MOLoad |
                                            MachineMemOperand::MOInvariant,
                                        Size, Align(32)));
    Done += Size;
  }
}

void PrologueBuilder::loadLocalIDs(const Payload &P) {
  Register Address = getPayloadAddress();
  Operand ThreadIndex(R0, Region::scalar(Type::UB, 8));
  build(MUL, Control::scalar(), dstDword(Address, 1),
        {ThreadIndex, Operand::immediate(Type::UW, P.NumLocalIDs * GRFBytes)});
  // At this entry the inline data arrives where the IDs belong.
  if (P.InlineBytes)
    build(MOV, Control::lanes(P.InlineBytes / 4, /*NoMask=*/true),
          dstDword(getGRF(1 + P.NumLocalIDs)), {dstDword(R1)});
  build(ADD3, Control::scalar(), dstDword(Address),
        {srcDword(Address), srcDword(Address, 1),
         Operand::immediate(Type::UW, P.CrossThreadBytes - P.InlineBytes)});
  load(1, Address, P.NumReadLocalIDs * GRFBytes);
}

/// Puts the thread's number among all of the device in dword 0 of \p Slot. The
/// driver sizes buffers for this numbering: by core, then engine, then thread.
void PrologueBuilder::readThreadSlot(Register Slot) {
  enum { Core, Engine, Thread };
  auto Apply = [&](unsigned Opcode, unsigned To, Operand From, unsigned Value) {
    build(Opcode, Control::scalar(), dstDword(Slot, To),
          {From, Operand::immediate(Type::UW, Value)});
  };
  auto Append = [&](unsigned Field, unsigned Count) {
    Apply(MUL, Core, srcDword(Slot, Core), Count);
    build(ADD, Control::scalar(), dstDword(Slot, Core),
          {srcDword(Slot, Core), srcDword(Slot, Field)});
  };
  // Xe-HPC keeps the top bit of the engine's number below that of the core.
  // Elsewhere the core's is a logical one, which survives preemption.
  bool IsLogical = D.has(Feature::Preemption);
  unsigned Engines = D.EnginesPerCore / (IsLogical ? 1 : 2);
  unsigned Threads = D.getThreadsPerEngine(D.getGRFCounts().front());
  Apply(AND, Thread, srcDword(SR0), 0x7FFF);
  if (!IsLogical)
    Apply(SHR, Core, srcDword(Slot, Thread), 8);
  else
    Apply(AND, Core, srcDword(MSG0), 0xFF);
  Apply(SHR, Engine, srcDword(Slot, Thread), 4);
  Apply(AND, Engine, srcDword(Slot, Engine), Engines - 1);
  Apply(AND, Thread, srcDword(Slot, Thread), bit_ceil(Threads) - 1);
  Append(Engine, Engines);
  Append(Thread, Threads);
}

/// Moves the address at \p BaseByte of the registers on to this thread's part.
void PrologueBuilder::findPrivateMemory(unsigned BaseByte,
                                        uint64_t ThreadBytes) {
  // In these units a thread's size is a word, and its offset a dword.
  constexpr unsigned Unit = 16 * GlobalPrivateUnit;
  Register Offset = takeTemporary(), Base = getGRF(BaseByte / GRFBytes);
  auto Dst = [](Register Reg, unsigned Byte) {
    return Operand(Reg, Region::strided(Type::UQ, 1, Byte));
  };
  Operand Wide(Offset, Region::scalar(Type::UQ, 8));
  readThreadSlot(Offset);
  build(MUL, Control::scalar(), dstDword(Offset),
        {srcDword(Offset), Operand::immediate(Type::UW, ThreadBytes / Unit)});
  build(MOV, Control::scalar(), Dst(Offset, 8), {srcDword(Offset)});
  build(SHL, Control::scalar(), Dst(Offset, 8),
        {Wide, Operand::immediate(Type::UD, Log2_32(Unit))});
  build(ADD, Control::scalar(), Dst(Base, BaseByte % GRFBytes),
        {{Base, Region::scalar(Type::UQ, BaseByte % GRFBytes)}, Wide});
}

/// A write of cr0 drains the pipes, which costs least just after a message.
static void enableDenormals(MachineBasicBlock &Entry, uint32_t Bits) {
  auto Place = find_if(Entry, [](const MachineInstr &MI) {
    return getForm(MI).isSend() || getDenormalBits(MI) ||
           MI.readsRegister(CR0, nullptr) || MI.definesRegister(CR0, nullptr);
  });
  bool FollowsSend = Place != Entry.end() && getForm(*Place).isSend();
  Gen::Type Ty = isUInt<16>(Bits) ? Gen::Type::UW : Gen::Type::UD;
  Builder(Entry, FollowsSend ? std::next(Place) : Entry.begin())
      .build(OR, Control::scalar(), dstDword(CR0),
             {srcDword(CR0), Operand::immediate(Ty, Bits)})
      .setFlag(MachineInstr::FrameSetup);
}

static uint32_t getNeededDenormalBits(const MachineFunction &MF) {
  uint32_t Bits = 0;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      Bits |= getDenormalBits(MI);
  DenormalMode Mode = MF.getDenormalMode(APFloat::IEEEsingle());
  if (Mode.inputsAreZero() && Mode.outputsAreZero())
    Bits &= ~FloatDenormals;
  return getDevice(MF).has(Feature::BFloatDenormalMode)
             ? Bits
             : Bits & ~BFloatDenormals;
}

void InsertPrologue::run(MachineFunction &MF) {
  GenMachineFunctionInfo &Info = getInfo(MF);
  const Payload &P = Info.Payload;
  unsigned GRFBytes = getDevice(MF).GRFBytes;
  constexpr unsigned TemporariesPerEntry = 2;
  unsigned FirstLoaded = P.getRegisterByte(P.InlineBytes) / GRFBytes;
  unsigned Bytes = std::max(P.ReadBytes, P.InlineBytes) - P.InlineBytes;
  // One message is better than two, where the payload has the bytes to spare.
  if (Bytes && bit_ceil(Bytes) <=
                   std::min(P.CrossThreadBytes - P.InlineBytes, 4 * GRFBytes))
    Bytes = bit_ceil(Bytes);
  if (FirstLoaded + divideCeil(Bytes, GRFBytes) + 2 * TemporariesPerEntry >
          Info.GRFCount ||
      !isUInt<16>(P.CrossThreadBytes))
    return reportError(MF.getFunction(),
                       "the kernel's " + Twine(P.CrossThreadBytes) +
                           " bytes of arguments do not fit in " +
                           Twine(Info.GRFCount) + " registers");

  MachineBasicBlock &Body = MF.front();
  uint32_t Denormals = getNeededDenormalBits(MF);
  PrologueBuilder Second(Body, Info.GRFCount - 1);
  if (Bytes)
    Second.load(FirstLoaded, Second.getPayloadAddress(), Bytes);
  if (const PayloadArgument *Base = P.find(ArgKind::PrivateBase, 0))
    Second.findPrivateMemory(P.getRegisterByte(Base->Offset),
                             Info.SIMDWidth *
                                 MF.getFunction().getFnAttributeAsParsedInteger(
                                     LaneGlobalPrivateBytesAttr));
  if (Denormals)
    enableDenormals(Body, Denormals);
  if (!P.NumLocalIDs)
    return;

  MachineBasicBlock *First = MF.CreateMachineBasicBlock();
  MF.push_front(First);
  First->addSuccessor(&Body);
  PrologueBuilder(*First, Info.GRFCount - 1 - TemporariesPerEntry)
      .loadLocalIDs(P);
  Body.setAlignment(Align(64));
  Info.SecondEntry = &Body;
  MF.RenumberBlocks();
}
