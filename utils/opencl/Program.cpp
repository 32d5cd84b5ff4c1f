// Programs: creation from source, SPIR-V or binary; building, compiling and
// linking.

#include "Objects.h"
#include "job/CompileJob.h"
#include <algorithm>
#include <cstdlib>
#include <cstring>

using namespace genjob;
using namespace gensim;
using namespace gensim::opencl;

using BuildCallback = void (*)(cl_program, void *);

static const std::string CompilerPath = findFromLibrary("../bin/gen-clang");

/// An object is LLVM bitcode, and a library is the same in LLVM's wrapper.
static cl_program_binary_type getBinaryType(std::string_view Binary) {
  std::string_view Magic = Binary.substr(0, 4);
  if (Magic == "BC\xC0\xDE")
    return CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
  return Magic == "\xDE\xC0\x17\x0B" ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                                     : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

static cl_program createWithSource(cl_context Owner, cl_uint Count,
                                   const char **Strings,
                                   const size_t *Lengths) {
  Ref Result = *new ProgramObject;
  Result->Owner = Context::from(Owner);
  require(Count && Strings);
  std::string &Source = Result->Source.emplace();
  for (cl_uint I = 0; I != Count; ++I) {
    require(Strings[I]);
    // Hosts often count the final NUL in the length.
    Source.append(Strings[I], Lengths && Lengths[I]
                                  ? strnlen(Strings[I], Lengths[I])
                                  : std::strlen(Strings[I]));
  }
  return Result.giveToHost();
}

static cl_program createWithIL(cl_context Owner, const void *IL, size_t Size) {
  Ref Result = *new ProgramObject;
  Result->Owner = Context::from(Owner);
  require(IL && Size);
  Result->IL.assign(static_cast<const char *>(IL), Size);
  std::optional<SpecConstantSizes> Sizes = findSpecConstants(Result->IL);
  if (!Sizes)
    Result->Owner->refuse("invalid IL: it is not a whole SPIR-V module");
  Result->SpecSizes = std::move(*Sizes);
  return Result.giveToHost();
}

static void setSpecConstant(cl_program Handle, cl_uint ID, size_t Size,
                            const void *Value) {
  ProgramObject &P = ProgramObject::from(Handle);
  require(!P.IL.empty(), CL_INVALID_PROGRAM);
  require(P.SpecSizes.count(ID), CL_INVALID_SPEC_ID);
  uint64_t Bits = 0;
  require(Value && Size == P.SpecSizes[ID] && Size <= sizeof(Bits));
  std::memcpy(&Bits, Value, Size);
  P.SpecValues[ID] = Bits;
}

/// Returns null and sets \p Error if the program's binary cannot be loaded.
static std::unique_ptr<Module> loadBinary(ProgramObject &P,
                                          std::string &Error) {
  std::optional<Zebin> Parsed = Zebin::parse(P.Binary, Error);
  if (!Parsed)
    return nullptr;
  return Module::load(std::move(*Parsed), getDevice(), P.Owner->Addresses,
                      Error);
}

static cl_program createWithBinary(cl_context Owner, cl_uint Count,
                                   const cl_device_id *Devices,
                                   const size_t *Lengths,
                                   const unsigned char **Binaries,
                                   cl_int *Statuses) {
  Ref Result = *new ProgramObject;
  Result->Owner = Context::from(Owner);
  require(Count);
  checkDevices(Count, Devices);
  require(Lengths && Binaries);
  auto Conclude = [&](cl_int Status) {
    if (Statuses)
      std::fill_n(Statuses, Count, Status);
    require(Status == CL_SUCCESS, Status);
  };
  Conclude(*Lengths && *Binaries ? CL_SUCCESS : CL_INVALID_VALUE);
  Result->Binary.assign(reinterpret_cast<const char *>(*Binaries), *Lengths);
  Result->BinaryType = getBinaryType(Result->Binary);
  std::string Error;
  if (Result->BinaryType == CL_PROGRAM_BINARY_TYPE_EXECUTABLE &&
      !(Result->Executable = loadBinary(*Result, Error))) {
    Result->Owner->report("invalid binary: " + Error);
    Conclude(CL_INVALID_BINARY);
  }
  return Result.giveToHost();
}

static cl_program createWithBuiltInKernels(cl_context Owner, cl_uint Count,
                                           const cl_device_id *Devices,
                                           const char *) {
  Context::from(Owner);
  checkDevices(Count, Devices);
  throw Failure{CL_INVALID_VALUE};
}

/// The run time's own rule, which no binary records.
static bool allowsNonUniformGroups(const std::vector<std::string> &Options) {
  bool Allows = false;
  for (const std::string &Option : Options) {
    if (Option == "-cl-uniform-work-group-size")
      return false;
    if (Option.rfind("-cl-std=", 0) == 0)
      Allows = Option.find("1.") == std::string::npos;
  }
  return Allows;
}

namespace {

/// One call of clBuildProgram, clCompileProgram or clLinkProgram.
class Build {
public:
  Build(ProgramObject &P, cl_uint DeviceCount, const cl_device_id *Devices,
        const char *Options, BuildCallback Callback, void *Data,
        cl_int BadOptions);
  /// Runs the compiler, and throws \p Failed if that makes no binary. \p Types
  /// is a mask of those that the options may choose from.
  void compileTo(cl_program_binary_type Types, cl_int Failed);
  void finish(cl_int Failed);

  CompileJob Job;
  /// DPC++ shows no log when compiling or linking SPIR-V fails.
  bool ReportsFailure = false;

private:
  void start();

  ProgramObject &P;
  std::string Options;
  BuildCallback Callback;
  void *Data;
  cl_int BadOptions;
  bool HasStarted = false;
};

} // namespace

Build::Build(ProgramObject &P, cl_uint DeviceCount, const cl_device_id *Devices,
             const char *Text, BuildCallback Callback, void *Data,
             cl_int BadOptions)
    : P(P), Options(Text ? Text : ""), Callback(Callback), Data(Data),
      BadOptions(BadOptions) {
  checkDevices(DeviceCount, Devices);
  require(Callback || !Data);
  require(!P.Users, CL_INVALID_OPERATION);
  const char *Extra = std::getenv("GEN_SIM_BUILD_OPTIONS");
  auto Words = splitOptions(Options + " " + (Extra ? Extra : ""));
  require(bool(Words), BadOptions);
  Job.Compiler = CompilerPath;
  Job.DeviceName = getDevice().Name;
  Job.Options = *Words;
  Job.Source = P.Source.value_or("");
  if (!P.IL.empty())
    Job.Modules = {P.IL};
  Job.SpecConstants = P.SpecValues;
}

/// From here on, the call changes the program and the host hears how it ended.
void Build::start() {
  if (std::exchange(HasStarted, true))
    return;
  P.Options = Options;
  P.AllowsNonUniformGroups |= allowsNonUniformGroups(Job.Options);
  P.Status = CL_BUILD_ERROR;
  P.Log.clear();
  P.Executable.reset();
  if (!Callback)
    return;
  defer([Notify = Callback, Handle = Ref(P).giveToHost(), With = Data] {
    Notify(Handle, With);
    Entry<ProgramObject::releaseHandle>::call(Handle);
  });
}

void Build::compileTo(cl_program_binary_type Types, cl_int Failed) {
  start();
  Job.StopsBeforeLink = Types == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
  CompileResult Result = compile(Job);
  P.Log = Result.Log;
  P.Binary.clear();
  P.BinaryType = CL_PROGRAM_BINARY_TYPE_NONE;
  if (!Result.Binary && ReportsFailure)
    P.Owner->report(P.Log.substr(0, P.Log.find_last_not_of('\n') + 1));
  if (!Result.Binary)
    throw Failure{Result.OptionsAreInvalid ? BadOptions : Failed};
  require(getBinaryType(*Result.Binary) & Types, BadOptions);
  P.Binary = std::move(*Result.Binary);
  P.BinaryType = getBinaryType(P.Binary);
}

void Build::finish(cl_int Failed) {
  start();
  if (P.BinaryType == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
    std::string Error;
    P.Executable = loadBinary(P, Error);
    P.Log += Error;
    require(bool(P.Executable), Failed);
  }
  P.Status = CL_BUILD_SUCCESS;
}

static bool isLinkable(const ProgramObject &P) {
  return P.BinaryType == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
         P.BinaryType == CL_PROGRAM_BINARY_TYPE_LIBRARY;
}

static void buildProgram(cl_program Handle, cl_uint DeviceCount,
                         const cl_device_id *Devices, const char *Options,
                         BuildCallback Callback, void *Data) {
  ProgramObject &P = ProgramObject::from(Handle);
  Build B(P, DeviceCount, Devices, Options, Callback, Data,
          CL_INVALID_BUILD_OPTIONS);
  require(P.hasSourceOrIL() || !P.Binary.empty(), CL_INVALID_BINARY);
  P.AllowsNonUniformGroups &= !P.hasSourceOrIL();
  if (!P.hasSourceOrIL() && isLinkable(P))
    B.Job.Modules.push_back(P.Binary);
  if (P.hasSourceOrIL() || isLinkable(P))
    B.compileTo(CL_PROGRAM_BINARY_TYPE_EXECUTABLE, CL_BUILD_PROGRAM_FAILURE);
  B.finish(CL_BUILD_PROGRAM_FAILURE);
}

static void compileProgram(cl_program Handle, cl_uint DeviceCount,
                           const cl_device_id *Devices, const char *Options,
                           cl_uint HeaderCount, const cl_program *Headers,
                           const char **HeaderNames, BuildCallback Callback,
                           void *Data) {
  ProgramObject &P = ProgramObject::from(Handle);
  Build B(P, DeviceCount, Devices, Options, Callback, Data,
          CL_INVALID_COMPILER_OPTIONS);
  require(!HeaderCount == !Headers && !HeaderCount == !HeaderNames);
  require(P.hasSourceOrIL(), CL_INVALID_OPERATION);
  for (cl_uint I = 0; P.Source && I != HeaderCount; ++I) {
    ProgramObject &Header = ProgramObject::from(Headers[I]);
    require(HeaderNames[I]);
    require(bool(Header.Source), CL_INVALID_OPERATION);
    B.Job.Headers.push_back({HeaderNames[I], *Header.Source});
  }
  P.AllowsNonUniformGroups = false;
  B.ReportsFailure = !P.IL.empty();
  B.compileTo(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
              CL_COMPILE_PROGRAM_FAILURE);
  B.finish(CL_COMPILE_PROGRAM_FAILURE);
}

static void link(ProgramObject &P, Build &B, cl_uint Count,
                 const cl_program *Inputs) {
  require(Count && Inputs);
  P.AllowsNonUniformGroups = true;
  for (cl_uint I = 0; I != Count; ++I) {
    ProgramObject &Input = ProgramObject::from(Inputs[I]);
    require(isLinkable(Input), CL_INVALID_OPERATION);
    B.Job.Modules.push_back(Input.Binary);
    B.ReportsFailure |= !Input.IL.empty();
    P.AllowsNonUniformGroups &= Input.AllowsNonUniformGroups;
  }
  B.compileTo(CL_PROGRAM_BINARY_TYPE_LIBRARY |
                  CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
              CL_LINK_PROGRAM_FAILURE);
  B.finish(CL_LINK_PROGRAM_FAILURE);
}

/// Unlike other calls, this returns an object, for its log, when it fails.
static cl_program linkProgram(cl_context Owner, cl_uint DeviceCount,
                              const cl_device_id *Devices, const char *Options,
                              cl_uint Count, const cl_program *Inputs,
                              BuildCallback Callback, void *Data,
                              cl_int *Error) {
  cl_program Result = nullptr;
  cl_int Code = guard([&] {
    Ref P = *new ProgramObject;
    P->Owner = Context::from(Owner);
    Build B(*P, DeviceCount, Devices, Options, Callback, Data,
            CL_INVALID_LINKER_OPTIONS);
    try {
      link(*P, B, Count, Inputs);
    } catch (const Failure &Problem) {
      if (Problem.Code == CL_LINK_PROGRAM_FAILURE) {
        // pyopencl 2022 releases this program once for each copy of its error.
        P->keepForever();
        Result = P.handle();
      }
      throw;
    }
    Result = P.giveToHost();
  });
  if (Error)
    *Error = Code;
  return Result;
}

static void getProgramInfo(cl_program Handle, cl_program_info Name,
                           size_t Capacity, void *Out, size_t *SizeOut) {
  ProgramObject &P = ProgramObject::from(Handle);
  Reply R = {Capacity, Out, SizeOut};
  switch (Name) {
  case CL_PROGRAM_REFERENCE_COUNT:
    return R.value(P.getReferences());
  case CL_PROGRAM_CONTEXT:
    return R.value(P.Owner.handle());
  case CL_PROGRAM_NUM_DEVICES:
    return R.value<cl_uint>(1);
  case CL_PROGRAM_DEVICES:
    return R.value(getDeviceHandle());
  case CL_PROGRAM_SOURCE:
    return R.text(P.Source.value_or(""));
  case CL_PROGRAM_IL:
    return R.bytes(P.IL.data(), P.IL.size());
  case CL_PROGRAM_BINARY_SIZES:
    return R.value(P.Binary.size());
  case CL_PROGRAM_BINARIES: {
    // The host passes pointers, to be written through and left as they are.
    require(!Out || Capacity >= sizeof(char *));
    char *Into = Out ? *static_cast<char **>(Out) : nullptr;
    if (Into)
      P.Binary.copy(Into, P.Binary.size());
    return R.value(Into);
  }
  case CL_PROGRAM_NUM_KERNELS:
    return R.value(P.getExecutable().getKernels().size());
  case CL_PROGRAM_KERNEL_NAMES: {
    std::string Names;
    for (const KernelInfo &Kernel : P.getExecutable().getKernels())
      Names += (Names.empty() ? "" : ";") + Kernel.Name;
    return R.text(Names);
  }
  case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
  case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
    return R.value<cl_bool>(CL_FALSE);
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

static void getBuildInfo(cl_program Handle, cl_device_id Dev,
                         cl_program_build_info Name, size_t Capacity, void *Out,
                         size_t *SizeOut) {
  ProgramObject &P = ProgramObject::from(Handle);
  checkDevice(Dev);
  Reply R = {Capacity, Out, SizeOut};
  switch (Name) {
  case CL_PROGRAM_BUILD_STATUS:
    return R.value(P.Status);
  case CL_PROGRAM_BUILD_OPTIONS:
    return R.text(P.Options);
  case CL_PROGRAM_BUILD_LOG:
    return R.text(P.Log);
  case CL_PROGRAM_BINARY_TYPE:
    return R.value(P.BinaryType);
  case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
    return R.value<size_t>(
        P.Executable ? P.Executable->getData(SegmentKind::Globals).Size : 0);
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

Mapping ProgramObject::getVariable(const char *Name) const {
  require(Name);
  std::optional<Mapping> Found = getExecutable().findVariable(Name);
  if (!Found)
    Owner->refuse("the program has no variable '" + std::string(Name) + "'",
                  CL_INVALID_ARG_VALUE);
  return *Found;
}

static void getVariablePointer(cl_device_id Dev, cl_program Handle,
                               const char *Name, size_t *Size, void **Pointer) {
  checkDevice(Dev);
  Mapping Variable = ProgramObject::from(Handle).getVariable(Name);
  // Constants lie among the buffers, where no transfer would look for them.
  require(Pointer && Variable.Writable, CL_INVALID_ARG_VALUE);
  *Pointer = reinterpret_cast<void *>(Variable.Address);
  if (Size)
    *Size = Variable.Size;
}

void opencl::addProgramEntries(EntryTable &T) {
  T.clCreateProgramWithSource = Entry<createWithSource>::call;
  T.clCreateProgramWithIL = Entry<createWithIL>::call;
  T.add<createWithIL>("clCreateProgramWithILKHR");
  T.clSetProgramSpecializationConstant = Entry<setSpecConstant>::call;
  T.clCreateProgramWithBinary = Entry<createWithBinary>::call;
  T.clCreateProgramWithBuiltInKernels = Entry<createWithBuiltInKernels>::call;
  T.clRetainProgram = Entry<ProgramObject::retainHandle>::call;
  T.clReleaseProgram = Entry<ProgramObject::releaseHandle>::call;
  T.clBuildProgram = Entry<buildProgram>::call;
  T.clCompileProgram = Entry<compileProgram>::call;
  T.clLinkProgram = linkProgram;
  T.clGetProgramInfo = Entry<getProgramInfo>::call;
  T.clGetProgramBuildInfo = Entry<getBuildInfo>::call;
  T.add<getVariablePointer>("clGetDeviceGlobalVariablePointerINTEL");
}
