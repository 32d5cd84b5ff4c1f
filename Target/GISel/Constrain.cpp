// Before allocation, gives products and shuffles the operands that their
// expansions need, since those have no registers of their own.

#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "GISel/Passes.h"

using namespace llvm;
using namespace llvm::Gen;

/// How many uniform products in a row may each have a GRF to themselves.
static constexpr unsigned MaxUnsharedProducts = 4;

static bool isReadSoon(Register Reg, const MachineInstr &Def,
                       const MachineRegisterInfo &MRI) {
  return MRI.hasOneUse(Reg) &&
         MRI.use_instr_begin(Reg)->getParent() == Def.getParent();
}

/// The result of mach and macl is a packed run of dwords that starts on a GRF.
/// Any other destination gets its value through a move.
static void alignProduct(MachineInstr &MI, MachineRegisterInfo &MRI,
                         unsigned &NumUnshared) {
  Operand Dst(MI, 0);
  if (!Dst.getReg().isVirtual())
    return;
  Shape S = getShape(Dst.getReg(), MRI);
  unsigned GRFBytes = getGRFBytes(MI);
  const TargetRegisterClass *WholeGRF =
      getWholeGRFClass(getDevice(*MI.getMF()));
  bool IsPacked = Dst.Rgn.VStride == 1 && getSize(Dst.Rgn.Ty) == 4 &&
                  Dst.Rgn.Offset % GRFBytes == 0;
  if (IsPacked && (S.PerLane || S.getBytes(1) >= GRFBytes))
    return;
  if (IsPacked && !MI.getOperand(0).isTied() &&
      isReadThroughRegions(Dst.getReg(), MRI) &&
      (isReadSoon(Dst.getReg(), MI, MRI) ||
       NumUnshared++ < MaxUnsharedProducts))
    return MRI.setRegClass(Dst.getReg(), WholeGRF);

  Register Product =
      MRI.createVirtualRegister(S.PerLane ? &Lane32RegClass : WholeGRF);
  Control C = getControl(MI);
  Gen::Type Ty = getIntegerType(4, isSignedInteger(Dst.Rgn.Ty));
  Builder B(MI);
  B.build(MI.getOpcode(), Control::lanes(C.ExecSize, C.NoMask),
          {Product, Region::strided(Ty, 1)}, {Operand(MI, 2), Operand(MI, 4)});
  MachineInstr &Move =
      B.build(MOV, C, Dst, {{Product, Region::strided(Ty, C.ExecSize > 1)}},
              getPredicate(MI));
  if (MI.getOperand(0).isTied())
    keepRest(Move, 0, MI.getOperand(MI.findTiedOperandIdx(0)).getReg());
  MI.eraseFromParent();
}

/// The offsets that a block has computed, by index, its region, and stride.
using OffsetCache = DenseMap<std::tuple<Register, int64_t, unsigned>, Register>;

/// Turns the lane numbers of a shuffle into words of byte offsets. Disabled
/// lanes need an offset in range too, so nothing here is masked.
static void scaleIndex(MachineInstr &MI, OffsetCache &Cache) {
  using Gen::Type;
  MachineFunction &MF = *MI.getMF();
  unsigned IndexOperand = getForm(MI).source(1);
  Region Source = getRegion(MI, getForm(MI).source(0));
  if (Source.isScalar())
    return;
  Operand Index(MI, IndexOperand);
  unsigned Lanes = Index.Rgn.isScalar() ? 1 : getControl(MI).ExecSize;
  unsigned Stride = Source.VStride * getSize(Source.Ty);
  Region Out = Region::strided(Type::UW, 1);
  Region In = Region::strided(Type::UW, Lanes > 1);

  Register &Offsets = Cache[{Index.getReg(), Index.Rgn.pack(), Stride}];
  if (!Offsets) {
    const TargetRegisterClass *RC = getRegClass({false, 4, (Lanes + 1) / 2});
    Register Lane = MF.getRegInfo().createVirtualRegister(RC);
    Offsets = MF.getRegInfo().createVirtualRegister(RC);
    Index.Rgn.VStride *= getSize(Index.Rgn.Ty) / 2;
    Index.Rgn.Ty = Type::UW;
    Control C = Control::lanes(Lanes, /*NoMask=*/true);
    Builder B(MI);
    B.build(AND, C, {Lane, Out},
            {Index, Operand::immediate(Type::UW, getInfo(MF).SIMDWidth - 1)});
    B.build(SHL, C, {Offsets, Out},
            {{Lane, In}, Operand::immediate(Type::UW, Log2_32(Stride))});
  }
  MI.getOperand(IndexOperand).setReg(Offsets);
  setRegion(MI, IndexOperand, In);
}

void Constrain::run(MachineFunction &MF) {
  unsigned NumUnshared = 0;
  for (MachineBasicBlock &MBB : MF) {
    OffsetCache Offsets;
    for (MachineInstr &MI : make_early_inc_range(MBB))
      if (MI.getOpcode() == MUL_LO || MI.getOpcode() == MUL_HI)
        alignProduct(MI, MF.getRegInfo(), NumUnshared);
      else if (MI.getOpcode() == SHUFFLE)
        scaleIndex(MI, Offsets);
  }
}
