// gen-fit-messages: halves the wide per-lane messages of a SIMD32 kernel, which
// gen-lower-pointers made before the width was known.

#include "Base/Kernel.h"
#include "IR/Optimize/MemoryAccess.h"
#include "IR/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::PatternMatch;

/// The operands of a message, as GenIntrinsics.td has them.
enum { AddressOperand = 0, FlagsOperand = 4, DataOperand = 5 };

/// What \p I loads or stores, if it is a wide per-lane message.
static FixedVectorType *getWideType(const Instruction &I) {
  unsigned Opcode = getIntrinsicOpcode(&I);
  if ((Opcode != G_GEN_LOAD && Opcode != G_GEN_STORE) ||
      cast<ConstantInt>(I.getOperand(FlagsOperand))->getZExtValue() &
          Access::Uniform)
    return nullptr;
  auto *Ty = dyn_cast<FixedVectorType>(
      (Opcode == G_GEN_LOAD ? &I : I.getOperand(DataOperand))->getType());
  return Ty && Ty->getPrimitiveSizeInBits() == 8 * WideMessageBytes ? Ty
                                                                    : nullptr;
}

/// A guess at the distance between the values of neighbouring lanes.
static uint64_t estimateLaneStride(const Value *V, const UniformityInfo &UI,
                                   unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 10;
  constexpr uint64_t Far = 1024;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || UI.isUniform(I))
    return 0;
  if (getIntrinsicOpcode(I) == G_GEN_LOCAL_ID)
    return match(I->getOperand(0), m_Zero());
  if (getIntrinsicOpcode(I) == G_GEN_LANE_ID)
    return 1;
  if (Depth == MaxDepth || !isa<BinaryOperator, CastInst, PHINode>(I))
    return Far;
  uint64_t Stride = estimateLaneStride(I->getOperand(0), UI, Depth + 1);
  if (!isa<BinaryOperator>(I))
    return Stride;
  const APInt *C;
  if (match(I, m_Shl(m_Value(), m_APInt(C))))
    return std::min(Far, Stride << C->getLimitedValue(10));
  if (match(I, m_Mul(m_Value(), m_APInt(C))))
    return std::min(Far, Stride * C->abs().getLimitedValue(Far));
  Stride =
      std::max(Stride, estimateLaneStride(I->getOperand(1), UI, Depth + 1));
  return Stride && I->getOpcode() == Instruction::Mul ? Far : Stride;
}

bool Gen::gainsByWideMessages(const Function &F, const LoopInfo &LI,
                              const UniformityInfo &UI) {
  // The load/store unit spends about this many instructions' time on the lines
  // that the second half of a message touches again.
  constexpr uint64_t InstructionsPerMessage = 64;
  uint64_t Messages = 0, Instructions = 0;
  for (const BasicBlock &BB : F) {
    uint64_t Weight = 1 << 4 * std::min(LI.getLoopDepth(&BB), 4u);
    Instructions += Weight * count_if(BB, [](const Instruction &I) {
                      return isa<BinaryOperator, CmpInst, CallInst>(I);
                    });
    Messages += Weight * count_if(BB, [&](const Instruction &I) {
                  return getWideType(I) &&
                         estimateLaneStride(I.getOperand(AddressOperand), UI) >=
                             WideMessageBytes;
                });
  }
  return Messages * InstructionsPerMessage > Instructions;
}

static void halve(CallInst &Message, FixedVectorType &Ty) {
  IRBuilder<> B(&Message);
  unsigned Opcode = getIntrinsicOpcode(&Message);
  auto *HalfTy = FixedVectorType::getHalfElementsVectorType(&Ty);
  unsigned Length = HalfTy->getNumElements();
  Value *Whole = PoisonValue::get(&Ty);
  SmallVector<Value *, 8> Args(Message.args());
  SmallVector<Value *, 8> Elements;
  for (unsigned N = 0; Opcode == G_GEN_STORE && N != 2 * Length; ++N) {
    Value *Element = findScalarElement(Args[DataOperand], N);
    Elements.push_back(Element ? Element
                               : B.CreateExtractElement(Args[DataOperand], N));
  }
  for (unsigned First : {0u, Length}) {
    if (First)
      Args[AddressOperand] =
          B.CreateAdd(Args[AddressOperand], B.getInt64(MessageBytes));
    if (Opcode == G_GEN_LOAD) {
      Value *Half = createIntrinsic(B, Opcode, HalfTy, Args);
      for (unsigned N : seq(Length))
        Whole = B.CreateInsertElement(Whole, B.CreateExtractElement(Half, N),
                                      First + N);
      continue;
    }
    Value *Half = PoisonValue::get(HalfTy);
    for (unsigned N : seq(Length))
      Half = B.CreateInsertElement(Half, Elements[First + N], N);
    Args[DataOperand] = Half;
    createIntrinsic(B, Opcode, B.getVoidTy(), Args);
  }
  if (Opcode == G_GEN_LOAD)
    Message.replaceAllUsesWith(Whole);
  Message.eraseFromParent();
}

PreservedAnalyses FitMessagesPass::run(Function &F, FunctionAnalysisManager &) {
  if (F.getFnAttributeAsParsedInteger(SIMDWidthAttr) != 32)
    return PreservedAnalyses::all();
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (FixedVectorType *Ty = getWideType(I))
      halve(cast<CallInst>(I), *Ty);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
