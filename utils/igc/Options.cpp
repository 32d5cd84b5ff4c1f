// gen-clang knows most of Intel's options, and refuses those that it does not.
// The table has the others: those that Intel's front end has dealt with, and
// those that a user of gen-clang may do without but the driver may not.

#include "Options.h"
#include "Unsupported.h"
#include "job/CompileJob.h"
#include <algorithm>

using namespace genigc;

namespace {
enum class Action {
  Drop,
  /// It is for the front end, and so is the next word.
  DropWithValue,
  Forward,
  Refuse
};

struct Rule {
  /// Without the prefix. A final * stands for any text.
  std::string_view Name;
  Action Does;
  /// Empty if the rule is for every device.
  std::string_view Device = {};
};
} // namespace

/// The first that matches counts.
static constexpr Rule Rules[] = {
    {"D", Action::DropWithValue},
    {"I", Action::DropWithValue},
    {"U", Action::DropWithValue},
    {"s", Action::DropWithValue},
    {"x", Action::DropWithValue},
    {"D*", Action::Drop},
    {"I*", Action::Drop},
    {"U*", Action::Drop},
    {"W*", Action::Drop},
    {"w", Action::Drop},
    {"ext=*", Action::Drop},
    {"force-cl-std", Action::Drop},
    {"fpreserve-vec3-type", Action::Drop},
    {"kernel-arg-info", Action::Drop},
    {"m64", Action::Drop},
    {"ocl-version=*", Action::Drop},
    {"single-precision-constant", Action::Drop},
    {"spir-std=*", Action::Drop},

    // What the binary holds besides its code.
    {"allow-zebin", Action::Drop},
    {"exclude-ir-from-zebin", Action::Drop},
    {"gline-tables-only", Action::Forward},

    // Gen's loads stay in L1, and only on ptl do its fences evict its stores.
    {"load-cache-default=4", Action::Drop},
    {"store-cache-default=2", Action::Drop},
    {"store-cache-default=7", Action::Drop, "ptl"},
    {"load-cache-default*", Action::Refuse},
    {"store-cache-default*", Action::Refuse},

    // The driver then runs without the heaps that Gen's code reads.
    {"64bit-addressing", Action::Refuse},

    // Debuggers and profilers count on these extras in the binary.
    {"collect-cost-info", Action::Refuse},
    {"debug-info", Action::Refuse},
    {"emit-zebin-visa-sections", Action::Refuse},
    {"gtpin-*", Action::Refuse},
    {"include-sip-kernel-*", Action::Refuse},
    {"kernel-debug-enable", Action::Refuse},

    // These change the results, or the largest group that a kernel can have.
    {"high-accuracy-nolut-math", Action::Refuse},
    {"large-grf-kernel*", Action::Refuse},
    {"num-thread-per-eu*", Action::Refuse},
    {"regular-grf-kernel*", Action::Refuse},
    {"reqd-eu-thread-count*", Action::Refuse},
};

/// The longer before the shorter.
static constexpr std::string_view Prefixes[] = {"-cl-intel-", "-ze-intel-",
                                                "-ze-opt-", "-cl-", "-ze-"};

static bool startsWith(std::string_view Text, std::string_view Prefix) {
  return Text.substr(0, Prefix.size()) == Prefix;
}

static bool matches(std::string_view Name, std::string_view Pattern) {
  return Pattern.back() == '*'
             ? startsWith(Name, Pattern.substr(0, Pattern.size() - 1))
             : Name == Pattern;
}

static Action chooseAction(std::string_view Word, std::string_view Device) {
  if (!startsWith(Word, "-"))
    return Action::Refuse;
  auto *Prefix = std::find_if(std::begin(Prefixes), std::end(Prefixes),
                              [&](auto P) { return startsWith(Word, P); });
  bool HasPrefix = Prefix != std::end(Prefixes);
  std::string_view Name = Word.substr(HasPrefix ? Prefix->size() : 1);
  for (const Rule &R : Rules)
    if (matches(Name, R.Name) && (R.Device.empty() || R.Device == Device))
      return R.Does;
  // gen-clang would take any other word for one of Clang's, such as -S.
  return HasPrefix ? Action::Forward : Action::Refuse;
}

static bool isNumber(std::string_view Word) {
  return Word.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Level Zero joins the options of the modules that it links without a space.
static std::vector<std::string> splitWords(std::string_view Text) {
  std::optional<std::vector<std::string>> Joined = genjob::splitOptions(Text);
  if (!Joined)
    throw Unsupported("a quote in the options is not closed");
  std::vector<std::string> Words;
  for (std::string_view Rest : *Joined) {
    auto FindOption = [&](size_t From) {
      return std::min(Rest.find("-cl-", From), Rest.find("-ze-", From));
    };
    do {
      size_t End = FindOption(0) == 0 ? FindOption(1) : Rest.size();
      Rest.remove_prefix(Words.emplace_back(Rest.substr(0, End)).size());
    } while (!Rest.empty());
  }
  return Words;
}

std::vector<std::string> genigc::translateOptions(std::string_view Text,
                                                  std::string_view Device) {
  std::vector<std::string> Words = splitWords(Text), Result;
  for (size_t I = 0; I < Words.size(); ++I) {
    const std::string &Word = Words[I];
    switch (chooseAction(Word, Device)) {
    case Action::Drop:
      break;
    case Action::DropWithValue:
      ++I;
      break;
    case Action::Forward:
      Result.push_back(Word);
      if (I + 1 != Words.size() && isNumber(Words[I + 1]))
        Result.push_back(Words[++I]);
      break;
    case Action::Refuse:
      throw Unsupported("Gen does not support the option '" + Word + "'");
    }
  }
  return Result;
}
