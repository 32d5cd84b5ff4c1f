// The front end for SPIR-V. read-spirv turns the module into IR, which is then
// given what OpenCL's build options would have given a source.

#include "Base/Intrinsics.h"
#include "IR/Ops/Maths.h"
#include "IR/Ops/Origin.h"
#include "Unit.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::Gen;
using clang::CompilerInstance;

/// Leaves out what is about the translator's own source.
static std::string getCause(StringRef Log) {
  static constexpr const char *Rewrites[][2] = {
      {"^.*Assertion `.*&& \"(.*)\"' failed.$", "\\1"},
      {"^.*Assertion `(.*)' failed.$", "expected \\1"},
      {" \\[Src: .*| ?UNREACHABLE executed.*", ""},
      {"^terminate.*bad_alloc'\n.*", "it asks for too much memory"}};
  std::string Text = Log.take_front(4096).str();
  for (auto [Pattern, Replacement] : Rewrites)
    Text = Regex(Pattern, Regex::Newline).sub(Replacement, Text);
  SmallVector<StringRef> Lines;
  SplitString(Text, Lines, "\n");
  return join(ArrayRef(Lines).take_front(4), "; ");
}

/// Gives the bitcode.
static Expected<std::unique_ptr<MemoryBuffer>>
translate(StringRef Bytes, StringRef Prefix, const CommandLine &Line) {
  std::string Program = (Prefix + "/libexec/gen/read-spirv").str();
  if (!sys::fs::can_execute(Program))
    return createStringError("cannot read SPIR-V without " + Program +
                             ", which is built with SPIRV-LLVM-Translator");
  SmallString<64> Paths[3];
  FileRemover Removers[3];
  for (auto [Path, Remover] : zip(Paths, Removers)) {
    if (std::error_code EC = sys::fs::createTemporaryFile("gen", "", Path))
      return createStringError("cannot make a temporary file: " + EC.message());
    Remover.setFile(Path);
  }
  const auto &[In, Out, Log] = Paths;
  if (Error E = writeToOutput(In, [&](raw_ostream &OS) {
        OS << Bytes;
        return Error::success();
      }))
    return E;

  SmallVector<StringRef> Words = {Program};
  append_range(Words, Line.SpecConstants);
  std::string Fate;
  int Status = sys::ExecuteAndWait(
      Program, Words, /*Env=*/std::nullopt, {In.str(), Out.str(), Log.str()},
      /*SecondsToWait=*/0, /*MemoryLimit=*/0, &Fate);
  auto Result = errorOrToExpected(MemoryBuffer::getFile(Status ? Log : Out));
  if (!Status || !Result)
    return Result;
  std::string Cause = getCause((*Result)->getBuffer());
  if (Status == 1)
    return createStringError(Cause);
  return createStringError(
      "the SPIR-V is damaged, or the translator does not support it: " +
      (Cause.empty() ? Fate : Cause));
}

static FastMathFlags getRelaxations(const clang::LangOptions &Options) {
  FastMathFlags Flags;
  Flags.setAllowReassoc(Options.AllowFPReassoc);
  Flags.setNoNaNs(Options.NoHonorNaNs);
  Flags.setNoInfs(Options.NoHonorInfs);
  Flags.setNoSignedZeros(Options.NoSignedZero);
  Flags.setAllowReciprocal(Options.AllowRecip);
  Flags.setApproxFunc(Options.ApproxFunc);
  Flags.setAllowContract(Options.getDefaultFPContractMode() ==
                         clang::LangOptions::FPM_Fast);
  return Flags;
}

/// OpenCL's bounds for float division and square roots.
static void addTolerance(Instruction &I) {
  if (!I.getType()->getScalarType()->isFloatTy())
    return;
  if (I.getOpcode() == Instruction::FDiv)
    withTolerance(&I, 2.5);
  else if (auto *Call = dyn_cast<CallInst>(&I);
           Call && Call->getCalledOperand()->getName().starts_with(
                       "_Z16__spirv_ocl_sqrt"))
    withTolerance(&I, 3);
}

/// A driver allows a smaller last group from -cl-std=CL2.0 on. It takes that
/// option from the host, or from the binary, which has the module's version.
static bool launchesWholeGroups(const Module &M,
                                const clang::LangOptions &Options) {
  return Options.OffloadUniformBlock ||
         (Options.OpenCLVersion < 200 && !isFromOpenCLC(M, 2) &&
          !isFromOpenCLC(M, 3));
}

static void applyOptions(Function &F, const CompilerInstance &Clang) {
  const clang::CodeGenOptions &Options = Clang.getCodeGenOpts();
  if (Options.FP32DenormalMode != DenormalMode::getIEEE())
    F.addFnAttr("denormal-fp-math-f32", Options.FP32DenormalMode.str());
  if (launchesWholeGroups(*F.getParent(), Clang.getLangOpts()))
    F.addFnAttr("uniform-work-group-size", "true");

  FastMathFlags Relaxations = getRelaxations(Clang.getLangOpts());
  for (Instruction &I : instructions(F)) {
    if (!isa<FPMathOperator>(I))
      continue;
    I.setFastMathFlags(I.getFastMathFlags() | Relaxations);
    if (!Options.OpenCLCorrectlyRoundedDivSqrt)
      addTolerance(I);
  }
}

/// The linker would drop a variable that only the host uses.
static void keepVariables(Module &M) {
  SmallVector<GlobalValue *> Kept;
  for (GlobalVariable &Variable : M.globals())
    if (Variable.isDiscardableIfUnused() && !Variable.isConstant() &&
        Variable.getAddressSpace() == AddressSpace::Global)
      Kept.push_back(&Variable);
  appendToCompilerUsed(M, Kept);
}

std::unique_ptr<Module> Gen::readSPIRV(CompilerInstance &Clang,
                                       MemoryBufferRef File, StringRef Prefix,
                                       const CommandLine &Line,
                                       LLVMContext &Ctx) {
  auto Bitcode = translate(File.getBuffer(), Prefix, Line);
  Expected<std::unique_ptr<Module>> M =
      Bitcode ? parseBitcodeFile(
                    {(*Bitcode)->getBuffer(), File.getBufferIdentifier()}, Ctx)
              : Bitcode.takeError();
  if (!M) {
    reportError(Clang,
                File.getBufferIdentifier() + ": " + toString(M.takeError()));
    return nullptr;
  }
  for (Function &F : **M)
    if (!F.isDeclaration())
      applyOptions(F, Clang);
  keepVariables(**M);
  return std::move(*M);
}
