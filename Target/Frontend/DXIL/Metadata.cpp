// Reads !dx.entryPoints and !dx.resources, and trusts nothing in them.

#include "Frontend/DXIL/Metadata.h"
#include "Frontend/DXIL/Container.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace llvm::Gen;
using dxil::ResourceClass;
using dxil::ResourceKind;

namespace {
/// The keys of an entry point's properties.
enum EntryTag : uint8_t {
  FlagsTag = 0,
  GroupSizeTag = 4,
  StageTag = 8,
  WaveSizeTag = 11,
  WaveSizeRangeTag = 23
};
enum ShaderFlag : uint32_t { NoRefactoring = 1 << 1, Native16Bits = 1 << 23 };

/// Metadata that may be absent, or of any kind.
struct Field {
  Metadata *Raw;

  MDNode *getNode() const { return dyn_cast_or_null<MDNode>(Raw); }
  unsigned size() const { return getNode() ? getNode()->getNumOperands() : 0; }
  Field operator[](unsigned N) const {
    return {N < size() ? getNode()->getOperand(N).get() : nullptr};
  }
  StringRef getString() const {
    auto *String = dyn_cast_or_null<MDString>(Raw);
    return String ? String->getString() : "";
  }
  Constant *getConstant() const {
    auto *Wrapper = dyn_cast_or_null<ConstantAsMetadata>(Raw);
    return Wrapper ? Wrapper->getValue()->stripPointerCasts() : nullptr;
  }
  /// The low 32 bits.
  std::optional<uint32_t> getNumber() const {
    if (auto *Number = dyn_cast_or_null<ConstantInt>(getConstant()))
      return Number->getValue().zextOrTrunc(32).getZExtValue();
    return std::nullopt;
  }
  SmallVector<uint32_t, 3> getNumbers() const {
    SmallVector<uint32_t, 3> Numbers;
    for (unsigned N = 0; N != size(); ++N)
      Numbers.push_back((*this)[N].getNumber().value_or(0));
    return Numbers;
  }
  /// The value of \p Tag in a list of tags and values.
  template <typename T> Field find(T Tag) const {
    for (unsigned N = 0; N < size(); N += 2)
      if ((*this)[N].getNumber() == uint32_t(Tag))
        return (*this)[N + 1];
    return {};
  }
};
} // namespace

static Field getFirst(const Module &M, StringRef Name) {
  const NamedMDNode *List = M.getNamedMetadata(Name);
  return {List && List->getNumOperands() ? List->getOperand(0) : nullptr};
}

std::string DXILResource::getName() const {
  if (!Name.empty())
    return Name.str();
  std::string Place = "tubs"[unsigned(Class)] + utostr(Register);
  return Space ? Place + "_space" + utostr(Space) : Place;
}

static std::optional<DXILResource> readResource(Field Record,
                                                ResourceClass Class) {
  auto ID = Record[0].getNumber(), Space = Record[3].getNumber(),
       Register = Record[4].getNumber(), Count = Record[5].getNumber(),
       Detail = Record[6].getNumber();
  if (!ID || !Space || !Register || !Count || !Detail)
    return std::nullopt;
  DXILResource R{Record.getNode(),
                 Class,
                 ResourceKind(*Detail),
                 *ID,
                 *Space,
                 *Register,
                 *Count,
                 Record[1].getConstant(),
                 Record[DXILResource::NameOperand].getString()};
  if (Class == ResourceClass::CBuffer) {
    R.Kind = ResourceKind::CBuffer;
    return R;
  }
  if (Class == ResourceClass::Sampler) {
    R.Kind = ResourceKind::Sampler;
    R.IsComparison =
        dxil::SamplerType(*Detail) == dxil::SamplerType::Comparison;
    return R;
  }

  using dxil::ExtPropTags;
  bool IsUAV = Class == ResourceClass::UAV;
  auto Get = [Tags = Record[IsUAV ? 10 : 8]](ExtPropTags Tag) {
    return Tags.find(Tag).getNumber().value_or(0);
  };
  R.Element = dxil::ElementType(Get(ExtPropTags::ElementType));
  R.Stride = Get(ExtPropTags::StructuredBufferStride);
  R.IsCoherent = IsUAV && Record[7].getNumber().value_or(0);
  if (R.Kind == ResourceKind::Invalid || R.Kind >= ResourceKind::NumEntries ||
      R.Kind == ResourceKind::CBuffer || R.Kind == ResourceKind::Sampler)
    return std::nullopt;
  return R;
}

Expected<std::vector<DXILResource>> Gen::readDXILResources(const Module &M) {
  std::vector<DXILResource> Resources;
  Field Lists = getFirst(M, "dx.resources");
  for (ResourceClass Class : {ResourceClass::SRV, ResourceClass::UAV,
                              ResourceClass::CBuffer, ResourceClass::Sampler}) {
    Field List = Lists[unsigned(Class)];
    for (unsigned N = 0; N != List.size(); ++N) {
      std::optional<DXILResource> R = readResource(List[N], Class);
      if (!R)
        return createStringError("the record of " +
                                 dxil::getResourceClassName(Class) + " " +
                                 Twine(N) + " in !dx.resources is malformed");
      Resources.push_back(*R);
    }
  }
  return Resources;
}

static Expected<DXILEntry> readEntry(Field Record, bool IsCompute) {
  Field Properties = Record[4];
  DXILEntry Entry{dyn_cast<Function>(Record[0].getConstant()),
                  Record[1].getString(),
                  Properties.find(GroupSizeTag).getNumbers(),
                  Properties.find(WaveSizeRangeTag).getNumbers()};
  // In a library the name may be mangled, as "\1?main@@YAXXZ" is.
  if (Entry.Name.consume_front("\1?"))
    Entry.Name = Entry.Name.split('@').first;
  if (Entry.WaveSize.empty())
    Entry.WaveSize = Properties.find(WaveSizeTag).getNumbers();

  std::optional<uint32_t> Stage = Properties.find(StageTag).getNumber();
  if (Stage && getDXILStage(*Stage) != "compute")
    return createStringError("the stage of '" + Entry.Name + "' is '" +
                             getDXILStage(*Stage) +
                             "'; only compute shaders are supported");
  if (!Entry.F || Entry.F->isDeclaration() || Entry.Name.empty() ||
      Entry.Name.starts_with("llvm.") || Entry.Name.contains('\0') ||
      Entry.GroupSize.size() != 3 || Entry.WaveSize.size() > 3 ||
      (!Stage && !IsCompute))
    return createStringError("the record of '" + Entry.Name +
                             "' in !dx.entryPoints is malformed");
  return Entry;
}

Expected<DXILMetadata> DXILMetadata::read(const Module &M) {
  StringRef Profile = getFirst(M, "dx.shaderModel")[0].getString();
  if (Profile != "cs" && Profile != "lib")
    return createStringError("the shader's profile is '" + Profile +
                             "'; only compute shaders are supported");
  DXILMetadata Result;
  for (MDNode *Node : M.getNamedMetadata("dx.entryPoints")->operands()) {
    Field Record{Node};
    uint32_t Flags = Record[4].find(FlagsTag).getNumber().value_or(0);
    Result.HasNative16Bits |= bool(Flags & Native16Bits);
    Result.IsAllPrecise |= bool(Flags & NoRefactoring);
    // A library's own record names no function.
    if (!Record[0].getConstant())
      continue;
    Expected<DXILEntry> Entry = readEntry(Record, Profile == "cs");
    if (!Entry)
      return Entry.takeError();
    Result.Entries.push_back(*Entry);
  }
  if (Result.Entries.empty())
    return createStringError("the module has no compute shader");
  if (Error E = readDXILResources(M).moveInto(Result.Resources))
    return E;
  return Result;
}
