// Feeds gen-mc's readers. The first bytes choose one: an ELF header means a
// zebin, a device's index means bare code, and anything else is assembly.

#include "MC/GenMCTargetDesc.h"
#include "MC/Reader/Reader.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using Options = Gen::TranslateOptions;

// libLLVM is not instrumented, so it would not unpoison what it allocates.
extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT const char *
__asan_default_options() { // NOLINT(readability-identifier-naming)
  return "allow_user_poisoning=0";
}

static bool translate(StringRef Text, Options O, raw_pwrite_stream &OS) {
  SourceMgr Input;
  Input.setDiagHandler([](const SMDiagnostic &, void *) {});
  Input.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(Text), SMLoc());
  return Gen::translate(Input, O, OS);
}

static std::optional<std::string> print(StringRef Text, Options O) {
  SmallString<0> Result;
  raw_svector_ostream OS(Result);
  O.PrintAssembly = true;
  if (!translate(Text, O, OS))
    return std::nullopt;
  return std::string(Result);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  [[maybe_unused]] static const bool Registered =
      (LLVMInitializeGenTargetInfo(), LLVMInitializeGenTargetMC(), true);
  StringRef Text(reinterpret_cast<const char *>(Data), Size);
  Options O;
  if (Text.starts_with("\177ELF")) {
    O.Input = Options::Zebin;
    print(Text, O);
  } else if (Size && Data[0] < Gen::getDevices().size()) {
    O.Input = Options::RawCode;
    O.Target = &Gen::getDevices()[Data[0]];
    print(Text.drop_front(), O);
  } else if (std::optional<std::string> Printed = print(Text, O)) {
    if (!print(*Printed, O))
      report_fatal_error("the parser refuses what the printer wrote");
    raw_null_ostream Discard;
    O.Compact = true;
    translate(Text, O, Discard);
  }
  return 0;
}
