// Implements the interfaces through which the driver uses Intel's compiler.
// Each object wraps the real compiler's, and hands it every call but a build
// that Gen can do. The headers declare the members; a compiler defines them,
// and the Impl behind each interface.

#include "Build.h"
#include "Modules.h"
#include "RealCompiler.h"
#include "cif/export/cif_impl.h"
#include "cif/export/library_api.h"
#include "cif/export/pimpl_base.h"
#include "ocl_igc_interface/igc_ocl_device_ctx.h"
#include <stdexcept>

#include "cif/macros/enable.h"

using namespace genigc;
using CIF::Version_t;
using CIF::RAII::UPtr_t;
using IGC::CodeType::CodeType_t;
using Buffer = CIF::Builtins::BufferSimple;

// The latest versions that are implemented here. Each extends those before it.
using Device = IGC::IgcOclDeviceCtx<6>;
using Translation = IGC::IgcOclTranslationCtx<4>;
using Output = IGC::OclTranslationOutput<1>;

namespace {
/// An interface in the version that the driver has asked for. It claims to be
/// no more than the real object behind it.
template <typename Interface> class Wrapper : public CIF::ICIFImpl<Interface> {
public:
  template <typename... Types>
  Wrapper(const CIF::ICIF &Real, Types &&...Arguments)
      : CIF::ICIFImpl<Interface>(Real.GetEnabledVersion(),
                                 std::forward<Types>(Arguments)...),
        Underlying(
            std::min(Real.GetUnderlyingVersion(), Interface::GetVersion())) {}

  Version_t GetUnderlyingVersion() const override { return Underlying; }

private:
  Version_t Underlying;
};
} // namespace

static std::string_view getBytes(const Buffer *B) {
  return B ? std::string_view(B->GetMemory<char>(), B->GetSizeRaw()) : "";
}

static std::string_view getText(const Buffer *B) {
  std::string_view Bytes = getBytes(B);
  return Bytes.substr(0, Bytes.find('\0'));
}

/// For a driver that is newer than this library: \p Real itself, or null.
template <typename T> static T *handOnInterface(T *Real) {
  if (mayHandOn("every module", "the driver needs a later interface"))
    return Real;
  Real->Release();
  return nullptr;
}

namespace IGC {

//===-- The result of a build ---------------------------------------------===//

struct OclTranslationOutputBase::Impl : CIF::PimplBase {
  Impl(CIF::CIFMain &Main, const BuildResult &Result)
      : IsSuccessful(Result.Binary), Binary(Main.CreateBuiltin<Buffer>()),
        Log(Main.CreateBuiltin<Buffer>()),
        DebugData(Main.CreateBuiltin<Buffer>()) {
    if (Result.Binary)
      Binary->PushBackRawBytes(Result.Binary->data(), Result.Binary->size());
    if (!Result.Log.empty())
      Log->PushBackRawBytes(Result.Log.c_str(), Result.Log.size() + 1);
  }

  static Buffer *get(const UPtr_t<Buffer> &B, Version_t Version) {
    return Version == Buffer::GetVersion() ? B.get() : nullptr;
  }

  bool IsSuccessful;
  UPtr_t<Buffer> Binary, Log, DebugData;
};
CIF_DEFINE_INTERFACE_TO_PIMPL_FORWARDING_CTOR_DTOR(OclTranslationOutput)

bool Output::Successful() const { return pImpl->IsSuccessful; }
bool Output::HasWarnings() const { return false; }
CodeType_t Output::GetOutputType() const { return CodeType::oclGenBin; }

CIF::Builtins::BufferBase *Output::GetOutputImpl(Version_t Version) {
  return Impl::get(pImpl->Binary, Version);
}

CIF::Builtins::BufferBase *Output::GetBuildLogImpl(Version_t Version) {
  return Impl::get(pImpl->Log, Version);
}

CIF::Builtins::BufferBase *Output::GetDebugDataImpl(Version_t Version) {
  return Impl::get(pImpl->DebugData, Version);
}

//===-- Translations from one kind of code to another ---------------------===//

struct IgcOclTranslationCtxBase::Impl : CIF::PimplBase {
  /// What the forms of Translate have in common.
  struct Call {
    Version_t OutputVersion;
    Buffer *Input, *SpecIDs, *SpecValues, *Options, *InternalOptions;
    bool IsInstrumented;
  };

  Impl(IgcOclTranslationCtxBase *Real, CIF::CIFMain *Main,
       uint32_t ProductConfig, CodeType_t To)
      : Main(CIF::RAII::RetainAndPack<CIF::CIFMain>(Main)), Real(Real),
        ProductConfig(ProductConfig), To(To) {}

  template <Version_t Version> IgcOclTranslationCtx<Version> &getReal() {
    return static_cast<IgcOclTranslationCtx<Version> &>(*Real);
  }

  /// \p HandOn makes the same call of the real compiler.
  template <typename Function>
  OclTranslationOutputBase *translate(const Call &C, Function HandOn) {
    if (C.OutputVersion != Output::GetVersion())
      return handOnInterface(HandOn());
    if (To == CodeType::llvmBc)
      return finishLibrary(static_cast<Output *>(HandOn()), C.Input);
    std::optional<BuildResult> Result =
        build({ProductConfig, getBytes(C.Input), getBytes(C.SpecIDs),
               getBytes(C.SpecValues), getText(C.Options),
               getText(C.InternalOptions), C.IsInstrumented});
    return Result ? CIF::CreateImplVer<Output>(*Main, *Result) : HandOn();
  }

  static Output *finishLibrary(Output *Linked, const Buffer *Sources) {
    if (Linked && Linked->Successful()) {
      Buffer *Library = Linked->GetOutput<Buffer>();
      std::string Block = wrapSources(getBytes(Sources));
      Library->PushBackRawBytes(Block.data(), Block.size());
    }
    return Linked;
  }

  UPtr_t<CIF::CIFMain> Main;
  UPtr_t<IgcOclTranslationCtxBase> Real;
  uint32_t ProductConfig;
  CodeType_t To;
};
CIF_DEFINE_INTERFACE_TO_PIMPL_FORWARDING_CTOR_DTOR(IgcOclTranslationCtx)

OclTranslationOutputBase *
IgcOclTranslationCtx<1>::TranslateImpl(Version_t Version, Buffer *Input,
                                       Buffer *Options, Buffer *Internal,
                                       Buffer *Tracing, uint32_t NumTracing) {
  return pImpl->translate(
      {Version, Input, nullptr, nullptr, Options, Internal, NumTracing != 0},
      [&] {
        return pImpl->getReal<1>().TranslateImpl(Version, Input, Options,
                                                 Internal, Tracing, NumTracing);
      });
}

OclTranslationOutputBase *IgcOclTranslationCtx<2>::TranslateImpl(
    Version_t Version, Buffer *Input, Buffer *Options, Buffer *Internal,
    Buffer *Tracing, uint32_t NumTracing, void *GTPin) {
  return pImpl->translate({Version, Input, nullptr, nullptr, Options, Internal,
                           NumTracing || GTPin},
                          [&] {
                            return pImpl->getReal<2>().TranslateImpl(
                                Version, Input, Options, Internal, Tracing,
                                NumTracing, GTPin);
                          });
}

OclTranslationOutputBase *IgcOclTranslationCtx<3>::TranslateImpl(
    Version_t Version, Buffer *Input, Buffer *IDs, Buffer *Values,
    Buffer *Options, Buffer *Internal, Buffer *Tracing, uint32_t NumTracing,
    void *GTPin) {
  return pImpl->translate(
      {Version, Input, IDs, Values, Options, Internal, NumTracing || GTPin},
      [&] {
        return pImpl->getReal<3>().TranslateImpl(Version, Input, IDs, Values,
                                                 Options, Internal, Tracing,
                                                 NumTracing, GTPin);
      });
}

OclTranslationOutputBase *IgcOclTranslationCtx<4>::TranslateImpl(
    Version_t Version, Buffer *Input, Buffer *IDs, Buffer *Values,
    Buffer *Options, Buffer *Internal, Buffer *Tracing, uint32_t NumTracing,
    void *GTPin, uint64_t Hash) {
  return pImpl->translate(
      {Version, Input, IDs, Values, Options, Internal, NumTracing || GTPin},
      [&] {
        return pImpl->getReal<4>().TranslateImpl(Version, Input, IDs, Values,
                                                 Options, Internal, Tracing,
                                                 NumTracing, GTPin, Hash);
      });
}

bool IgcOclTranslationCtx<3>::GetSpecConstantsInfoImpl(Buffer *Input,
                                                       Buffer *IDs,
                                                       Buffer *Sizes) {
  return pImpl->getReal<3>().GetSpecConstantsInfoImpl(Input, IDs, Sizes);
}

//===-- The device --------------------------------------------------------===//

struct IgcOclDeviceCtxBase::Impl : CIF::PimplBase {
  Impl(IgcOclDeviceCtxBase *Real, CIF::CIFMain *Main,
       const std::string &RealPath)
      : Main(CIF::RAII::RetainAndPack<CIF::CIFMain>(Main)), Real(Real),
        Revision(makeRevision(RealPath, Real->GetUnderlyingVersion() >= 3
                                            ? getReal<3>().GetIGCRevision()
                                            : "")) {}

  template <Version_t Version> IgcOclDeviceCtx<Version> &getReal() {
    return static_cast<IgcOclDeviceCtx<Version> &>(*Real);
  }

  UPtr_t<CIF::CIFMain> Main;
  UPtr_t<IgcOclDeviceCtxBase> Real;
  std::string Revision;
};
CIF_DEFINE_INTERFACE_TO_PIMPL_FORWARDING_CTOR_DTOR(IgcOclDeviceCtx)

IgcOclTranslationCtxBase *
IgcOclDeviceCtx<1>::CreateTranslationCtxImpl(Version_t Version, CodeType_t From,
                                             CodeType_t To) {
  IgcOclTranslationCtxBase *Real =
      pImpl->getReal<1>().CreateTranslationCtxImpl(Version, From, To);
  bool MakesLibrary = From == CodeType::elf && To == CodeType::llvmBc;
  if (!Real || (To != CodeType::oclGenBin && !MakesLibrary))
    return Real;
  if (Version > Translation::GetVersion())
    return handOnInterface(Real);
  auto Hardware = GetPlatformHandle<Platform<2>>();
  return new Wrapper<Translation>(*Real, Real, pImpl->Main.get(),
                                  Hardware ? Hardware->GetRenderBlockID() : 0,
                                  To);
}

const char *IgcOclDeviceCtx<3>::GetIGCRevision() {
  return pImpl->Revision.c_str();
}

void IgcOclDeviceCtx<1>::SetProfilingTimerResolution(float Resolution) {
  pImpl->getReal<1>().SetProfilingTimerResolution(Resolution);
}

PlatformBase *IgcOclDeviceCtx<1>::GetPlatformHandleImpl(Version_t Version) {
  return pImpl->getReal<1>().GetPlatformHandleImpl(Version);
}

GTSystemInfoBase *
IgcOclDeviceCtx<1>::GetGTSystemInfoHandleImpl(Version_t Version) {
  return pImpl->getReal<1>().GetGTSystemInfoHandleImpl(Version);
}

IgcFeaturesAndWorkaroundsBase *
IgcOclDeviceCtx<1>::GetIgcFeaturesAndWorkaroundsHandleImpl(Version_t Version) {
  return pImpl->getReal<1>().GetIgcFeaturesAndWorkaroundsHandleImpl(Version);
}

bool IgcOclDeviceCtx<2>::GetSystemRoutine(
    SystemRoutineType::SystemRoutineType_t Type, bool IsBindless,
    Buffer *Routine, Buffer *StateHeader) {
  return pImpl->getReal<2>().GetSystemRoutine(Type, IsBindless, Routine,
                                              StateHeader);
}

IgcBuiltinsBase *
IgcOclDeviceCtx<4>::GetIgcBuiltinsHandleImpl(Version_t Version) {
  return pImpl->getReal<4>().GetIgcBuiltinsHandleImpl(Version);
}

IgcOptionsAndCapabilitiesBase *
IgcOclDeviceCtx<5>::GetIgcOptionsAndCapabilitiesHandleImpl(Version_t Version) {
  return pImpl->getReal<5>().GetIgcOptionsAndCapabilitiesHandleImpl(Version);
}

void IgcOclDeviceCtx<6>::GetIGCRegKeys(Buffer *Keys) {
  pImpl->getReal<6>().GetIGCRegKeys(Keys);
}

} // namespace IGC

//===-- The entry point ---------------------------------------------------===//

namespace {
/// Names the members that a class may not call on another object.
struct MainAccess : CIF::CIFMain {
  using CIFMain::CreateInterfaceImpl;
  using CIFMain::FindIncompatibleImpl;
  using CIFMain::FindSupportedVersionsImpl;
};

class Main final : public CIF::ICIFImpl<CIF::CIFMain> {
public:
  Main(CIF::CIFMain *Real, std::string RealPath)
      : ICIFImpl(Real->GetEnabledVersion()), Real(Real),
        RealPath(std::move(RealPath)) {}

  Version_t GetBinaryVersion() const override {
    return Real->GetBinaryVersion();
  }

  bool GetSupportedVersions(CIF::InterfaceId_t ID, Version_t &Oldest,
                            Version_t &Latest) const override {
    return Real->GetSupportedVersions(ID, Oldest, Latest);
  }

private:
  CIF::InterfaceId_t
  FindIncompatibleImpl(CIF::InterfaceId_t ID,
                       CIF::CompatibilityDataHandle Wanted) const override {
    return (*Real.*&MainAccess::FindIncompatibleImpl)(ID, Wanted);
  }

  bool FindSupportedVersionsImpl(CIF::InterfaceId_t Entry,
                                 CIF::InterfaceId_t ID, Version_t &Oldest,
                                 Version_t &Latest) const override {
    return (*Real.*&MainAccess::FindSupportedVersionsImpl)(Entry, ID, Oldest,
                                                           Latest);
  }

  CIF::ICIF *CreateInterfaceImpl(CIF::InterfaceId_t ID,
                                 Version_t Version) override {
    CIF::ICIF *Made = (*Real.*&MainAccess::CreateInterfaceImpl)(ID, Version);
    if (!Made || ID != Device::GetInterfaceId())
      return Made;
    if (Version > Device::GetVersion())
      return handOnInterface(Made);
    return new Wrapper<Device>(*Made,
                               static_cast<IGC::IgcOclDeviceCtxBase *>(Made),
                               Real.get(), RealPath);
  }

  UPtr_t<CIF::CIFMain> Real;
  std::string RealPath;
};
} // namespace

CIF::CIFMain *CreateCIFMainImpl() {
  try {
    RealCompiler Library = loadRealCompiler();
    CIF::CIFMain *Real = Library.CreateMain();
    return Real ? new Main(Real, Library.Path) : nullptr;
  } catch (const std::runtime_error &Problem) {
    report(Problem.what());
    return nullptr;
  }
}
