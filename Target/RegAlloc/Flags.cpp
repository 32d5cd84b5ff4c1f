// Assigns the flag registers, one block at a time.
//
// When they run out, the flag whose next use is farthest away moves to a
// uniform dword (Belady's rule). A new value takes the flag that has been idle
// longest, which leaves the scheduler the most freedom.

#include "Base/Diagnostics.h"
#include "Core/GenMachineFunctionInfo.h"
#include "RegAlloc/Passes.h"
#include "RegAlloc/Steps.h"
#include "llvm/ADT/Statistic.h"

#define DEBUG_TYPE "gen-allocate-flags"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumSaved, "Flags saved in a GRF");

namespace {
class FlagAllocator {
public:
  explicit FlagAllocator(MachineFunction &MF);

  /// Fails if a flag comes from another block.
  bool allocate(MachineBasicBlock &MBB);

private:
  struct Value {
    /// The positions of the uses still to come, last first.
    SmallVector<unsigned, 2> Uses;
    /// The dword that holds a copy.
    Register Saved;
  };
  struct Flag {
    MCRegister Reg;
    Register Holds;
    /// The last position that used it. The current one's flags must stay.
    unsigned Touched = 0;
  };

  SmallVector<MachineOperand *, 4> getFlagOperands(MachineInstr &MI) const;
  void move(MachineInstr &Before, Register To, Register From) const;
  Flag *find(Register Reg);
  Flag &take(MachineInstr &MI, Register For);
  void allocate(MachineInstr &MI, ArrayRef<MachineOperand *> Operands);

  MachineRegisterInfo &MRI;
  Gen::Type FlagType;
  SmallVector<Flag, 8> Flags;
  DenseMap<Register, Value> Values;
  unsigned Position = 0;
};
} // namespace

FlagAllocator::FlagAllocator(MachineFunction &MF) : MRI(MF.getRegInfo()) {
  bool IsWide = getInfo(MF).SIMDWidth == 32;
  FlagType = IsWide ? Gen::Type::UD : Gen::Type::UW;
  for (MCRegister Reg : {F0_0, F1_0, F2_0, F3_0, F0_1, F1_1, F2_1, F3_1})
    Flags.push_back({Reg, Register()});
  if (IsWide)
    Flags.truncate(4);
}

SmallVector<MachineOperand *, 4>
FlagAllocator::getFlagOperands(MachineInstr &MI) const {
  SmallVector<MachineOperand *, 4> Operands;
  for (MachineOperand &MO : MI.operands())
    if (MO.isReg() && MO.getReg().isVirtual() && isFlag(MO.getReg(), MRI))
      Operands.push_back(&MO);
  return Operands;
}

void FlagAllocator::move(MachineInstr &Before, Register To,
                         Register From) const {
  Builder(Before).build(MOV, Control::scalar(),
                        {To, Region::strided(FlagType, 1)},
                        {{From, Region::scalar(FlagType)}});
}

FlagAllocator::Flag *FlagAllocator::find(Register Reg) {
  Flag *Found = find_if(Flags, [&](const Flag &F) { return F.Holds == Reg; });
  return Found == Flags.end() ? nullptr : Found;
}

FlagAllocator::Flag &FlagAllocator::take(MachineInstr &MI, Register For) {
  Flag &Best = *max_element(Flags, [&](const Flag &A, const Flag &B) {
    auto GetRank = [&](const Flag &F) {
      unsigned NextUse = F.Touched == Position ? 0
                         : F.Holds             ? Values[F.Holds].Uses.back()
                                               : ~0u;
      return std::pair(NextUse, ~F.Touched);
    };
    return GetRank(A) < GetRank(B);
  });
  assert(Best.Touched != Position && "an instruction needs every flag");
  if (Best.Holds && !Values[Best.Holds].Saved) {
    Register Saved = MRI.createVirtualRegister(&Uniform32RegClass);
    ++NumSaved;
    Values[Best.Holds].Saved = Saved;
    move(MI, Saved, Best.Reg);
  }
  Best.Holds = For;
  Best.Touched = Position;
  return Best;
}

/// The use that must have the same register as \p Def, if any.
static const MachineOperand *getPartner(const MachineOperand &Def) {
  const MachineInstr &MI = *Def.getParent();
  // See keepRest. Uses have their registers by now.
  for (const MachineOperand &MO : MI.implicit_operands())
    if (FlagRegClass.contains(MO.getReg()))
      return &MO;
  Form F = getForm(MI);
  if (F.hasRegions() && Def.getOperandNo() == F.condFlag() && getPredicate(MI))
    return &MI.getOperand(F.predicate());
  return nullptr;
}

void FlagAllocator::allocate(MachineInstr &MI,
                             ArrayRef<MachineOperand *> Operands) {
  for (MachineOperand *MO : Operands)
    if (Flag *F = find(MO->getReg()))
      F->Touched = Position;
  for (MachineOperand *MO : Operands) {
    if (MO->isDef())
      continue;
    Register Reg = MO->getReg();
    if (!find(Reg))
      move(MI, take(MI, Reg).Reg, Values[Reg].Saved);
    Values[Reg].Uses.pop_back();
    MO->setReg(find(Reg)->Reg);
  }

  for (MachineOperand *MO : Operands) {
    if (!MO->isDef())
      continue;
    const MachineOperand *Partner = getPartner(*MO);
    if (!Partner) {
      MO->setReg(take(MI, MO->getReg()).Reg);
      continue;
    }
    Flag &Shared = *find_if(
        Flags, [&](const Flag &F) { return Partner->getReg() == F.Reg; });
    const Value &Old = Values[Shared.Holds];
    if (!Old.Uses.empty() && !Old.Saved)
      move(MI, take(MI, Shared.Holds).Reg, Shared.Reg);
    Shared.Holds = MO->getReg();
    MO->setReg(Shared.Reg);
    if (Partner->isImplicit()) {
      MI.removeOperand(Partner->getOperandNo());
      break;
    }
  }

  for (Flag &F : Flags)
    if (F.Holds && Values[F.Holds].Uses.empty())
      F.Holds = Register();
  if (MI.isCopy())
    move(MI, MI.getOperand(0).getReg(), MI.getOperand(1).getReg());
  if (MI.isCopy() || MI.isImplicitDef())
    MI.eraseFromParent();
}

bool FlagAllocator::allocate(MachineBasicBlock &MBB) {
  SmallVector<MachineInstr *> Users;
  for (MachineInstr &MI : MBB)
    if (!getFlagOperands(MI).empty())
      Users.push_back(&MI);

  Values.clear();
  for (unsigned N = Users.size(); N != 0; --N)
    for (const MachineOperand *MO : getFlagOperands(*Users[N - 1])) {
      const MachineInstr *Def = MRI.getVRegDef(MO->getReg());
      if (!Def || Def->isPHI() || Def->getParent() != &MBB)
        return false;
      Value &V = Values[MO->getReg()];
      if (MO->isUse())
        V.Uses.push_back(N);
    }

  for (MachineInstr *MI : Users) {
    ++Position;
    allocate(*MI, getFlagOperands(*MI));
  }
  return true;
}

void AllocateFlags::run(MachineFunction &MF) {
  FlagAllocator Allocator(MF);
  for (MachineBasicBlock &MBB : MF)
    if (!Allocator.allocate(MBB))
      return reportError(MF.getFunction(), "a flag is live across blocks");
}
