// The build options of Intel's compiler, as IGC/Options/include/igc/Options
// lists them. Each is honoured, is ignored because no result depends on it, or
// is refused.

#include "CommandLine.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace {
struct IntelOption {
  /// A final "=" stands for a value, which may also be the next word.
  StringRef Name;
  /// The arguments for Clang, to which the value is joined. Null to refuse.
  const char *Replacement;
};
} // namespace

static constexpr const char *Ignored = "", *Refused = nullptr;

/// Every option may follow any of these.
static constexpr StringLiteral Prefixes[] = {"-",    "-cl-",       "-cl-intel-",
                                             "-ze-", "-ze-intel-", "-ze-opt-"};

static constexpr IntelOption Options[] = {
    {"128-GRF-per-thread", "-mllvm -gen-grf-count=128"},
    {"256-GRF-per-thread", "-mllvm -gen-grf-count=256"},
    {"512-GRF-per-thread", "-mllvm -gen-grf-count=512"},
    {"large-register-file", "-mllvm -gen-grf-count=256"},
    {"exp-register-file-size=", "-mllvm -gen-grf-count="},
    {"greater-than-4GB-buffer-required", "-mllvm -gen-small-buffers=false"},
    {"denorms-are-zero", "-Xclang -fdenormal-fp-math-f32=preserve-sign"},
    {"fp32-correctly-rounded-divide-sqrt",
     "-cl-fp32-correctly-rounded-divide-sqrt"},
    {"uniform-work-group-size", "-cl-uniform-work-group-size"},
    {"opt-disable", "-cl-opt-disable -O0"},

    // These ask for behaviour that Gen's code does not have.
    {"buffer-bounds-checking", Refused},
    {"emit-visa-only", Refused},
    {"enable-divergent-barrier-handling", Refused},
    {"enable-ieee-float-exception-trap", Refused},
    {"fail-on-spill", Refused},
    {"library-compilation", Refused},
    {"library-compile-simd=", Refused},
    {"minimum-valid-address-checking=", Refused},

    // The host can always look up a variable.
    {"take-global-address", Ignored},

    // Promises, which Gen need not use.
    {"force-disable-4GB-buffer", Ignored},
    {"has-positive-pointer-offset", Ignored},
    {"ignoreBFRounding", Ignored},
    {"no-local-to-generic", Ignored},
    {"no-subgroup-ifp", Ignored},
    {"replace-global-offsets-by-zero", Ignored},
    {"use-32bit-ptr-arith", Ignored},

    // How arguments are passed. The zebin tells the driver what Gen chose.
    {"64bit-addressing", Ignored},
    {"buffer-offset-arg-required", Ignored},
    {"force-global-mem-allocation", Ignored},
    {"has-buffer-offset-arg", Ignored},
    {"private-memory-minimal-size-per-thread=", Ignored},
    {"scratch-space-private-memory-minimal-size-per-thread=", Ignored},
    {"use-bindless-advanced-mode", Ignored},
    {"use-bindless-buffers", Ignored},
    {"use-bindless-images", Ignored},
    {"use-bindless-legacy-mode", Ignored},
    {"use-bindless-mode", Ignored},
    {"use-bindless-printf", Ignored},

    // Emulations and workarounds that Gen's devices do not need.
    {"disable-a64WA", Ignored},
    {"disable-noMaskWA", Ignored},
    {"disable-sendwarwa", Ignored},
    {"disableEUFusion", Ignored},
    {"force-emu-int32divrem", Ignored},
    {"force-emu-sp-int32divrem", Ignored},
    {"force-enable-a64WA", Ignored},
    {"fp64-gen-conv-emu", Ignored},
    {"fp64-gen-emu", Ignored},
    {"no-fusedCallWA", Ignored},
    {"poison-unsupported-fp64-kernels", Ignored},

    // Tuning of Intel's own passes.
    {"Xfinalizer=", Ignored},
    {"compile-one-at-time", Ignored},
    {"disable-compaction", Ignored},
    {"disable-recompilation", Ignored},
    {"enable-auto-large-GRF-mode", Ignored},
    {"functonControl=", Ignored},
    {"high-accuracy-nolut-math", Ignored},
    {"igc_opts=", Ignored},
    {"large-grf-kernel=", Ignored},
    {"ldstcombine=", Ignored},
    {"ldstcombine-max-loadbytes=", Ignored},
    {"ldstcombine-max-storebytes=", Ignored},
    {"ldstcombine_max-loadbytes=", Ignored},
    {"ldstcombine_max_storebytes=", Ignored},
    {"load-cache-default=", Ignored},
    {"match-sincospi", Ignored},
    {"no-prera-scheduling", Ignored},
    {"no-spill", Ignored},
    {"num-thread-per-eu=", Ignored},
    {"opt-level=", Ignored},
    {"regular-grf-kernel=", Ignored},
    {"reqd-eu-thread-count=", Ignored},
    {"skip-fde", Ignored},
    {"skip-reloc-add", Ignored},
    {"static-profile-guided-trimming", Ignored},
    {"store-cache-default=", Ignored},
    {"vector-coalesing=", Ignored},

    // Extras in the binary, for Intel's debugger and profilers.
    {"collect-cost-info", Ignored},
    {"debug-info", Ignored},
    {"emit-lib-compile-errors", Ignored},
    {"emit-zebin-visa-sections", Ignored},
    {"exclude-ir-from-zebin", Ignored},
    {"gtpin-grf-info", Ignored},
    {"gtpin-indir-ref", Ignored},
    {"gtpin-rera", Ignored},
    {"gtpin-scratch-area-size=", Ignored},
    {"include-sip-csr", Ignored},
    {"include-sip-kernel-debug", Ignored},
    {"include-sip-kernel-local-debug", Ignored},
    {"kernel-debug-enable", Ignored},
};

static const IntelOption *findOption(StringRef Spelling) {
  for (StringRef Prefix : Prefixes)
    if (StringRef Name = Spelling; Name.consume_front(Prefix))
      for (const IntelOption &Option : Options)
        if (Option.Name.rtrim('=') == Name)
          return &Option;
  return nullptr;
}

Expected<unsigned> Gen::translateIntelOption(ArrayRef<const char *> Words,
                                             std::vector<std::string> &Result) {
  StringRef Word = Words.front();
  auto [Spelling, Value] = Word.split('=');
  const IntelOption *Option = findOption(Spelling);
  bool IsJoined = Spelling != Word;
  if (!Option || (IsJoined && !Option->Name.ends_with('=')))
    return 0;
  if (!Option->Replacement)
    return createStringError("Gen does not support the option '" + Word + "'");

  bool TakesNext = !IsJoined && Option->Name.ends_with('=');
  if (TakesNext && Words.size() == 1)
    return createStringError("the option '" + Word + "' needs a value");
  if (*Option->Replacement) {
    for (StringRef Part : split(Option->Replacement, ' '))
      Result.emplace_back(Part);
    Result.back() += TakesNext ? StringRef(Words[1]) : Value;
  }
  return 1 + TakesNext;
}
