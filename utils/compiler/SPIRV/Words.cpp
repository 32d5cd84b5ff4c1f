// The translator takes a module that ends early for a whole one, and tells
// functions apart by names that are meant only for debugging.

#include "SPIRV/Words.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr uint32_t Magic = 0x07230203;

namespace {
/// The instructions that say what the functions are called.
struct Outline {
  // An ID may be any word, even one that a set of words keeps for itself.
  DenseSet<uint64_t> Functions, EntryPoints;
  SmallVector<MutableArrayRef<uint32_t>> Names;
  bool IsInFunction = false;

  Error add(MutableArrayRef<uint32_t> Instruction);
  void dropMisleadingNames();
};
} // namespace

static Error damaged(const Twine &Why) {
  return createStringError("the SPIR-V is damaged: " + Why);
}

static StringRef getText(ArrayRef<uint32_t> Words) {
  return {reinterpret_cast<const char *>(Words.data()),
          Words.size() * sizeof(uint32_t)};
}

Error Outline::add(MutableArrayRef<uint32_t> Instruction) {
  uint16_t Op = getOpcode(Instruction[0]);
  if ((Op == OpName || Op == OpEntryPoint || Op == OpFunction) &&
      Instruction.size() < 3)
    return damaged("an instruction with the opcode " + Twine(Op) +
                   " lacks operands");
  if (Op == OpName)
    Names.push_back(Instruction);
  if (Op == OpEntryPoint && !EntryPoints.insert(Instruction[2]).second)
    return createStringError(
        "Gen does not support a function that is several entry points");
  if (Op == OpFunction)
    Functions.insert(Instruction[2]);
  if (Op == OpFunction || Op == OpFunctionEnd) {
    if (IsInFunction == (Op == OpFunction))
      return damaged("OpFunction and OpFunctionEnd do not alternate");
    IsInFunction = !IsInFunction;
  }
  return Error::success();
}

/// An OpName would rename a kernel, and merge the functions that share it.
void Outline::dropMisleadingNames() {
  StringSet<> Taken;
  for (MutableArrayRef<uint32_t> Name : Names) {
    StringRef Text = getText(Name.drop_front(2));
    if (Functions.contains(Name[1]) &&
        (EntryPoints.contains(Name[1]) || !Taken.insert(Text).second))
      fill(Name, makeFirstWord(OpNop, 1));
  }
}

std::vector<ArrayRef<uint32_t>> Gen::getInstructions(ArrayRef<uint32_t> Words) {
  std::vector<ArrayRef<uint32_t>> Instructions;
  for (size_t At = HeaderWords; At != Words.size(); At += getLength(Words[At]))
    Instructions.push_back(Words.slice(At, getLength(Words[At])));
  return Instructions;
}

/// The translator knows vectors of any length only by Intel's name for them.
static std::vector<uint32_t> renameLongVectors(ArrayRef<uint32_t> Words) {
  constexpr uint32_t LongVectorEXT = 5425, VectorAnyINTEL = 5619;
  std::vector<uint32_t> Result = Words.take_front(HeaderWords);
  for (ArrayRef<uint32_t> Instruction : getInstructions(Words)) {
    uint16_t Op = getOpcode(Instruction[0]);
    if (Op == OpExtension &&
        getText(Instruction.drop_front()).split('\0').first ==
            "SPV_EXT_long_vector")
      continue;
    append_range(Result, Instruction);
    if (Op == OpCapability && Result.back() == LongVectorEXT)
      Result.back() = VectorAnyINTEL;
  }
  return Result;
}

Expected<std::vector<uint32_t>> Gen::readWords(StringRef Bytes) {
  std::vector<uint32_t> Words(Bytes.size() / sizeof(uint32_t));
  for (auto [Index, Word] : enumerate(Words))
    Word = support::endian::read32le(Bytes.data() + Index * sizeof(Word));
  if (!Words.empty() && Words[0] == byteswap(Magic))
    for (uint32_t &Word : Words)
      Word = byteswap(Word);
  if (Words.empty() || Words[0] != Magic)
    return createStringError("this is not SPIR-V: the magic number is missing");
  if (Words.size() < HeaderWords || Bytes.size() % sizeof(uint32_t))
    return damaged("it is cut short, or has stray bytes at its end");

  Outline Found;
  for (size_t At = HeaderWords; At != Words.size();
       At += getLength(Words[At])) {
    size_t Length = getLength(Words[At]);
    if (!Length)
      return damaged("the instruction at word " + Twine(At) + " has no length");
    if (Length > Words.size() - At)
      return damaged("it ends inside the instruction at word " + Twine(At));
    if (Error E = Found.add(MutableArrayRef(Words).slice(At, Length)))
      return E;
  }
  if (Found.IsInFunction)
    return damaged("it ends inside a function");
  for (uint64_t ID : Found.EntryPoints)
    if (!Found.Functions.contains(ID))
      return damaged("the function of an entry point is missing");
  Found.dropMisleadingNames();
  return renameLongVectors(Words);
}

std::string Gen::describeInstruction(ArrayRef<uint32_t> Words,
                                     size_t Position) {
  size_t At = HeaderWords;
  while (At < Words.size() && At + getLength(Words[At]) <= Position)
    At += getLength(Words[At]);
  if (At == Words.size())
    return "its end";
  return "word " + utostr(At) + ", opcode " + utostr(getOpcode(Words[At]));
}

bool Gen::isSupportedCapability(StringRef Name) {
  static constexpr StringLiteral Supported =
      // The core.
      "Addresses Float16 Float16Buffer Float64 GenericPointer Groups Image1D "
      "ImageBasic ImageBuffer ImageMipmap ImageQuery ImageReadWrite Int16 "
      "Int64 Int64Atomics Int8 Kernel Linkage LiteralSampler Matrix Sampled1D "
      "SampledBuffer SubgroupDispatch UniformDecoration Vector16 "
      "GroupNonUniform GroupNonUniformArithmetic GroupNonUniformBallot "
      "GroupNonUniformClustered GroupNonUniformShuffle "
      "GroupNonUniformShuffleRelative GroupNonUniformVote "
      "DenormPreserve RoundingModeRTE SignedZeroInfNanPreserve "
      "DotProductKHR DotProductInput4x8BitKHR DotProductInput4x8BitPackedKHR "
      "DotProductInputAllKHR "
      // Khronos's extensions.
      "ArithmeticFenceEXT AtomicFloat16AddEXT AtomicFloat16MinMaxEXT "
      "AtomicFloat32AddEXT AtomicFloat32MinMaxEXT AtomicFloat64AddEXT "
      "AtomicFloat64MinMaxEXT BFloat16CooperativeMatrixKHR "
      "BFloat16DotProductKHR BFloat16TypeKHR BitInstructions "
      "CooperativeMatrixKHR ExpectAssumeKHR FMAKHR GroupNonUniformRotateKHR "
      "GroupUniformArithmeticKHR OptNoneEXT SubgroupBallotKHR "
      "UntypedPointersKHR "
      // Intel's.
      "ArbitraryPrecisionIntegersINTEL AtomicInt16CompareExchangeINTEL "
      "BFloat16ArithmeticINTEL Bfloat16ConversionINTEL CacheControlsINTEL "
      "CooperativeMatrixBFloat16ComponentTypeINTEL "
      "CooperativeMatrixCheckedInstructionsINTEL "
      "CooperativeMatrixInvocationInstructionsINTEL "
      "CooperativeMatrixPrefetchINTEL "
      "CooperativeMatrixTF32ComponentTypeINTEL DebugInfoModuleINTEL "
      "FPFastMathModeINTEL GlobalVariableDecorationsINTEL "
      "GlobalVariableHostAccessINTEL Int16AtomicsINTEL KernelAttributesINTEL "
      "LongCompositesINTEL MaskedGatherScatterINTEL MemoryAccessAliasingINTEL "
      "PredicatedIOINTEL RegisterLimitsINTEL RuntimeAlignedAttributeINTEL "
      "SplitBarrierINTEL Subgroup2DBlockIOINTEL Subgroup2DBlockTransformINTEL "
      "Subgroup2DBlockTransposeINTEL SubgroupBufferBlockIOINTEL "
      "SubgroupImageBlockIOINTEL SubgroupMatrixMultiplyAccumulateINTEL "
      "SubgroupRequirementsINTEL SubgroupShuffleINTEL "
      "TensorFloat32RoundingINTEL TernaryBitwiseFunctionINTEL "
      "UnstructuredLoopControlsINTEL VectorAnyINTEL "
      // Hints for another kind of device.
      "FPGABufferLocationINTEL FPGAKernelAttributesINTEL FPGALoopControlsINTEL "
      "FPGAMemoryAttributesINTEL GlobalVariableFPGADecorationsINTEL "
      // Only some uses of these are refused, once the kernels are known.
      "AsmINTEL FunctionPointersINTEL IndirectReferencesINTEL "
      "VariableLengthArrayINTEL VectorComputeINTEL";
  return is_contained(split(Supported, ' '), Name);
}
