// Runs integer instructions on the number of each lane.

#include "GISel/LaneConstants.h"
#include "Base/Opcodes.h"
#include "llvm/CodeGen/MachineInstr.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::Gen;

/// Bounds the recursion.
static constexpr unsigned MaxDepth = 24;

static std::optional<APInt> foldBinary(unsigned Opcode, const APInt &A,
                                       const APInt &B) {
  unsigned Amount = B.urem(A.getBitWidth());
  switch (Opcode) {
  case G_ADD:
    return A + B;
  case G_SUB:
    return A - B;
  case G_MUL:
  case G_GEN_MUL_U16:
  case G_GEN_MUL_S16:
    return A * B;
  case G_UMULH:
    return APIntOps::mulhu(A, B);
  case G_SMULH:
    return APIntOps::mulhs(A, B);
  case G_AND:
    return A & B;
  case G_OR:
    return A | B;
  case G_XOR:
    return A ^ B;
  case G_SHL:
    return A.shl(Amount);
  case G_LSHR:
    return A.lshr(Amount);
  case G_ASHR:
    return A.ashr(Amount);
  case G_SMIN:
    return APIntOps::smin(A, B);
  case G_SMAX:
    return APIntOps::smax(A, B);
  case G_UMIN:
    return APIntOps::umin(A, B);
  case G_UMAX:
    return APIntOps::umax(A, B);
  default:
    return std::nullopt;
  }
}

/// \p In has the values of the register operands.
static std::optional<APInt> fold(const MachineInstr &MI, unsigned Bits,
                                 unsigned Lane, ArrayRef<APInt> In) {
  switch (MI.getOpcode()) {
  case G_GEN_LANE_ID:
    return APInt(Bits, Lane);
  case G_CONSTANT:
    return MI.getOperand(1).getCImm()->getValue();
  case COPY:
  case G_TRUNC:
  case G_ZEXT:
  case G_ANYEXT:
    return In[0].zextOrTrunc(Bits);
  case G_SEXT:
    return In[0].sext(Bits);
  case G_SEXT_INREG:
    return In[0].trunc(MI.getOperand(2).getImm()).sext(Bits);
  case G_ICMP:
    return APInt(1, ICmpInst::compare(
                        In[0], In[1],
                        CmpInst::Predicate(MI.getOperand(1).getPredicate())));
  case G_SELECT:
    return In[In[0].isZero() ? 2 : 1];
  default:
    return In.size() == 2 ? foldBinary(MI.getOpcode(), In[0], In[1])
                          : std::nullopt;
  }
}

LaneConstants::Values LaneConstants::evaluate(const MachineInstr &MI,
                                              unsigned Depth) {
  if (MI.isPHI() || MI.mayLoadOrStore())
    return {};
  SmallVector<Values, 3> Operands;
  for (const MachineOperand &MO : MI.all_uses())
    if (Operands.emplace_back(get(MO.getReg(), Depth + 1)).empty())
      return {};

  unsigned Bits = MRI.getType(MI.getOperand(0).getReg()).getSizeInBits();
  Values Result;
  for (unsigned Lane : seq(Width)) {
    SmallVector<APInt, 3> In;
    for (const Values &Operand : Operands)
      In.push_back(Operand[Lane]);
    std::optional<APInt> Value = fold(MI, Bits, Lane, In);
    if (!Value)
      return {};
    Result.push_back(*Value);
  }
  return Result;
}

LaneConstants::Values LaneConstants::get(Register Reg, unsigned Depth) {
  if (auto Found = Known.find(Reg); Found != Known.end())
    return Found->second;
  if (Depth == MaxDepth)
    return {};
  Values Result = evaluate(*MRI.getVRegDef(Reg), Depth);
  return Known[Reg] = std::move(Result);
}
