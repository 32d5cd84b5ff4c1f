// Parses texture facts, which are YAML or JSON. docs/resources.md has the form.

#include "IR/Resources/TextureFacts.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"
#include <cmath>

using namespace llvm;
using namespace llvm::Gen;

namespace {
/// Every method returns false after an error. No node is ever skipped, so input
/// cannot nest deeper than the form does.
class FactsParser {
  SourceMgr Sources;
  StringRef FileName;
  yaml::Stream Stream;
  std::string Problem;

  std::string getPlace(SMLoc Loc) const;
  bool fail(yaml::Node *At, const Twine &Message);
  bool forEachEntry(yaml::Node *Mapping,
                    function_ref<bool(const FactsName &, yaml::Node *)> Visit);
  bool failAt(const FactsName &Key, const Twine &Message);
  bool parseConstant(yaml::Node *Value, TextureFacts &Facts);
  bool parseFact(const FactsName &Key, yaml::Node *Value, TextureFacts &Facts);
  bool parseKernels(yaml::Node *Mapping, std::vector<KernelFacts> &Kernels);

public:
  explicit FactsParser(MemoryBufferRef File)
      : FileName(File.getBufferIdentifier()), Stream(File, Sources) {}

  Expected<std::vector<KernelFacts>> run();
};
} // namespace

/// The text of a scalar, with its quotes.
static StringRef getRawText(const yaml::Node *N) {
  auto *Scalar = dyn_cast_or_null<yaml::ScalarNode>(N);
  return Scalar ? Scalar->getRawValue().trim() : "";
}

static bool isNull(const yaml::Node *N) {
  return isa_and_nonnull<yaml::NullNode>(N) ||
         is_contained({"null", "Null", "NULL", "~"}, getRawText(N));
}

std::string FactsParser::getPlace(SMLoc Loc) const {
  if (!Loc.isValid() || !Sources.FindBufferContainingLoc(Loc))
    return (FileName + ":1:1").str();
  auto [Line, Column] = Sources.getLineAndColumn(Loc);
  return (FileName + ":" + Twine(Line) + ":" + Twine(Column)).str();
}

bool FactsParser::failAt(const FactsName &Key, const Twine &Message) {
  if (Problem.empty())
    Problem = (Key.Place + ": " + Message).str();
  return false;
}

bool FactsParser::fail(yaml::Node *At, const Twine &Message) {
  if (auto *Alias = dyn_cast_or_null<yaml::AliasNode>(At))
    return failAt(
        {"", getPlace(SMLoc::getFromPointer(Alias->getName().data()))},
        "a YAML alias is not supported; write its value out");
  return failAt({"", getPlace(At ? At->getSourceRange().Start : SMLoc())},
                Message);
}

bool FactsParser::forEachEntry(
    yaml::Node *Mapping,
    function_ref<bool(const FactsName &, yaml::Node *)> Visit) {
  if (isNull(Mapping))
    return true;
  if (!isa_and_nonnull<yaml::MappingNode>(Mapping))
    return fail(Mapping, "expected a mapping");
  StringSet<> Seen;
  for (yaml::KeyValueNode &Entry : *cast<yaml::MappingNode>(Mapping)) {
    auto *Key = dyn_cast_or_null<yaml::ScalarNode>(Entry.getKey());
    if (!Key)
      return fail(Entry.getKey(), "expected a name");
    SmallString<32> Storage;
    FactsName Name = {Key->getValue(Storage).str(),
                      getPlace(Key->getSourceRange().Start)};
    if (!Seen.insert(Name.Text).second)
      return failAt(Name, "'" + Name.Text + "' appears twice");
    if (!Visit(Name, Entry.getValue()))
      return false;
  }
  return Problem.empty();
}

bool FactsParser::parseConstant(yaml::Node *Value, TextureFacts &Facts) {
  constexpr StringLiteral Expectation = "a constant is a list of four numbers";
  auto *List = dyn_cast_or_null<yaml::SequenceNode>(Value);
  if (!List)
    return fail(Value, Expectation);
  std::array<double, 4> Texel;
  unsigned Count = 0;
  for (yaml::Node &Channel : *List) {
    if (Count == Texel.size() ||
        getRawText(&Channel).getAsDouble(Texel[Count]) ||
        !std::isfinite(Texel[Count++]))
      return fail(&Channel, Expectation);
  }
  if (Count != Texel.size())
    return fail(Value, Expectation);
  Facts.Constant = Texel;
  return true;
}

bool FactsParser::parseFact(const FactsName &Key, yaml::Node *Value,
                            TextureFacts &Facts) {
  if (Key.Text == "constant")
    return isNull(Value) || parseConstant(Value, Facts);
  if (Key.Text == "border") {
    if (isNull(Value))
      return true;
    Facts.Border = yaml::parseBool(getRawText(Value));
    return Facts.Border || failAt(Key, "'border' must be true or false");
  }
  const SizeKey *Size =
      find_if(SizeKeys, [&](const SizeKey &K) { return K.Name == Key.Text; });
  if (Size == std::end(SizeKeys))
    return failAt(Key, "unknown key '" + Key.Text +
                           "'; the keys are width, height, depth, array_size, "
                           "mip_levels, constant and border");
  if (isNull(Value))
    return true;
  int32_t Number;
  if (getRawText(Value).getAsInteger(10, Number) || Number <= 0)
    return failAt(Key, "'" + Key.Text + "' must be an integer from 1 to " +
                           Twine(INT32_MAX));
  Facts.Sizes[Size->Kind] = Number;
  return true;
}

bool FactsParser::parseKernels(yaml::Node *Mapping,
                               std::vector<KernelFacts> &Kernels) {
  auto ParseTexture = [&](const FactsName &Argument, yaml::Node *Keys) {
    TextureFacts &Facts = Kernels.back().Textures.emplace_back();
    Facts.Argument = Argument;
    return forEachEntry(Keys, [&](const FactsName &Key, yaml::Node *Value) {
      return parseFact(Key, Value, Facts);
    });
  };
  return forEachEntry(Mapping,
                      [&](const FactsName &Name, yaml::Node *Textures) {
                        Kernels.push_back({Name, {}});
                        return forEachEntry(Textures, ParseTexture);
                      });
}

Expected<std::vector<KernelFacts>> FactsParser::run() {
  Sources.setDiagHandler(
      [](const SMDiagnostic &Syntax, void *Context) {
        auto &Parser = *static_cast<FactsParser *>(Context);
        Parser.failAt({"", Parser.getPlace(Syntax.getLoc())},
                      Syntax.getMessage());
      },
      this);

  std::vector<KernelFacts> Kernels;
  yaml::document_iterator Document = Stream.begin();
  if (forEachEntry(Document->getRoot(),
                   [&](const FactsName &Key, yaml::Node *Value) {
                     return Key.Text == "kernels"
                                ? parseKernels(Value, Kernels)
                                : failAt(Key, "unknown key '" + Key.Text +
                                                  "'; expected 'kernels'");
                   }) &&
      ++Document != Stream.end())
    fail(Document->getRoot(), "expected the end of the file");
  if (!Problem.empty())
    return createStringError(Problem);
  return Kernels;
}

Expected<std::vector<KernelFacts>>
Gen::parseTextureFacts(MemoryBufferRef File) {
  return FactsParser(File).run();
}
