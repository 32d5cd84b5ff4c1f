// Which generic instructions selection takes, and how the others become those.
//
// Integer arithmetic is 32 bits wide, but for 64-bit additions, shifts and
// rotations, and logic on their results. Half has its own arithmetic, and goes
// through float for everything else.

#include "llvm/CodeGen/GlobalISel/LegalizerInfo.h"
#include "Base/Intrinsics.h"
#include "GISel/GISel.h"
#include "llvm/CodeGen/GlobalISel/GISelValueTracking.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/LegalizerHelper.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"

using namespace llvm;
using namespace llvm::TargetOpcode;

static constexpr LLT S1 = LLT::scalar(1), S8 = LLT::scalar(8),
                     S16 = LLT::scalar(16), S32 = LLT::scalar(32),
                     S64 = LLT::scalar(64);

namespace {
class GenLegalizerInfo final : public LegalizerInfo {
  void addIntegerRules();
  void addFloatRules();
  void addStructuralRules();

public:
  GenLegalizerInfo() {
    addIntegerRules();
    addFloatRules();
    addStructuralRules();
    getLegacyLegalizerInfo().computeTables();
  }
  bool legalizeCustom(LegalizerHelper &Helper, MachineInstr &MI,
                      LostDebugLocObserver &) const override;
};

/// Expands one instruction.
class Expander {
  MachineIRBuilder &B;
  GISelValueTracking &VT;
  MachineInstr &MI;

  Register getReg(unsigned Index) const {
    return MI.getOperand(Index).getReg();
  }
  std::pair<Register, Register> split(Register Wide);
  Register buildProduct(Register LHS, Register RHS, bool Signed);
  Register buildSwap(Register Dword);

public:
  Expander(LegalizerHelper &Helper, MachineInstr &MI)
      : B(Helper.MIRBuilder), VT(*Helper.getValueTracking()), MI(MI) {}

  void multiply();
  void multiplyHigh();
  void compare();
  void compareFloats();
  void reverse();
  void countTrailingZeros();
};
} // namespace

void GenLegalizerInfo::addIntegerRules() {
  getActionDefinitionsBuilder({G_ADD, G_SUB})
      .legalFor({S32, S64})
      .widenScalarToNextPow2(0, 32)
      .minScalar(0, S32);
  getActionDefinitionsBuilder({G_AND, G_OR, G_XOR})
      .legalFor({S1, S32})
      .customFor({S64})
      .clampScalar(0, S32, S32);
  getActionDefinitionsBuilder({G_SHL, G_LSHR, G_ASHR})
      .legalFor({{S32, S32}, {S64, S32}})
      .clampScalar(1, S32, S32)
      .minScalar(0, S32);
  getActionDefinitionsBuilder(G_MUL).legalFor({S32}).customFor({S64}).minScalar(
      0, S32);
  getActionDefinitionsBuilder({G_UMULH, G_SMULH})
      .legalFor({S32})
      .customFor({S64})
      .lower();
  getActionDefinitionsBuilder({G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_ABS})
      .legalFor({S32})
      .minScalar(0, S32)
      .lower();
  getActionDefinitionsBuilder({G_UADDSAT, G_SADDSAT})
      .legalFor({S32})
      .minScalar(0, S32)
      .lower();
  getActionDefinitionsBuilder({G_USUBSAT, G_SSUBSAT}).minScalar(0, S32).lower();
  getActionDefinitionsBuilder(
      {G_UADDO, G_USUBO, G_SADDO, G_SSUBO, G_UADDE, G_USUBE, G_FSHL, G_FSHR})
      .lower();
  getActionDefinitionsBuilder({G_ROTL, G_ROTR})
      .legalFor({{S32, S32}, {S64, S32}})
      .customFor({{S64, S64}})
      .lower();

  getActionDefinitionsBuilder({G_CTLZ, G_CTPOP, G_CTTZ_ZERO_UNDEF})
      .legalFor({{S32, S32}})
      .clampScalar(0, S32, S32)
      .clampScalar(1, S32, S32);
  getActionDefinitionsBuilder(G_CTTZ)
      .customFor({{S32, S32}})
      .clampScalar(0, S32, S32)
      .clampScalar(1, S32, S32);
  getActionDefinitionsBuilder(G_CTLZ_ZERO_UNDEF).lower();
  getActionDefinitionsBuilder(G_BITREVERSE)
      .legalFor({S32})
      .customFor({S64})
      .minScalar(0, S32);
  getActionDefinitionsBuilder(G_BSWAP).customFor({S32, S64}).minScalar(0, S32);

  getActionDefinitionsBuilder(G_ICMP)
      .legalFor({{S1, S32}})
      .customFor({{S1, S64}})
      .minScalar(1, S32);
  getActionDefinitionsBuilder(G_SEXT_INREG).minScalar(0, S32).custom();
}

void GenLegalizerInfo::addFloatRules() {
  getActionDefinitionsBuilder(
      {G_FADD, G_FMUL, G_FMA, G_FNEG, G_FABS, G_FMINNUM, G_FMAXNUM})
      .legalFor({S16, S32, S64});
  getActionDefinitionsBuilder({G_FSUB, G_FCOPYSIGN}).lower();
  getActionDefinitionsBuilder(G_FCANONICALIZE).custom();
  getActionDefinitionsBuilder(
      {G_FFLOOR, G_FCEIL, G_FRINT, G_INTRINSIC_TRUNC, G_INTRINSIC_ROUNDEVEN})
      .legalFor({S32})
      .minScalar(0, S32);
  getActionDefinitionsBuilder(G_FCMP).custom();

  // Half converts directly to float alone: to integers it cannot everywhere.
  getActionDefinitionsBuilder(G_FPEXT).customFor({{S64, S16}}).alwaysLegal();
  getActionDefinitionsBuilder(G_FPTRUNC).legalFor({{S16, S32}, {S32, S64}});
  getActionDefinitionsBuilder({G_FPTOSI, G_FPTOUI, G_FPTOSI_SAT, G_FPTOUI_SAT})
      .legalForCartesianProduct({S32, S64}, {S32, S64})
      .minScalar(1, S32)
      .minScalar(0, S32);
  getActionDefinitionsBuilder({G_SITOFP, G_UITOFP})
      .legalForCartesianProduct({S16, S32, S64}, {S32, S64})
      .minScalar(1, S32);
}

void GenLegalizerInfo::addStructuralRules() {
  auto IsScalar = [](unsigned Index) {
    return LegalityPredicates::typeInSet(Index, {S1, S8, S16, S32, S64});
  };
  getActionDefinitionsBuilder(
      {G_CONSTANT, G_FCONSTANT, G_FREEZE, G_SELECT, G_BRCOND})
      .legalIf(IsScalar(0));
  getActionDefinitionsBuilder({G_TRUNC, G_ZEXT, G_SEXT, G_ANYEXT})
      .legalIf(LegalityPredicates::all(IsScalar(0), IsScalar(1)));
  getActionDefinitionsBuilder(G_MERGE_VALUES).legalFor({{S64, S32}});
  getActionDefinitionsBuilder(G_UNMERGE_VALUES).legalFor({{S32, S64}});
  getActionDefinitionsBuilder({G_IMPLICIT_DEF, G_PHI, G_BR, G_BUILD_VECTOR,
                               G_EXTRACT_VECTOR_ELT, G_GLOBAL_VALUE,
                               G_CONSTANT_FOLD_BARRIER})
      .alwaysLegal();
  getActionDefinitionsBuilder(G_PTRTOINT)
      .legalIf(LegalityPredicates::typeIs(0, S64))
      .minScalar(0, S64);
}

std::pair<Register, Register> Expander::split(Register Wide) {
  auto Halves = B.buildUnmerge(S32, Wide);
  return {Halves.getReg(0), Halves.getReg(1)};
}

/// The 64-bit product of two dwords.
Register Expander::buildProduct(Register LHS, Register RHS, bool Signed) {
  auto Low = B.buildMul(S32, LHS, RHS);
  auto High = B.buildInstr(Signed ? G_SMULH : G_UMULH, {S32}, {LHS, RHS});
  return B.buildMergeLikeInstr(S64, {Low, High}).getReg(0);
}

void Expander::multiply() {
  Register LHS = getReg(1), RHS = getReg(2);
  auto [LHSLow, LHSHigh] = split(LHS);
  auto [RHSLow, RHSHigh] = split(RHS);
  if (VT.computeNumSignBits(LHS) > 32 && VT.computeNumSignBits(RHS) > 32) {
    B.buildCopy(getReg(0), buildProduct(LHSLow, RHSLow, /*Signed=*/true));
    return;
  }
  auto Low = B.buildMul(S32, LHSLow, RHSLow);
  auto High = B.buildUMulH(S32, LHSLow, RHSLow);
  if (VT.getKnownBits(LHS).countMaxActiveBits() > 32)
    High = B.buildAdd(S32, High, B.buildMul(S32, LHSHigh, RHSLow));
  if (VT.getKnownBits(RHS).countMaxActiveBits() > 32)
    High = B.buildAdd(S32, High, B.buildMul(S32, LHSLow, RHSHigh));
  B.buildMergeLikeInstr(getReg(0), {Low, High});
}

void Expander::multiplyHigh() {
  Register LHS = getReg(1), RHS = getReg(2);
  auto [A0, A1] = split(LHS);
  auto [B0, B1] = split(RHS);
  auto AddDword = [&](Register Wide, Register Dword) {
    return B.buildAdd(S64, Wide, B.buildZExt(S64, Dword)).getReg(0);
  };
  // Schoolbook multiplication; none of these sums overflows.
  auto [Mid0, Mid1] = split(AddDword(buildProduct(A1, B0, false),
                                     B.buildUMulH(S32, A0, B0).getReg(0)));
  Register Carry = split(AddDword(buildProduct(A0, B1, false), Mid0)).second;
  Register High = AddDword(AddDword(buildProduct(A1, B1, false), Mid1), Carry);

  // A negative operand was read as 2^64 too large.
  if (MI.getOpcode() == G_SMULH)
    for (auto [Sign, Other] : {std::pair(LHS, RHS), std::pair(RHS, LHS)}) {
      auto Negative = B.buildAShr(S64, Sign, B.buildConstant(S32, 63));
      High = B.buildSub(S64, High, B.buildAnd(S64, Negative, Other)).getReg(0);
    }
  B.buildCopy(getReg(0), High);
}

void Expander::compare() {
  CmpInst::Predicate Pred = cast<GICmp>(MI).getCond();
  auto [LHSLow, LHSHigh] = split(getReg(2));
  auto [RHSLow, RHSHigh] = split(getReg(3));
  auto Low =
      B.buildICmp(ICmpInst::getUnsignedPredicate(Pred), S1, LHSLow, RHSLow);
  auto High =
      B.buildICmp(CmpInst::getStrictPredicate(Pred), S1, LHSHigh, RHSHigh);
  if (ICmpInst::isEquality(Pred)) {
    B.buildInstr(Pred == CmpInst::ICMP_EQ ? G_AND : G_OR, {getReg(0)},
                 {Low, High});
    return;
  }
  auto Tied = B.buildICmp(CmpInst::ICMP_EQ, S1, LHSHigh, RHSHigh);
  B.buildOr(getReg(0), B.buildAnd(S1, Low, Tied), High);
}

/// The hardware has the ordered relations and `une`.
static bool isNative(CmpInst::Predicate Pred) {
  return (Pred >= CmpInst::FCMP_OEQ && Pred <= CmpInst::FCMP_OLE) ||
         Pred == CmpInst::FCMP_UNE;
}

void Expander::compareFloats() {
  CmpInst::Predicate Pred = cast<GFCmp>(MI).getCond();
  Register Dst = getReg(0), LHS = getReg(2), RHS = getReg(3);
  if (Pred == CmpInst::FCMP_FALSE) {
    B.buildConstant(Dst, 0);
  } else if (Pred == CmpInst::FCMP_ONE) {
    auto Less = B.buildFCmp(CmpInst::FCMP_OLT, S1, LHS, RHS);
    B.buildOr(Dst, Less, B.buildFCmp(CmpInst::FCMP_OGT, S1, LHS, RHS));
  } else if (Pred == CmpInst::FCMP_ORD) {
    auto IsNumber = B.buildFCmp(CmpInst::FCMP_OEQ, S1, LHS, LHS);
    if (LHS == RHS || isKnownNeverNaN(RHS, *B.getMRI()))
      B.buildCopy(Dst, IsNumber);
    else
      B.buildAnd(Dst, IsNumber, B.buildFCmp(CmpInst::FCMP_OEQ, S1, RHS, RHS));
  } else {
    B.buildNot(Dst,
               B.buildFCmp(CmpInst::getInversePredicate(Pred), S1, LHS, RHS));
  }
}

/// Reverses the bits or the bytes of a dword, as MI does.
Register Expander::buildSwap(Register Dword) {
  if (MI.getOpcode() == G_BITREVERSE)
    return B.buildBitReverse(S32, Dword).getReg(0);
  auto Eight = B.buildConstant(S32, 8);
  auto Even = B.buildRotateLeft(S32, Dword, Eight);
  auto Odd = B.buildRotateRight(S32, Dword, Eight);
  // Written as a bitwise select, which is one bfn.
  auto Differs = B.buildAnd(S32, B.buildXor(S32, Even, Odd),
                            B.buildConstant(S32, 0x00FF00FF));
  return B.buildXor(S32, Differs, Odd).getReg(0);
}

void Expander::reverse() {
  if (B.getMRI()->getType(getReg(0)) == S32) {
    B.buildCopy(getReg(0), buildSwap(getReg(1)));
    return;
  }
  auto [Low, High] = split(getReg(1));
  B.buildMergeLikeInstr(getReg(0), {buildSwap(High), buildSwap(Low)});
}

void Expander::countTrailingZeros() {
  auto Position = B.buildCTTZ_ZERO_UNDEF(S32, getReg(1));
  auto IsZero =
      B.buildICmp(CmpInst::ICMP_EQ, S1, getReg(1), B.buildConstant(S32, 0));
  B.buildSelect(getReg(0), IsZero, B.buildConstant(S32, 32), Position);
}

/// Whether \p Reg is made as a qword, and not from two dwords.
static bool isWhole(Register Reg, const MachineRegisterInfo &MRI,
                    unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  const MachineInstr &Def = *MRI.getVRegDef(Reg);
  auto GetConstant = [&] {
    return getIConstantVRegSExtVal(Def.getOperand(2).getReg(), MRI);
  };
  switch (Def.getOpcode()) {
  case G_AND:
  case G_OR:
  case G_XOR:
    return Depth == MaxDepth ||
           (isWhole(Def.getOperand(1).getReg(), MRI, Depth + 1) &&
            (GetConstant() == -1 ||
             isWhole(Def.getOperand(2).getReg(), MRI, Depth + 1)));
  case G_SHL:
  case G_LSHR:
  case G_ASHR:
    return GetConstant() < 32;
  default:
    return is_contained<unsigned>({G_ADD, G_SUB, G_ROTL, G_ROTR, G_PHI,
                                   G_EXTRACT_VECTOR_ELT, Gen::G_GEN_LOAD},
                                  Def.getOpcode());
  }
}

bool GenLegalizerInfo::legalizeCustom(LegalizerHelper &Helper, MachineInstr &MI,
                                      LostDebugLocObserver &) const {
  MachineIRBuilder &B = Helper.MIRBuilder;
  Expander Expand(Helper, MI);
  switch (MI.getOpcode()) {
  case G_AND:
  case G_OR:
  case G_XOR:
    return isWhole(MI.getOperand(0).getReg(), *B.getMRI()) ||
           Helper.narrowScalar(MI, 0, S32) == LegalizerHelper::Legalized;
  case G_SEXT_INREG:
    // A source region extends bytes, words and dwords.
    return is_contained({8, 16, 32}, MI.getOperand(2).getImm()) ||
           Helper.lower(MI, 0, LLT()) == LegalizerHelper::Legalized;
  case G_ROTL:
  case G_ROTR:
    Helper.Observer.changingInstr(MI);
    Helper.narrowScalarSrc(MI, S32, 2);
    Helper.Observer.changedInstr(MI);
    return true;
  case G_FCMP:
    if (isNative(cast<GFCmp>(MI).getCond()))
      return true;
    Expand.compareFloats();
    break;
  case G_FCANONICALIZE: {
    auto [Dst, Ty, Src, SrcTy] = MI.getFirst2RegLLTs();
    B.buildFMul(Dst, Src, B.buildFConstant(Ty, 1.0));
    break;
  }
  case G_FPEXT:
    B.buildFPExt(MI.getOperand(0), B.buildFPExt(S32, MI.getOperand(1)));
    break;
  case G_MUL:
    Expand.multiply();
    break;
  case G_UMULH:
  case G_SMULH:
    Expand.multiplyHigh();
    break;
  case G_ICMP:
    Expand.compare();
    break;
  case G_BSWAP:
  case G_BITREVERSE:
    Expand.reverse();
    break;
  case G_CTTZ:
    Expand.countTrailingZeros();
    break;
  default:
    return false;
  }
  MI.eraseFromParent();
  return true;
}

std::unique_ptr<LegalizerInfo> Gen::createLegalizerInfo() {
  return std::make_unique<GenLegalizerInfo>();
}
