// Matches the integer rules of GenCombines.td, which sketches each of them.

#include "GISel/IntegerRules.h"
#include "Base/Opcodes.h"
#include "llvm/CodeGen/GlobalISel/GISelValueTracking.h"
#include "llvm/CodeGen/GlobalISel/MIPatternMatch.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::MIPatternMatch;

static constexpr LLT S32 = LLT::scalar(32), S64 = LLT::scalar(64);

bool IntegerRules::matchHighProduct(MachineInstr &MI, BuildFnTy &Build) const {
  auto [Dst, DstTy, Shift, ShiftTy] = MI.getFirst2RegLLTs();
  Register LHS, RHS;
  auto Product = m_OneNonDBGUse(m_GMul(m_Reg(LHS), m_Reg(RHS)));
  if (DstTy != S32 || ShiftTy != S64 ||
      !mi_match(Shift, MRI,
                m_any_of(m_GLShr(Product, m_SpecificICst(32)),
                         m_GAShr(Product, m_SpecificICst(32)))))
    return false;
  bool Unsigned = VT.getKnownBits(LHS).countMaxActiveBits() <= 32 &&
                  VT.getKnownBits(RHS).countMaxActiveBits() <= 32;
  if (!Unsigned &&
      (VT.computeNumSignBits(LHS) <= 32 || VT.computeNumSignBits(RHS) <= 32))
    return false;
  Build = [=, Dst = Dst](MachineIRBuilder &B) {
    B.buildInstr(Unsigned ? G_UMULH : G_SMULH, {Dst},
                 {B.buildTrunc(S32, LHS), B.buildTrunc(S32, RHS)});
  };
  return true;
}

bool IntegerRules::matchWideOr(MachineInstr &MI, BuildFnTy &Build) const {
  Register Dst = MI.getOperand(0).getReg();
  if (MRI.getType(Dst) != S64 || !MI.getFlag(MachineInstr::Disjoint))
    return false;
  Build = [=, &MI](MachineIRBuilder &B) {
    B.buildAdd(Dst, MI.getOperand(1), MI.getOperand(2));
  };
  return true;
}

bool IntegerRules::matchHalves(MachineInstr &MI, BuildFnTy &Build) const {
  Register Dst = MI.getOperand(0).getReg(), Low, High;
  if (MRI.getType(Dst) != S64 ||
      !mi_match(Dst, MRI,
                m_GOr(m_GShl(m_Reg(High), m_SpecificICst(32)),
                      m_GZExt(m_Reg(Low)))) ||
      MRI.getType(Low) != S32)
    return false;
  Build = [=](MachineIRBuilder &B) {
    B.buildMergeLikeInstr(Dst, {Low, B.buildTrunc(S32, High).getReg(0)});
  };
  return true;
}

bool IntegerRules::matchSub(MachineInstr &MI, BuildFnTy &Build) const {
  Register Dst = MI.getOperand(0).getReg();
  if (mi_match(Dst, MRI, m_Neg(m_Reg())))
    return false;
  Build = [=, &MI](MachineIRBuilder &B) {
    B.buildAdd(Dst, MI.getOperand(1),
               B.buildNeg(MRI.getType(Dst), MI.getOperand(2)));
  };
  return true;
}

bool IntegerRules::matchWordProduct(MachineInstr &MI, BuildFnTy &Build) const {
  Register Dst = MI.getOperand(0).getReg();
  for (unsigned Index : {2, 1}) {
    Register Word = MI.getOperand(Index).getReg();
    Register Other = MI.getOperand(3 - Index).getReg();
    bool Unsigned = VT.getKnownBits(Word).countMaxActiveBits() <= 16;
    if (!Unsigned && VT.computeNumSignBits(Word) <= 16)
      continue;
    Build = [=](MachineIRBuilder &B) {
      B.buildInstr(Unsigned ? G_GEN_MUL_U16 : G_GEN_MUL_S16, {Dst},
                   {Other, Word});
    };
    return true;
  }
  return false;
}

bool IntegerRules::matchScaledAddend(MachineInstr &MI, BuildFnTy &Build) const {
  Register Dst = MI.getOperand(0).getReg(), Source;
  int64_t Amount;
  if (MRI.getType(Dst) != S32 ||
      !mi_match(Dst, MRI,
                m_OneNonDBGUse(m_GShl(m_Reg(Source), m_ICst(Amount)))) ||
      !isUInt<4>(Amount))
    return false;
  const MachineInstr &User = *MRI.use_instr_nodbg_begin(Dst);
  if (User.getOpcode() != G_ADD || User.getParent() != MI.getParent())
    return false;
  Build = [=](MachineIRBuilder &B) {
    B.buildInstr(G_GEN_MUL_U16, {Dst},
                 {Source, B.buildConstant(S32, 1 << Amount)});
  };
  return true;
}

bool IntegerRules::matchShiftedHalves(MachineInstr &MI,
                                      BuildFnTy &Build) const {
  Register Low = MI.getOperand(0).getReg(), High = MI.getOperand(1).getReg();
  const MachineInstr &Shift = *MRI.getVRegDef(MI.getOperand(2).getReg());
  unsigned Opcode = Shift.getOpcode();
  int64_t Amount;
  if (!is_contained({G_SHL, G_LSHR, G_ASHR}, Opcode) ||
      !mi_match(Shift.getOperand(2).getReg(), MRI, m_ICst(Amount)) ||
      Amount < 32 || Amount > 63)
    return false;
  Build = [=, &Shift](MachineIRBuilder &B) {
    bool Left = Opcode == G_SHL;
    Register Half = B.buildUnmerge(S32, Shift.getOperand(1)).getReg(!Left);
    B.buildInstr(Opcode, {Left ? High : Low},
                 {Half, B.buildConstant(S32, Amount - 32)});
    if (Opcode == G_ASHR)
      B.buildAShr(High, Half, B.buildConstant(S32, 31));
    else
      B.buildConstant(Left ? Low : High, 0);
  };
  return true;
}
