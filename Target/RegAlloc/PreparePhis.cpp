// Rearranges SSA code so that more of the copies for phis coalesce.

#include "Core/GenSubtarget.h"
#include "RegAlloc/Passes.h"
#include "RegAlloc/Steps.h"
#include "llvm/ADT/EquivalenceClasses.h"

using namespace llvm;
using namespace llvm::Gen;

static auto getIncoming(MachineInstr &Phi) {
  return make_filter_range(Phi.uses(),
                           [](MachineOperand &MO) { return MO.isReg(); });
}

/// Whether only its virtual registers decide where \p MI may stand.
static bool isMovable(const MachineInstr &MI) {
  return !MI.isPHI() && !MI.isTerminator() && !MI.hasUnmodeledSideEffects() &&
         all_of(MI.operands(), [&](const MachineOperand &MO) {
           return !MO.isReg() || !MO.getReg().isPhysical() ||
                  MO.getReg() == NULLREG ||
                  isReservedGRF(MO.getReg(), *MI.getMF());
         });
}

/// Moves \p Update, which computes the next value of \p Old, and what depends
/// on it, below the last use of \p Old. The two can then share a register.
static void sinkUpdate(MachineInstr &Update, Register Old) {
  // This bounds the time, and the lifetimes that grow in return.
  constexpr unsigned MaxDistance = 64, MaxSunk = 4;
  MachineBasicBlock &MBB = *Update.getParent();
  SmallVector<MachineInstr *> Sunk = {&Update};
  MachineInstr *LastUse = nullptr;
  size_t NumBefore = 0;
  unsigned Distance = 0;
  for (MachineInstr &MI :
       make_range(std::next(Update.getIterator()), MBB.instr_end())) {
    bool Depends = any_of(MI.all_uses(), [&](const MachineOperand &Use) {
      return Use.getReg().isVirtual() &&
             any_of(Sunk, [&](const MachineInstr *Def) {
               return Def->definesRegister(Use.getReg(), nullptr);
             });
    });
    if (Depends)
      Sunk.push_back(&MI);
    if (MI.readsVirtualRegister(Old)) {
      if (Depends)
        return;
      LastUse = &MI;
      NumBefore = Sunk.size();
    }
    if (++Distance == MaxDistance || Sunk.size() > 2 * MaxSunk)
      break;
  }
  Sunk.truncate(NumBefore);
  if (!LastUse || NumBefore > MaxSunk ||
      !all_of(make_pointee_range(Sunk), isMovable))
    return;
  for (MachineInstr *MI : reverse(Sunk))
    MBB.insertAfter(LastUse, MI->removeFromParent());
}

/// A loop's variable often gets the same constant on the way into the loop and
/// on the way around it. One move before the branch serves both.
static bool shareConstant(MachineInstr &Kept, MachineInstr &Other) {
  MachineRegisterInfo &MRI = Kept.getMF()->getRegInfo();
  MachineBasicBlock *Fork = Other.getParent()->getSinglePredecessor();
  if (!Fork || !Kept.isIdenticalTo(Other, MachineInstr::IgnoreVRegDefs))
    return false;
  if (Fork == Kept.getParent()->getSinglePredecessor())
    Fork->insert(Fork->getFirstTerminator(), Kept.removeFromParent());
  else if (Fork != Kept.getParent())
    return false;
  Register Replaced = Other.getOperand(0).getReg();
  Other.eraseFromParent();
  MRI.replaceRegWith(Replaced, Kept.getOperand(0).getReg());
  return true;
}

void PreparePhis::run(MachineFunction &MF) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  EquivalenceClasses<unsigned> Families;
  for (MachineBasicBlock &MBB : MF)
    // The instruction after the phis may move.
    for (MachineInstr *Phi : to_vector(make_pointer_range(MBB.phis())))
      for (MachineOperand &MO : getIncoming(*Phi)) {
        Register Result = Phi->getOperand(0).getReg();
        Families.unionSets(Result, MO.getReg());
        MachineInstr *Def = MRI.getVRegDef(MO.getReg());
        if (Def && !Def->isPHI() &&
            Def->getParent()->getNumber() >= MBB.getNumber())
          sinkUpdate(*Def, Result);
      }

  // The latest constant of each family.
  DenseMap<unsigned, MachineInstr *> Constants;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB)) {
      Register Reg =
          MI.getOpcode() == MOV ? MI.getOperand(0).getReg() : Register();
      if (!Families.contains(Reg) || !getConstantDef(Reg, MRI))
        continue;
      MachineInstr *&Latest = Constants[Families.getLeaderValue(Reg)];
      if (!Latest || Latest->getParent() == &MBB || !shareConstant(*Latest, MI))
        Latest = &MI;
    }
}
