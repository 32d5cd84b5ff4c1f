// gen-share-payloads: builds the address GRFs of block-2D messages.
//
// Messages on one surface and shape share a payload, which is built outside the
// loops that the surface does not vary in. Between two messages only the
// coordinate that differs is rewritten.

#include "Core/GenSubtarget.h"
#include "Core/GenericMessages.h"
#include "GISel/Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr LLT PayloadType = LLT::fixed_vector(8, 32);
static constexpr unsigned XDword = 5;

namespace {
/// A payload, and the coordinates that it is known to hold.
struct State {
  Register Payload;
  Register Coordinates[2];
};

/// The base, width, height and pitch registers, and the block's size.
using SurfaceKey = std::tuple<Register, Register, Register, Register, unsigned>;

class PayloadSharing {
  MachineRegisterInfo &MRI;
  const MachineLoopInfo &LI;
  MachineIRBuilder B;

  bool isInvariant(const MachineOperand &MO, const MachineLoop &L) const {
    return !L.contains(MRI.getVRegDef(MO.getReg()));
  }
  MachineLoop *findLoopToLeave(MachineInstr &MI) const;
  State buildPayload(MachineInstr &First, MachineLoop *Outside);
  void moveTo(State &S, MachineInstr &MI);
  void share(ArrayRef<MachineInstr *> Messages);

public:
  PayloadSharing(MachineFunction &MF, const MachineLoopInfo &LI)
      : MRI(MF.getRegInfo()), LI(LI), B(MF) {}
  void run(MachineBasicBlock &MBB);
};
} // namespace

/// Dword 7 of the payload.
static unsigned encodeSize(BlockShape Shape) {
  return (Shape.Width - 1) | (Shape.Height - 1) << 8 | (Shape.Count - 1) << 16;
}

MachineLoop *PayloadSharing::findLoopToLeave(MachineInstr &MI) const {
  GBlockMessage M(MI);
  MachineLoop *Outermost = nullptr;
  for (MachineLoop *L = LI.getLoopFor(MI.getParent());
       L && L->getLoopPreheader() &&
       all_of(seq(M.NumSurfaceInputs),
              [&](unsigned N) { return isInvariant(M.input(N), *L); });
       L = L->getParentLoop())
    Outermost = L;
  return Outermost;
}

State PayloadSharing::buildPayload(MachineInstr &First, MachineLoop *Outside) {
  B.setInstrAndDebugLoc(First);
  if (Outside)
    B.setInsertPt(*Outside->getLoopPreheader(),
                  Outside->getLoopPreheader()->getFirstTerminator());
  GBlockMessage M(First);
  LLT S32 = LLT::scalar(32);
  SmallVector<SrcOp, 7> Fields = {M.input(0)};
  for (unsigned N = 1; N != M.NumSurfaceInputs; ++N)
    Fields.push_back(B.buildAdd(S32, M.input(N), B.buildConstant(S32, -1)));

  State S;
  for (unsigned Axis : {0, 1}) {
    if (!Outside || isInvariant(M.coordinate(Axis), *Outside))
      S.Coordinates[Axis] = M.coordinate(Axis).getReg();
    Fields.push_back(S.Coordinates[Axis] ? S.Coordinates[Axis]
                                         : B.buildUndef(S32).getReg(0));
  }
  Fields.push_back(int64_t(encodeSize(M.getShape())));
  S.Payload =
      B.buildInstr(G_GEN_BLOCK2D_PAYLOAD, {PayloadType}, Fields).getReg(0);
  return S;
}

void PayloadSharing::moveTo(State &S, MachineInstr &MI) {
  GBlockMessage M(MI);
  B.setInstrAndDebugLoc(MI);
  for (unsigned Axis : {0, 1}) {
    Register Wanted = M.coordinate(Axis).getReg();
    if (std::exchange(S.Coordinates[Axis], Wanted) != Wanted)
      S.Payload = B.buildInstr(G_GEN_BLOCK2D_MOVE, {PayloadType},
                               {S.Payload, Wanted, int64_t(XDword + Axis)})
                      .getReg(0);
  }
  M.payload().setReg(S.Payload);
}

void PayloadSharing::share(ArrayRef<MachineInstr *> Messages) {
  MachineInstr &First = *Messages.front();
  MachineBasicBlock &MBB = *First.getParent();
  MachineLoop *Outside = findLoopToLeave(First);
  State S = buildPayload(First, Outside);

  // A loop of one block carries its payload around, rather than copy it anew.
  MachineInstrBuilder Phi;
  MachineLoop *L = LI.getLoopFor(&MBB);
  if (Outside && L->getNumBlocks() == 1) {
    for (unsigned Axis : {0, 1})
      if (S.Coordinates[Axis] !=
          GBlockMessage(*Messages.back()).coordinate(Axis).getReg())
        S.Coordinates[Axis] = Register();
    B.setInsertPt(MBB, MBB.begin());
    Phi = B.buildInstr(G_PHI, {PayloadType}, {S.Payload})
              .addMBB(L->getLoopPreheader());
    S.Payload = Phi.getReg(0);
  }
  for (MachineInstr *MI : Messages)
    moveTo(S, *MI);
  if (Phi)
    Phi.addUse(S.Payload).addMBB(&MBB);
}

void PayloadSharing::run(MachineBasicBlock &MBB) {
  MapVector<SurfaceKey, SmallVector<MachineInstr *>> Groups;
  for (MachineInstr &MI : MBB) {
    if (!isBlockMessage(MI.getOpcode()))
      continue;
    GBlockMessage M(MI);
    Groups[{M.input(0).getReg(), M.input(1).getReg(), M.input(2).getReg(),
            M.input(3).getReg(), encodeSize(M.getShape())}]
        .push_back(&MI);
  }
  for (auto &[Key, Messages] : Groups)
    share(Messages);
}

void SharePayloads::run(MachineFunction &MF) {
  PayloadSharing Sharing(MF, getAnalysis<MachineLoopInfoWrapperPass>().getLI());
  for (MachineBasicBlock &MBB : MF)
    Sharing.run(MBB);
}
