// Parses Gen's options, keeps them in modules, and offers them to LLVM's tools.

#include "Base/Options.h"
#include "Base/Diagnostics.h"
#include "Base/Output.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr StringLiteral FlagPrefix = "gen-", AttrPrefix = "gen-option-";
static constexpr StringLiteral DeviceFlag = "gen-device",
                               FactsFlag = "gen-texture-facts",
                               QueriesFlag = "gen-texture-queries";

// Each of these returns what it expected, or null if it got that.

static const char *parseValue(StringRef Text, bool &Value) {
  Value = Text.empty() || Text == "1" || Text.equals_insensitive("true");
  bool IsFalse = Text == "0" || Text.equals_insensitive("false");
  return Value || IsFalse ? nullptr : "true or false";
}

static const char *parseValue(StringRef Text, unsigned &Value) {
  return Text.getAsInteger(0, Value) ? "a number" : nullptr;
}

static const char *parseValue(StringRef Text, std::optional<unsigned> &Value) {
  return parseValue(Text, Value.emplace());
}

static const char *parseValue(StringRef Text, LaneSet &Value) {
  Value = StringSwitch<LaneSet>(Text)
              .Case("enabled", LaneSet::Enabled)
              .Case("waiting", LaneSet::Waiting)
              .Default(LaneSet::None);
  return Value == LaneSet::None ? "enabled or waiting" : nullptr;
}

namespace {
struct OptionInfo {
  StringLiteral Name;
  bool IsSwitch;
  const char *(*Parse)(StringRef, KernelOptions &);
};
} // namespace

static constexpr OptionInfo Table[] = {
#define GEN_OPTION(NAME, TYPE, FIELD, DEFAULT, VISIBILITY, HELP)               \
  {NAME, std::is_same_v<TYPE, bool>, [](StringRef Text, KernelOptions &O) {    \
     return parseValue(Text, O.FIELD);                                         \
   }},
#include "Base/Options.def"
};

static const OptionInfo *findOption(StringRef Spelling, StringRef Prefix) {
  if (Spelling.consume_front(Prefix))
    for (const OptionInfo &Info : Table)
      if (Info.Name == Spelling)
        return &Info;
  return nullptr;
}

static Error check(StringRef Spelling, StringRef Prefix, StringRef Value) {
  const OptionInfo *Info = findOption(Spelling, Prefix);
  if (!Info)
    return createStringError("unknown option '" + Spelling + "'");
  KernelOptions Unused;
  if (const char *Wanted = Info->Parse(Value, Unused))
    return createStringError("'" + Spelling + "' must be " + Wanted +
                             ", not '" + Value + "'");
  return Error::success();
}

KernelOptions Gen::getOptions(const Function &F) {
  KernelOptions Options;
  for (Attribute A : F.getAttributes().getFnAttrs())
    if (A.isStringAttribute())
      if (const OptionInfo *Info = findOption(A.getKindAsString(), AttrPrefix))
        Info->Parse(A.getValueAsString(), Options);
  // Nothing has recorded these when a tool runs one pass alone.
  getToolOptions().applyTo(Options);
  return Options;
}

void Gen::checkOptions(Module &M) {
  for (const Function &F : M)
    for (Attribute A : F.getAttributes().getFnAttrs())
      if (A.isStringAttribute() && A.getKindAsString().starts_with(AttrPrefix))
        if (Error E =
                check(A.getKindAsString(), AttrPrefix, A.getValueAsString()))
          reportError(F, toString(std::move(E)));
}

bool OptionList::isKnown(StringRef Flag) {
  return findOption(Flag, FlagPrefix) ||
         is_contained({DeviceFlag, FactsFlag, QueriesFlag}, Flag);
}

bool OptionList::isSwitch(StringRef Flag) {
  const OptionInfo *Info = findOption(Flag, FlagPrefix);
  return Info && Info->IsSwitch;
}

Error OptionList::set(StringRef Flag, StringRef Value) {
  if (Flag == DeviceFlag)
    Device = Value;
  else if (Flag == FactsFlag)
    FactsFile = Value;
  else if (Flag == QueriesFlag)
    QueriesFile = Value;
  else if (Error E = check(Flag, FlagPrefix, Value))
    return E;
  else
    Values[Flag.str()] = Value.empty() ? "true" : Value;
  return Error::success();
}

void OptionList::applyTo(KernelOptions &Options) const {
  for (const auto &[Flag, Value] : Values)
    findOption(Flag, FlagPrefix)->Parse(Value, Options);
}

void OptionList::recordIn(Module &M) const {
  for (const auto &[Flag, Value] : Values) {
    std::string Attr = (AttrPrefix + findOption(Flag, FlagPrefix)->Name).str();
    for (Function &F : M)
      if (!F.isDeclaration())
        F.addFnAttr(Attr, Value);
  }
}

void OptionList::readInputs(Module &M) const {
  if (!QueriesFile.empty())
    M.getOrInsertNamedMetadata(TextureQueriesMetadata);
  if (FactsFile.empty())
    return;
  auto File = MemoryBuffer::getFile(FactsFile);
  if (!File)
    return reportError(M,
                       toString(createFileError(FactsFile, File.getError())));
  LLVMContext &Ctx = M.getContext();
  M.getOrInsertNamedMetadata(TextureFactsMetadata)
      ->addOperand(MDNode::get(Ctx, {MDString::get(Ctx, (*File)->getBuffer()),
                                     MDString::get(Ctx, FactsFile)}));
}

void OptionList::writeReports(Module &M) const {
  NamedMDNode *Queries = M.getNamedMetadata(TextureQueriesMetadata);
  if (QueriesFile.empty() || !Queries || !Queries->getNumOperands())
    return;
  Error E = writeOutput(QueriesFile, [&](raw_ostream &OS) {
    OS << cast<MDString>(Queries->getOperand(0)->getOperand(0))->getString();
  });
  Queries->eraseFromParent();
  if (E)
    reportError(M, toString(std::move(E)));
}

static OptionList ToolOptions;

const OptionList &Gen::getToolOptions() { return ToolOptions; }

namespace {
/// Hands its value to ToolOptions.
class ToolFlag final : public cl::opt<std::string> {
  bool handleOccurrence(unsigned, StringRef, StringRef Value) override {
    Error E = ToolOptions.set(ArgStr, Value);
    return E && error(toString(std::move(E)));
  }

public:
  ToolFlag(StringRef Flag, cl::OptionHidden Visibility, StringRef Help)
      : opt(Flag, Visibility, cl::desc(Help), cl::value_desc("value"),
            OptionList::isSwitch(Flag) ? cl::ValueOptional
                                       : cl::ValueRequired) {}
};
} // namespace

static ToolFlag ToolFlags[] = {
    {DeviceFlag, cl::NotHidden,
     "The device, where -mcpu cannot name it, as in HLSL"},
    {FactsFlag, cl::NotHidden,
     "Specialise kernels for the textures that this file describes"},
    {QueriesFlag, cl::NotHidden,
     "Write to this file the sizes that each kernel asks of each texture"},
#define GEN_OPTION(NAME, TYPE, FIELD, DEFAULT, VISIBILITY, HELP)               \
  {"gen-" NAME, cl::VISIBILITY, HELP},
#include "Base/Options.def"
};
