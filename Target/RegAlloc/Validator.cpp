// Runs each block twice on a model, as it was with virtual registers and as it
// is after spilling, rewriting and tidying. Both must give the same operands to
// every message and flag, and leave the same values to later blocks and to the
// lanes that are waiting. This uses neither the allocator's live ranges nor its
// webs, and runs on every function.
//
// Every other lane is enabled and the rest stand for those that wait; a second
// run swaps the two.

#include "RegAlloc/Validator.h"
#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr unsigned FileBytes = MaxGRFs * MaxGRFBytes;

static bool isAnchor(const MachineInstr &MI) {
  if (!getForm(MI).hasRegions())
    return MI.isTerminator();
  if (!getForm(MI).hasDst() || getForm(MI).isSend() || MI.isConvergent())
    return true;
  return any_of(MI.explicit_operands(), [](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg().isPhysical() && !isGRF(MO.getReg());
  });
}

Place Validator::getPlace(const MachineOperand &MO, Region R) const {
  if (MO.isImm())
    return {0, 0, R, MO.getImm()};
  if (!MO.isReg())
    return {0, 0, R, uint32_t(hash_value(MO))};
  Register Reg = MO.getReg();
  if (Reg.isPhysical())
    return {getGRFNumber(Reg) * C.GRFBytes, FileBytes, R, std::nullopt};
  unsigned Home = Homes[Reg.virtRegIndex()];
  return {Home, Home + C[Reg].getBytes(), R, std::nullopt,
          IsUpdated[Reg.virtRegIndex()] ? 0u : C[Reg].ElementBytes};
}

/// Makes a Move of \p S, a mov, if it keeps the bits of its source.
static void recognizeMove(Step &S) {
  Place &From = S.Sources.front();
  Gen::Type FromTy = From.Rgn.Ty, ToTy = S.Dst.Rgn.Ty;
  bool AreIntegers = FromTy <= Gen::Type::Q && ToTy <= Gen::Type::Q;
  bool KeepsBits =
      FromTy == ToTy ||
      (AreIntegers && (From.Constant || getSize(FromTy) == getSize(ToTy)));
  if (!KeepsBits || From.Rgn.hasModifier() || S.Lanes.Saturate)
    return;
  S.Operation = Step::Move;
  if (From.Constant && isSignedInteger(FromTy))
    From.Constant = SignExtend64(*From.Constant, 8 * getSize(FromTy));
}

/// Appends steps for the first \p Bytes of \p Whole's destination and source.
/// They are planes of \p LaneBytes elements, or uniform if that is 0.
static void appendPlanes(std::vector<Step> &Steps, Step Whole, unsigned Bytes,
                         unsigned LaneBytes, unsigned SIMDWidth) {
  Gen::Type Ty = getIntegerType(LaneBytes ? LaneBytes : 4);
  for (unsigned Done = 0; Done < Bytes; Done += SIMDWidth * getSize(Ty)) {
    Step &S = Steps.emplace_back(Whole);
    S.Lanes = Control::lanes(std::min(SIMDWidth, (Bytes - Done) / getSize(Ty)),
                             /*NoMask=*/!LaneBytes);
    S.Seed = hash_combine(Whole.Seed, Done);
    S.Dst.Rgn = Region::strided(Ty, 1, Whole.Dst.Rgn.Offset + Done);
    for (Place &From : S.Sources)
      From.Rgn = Region::strided(Ty, 1, Done);
  }
}

void Validator::decode(const MachineInstr &MI, std::vector<Step> &Steps) const {
  const MachineFunction &MF = C.getFunction();
  unsigned SIMDWidth = getInfo(MF).SIMDWidth;
  auto Build = [&](unsigned Opcode, Control Lanes, Region To,
                   ArrayRef<unsigned> Sources) {
    Step &S = Steps.emplace_back();
    S.Operation = Step::Compute;
    S.Lanes = Lanes;
    S.Dst = getPlace(MI.getOperand(0), To);
    S.Seed = Opcode << 24 | Lanes.Function << 16 | unsigned(Lanes.Cond) << 8 |
             Lanes.Saturate << 7 | unsigned(To.Ty);
    for (unsigned Index : Sources) {
      Region R = getRegion(MI, Index);
      S.Sources.push_back(getPlace(MI.getOperand(Index), R));
      S.Seed = S.Seed << 7 | R.Abs << 6 | R.Negate << 5 | unsigned(R.Ty);
    }
    if (Opcode == MOV)
      recognizeMove(S);
  };
  if (getForm(MI).hasRegions())
    return Build(MI.getOpcode(), getControl(MI), getRegion(MI, 0),
                 ArrayRef<unsigned>(getRegionOperands(MI)).drop_front());

  Shape S = getShape(MI.getOperand(0).getReg(), MF.getRegInfo());
  if (MI.getOpcode() == COLLECT) {
    for (unsigned I = 1; I < MI.getNumExplicitOperands();
         I += CollectPieceOperands)
      Build(MOV, S.PerLane ? Control::lanes(SIMDWidth) : Control::scalar(),
            getRegion(MI, I + 1), I);
    return;
  }
  Step Copy;
  Copy.Dst = getPlace(MI.getOperand(0), Region());
  Copy.Sources = {MI.isCopy() ? getPlace(MI.getOperand(1), Region()) : Place()};
  appendPlanes(Steps, Copy, S.getBytes(SIMDWidth),
               S.PerLane ? S.ElementBytes : 0, SIMDWidth);
}

void Validator::decodeResult(Anchor &A, unsigned Index) const {
  const Access *Write =
      find_if(A.Accesses, [](const Access &X) { return X.IsWrite; });
  if (Write == A.Accesses.end())
    return;
  const MachineInstr &MI = *A.MI;
  Step S = {Step::Invent,
            getControl(MI),
            hash_value(Index),
            getPlace(MI.getOperand(0), getRegion(MI, 0)),
            {}};
  if (!getForm(MI).isSend() && MI.getOpcode() != DPAS)
    return A.Result.push_back(S);
  appendPlanes(A.Result, S, Write->End - Write->Begin,
               Write->IsMasked ? C[Write->Reg].ElementBytes : 0,
               getInfo(C.getFunction()).SIMDWidth);
}

void Validator::findLiveIns() {
  // The last block that wrote each part, counting from 1.
  std::vector<unsigned> WrittenIn(C.getNumParts());
  for (auto [Number, B] : enumerate(Blocks))
    for (unsigned Index : C.getIndices(Number)) {
      for (const Access &A : C.getAccesses(Index))
        for (unsigned Part : C.getParts(A))
          if (!A.IsWrite && WrittenIn[Part] != Number + 1)
            B.LiveIn.set(Part);
      for (const Access &A : C.getAccesses(Index)) {
        if (!A.IsWrite)
          continue;
        bool IsFirst = !WrittenIn[C[A.Reg].FirstPart];
        for (unsigned Part : IsFirst ? C.getParts(A.Reg) : C.getParts(A)) {
          WrittenIn[Part] = Number + 1;
          B.Written.set(Part);
        }
      }
    }

  for (bool Changed = true; std::exchange(Changed, false);)
    for (const MachineBasicBlock &MBB : reverse(C.getFunction())) {
      Block &B = Blocks[MBB.getNumber()];
      SparseBitVector<> Through;
      for (const MachineBasicBlock *Succ : MBB.successors())
        Through |= Blocks[Succ->getNumber()].LiveIn;
      Through.intersectWithComplement(B.Written);
      Changed |= B.LiveIn |= Through;
    }
}

Validator::Validator(const Code &C)
    : C(C), Blocks(C.getCFG().size()), Homes(C.getNumVirtRegs()),
      IsUpdated(C.getNumVirtRegs()), ModelBytes(FileBytes) {
  for (unsigned Index : seq(C.size()))
    for (const Access &A : C.getAccesses(Index))
      if (A.IsKept)
        IsUpdated.set(A.Reg.virtRegIndex());
  for (Register Reg : C.getRegisters())
    Homes[Reg.virtRegIndex()] =
        std::exchange(ModelBytes, ModelBytes + C[Reg].getBytes());
  for (auto [Number, B] : enumerate(Blocks)) {
    B.Anchors.emplace_back();
    for (unsigned Index : C.getIndices(Number)) {
      Anchor &Next = B.Anchors.back();
      if (!isAnchor(*C.getInstr(Index))) {
        decode(*C.getInstr(Index), Next.Before);
        continue;
      }
      Next.MI = C.getInstr(Index);
      Next.Accesses = C.getAccesses(Index);
      decodeResult(Next, Index);
      B.Anchors.emplace_back();
    }
  }
  findLiveIns();
}

class Validator::Run {
public:
  Run(const Validator &V, const Plan &Places, const Assignment &Addresses,
      ArrayRef<Register> Dropped);

  std::string run();

private:
  /// Where a part is in the physical model, whose spills follow its GRFs.
  struct Location {
    static constexpr unsigned Nowhere = ~0u;
    /// It has a second place only if it has a first.
    unsigned First = Nowhere, Second = Nowhere;
    /// Whether its definition is repeated where it is needed.
    bool IsConstant = false;
  };
  struct Part {
    Register Reg;
    unsigned Virtual;
    /// The pending joins that it is live into.
    unsigned Joins;
  };
  /// All ones for the bytes of a part that count.
  using ByteMask = std::array<uint8_t, 4 * MaxGRFBytes>;

  const ByteMask &getEnabled(const Part &P) const {
    unsigned Bytes = C[P.Reg].ElementBytes;
    return Masks[Bytes ? Log2_32(Bytes) + 1 : 0][Parity];
  }
  /// Lanes that wait need their own elements, and all of a uniform value.
  const ByteMask &getWaiting(const Part &P) const {
    unsigned Bytes = C[P.Reg].ElementBytes;
    return Masks[Bytes ? Log2_32(Bytes) + 1 : 0][!Parity];
  }
  Location locate(unsigned Number, unsigned Block) const;
  void setPending(unsigned Join, bool IsPending);
  void enter();
  void expect(Register Reg, unsigned From, unsigned At, unsigned Bytes,
              const uint8_t *Mask, StringRef Whose = "");
  void expectAt(ArrayRef<unsigned> Blocks, unsigned Number, bool IsWaiting);
  void runAnchor(const Anchor &A);
  void runTransfer(const MachineInstr &MI);
  void runBlock(const MachineBasicBlock &MBB);
  void leave(const MachineBasicBlock &MBB);

  const Validator &V;
  const Code &C;
  const unsigned GRFBytes = C.GRFBytes;
  const Plan &Places;
  const Assignment &Addresses;
  const unsigned SpillStart = getSpillStart(C.getFunction());
  const unsigned PhysicalBytes = FileBytes + Places.SpillBytes;
  /// What follows the physical bytes stands for values that are nowhere.
  const std::vector<uint8_t> Noise =
      Model::makeNoise(PhysicalBytes + sizeof(ByteMask) + 8);
  Model Virtual, Physical;
  std::vector<Part> Parts;
  SparseBitVector<> Absent, Awaited;
  /// For uniform values and each size of element, and then by parity.
  std::array<std::array<ByteMask, 2>, 5> Masks;
  unsigned Parity = 0, Current = 0;
  std::string Error;
};

Validator::Run::Run(const Validator &V, const Plan &Places,
                    const Assignment &Addresses, ArrayRef<Register> Dropped)
    : V(V), C(V.C), Places(Places), Addresses(Addresses), Virtual(V.ModelBytes),
      Physical(Noise.size()), Parts(C.getNumParts()) {
  for (Register Reg : C.getRegisters())
    for (unsigned Number : C.getParts(Reg)) {
      unsigned Offset = (Number - C[Reg].FirstPart) * C[Reg].PartBytes;
      Parts[Number] = {Reg, V.Homes[Reg.virtRegIndex()] + Offset, 0};
    }
  for (Register Reg : Dropped)
    for (unsigned Number : C.getParts(Reg))
      Absent.set(Number);
  for (auto [Kind, ByParity] : enumerate(Masks))
    for (auto [Odd, Mask] : enumerate(ByParity))
      for (auto [Byte, Bits] : enumerate(Mask))
        Bits = !Kind || (Byte >> (Kind - 1) & 1) == Odd ? 0xFF : 0;
}

Validator::Run::Location Validator::Run::locate(unsigned Number,
                                                unsigned Block) const {
  if (Absent.test(Number))
    return {Location::Nowhere, Location::Nowhere, true};
  Whereabouts Where = Places.locate(C, Parts[Number].Reg, Number, Block);
  unsigned Slot = Where.Slot ? FileBytes + *Where.Slot : Location::Nowhere;
  if (Where.InRegister)
    return {Addresses[Where.InRegister], Slot, Where.IsRecomputed};
  return {Slot, Location::Nowhere, Where.IsRecomputed};
}

void Validator::Run::setPending(unsigned Join, bool IsPending) {
  for (unsigned Number : V.Blocks[Join].LiveIn)
    if (IsPending && Parts[Number].Joins++ == 0)
      Awaited.set(Number);
    else if (!IsPending && --Parts[Number].Joins == 0)
      Awaited.reset(Number);
}

/// Assumes what the predecessors have been, or will be, checked for. A register
/// with one definition keeps its value, so that copies of it stay equal. Any
/// other value is whatever its place holds.
void Validator::Run::enter() {
  const Block &B = V.Blocks[Current];
  if (!C.getCFG()[Current].Continues)
    Physical.fill(Noise);
  if (Places.Base && Current != 0)
    support::endian::write32le(&Physical.Bytes[Addresses[Places.Base]],
                               SpillStart);
  for (unsigned Number : B.Written)
    std::fill_n(&Virtual.Known[Parts[Number].Virtual],
                C[Parts[Number].Reg].PartBytes, 0);

  SmallVector<std::pair<unsigned, Location>> Needed;
  for (unsigned Number : B.LiveIn | Awaited)
    Needed.emplace_back(Number, locate(Number, Current));
  for (auto [Number, At] : Needed) {
    const Part &P = Parts[Number];
    if (C[P.Reg].IsPhi ||
        (!C[P.Reg].isUniform() && !B.LiveIn.test(Number) && !At.IsConstant))
      continue;
    uint8_t *Known = &Virtual.Known[P.Virtual];
    const uint8_t *From = &Virtual.Bytes[P.Virtual], *On = getEnabled(P).data();
    for (unsigned I = 0, End = C[P.Reg].PartBytes; I != End; ++I)
      Known[I] &= On[I];
    if (At.First == Location::Nowhere)
      continue;
    uint8_t *To = &Physical.Bytes[At.First];
    for (unsigned I = 0, End = C[P.Reg].PartBytes; I != End; ++I)
      To[I] = (To[I] & ~Known[I]) | (From[I] & Known[I]);
  }

  for (auto [Number, At] : Needed) {
    const Part &P = Parts[Number];
    const RegisterLayout &L = C[P.Reg];
    if (At.Second != Location::Nowhere)
      std::copy_n(&Physical.Bytes[At.First], L.PartBytes,
                  &Physical.Bytes[At.Second]);
    uint8_t Keeps = L.IsPhi ? 0 : 0xFF;
    uint8_t Enabled = B.LiveIn.test(Number) || L.isUniform() ? ~Keeps : 0;
    if (At.IsConstant)
      Enabled = 0;
    uint8_t Waiting = P.Joins && !At.IsConstant ? 0xFF : 0;
    if (Keeps && (!Waiting || L.isUniform()))
      continue;
    uint8_t *To = &Virtual.Bytes[P.Virtual], *Known = &Virtual.Known[P.Virtual];
    const uint8_t *From = &Physical.Bytes[std::min(At.First, PhysicalBytes)];
    const uint8_t *On = getEnabled(P).data();
    for (unsigned I = 0, End = L.PartBytes; I != End; ++I) {
      uint8_t Adopts = (On[I] & Enabled) | (~On[I] & Waiting);
      To[I] = (To[I] & ~Adopts) | (From[I] & Adopts);
      Known[I] = (Known[I] & Keeps) | Adopts;
    }
  }
}

void Validator::Run::expect(Register Reg, unsigned From, unsigned At,
                            unsigned Bytes, const uint8_t *Mask,
                            StringRef Whose) {
  uint8_t Differences =
      At + Bytes > (At < FileBytes ? FileBytes : PhysicalBytes);
  for (unsigned I = 0, End = Differences ? 0 : Bytes; I != End; ++I)
    Differences |= (Virtual.Bytes[From + I] ^ Physical.Bytes[At + I]) &
                   Virtual.Known[From + I] & Mask[I];
  if (Differences && Error.empty())
    raw_string_ostream(Error)
        << printReg(Reg)
        << (At < FileBytes ? " in r" : " in the spill at byte ")
        << (At < FileBytes ? At / GRFBytes : At - FileBytes)
        << " has the wrong value" << Whose << " in bb." << Current;
}

/// Checks that a part is where each of \p Blocks will look for it.
void Validator::Run::expectAt(ArrayRef<unsigned> Blocks, unsigned Number,
                              bool IsWaiting) {
  const Part &P = Parts[Number];
  SmallVector<unsigned, 5> Checked = {Location::Nowhere};
  for (unsigned Block : Blocks) {
    Location Where = locate(Number, Block);
    for (unsigned At : {Where.First, Where.Second})
      if (!is_contained(Checked, At)) {
        Checked.push_back(At);
        expect(P.Reg, P.Virtual, At, C[P.Reg].PartBytes,
               (IsWaiting ? getWaiting(P) : getEnabled(P)).data(),
               IsWaiting ? " for waiting lanes" : "");
      }
  }
}

/// Where the operand \p Index of an allocated instruction starts.
static unsigned getAddress(const MachineInstr &MI, unsigned Index) {
  bool IsExDesc = getForm(MI).isSend() && Index == SendOperand::ExDesc;
  return getGRFNumber(MI.getOperand(Index).getReg()) * getGRFBytes(MI) +
         (IsExDesc ? MI.getOperand(SendOperand::ExDescSub).getImm()
                   : getRegion(MI, Index).Offset);
}

void Validator::Run::runAnchor(const Anchor &A) {
  auto ExpectReads = [&](bool OnlyLate) {
    for (const Access &Read : A.Accesses) {
      if (Read.IsWrite || (OnlyLate && !Read.IsLate))
        continue;
      unsigned From = V.Homes[Read.Reg.virtRegIndex()] + Read.Begin;
      expect(Read.Reg, From, getAddress(*A.MI, Read.IsKept ? 0 : Read.Operand),
             Read.End - Read.Begin, &Virtual.Known[From]);
    }
  };
  ExpectReads(/*OnlyLate=*/false);
  for (Step S : A.Result) {
    Virtual.run(S, Parity);
    S.Dst.Begin = getAddress(*A.MI, 0) - A.Result.front().Dst.Rgn.Offset;
    S.Dst.End = FileBytes;
    S.Dst.LaneBytes = 0;
    Physical.run(S, Parity);
  }
  ExpectReads(/*OnlyLate=*/true);
}

/// Runs a message that allocation added. Its address is what the model holds.
void Validator::Run::runTransfer(const MachineInstr &MI) {
  LSCDescriptor Desc = getLSCDescriptor(MI);
  uint32_t ExDesc = MI.getOperand(SendOperand::ExDescImm).getImm();
  uint64_t Slot = support::endian::read32le(
                      &Physical.Bytes[getAddress(MI, SendOperand::Address)]) +
                  ExtendedDescriptor::decode(Desc, ExDesc).Offset - SpillStart;
  unsigned Bytes = Desc.VectorLength * Desc.getElementBytes();
  if (!Desc.Transposed || Slot + Bytes > Places.SpillBytes) {
    Error = "a spill is out of bounds in bb." + std::to_string(Current);
    return;
  }
  bool IsLoad = Desc.Op == LSCOp::Load;
  unsigned Operand = IsLoad ? SendOperand::Dst : SendOperand::Data;
  uint8_t *GRFs = &Physical.Bytes[getAddress(MI, Operand)];
  uint8_t *Memory = &Physical.Bytes[FileBytes + Slot];
  if (IsLoad)
    std::copy_n(&Noise[PhysicalBytes], Desc.DstLength * GRFBytes, GRFs);
  std::copy_n(IsLoad ? Memory : GRFs, Bytes, IsLoad ? GRFs : Memory);
}

static bool isScratchMessage(const MachineInstr &MI) {
  return getForm(MI).isSend() && getSFID(MI) == SFID::UGM &&
         getLSCDescriptor(MI).Model == AddressModel::SS;
}

void Validator::Run::runBlock(const MachineBasicBlock &MBB) {
  std::vector<Step> Steps;
  auto MI = MBB.begin();
  for (const Anchor &A : V.Blocks[Current].Anchors) {
    for (const Step &S : A.Before)
      Virtual.run(S, Parity);
    for (; MI != MBB.end() && &*MI != A.MI; ++MI) {
      if (isScratchMessage(*MI)) {
        runTransfer(*MI);
        continue;
      }
      if (isAnchor(*MI))
        break;
      Steps.clear();
      V.decode(*MI, Steps);
      Physical.run(Steps.front(), Parity);
    }
    if (A.MI != (MI == MBB.end() ? nullptr : &*MI++)) {
      Error = "an instruction is out of order in bb." + std::to_string(Current);
      return;
    }
    runAnchor(A);
  }
}

void Validator::Run::leave(const MachineBasicBlock &MBB) {
  const PhysicalCFG &CFG = C.getCFG();
  // The blocks that the thread, rather than a lane, can run next.
  SmallVector<unsigned, 2> Next;
  for (unsigned Block : {Current + 1, CFG.getJumpTarget(Current)})
    if (Block < CFG.size())
      Next.push_back(Block);
  for (const MachineBasicBlock *Succ : MBB.successors()) {
    unsigned Goal = Succ->getNumber();
    SmallVector<unsigned, 2> OnTheWay = Next;
    erase_if(OnTheWay, [&](unsigned Block) {
      return Block != Goal && (Block < CFG[Goal].WaitingFrom || Block > Goal);
    });
    for (unsigned Number : V.Blocks[Goal].LiveIn)
      expectAt(OnTheWay, Number, /*IsWaiting=*/false);
  }
  for (unsigned Number : Awaited)
    expectAt(Next, Number, /*IsWaiting=*/true);
  if (Places.Base && Error.empty() &&
      support::endian::read32le(&Physical.Bytes[Addresses[Places.Base]]) !=
          SpillStart)
    Error =
        "the address of the spills is lost in bb." + std::to_string(Current);
  for (unsigned Number : C.getReservedGRFs())
    expect(getGRF(Number), Number * GRFBytes, Number * GRFBytes, GRFBytes,
           Masks[0][0].data());
}

std::string Validator::Run::run() {
  const PhysicalCFG &CFG = C.getCFG();
  std::vector<SmallVector<unsigned, 1>> NewJoins(CFG.size());
  for (unsigned Number : seq(CFG.size()))
    if (CFG[Number].isJoin())
      NewJoins[CFG[Number].WaitingFrom].push_back(Number);

  for (; Parity != 2; ++Parity) {
    fill(Virtual.Known, 0);
    Virtual.fill(ArrayRef(Noise).take_front(FileBytes));
    for (const MachineBasicBlock &MBB : C.getFunction()) {
      Current = MBB.getNumber();
      for (unsigned Join : NewJoins[Current])
        setPending(Join, true);
      if (CFG[Current].isJoin())
        setPending(Current, false);
      enter();
      if (unsigned Next = CFG.getSkipTarget(Current); Next != PhysicalCFG::None)
        for (unsigned Number : Awaited)
          expectAt(Next, Number, /*IsWaiting=*/true);
      runBlock(MBB);
      leave(MBB);
      if (!Error.empty())
        return Error;
    }
  }
  return Error;
}

std::string Validator::check(const Plan &P, const Assignment &Addresses,
                             ArrayRef<Register> Dropped) const {
  return Run(*this, P, Addresses, Dropped).run();
}
