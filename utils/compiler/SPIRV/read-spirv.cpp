// usage: read-spirv [ID=BITS...] <MODULE.spv >MODULE.bc
//
// Runs Khronos's translator for compile(), with these specialization constants.
// It is a process of its own because the translator exits, aborts or runs away
// on a damaged module.

#include "SPIRV/ConstantOps.h"
#include "SPIRV/Repairs.h"
#include "SPIRV/Words.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"
#include <LLVMSPIRVLib/LLVMSPIRVLib.h>
#include <sstream>
#include <sys/resource.h>

using namespace llvm;
using namespace llvm::Gen;

/// The translator imports LLVM's whole SPIR-V target by this, only for writing.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" bool SPIRVTranslateModule() { return false; }

static void lowerLimit(int Resource, rlim_t Most) {
  rlimit Limit;
  getrlimit(Resource, &Limit);
  Limit.rlim_cur = std::min(Limit.rlim_cur, Most);
  // The host may have blocked the signal that the soft limit on time sends.
  Limit.rlim_max = std::min(Limit.rlim_max, Most + 1);
  setrlimit(Resource, &Limit);
}

/// These are many times what a sound module of this size needs.
static void limitResources(size_t Bytes) {
  lowerLimit(RLIMIT_CORE, 0);
  lowerLimit(RLIMIT_CPU, 5 + (Bytes >> 16));
  lowerLimit(RLIMIT_DATA, (rlim_t(512) << 20) + 512 * Bytes);
}

namespace {
class Translation {
public:
  explicit Translation(ArrayRef<uint32_t> Words)
      : Words(Words),
        Input(std::string(reinterpret_cast<const char *>(Words.data()),
                          Words.size() * sizeof(uint32_t))) {
    Options.enableAllExtensions();
    Options.enableGenArgNameMD();
    Options.setPreserveOCLKernelArgTypeMetadataThroughString(true);
    Options.setDesiredBIsRepresentation(
        SPIRV::BIsRepresentation::SPIRVFriendlyIR);
    Options.setBuiltinFormat(SPIRV::BuiltinFormat::Global);
  }

  Error checkHeader();
  Error specialize(ArrayRef<char *> Settings);
  Error run(raw_ostream &Bitcode);

private:
  std::istream &rewind() {
    Input.clear();
    return Input.seekg(0);
  }
  void reportPlace();

  ArrayRef<uint32_t> Words;
  std::istringstream Input;
  SPIRV::TranslatorOpts Options;
};
} // namespace

Error Translation::checkHeader() {
  int Code = 0;
  auto Report = SPIRV::getSpirvReport(rewind(), Code);
  if (!Report)
    return createStringError("cannot read the SPIR-V: " +
                             SPIRV::getErrorMessage(Code));
  SPIRV::SPIRVModuleTextReport Text = SPIRV::formatSpirvReport(*Report);
  for (auto [Name, Number] : zip(Text.Capabilities, Report->Capabilities))
    if (!isSupportedCapability(Name))
      return createStringError("Gen does not support the SPIR-V capability " +
                               (Name == "Unknown" ? Twine(Number) : Name));
  if (Text.AddrModel != "Physical64" || Text.MemoryModel != "OpenCL")
    return createStringError("the SPIR-V has the models " + Text.AddrModel +
                             " and " + Text.MemoryModel +
                             ", but Gen needs Physical64 and OpenCL");
  return Error::success();
}

/// An ID that this module lacks may be that of another in the program.
Error Translation::specialize(ArrayRef<char *> Settings) {
  for (StringRef Setting : Settings) {
    uint32_t ID = 0;
    uint64_t Bits = 0;
    if (Setting.consumeInteger(10, ID) || !Setting.consume_front("=") ||
        Setting.getAsInteger(10, Bits))
      return createStringError("usage: read-spirv [ID=BITS...]");
    Options.setSpecConst(ID, Bits);
  }
  std::vector<SpecConstInfoTy> Constants;
  if (!Settings.empty() && !getSpecConstInfo(rewind(), Constants))
    return createStringError("cannot read the specialization constants");
  for (const SpecConstInfoTy &Constant : Constants)
    if (uint64_t Bits; Options.getSpecializationConstant(Constant.ID, Bits) &&
                       !isUIntN(8 * Constant.Size, Bits))
      return createStringError("the value " + Twine(Bits) +
                               " does not fit the specialization constant " +
                               Twine(Constant.ID) + ", which is an " +
                               Constant.Type);
  return Error::success();
}

/// The bits in a \p Ty, without padding. They saturate rather than wrap.
static uint64_t countBits(llvm::Type *Ty,
                          DenseMap<llvm::Type *, uint64_t> &Known) {
  if (auto Found = Known.find(Ty); Found != Known.end())
    return Found->second;
  uint64_t Bits =
      std::max(1u, Ty->isAggregateType() ? 0 : Ty->getScalarSizeInBits());
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
    Bits *= Vector->getNumElements();
  else if (Ty->isArrayTy())
    Bits = SaturatingMultiply(countBits(Ty->getArrayElementType(), Known),
                              Ty->getArrayNumElements());
  else if (Ty->isStructTy())
    for (llvm::Type *Member : Ty->subtypes())
      Bits = SaturatingAdd(Bits, countBits(Member, Known));
  return Known[Ty] = Bits;
}

/// One wrong word can make a value on which the optimiser would run away.
static Error checkSizes(const Module &M) {
  constexpr uint64_t MaxBits = 1 << 20;
  DenseMap<llvm::Type *, uint64_t> Known;
  auto IsHuge = [&](const Value *V) {
    return countBits(V->getType(), Known) > MaxBits;
  };
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (IsHuge(&I) || any_of(I.operand_values(), IsHuge))
        return createStringError("a value in '" + F.getName() +
                                 "' has more than " + Twine(MaxBits) + " bits");
  return Error::success();
}

void Translation::reportPlace() {
  if (std::streamoff Read = Input.tellg(); Read > 0)
    errs() << "at " << describeInstruction(Words, (Read - 1) / sizeof(uint32_t))
           << '\n';
}

Error Translation::run(raw_ostream &Bitcode) {
  sys::AddSignalHandler(
      [](void *Self) { static_cast<Translation *>(Self)->reportPlace(); },
      this);
  // These live until the process ends.
  static auto *Ctx = new LLVMContext;
  Module *M = nullptr;
  std::string Problem;
  if (!readSpirv(*Ctx, Options, rewind(), M, Problem))
    return createStringError("cannot read the SPIR-V: " + Problem);

  repairTranslation(*M);
  foldConstantOps(*M);
  raw_string_ostream OS(Problem);
  bool HasBadDebugInfo = false;
  if (verifyModule(*M, &OS, &HasBadDebugInfo))
    return createStringError("the SPIR-V is invalid: " + Problem);
  if (Error E = checkSizes(*M))
    return E;
  if (HasBadDebugInfo)
    StripDebugInfo(*M);
  WriteBitcodeToFile(*M, Bitcode);
  return Error::success();
}

int main(int Count, char **Arguments) {
  ExitOnError Check;
  auto File = Check(errorOrToExpected(MemoryBuffer::getSTDIN()));
  limitResources(File->getBufferSize());
  std::vector<uint32_t> Words =
      gatherConstantOps(Check(readWords(File->getBuffer())));
  Translation Job(Words);
  Check(Job.checkHeader());
  Check(Job.specialize(ArrayRef(Arguments, Count).drop_front()));
  Check(Job.run(outs()));
}
