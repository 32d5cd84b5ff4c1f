// Keeps short-lived floats in accumulators, which lie in no bank, take no GRF,
// and have their result sooner. The order of the block is fixed by now, so this
// only picks the most lifetimes that fit.
//
// acc0 is left to the integer products, which are expanded later.

#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "Sched/Passes.h"
#include "llvm/ADT/Statistic.h"

#define DEBUG_TYPE "gen-use-accumulators"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumAccumulated, "Values kept in an accumulator");

/// Those that a thread has with any size of register file.
static constexpr unsigned NumAccumulators = 4;
/// In instructions. A longer lifetime costs the later scheduler more than it
/// gains.
static constexpr unsigned MaxLifetime = 3;

static bool isPackedFloat(Region R, unsigned GRFBytes) {
  return R.Ty == Gen::Type::F && R.VStride == 1 && R.Width == 1 &&
         R.Offset % GRFBytes == 0;
}

/// Whether \p MI is float arithmetic on the kernel's lanes, which vISA's
/// canDstBeAcc and canSrcBeAcc accept.
static bool takesAccumulators(const MachineInstr &MI) {
  Form F = getForm(MI);
  if (!F.takesAccumulators())
    return false;
  Control C = getControl(MI);
  return !C.NoMask && C.ExecSize == getInfo(*MI.getMF()).SIMDWidth &&
         isPackedFloat(getRegion(MI, 0), getGRFBytes(MI)) &&
         all_of(getRegionOperands(MI), [&](unsigned Index) {
           Region R = getRegion(MI, Index);
           return R.Ty == Gen::Type::F && R.Mode == Addressing::Direct;
         });
}

static bool canWriteAccumulator(const MachineInstr &MI) {
  if (!takesAccumulators(MI) || MI.getOpcode() == CMP)
    return false;
  const MachineOperand &Dst = MI.getOperand(0);
  // A sel writes every lane, whatever its predicate or condition.
  return Dst.getReg().isVirtual() && !Dst.isTied() &&
         !getRegion(MI, 0).Offset &&
         (MI.getOpcode() == SEL ||
          (!getPredicate(MI) && getControl(MI).Cond == Condition::None));
}

static bool canReadAccumulator(const MachineOperand &Use) {
  const MachineInstr &MI = *Use.getParent();
  if (Use.isImplicit() || !takesAccumulators(MI))
    return false;
  Region R = getRegion(MI, Use.getOperandNo());
  return isPackedFloat(R, getGRFBytes(MI)) && !R.Offset;
}

namespace {
struct Lifetime {
  Register Reg;
  unsigned Def, LastUse;
};
} // namespace

static SmallVector<Lifetime> findLifetimes(MachineBasicBlock &MBB) {
  const MachineRegisterInfo &MRI = MBB.getParent()->getRegInfo();
  SmallVector<Lifetime> Lifetimes;
  SmallDenseMap<Register, unsigned> Indices;
  for (auto [Position, MI] : enumerate(MBB)) {
    if (!takesAccumulators(MI))
      continue;
    for (const MachineOperand &Use : MI.all_uses())
      if (auto It = Indices.find(Use.getReg()); It != Indices.end())
        Lifetimes[It->second].LastUse = Position;
    Register Reg = MI.getOperand(0).getReg();
    if (!canWriteAccumulator(MI) || MRI.use_empty(Reg) ||
        !all_of(MRI.use_operands(Reg), [&](const MachineOperand &Use) {
          return Use.getParent()->getParent() == &MBB &&
                 canReadAccumulator(Use);
        }))
      continue;
    Indices[Reg] = Lifetimes.size();
    Lifetimes.push_back({Reg, unsigned(Position), 0});
  }
  erase_if(Lifetimes,
           [](const Lifetime &L) { return L.LastUse - L.Def > MaxLifetime; });
  return Lifetimes;
}

void UseAccumulators::run(MachineFunction &MF) {
  const Device &D = getDevice(MF);
  if (!D.has(Feature::FloatAccumulators))
    return;
  // At SIMD32 a value takes an aligned pair.
  unsigned Span = getInfo(MF).SIMDWidth * sizeof(float) / D.GRFBytes;
  for (MachineBasicBlock &MBB : MF) {
    SmallVector<Lifetime> Lifetimes = findLifetimes(MBB);
    sort(Lifetimes, [](const Lifetime &A, const Lifetime &B) {
      return std::pair(A.LastUse, B.Def) < std::pair(B.LastUse, A.Def);
    });
    std::array<unsigned, NumAccumulators> FreeFrom{};
    for (const Lifetime &L : Lifetimes) {
      // The one that was in use last wastes the least.
      unsigned Best = 0;
      for (unsigned N = Span; N != NumAccumulators; N += Span)
        if (FreeFrom[N] <= L.Def && (!Best || FreeFrom[N] > FreeFrom[Best]))
          Best = N;
      if (!Best)
        continue;
      FreeFrom[Best] = L.LastUse;
      MF.getRegInfo().replaceRegWith(L.Reg, ACC0 + Best);
      ++NumAccumulated;
    }
  }
}
