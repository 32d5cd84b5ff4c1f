// gen-lower-shader-intrinsics: replaces what Intrinsics.cpp lists, and records
// a shader's group and wave sizes as an OpenCL kernel has them.

#include "Base/Device.h"
#include "Base/Diagnostics.h"
#include "Frontend/HLSL/Intrinsics.h"
#include "IR/Ops/Quads.h"
#include "IR/Ops/Waves.h"
#include "IR/Passes.h"
#include "IR/Resources/Shader.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MathExtras.h"

#define DEBUG_TYPE "gen-lower-shader-intrinsics"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumLowered, "Number of calls of shader intrinsics lowered");

using Sizes = std::array<unsigned, 3>;

/// Reads an attribute such as "8,4,1".
static std::optional<Sizes> parseSizes(const Function &F, StringRef Attribute) {
  StringRef Rest = F.getFnAttribute(Attribute).getValueAsString();
  Sizes Result;
  for (unsigned &Size : Result) {
    if (Rest.consumeInteger(10, Size))
      return std::nullopt;
    Rest.consume_front(",");
  }
  return Rest.empty() ? std::optional(Result) : std::nullopt;
}

static void setSizes(Function &F, StringRef Kind, ArrayRef<unsigned> Values) {
  SmallVector<Metadata *> Nodes;
  for (unsigned Value : Values)
    Nodes.push_back(ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(F.getContext()), Value)));
  F.setMetadata(Kind, MDNode::get(F.getContext(), Nodes));
}

static void applyWaveSize(Function &F) {
  if (!F.hasFnAttribute("hlsl.wavesize"))
    return;
  auto [Min, Max, Preferred] = parseSizes(F, "hlsl.wavesize").value_or(Sizes());
  Max = std::max(Min, Max);
  SmallVector<unsigned, 2> Widths;
  for (unsigned Width : {16, 32})
    if (Min <= Width && Width <= Max)
      Widths.push_back(Width);
  if (is_contained(Widths, Preferred))
    Widths = {Preferred};
  if (Widths.empty())
    reportError(F, "WaveSize must allow waves of 16 or 32 lanes");
  else if (Widths.size() == 1)
    setSizes(F, "intel_reqd_sub_group_size", Widths);
}

/// Direct3D flushes the denormals of float, and keeps those of other types.
static void flushDenormals(Function &F) {
  if (F.getFnAttribute("denormal-fp-math-f32").getValueAsString() == "ieee")
    return;
  F.addFnAttr("denormal-fp-math-f32", DenormalMode::getPreserveSign().str());
  // These may give back a tiny argument without any arithmetic on it.
  static constexpr Intrinsic::ID NearIdentity[] = {
      Intrinsic::asin, Intrinsic::atan, Intrinsic::sinh, Intrinsic::tan,
      Intrinsic::tanh};
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && is_contained(NearIdentity, Call->getIntrinsicID()) &&
        I.getType()->getScalarType()->isFloatTy())
      I.setOperand(0, IRBuilder<>(&I).CreateUnaryIntrinsic(
                          Intrinsic::canonicalize, I.getOperand(0)));
}

static bool isThreadId(const CallInst *Call) {
  return is_contained({Intrinsic::dx_thread_id,
                       Intrinsic::dx_thread_id_in_group,
                       Intrinsic::dx_flattened_thread_id_in_group},
                      getShaderIntrinsic(Call));
}

/// Reports an error, and gives false, if compute shaders lack the operation.
static bool lowerCall(CallInst &Call, const ShaderOperation &Operation,
                      const Sizes &GroupSize) {
  ShaderCall C(Call, GroupSize);
  Value *Result = Operation.Lower && C.match(Operation.Arguments)
                      ? Operation.Lower(C)
                      : nullptr;
  if (Result && C.replaceWith(Result)) {
    ++NumLowered;
    return true;
  }
  reportError(Call, "the operation '" + Operation.Name +
                        "' is not supported in a compute shader");
  return false;
}

PreservedAnalyses LowerShaderIntrinsicsPass::run(Function &F,
                                                 FunctionAnalysisManager &) {
  if (!isShaderEntry(F))
    return PreservedAnalyses::all();
  std::optional<Sizes> GroupSize = parseSizes(F, "hlsl.numthreads");
  uint64_t Threads = GroupSize ? 1 : 0;
  for (unsigned Size : GroupSize.value_or(Sizes()))
    Threads = SaturatingMultiply<uint64_t>(Threads, Size);
  if (!Threads || Threads > MaxGroupSize) {
    reportError(F, "numthreads must give a group 1 to " + Twine(MaxGroupSize) +
                       " threads");
    return PreservedAnalyses::all();
  }
  setSizes(F, "reqd_work_group_size", *GroupSize);
  F.addFnAttr("uniform-work-group-size", "true");
  applyWaveSize(F);
  flushDenormals(F);
  dropConvergenceTokens(F);
  lowerStaysInLoops(F);

  DenseMap<const Function *, std::optional<ShaderOperation>> Operations;
  SmallVector<CallInst *> Calls, Ids;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || !Call->getCalledFunction())
      continue;
    auto [Entry, IsNew] = Operations.try_emplace(Call->getCalledFunction());
    if (IsNew)
      Entry->second = findShaderOperation(*Call);
    if (Entry->second)
      (isThreadId(Call) ? Ids : Calls).push_back(Call);
  }
  // The IDs depend on whether any other operation has quads.
  for (CallInst *Call : concat<CallInst *>(Calls, Ids))
    if (!lowerCall(*Call, *Operations[Call->getCalledFunction()], *GroupSize))
      break;
  return PreservedAnalyses::none();
}
