// Inserts the instructions that errata call for. The scoreboard handles those
// that concern waits, and the verifier those that forbid an operand; all are
// listed in docs/errata.md.

#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "Core/Timing.h"
#include "Emit/Passes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/Statistic.h"

#define DEBUG_TYPE "gen-workarounds"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumSeparated, "Dummy instructions put between neighbours");

using Rule = bool(const MachineInstr &Earlier, const MachineInstr &Later);

static unsigned getByteStride(Region R) { return R.VStride * getSize(R.Ty); }

/// Whether each lane of src1 lies where that of the destination does.
static bool hasFlatSrc1(const MachineInstr &MI) {
  Region Dst = getRegion(MI, 0), Src1 = getRegion(MI, 4);
  if (getControl(MI).ExecSize == 1)
    Src1.VStride = 1;
  return Dst.Offset == Src1.Offset &&
         getByteStride(Dst) == getByteStride(Src1) &&
         getByteStride(Dst) % getSize(getRegion(MI, 2).Ty) == 0;
}

static bool shareSrc1GRF(const MachineInstr &A, const MachineInstr &B) {
  if (getForm(A).getNumSources() < 2)
    return false;
  for (const RegisterAccess &First : getFootprint(A, 4))
    for (const RegisterAccess &Second : getFootprint(B, 4))
      if (First.isGRF() && First.Unit == Second.Unit)
        return true;
  return false;
}

static bool isMach(const MachineInstr &MI) {
  return MI.getOpcode() == MACH || MI.getOpcode() == MACL;
}

static bool isFlatMultiply(const MachineInstr &MI) {
  return (MI.getOpcode() == MUL || isMach(MI)) && hasFlatSrc1(MI);
}

/// Wa_18035690555: a flat multiply may be given the src1 that its neighbour
/// read.
static bool reusesStaleSrc1(const MachineInstr &Earlier,
                            const MachineInstr &Later) {
  if (!shareSrc1GRF(Earlier, Later))
    return false;
  if (isMach(Later) ? isMach(Earlier) : Earlier.getOpcode() == MUL)
    return !hasFlatSrc1(Earlier) || getRegion(Earlier, 4).isScalar();
  return isMach(Later) && Earlier.getOpcode() != MUL;
}

/// On Xe-HPC these take their sources over another bus than other float code.
static bool takesSideBus(const MachineInstr &MI) {
  Gen::Type Dst = getRegion(MI, 0).Ty, Source = getRegion(MI, 2).Ty;
  if (Dst == Gen::Type::F && Source == Gen::Type::DF)
    return true;
  return (MI.getOpcode() == MOV || MI.getOpcode() == SEL) &&
         Dst == Gen::Type::HF && Source == Gen::Type::HF &&
         !getControl(MI).Saturate &&
         none_of(getRegionOperands(MI), [&](unsigned Index) {
           return getRegion(MI, Index).hasModifier();
         });
}

static bool switchesBus(const MachineInstr &Earlier,
                        const MachineInstr &Later) {
  if (takesSideBus(Earlier) == takesSideBus(Later))
    return false;
  unsigned Shared = std::min(getForm(Earlier).getNumSources(),
                             getForm(Later).getNumSources());
  return any_of(seq(Shared), [&](unsigned N) {
    unsigned Index = getForm(Later).source(N);
    return overlap(getFootprint(Earlier, Index), getFootprint(Later, Index));
  });
}

static bool isInIntegerPipe(const MachineInstr &MI) {
  return getPipe(MI) == Pipe::Int;
}

static bool isFloatArithmetic(const MachineInstr &MI) {
  return getPipe(MI) && !isInIntegerPipe(MI);
}

static bool writesFloats(const MachineInstr &MI) {
  return isFloatArithmetic(MI) ||
         (MI.getOpcode() == DPAS && isFloat(getRegion(MI, 0).Ty));
}

using Filter = function_ref<bool(const MachineInstr &)>;
using LastInBlocks = DenseMap<const MachineBasicBlock *, const MachineInstr *>;

/// Whether some path leads to \p First, the first of its pipe in a block,
/// from an instruction that clashes with it. A long search assumes so.
static bool clashesAcrossBlocks(const MachineInstr &First,
                                const LastInBlocks &Last, Rule Clash) {
  constexpr unsigned MaxBlocks = 256;
  SmallSetVector<const MachineBasicBlock *, 8> Blocks;
  Blocks.insert_range(First.getParent()->predecessors());
  for (unsigned Next = 0; Next != Blocks.size(); ++Next) {
    const MachineInstr *Earlier = Last.lookup(Blocks[Next]);
    if (Next == MaxBlocks || (Earlier && Clash(*Earlier, First)))
      return true;
    if (!Earlier)
      Blocks.insert_range(Blocks[Next]->predecessors());
  }
  return false;
}

/// Puts \p Separate between neighbours among the \p IsMember that \p Clash:
/// those in layout order, which Intel's compiler takes, and those that a jump
/// brings together. The later one must be \p Exposed.
static void separate(MachineFunction &MF, Filter IsMember, Filter Exposed,
                     Rule Clash, function_ref<void(Builder)> Separate) {
  SmallVector<MachineInstr *> Members;
  LastInBlocks Last;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (IsMember(MI)) {
        Members.push_back(&MI);
        Last[&MBB] = &MI;
      }

  const MachineInstr *Earlier = nullptr;
  for (MachineInstr *MI : Members) {
    bool IsFirst = !Earlier || Earlier->getParent() != MI->getParent();
    if (Exposed(*MI) && ((Earlier && Clash(*Earlier, *MI)) ||
                         (IsFirst && clashesAcrossBlocks(*MI, Last, Clash)))) {
      LLVM_DEBUG(dbgs() << "Separating " << *MI);
      ++NumSeparated;
      Separate(Builder(*MI));
    }
    Earlier = MI;
  }
}

static void buildIntegerDummy(Builder B) {
  B.build(ADD, Control::scalar(), Operand::null(Gen::Type::UW),
          {{R0, Region::scalar(Gen::Type::UW)},
           Operand::immediate(Gen::Type::UW, 0)});
}

/// The result goes to an accumulator that nothing else uses.
static void buildFloatDummy(Builder B) {
  Operand Source(R0, Region::strided(Gen::Type::F, 1));
  Control C = Control::lanes(4, /*NoMask=*/true);
  C.Cond = Condition::EQ;
  B.build(CSEL, C, {ACC1, Source.Rgn}, {Source, Source, Source});
}

/// Wa_14021891663: a typed fence that flushes is issued twice.
static void repeatTypedFences(MachineFunction &MF) {
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      if (getForm(MI).isSend() && isFence(MI) && getSFID(MI) == SFID::TGM &&
          FenceDescriptor::decode(getDescriptor(MI)).Action !=
              FenceAction::None)
        MBB.insert(MI, MF.CloneMachineInstr(&MI));
}

/// Xe-HPC sets up the execution mask while the first instruction runs.
static void startWithNoMask(MachineBasicBlock &Entry) {
  if (Entry.empty() || !getForm(Entry.front()).hasDst() ||
      !getControl(Entry.front()).NoMask)
    buildIntegerDummy(Builder(Entry, Entry.begin()));
}

void ApplyWorkarounds::run(MachineFunction &MF) {
  const Device &D = getDevice(MF);
  if (D.has(Erratum::StaleSrc1))
    separate(MF, isInIntegerPipe, isFlatMultiply, reusesStaleSrc1,
             buildIntegerDummy);
  if (D.has(Erratum::UnreliableTypedFlush))
    repeatTypedFences(MF);
  if (D.has(Erratum::FloatBusSwitch))
    // Intel's compiler counts a dpas as a neighbour, though it has its own
    // pipe.
    for (auto *IsMember : {isFloatArithmetic, writesFloats})
      separate(MF, IsMember, IsMember, switchesBus, buildFloatDummy);
  if (D.has(Erratum::LateExecutionMask)) {
    startWithNoMask(MF.front());
    if (MachineBasicBlock *Second = getInfo(MF).SecondEntry)
      startWithNoMask(*Second);
  }
  // A valid instruction follows the end of the thread.
  MachineBasicBlock &Last = MF.back();
  if (D.has(Erratum::FetchAfterEnd) && !Last.empty() &&
      getForm(Last.back()).isSend())
    Builder(Last, Last.end()).build(NOP, Control::lanes(1), Operand(), {});
}
