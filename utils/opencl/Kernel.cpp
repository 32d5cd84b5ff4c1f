// Kernels: their arguments, their properties and their launches.

#include "Objects.h"
#include <algorithm>
#include <cstdio>
#include <cstring>

using namespace gensim;
using namespace gensim::opencl;
using ParameterKind = ParameterInfo::Kind;

namespace {

struct Kernel : Object<Kernel, cl_kernel, CL_INVALID_KERNEL> {
  Kernel(ProgramObject &Home, const KernelInfo &Info)
      : Home(Home), Info(Info), Arguments(Info.Parameters.size()),
        IsSet(Arguments.size()), Memories(Arguments.size()) {}

  ProgramUse Home;
  const KernelInfo &Info;
  std::vector<Argument> Arguments;
  std::vector<bool> IsSet;
  /// The buffers and images among the arguments. OpenCL does not let a kernel
  /// keep them alive, so each launch checks that they still are.
  std::vector<cl_mem> Memories;

  uint32_t getGroupLimit() const { return getMaxGroupSize(getDevice(), Info); }
  bool requiresGroupSize() const { return Info.RequiredGroupSize[0]; }
};

} // namespace

/// The largest group that the platform picks when the host leaves it open.
constexpr uint32_t DefaultGroupLimit = 256;

static cl_kernel createKernel(cl_program Handle, const char *Name) {
  ProgramObject &P = ProgramObject::from(Handle);
  Module &Executable = P.getExecutable();
  require(Name);
  const KernelInfo *Info = Executable.findKernel(Name);
  require(Info, CL_INVALID_KERNEL_NAME);
  return Ref(*new Kernel(P, *Info)).giveToHost();
}

static void createKernels(cl_program Handle, cl_uint Capacity, cl_kernel *Out,
                          cl_uint *Count) {
  ProgramObject &P = ProgramObject::from(Handle);
  const std::vector<KernelInfo> &All = P.getExecutable().getKernels();
  require(!Out || Capacity >= All.size());
  for (size_t I = 0; Out && I != All.size(); ++I)
    Out[I] = Ref(*new Kernel(P, All[I])).giveToHost();
  if (Count)
    *Count = All.size();
}

static cl_kernel cloneKernel(cl_kernel Handle) {
  return Ref(*new Kernel(Kernel::from(Handle))).giveToHost();
}

template <typename T> static T readHandle(size_t Size, const void *Value) {
  require(Size == sizeof(T), CL_INVALID_ARG_SIZE);
  T Handle = nullptr;
  if (Value)
    std::memcpy(&Handle, Value, Size);
  return Handle;
}

static void checkImage(const ParameterInfo &Parameter, const Memory &M) {
  require(M.isImage(), CL_INVALID_MEM_OBJECT);
  const std::string &Access = Parameter.AccessQualifier;
  require(Parameter.Shape.value_or(M.Texels.Type) == M.Texels.Type &&
              !(Access == "__read_only" && M.Flags & CL_MEM_WRITE_ONLY) &&
              !(Access == "__write_only" && M.Flags & CL_MEM_READ_ONLY),
          CL_INVALID_ARG_VALUE);
}

/// Returns the memory object that \p Arg now refers to, if any.
static cl_mem bindMemory(const Kernel &K, const ParameterInfo &Parameter,
                         Argument &Arg, cl_mem Handle) {
  // A null image reads as zero, which is how a shader's array has gaps.
  if (!Handle)
    return nullptr;
  Memory &M = Memory::from(Handle);
  require(M.Owner == K.Home->Owner, CL_INVALID_MEM_OBJECT);
  if (Parameter.Is == ParameterKind::Image)
    checkImage(Parameter, M);
  else
    require(!M.isImage(), CL_INVALID_MEM_OBJECT);
  Arg.Address = M.Storage->address() + M.Offset;
  Arg.Size = M.Size;
  Arg.Texels = M.Texels;
  return Handle;
}

static void setArgument(cl_kernel Handle, cl_uint Index, size_t Size,
                        const void *Value) {
  Kernel &K = Kernel::from(Handle);
  require(Index < K.Arguments.size(), CL_INVALID_ARG_INDEX);
  const ParameterInfo &Parameter = K.Info.Parameters[Index];
  Argument Arg;
  switch (Parameter.Is) {
  case ParameterKind::Unused:
    break;
  case ParameterKind::Value: {
    require(Value, CL_INVALID_ARG_VALUE);
    require(Size >= Parameter.UsedBytes &&
                (!Parameter.TypeBytes || Size == Parameter.TypeBytes),
            CL_INVALID_ARG_SIZE);
    const auto *Bytes = static_cast<const uint8_t *>(Value);
    Arg.Value.assign(Bytes, Bytes + Parameter.UsedBytes);
    break;
  }
  case ParameterKind::Local:
    require(!Value, CL_INVALID_ARG_VALUE);
    require(Size, CL_INVALID_ARG_SIZE);
    Arg.Size = Size;
    break;
  case ParameterKind::Sampler:
    require(Value, CL_INVALID_SAMPLER);
    Arg.Sampling =
        SamplerObject::from(readHandle<cl_sampler>(Size, Value)).State;
    break;
  case ParameterKind::Buffer:
  case ParameterKind::Image:
    K.Memories[Index] =
        bindMemory(K, Parameter, Arg, readHandle<cl_mem>(Size, Value));
    break;
  }
  K.Arguments[Index] = Arg;
  K.IsSet[Index] = true;
}

/// Any pointer will do: it may lie past the end of an array, or go unused.
static void setPointerArgument(cl_kernel Handle, cl_uint Index,
                               const void *Pointer) {
  Kernel &K = Kernel::from(Handle);
  require(Index < K.Arguments.size(), CL_INVALID_ARG_INDEX);
  ParameterKind Kind = K.Info.Parameters[Index].Is;
  require(Kind == ParameterKind::Buffer || Kind == ParameterKind::Unused,
          CL_INVALID_ARG_VALUE);
  Argument &Arg = K.Arguments[Index];
  Arg.Address = toAddress(Pointer);
  const Region *Home = K.Home->Owner->Addresses.find(Arg.Address);
  Arg.Size = Home ? Home->Address + Home->Size - Arg.Address : 0;
  K.Memories[Index] = nullptr;
  K.IsSet[Index] = true;
}

/// A kernel can reach all memory of its context, so these change nothing.
static void setExecutionInfo(cl_kernel Handle, cl_kernel_exec_info Name,
                             size_t Size, const void *Value) {
  Kernel::from(Handle);
  switch (Name) {
  case CL_KERNEL_EXEC_INFO_SVM_PTRS:
  case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
    return require((Value || !Size) && Size % sizeof(void *) == 0);
  case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
  case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
  case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
    return require(Value && Size == sizeof(cl_bool));
  case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
    require(Value && Size == sizeof(cl_bool));
    return require(!*static_cast<const cl_bool *>(Value), CL_INVALID_OPERATION);
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

static void getKernelInfo(cl_kernel Handle, cl_kernel_info Name,
                          size_t Capacity, void *Out, size_t *SizeOut) {
  Kernel &K = Kernel::from(Handle);
  Reply R = {Capacity, Out, SizeOut};
  switch (Name) {
  case CL_KERNEL_FUNCTION_NAME:
    return R.text(K.Info.Name);
  case CL_KERNEL_NUM_ARGS:
    return R.value<cl_uint>(K.Arguments.size());
  case CL_KERNEL_REFERENCE_COUNT:
    return R.value(K.getReferences());
  case CL_KERNEL_CONTEXT:
    return R.value(K.Home->Owner.handle());
  case CL_KERNEL_PROGRAM:
    return R.value(K.Home.handle());
  case CL_KERNEL_ATTRIBUTES:
    return R.text(K.Info.Attributes);
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

/// Combines the values of the words that occur in \p Text.
static cl_ulong
matchWords(const std::string &Text,
           std::initializer_list<std::pair<const char *, cl_ulong>> Words,
           cl_ulong Otherwise) {
  cl_ulong Result = 0;
  for (auto [Word, Value] : Words)
    Result |= Text.find(Word) != std::string::npos ? Value : 0;
  return Result ? Result : Otherwise;
}

static void getArgumentInfo(cl_kernel Handle, cl_uint Index,
                            cl_kernel_arg_info Name, size_t Capacity, void *Out,
                            size_t *SizeOut) {
  Kernel &K = Kernel::from(Handle);
  require(Index < K.Arguments.size(), CL_INVALID_ARG_INDEX);
  const ParameterInfo &Parameter = K.Info.Parameters[Index];
  require(!Parameter.TypeName.empty(), CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  Reply R = {Capacity, Out, SizeOut};
  switch (Name) {
  case CL_KERNEL_ARG_NAME:
    return R.text(Parameter.Name);
  case CL_KERNEL_ARG_TYPE_NAME:
    return R.text(Parameter.TypeName);
  case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
    return R.value<cl_uint>(
        matchWords(Parameter.AddressQualifier,
                   {{"global", CL_KERNEL_ARG_ADDRESS_GLOBAL},
                    {"local", CL_KERNEL_ARG_ADDRESS_LOCAL},
                    {"constant", CL_KERNEL_ARG_ADDRESS_CONSTANT}},
                   CL_KERNEL_ARG_ADDRESS_PRIVATE));
  case CL_KERNEL_ARG_ACCESS_QUALIFIER:
    return R.value<cl_uint>(
        matchWords(Parameter.AccessQualifier,
                   {{"read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY},
                    {"write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
                    {"read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE}},
                   CL_KERNEL_ARG_ACCESS_NONE));
  case CL_KERNEL_ARG_TYPE_QUALIFIER:
    return R.value(matchWords(Parameter.TypeQualifiers,
                              {{"const", CL_KERNEL_ARG_TYPE_CONST},
                               {"restrict", CL_KERNEL_ARG_TYPE_RESTRICT},
                               {"volatile", CL_KERNEL_ARG_TYPE_VOLATILE}},
                              CL_KERNEL_ARG_TYPE_NONE));
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

static void getGroupInfo(cl_kernel Handle, cl_device_id Dev,
                         cl_kernel_work_group_info Name, size_t Capacity,
                         void *Out, size_t *SizeOut) {
  Kernel &K = Kernel::from(Handle);
  checkDevice(Dev ? Dev : getDeviceHandle());
  Reply R = {Capacity, Out, SizeOut};
  const Size3 &Required = K.Info.RequiredGroupSize;
  switch (Name) {
  case CL_KERNEL_WORK_GROUP_SIZE:
    return R.value<size_t>(K.getGroupLimit());
  case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
    return R.list<size_t>({Required.begin(), Required.end()});
  case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
    return R.value<size_t>(K.Info.SIMDWidth);
  case CL_KERNEL_LOCAL_MEM_SIZE:
    return R.value<cl_ulong>(getLocalMemorySize(K.Info, K.Arguments));
  case CL_KERNEL_PRIVATE_MEM_SIZE:
    return R.value<cl_ulong>((K.Info.ScratchBytes + K.Info.PrivateBytes) /
                             K.Info.SIMDWidth);
  case CL_KERNEL_SPILL_MEM_SIZE_INTEL:
    return R.value<cl_ulong>(K.Info.SpillBytes);
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

static void getSubGroupInfo(cl_kernel Handle, cl_device_id Dev,
                            cl_kernel_sub_group_info Name, size_t InputSize,
                            const void *Input, size_t Capacity, void *Out,
                            size_t *SizeOut) {
  Kernel &K = Kernel::from(Handle);
  checkDevice(Dev ? Dev : getDeviceHandle());
  Reply R = {Capacity, Out, SizeOut};
  size_t Width = K.Info.SIMDWidth, MaxCount = K.getGroupLimit() / Width;
  auto MultiplyInputs = [&] {
    require(Input && InputSize && InputSize % sizeof(size_t) == 0 &&
            InputSize <= 3 * sizeof(size_t));
    size_t Sizes[] = {1, 1, 1};
    std::memcpy(Sizes, Input, InputSize);
    return Sizes[0] * Sizes[1] * Sizes[2];
  };
  switch (Name) {
  case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
    MultiplyInputs();
    return R.value(Width);
  case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
    return R.value((MultiplyInputs() + Width - 1) / Width);
  case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
    size_t Count = MultiplyInputs();
    std::vector<size_t> Sizes(
        std::clamp<size_t>(Capacity / sizeof(size_t), 1, 3), Count <= MaxCount);
    Sizes[0] *= Count * Width;
    return R.list(Sizes);
  }
  case CL_KERNEL_MAX_NUM_SUB_GROUPS:
    return R.value(MaxCount);
  case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
    return R.value<size_t>(0);
  case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
    return R.value<size_t>(K.Info.RequiredSubGroupSize);
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

static Size3 chooseGroupSize(const Kernel &K,
                             const std::array<uint64_t, 3> &Global) {
  if (K.requiresGroupSize())
    return K.Info.RequiredGroupSize;
  uint32_t Room = std::clamp(K.getGroupLimit(), 1u, DefaultGroupLimit);
  Size3 Local;
  for (unsigned I = 0; I != 3; ++I) {
    for (Local[I] = Room; Global[I] % Local[I];)
      --Local[I];
    Room /= Local[I];
  }
  return Local;
}

/// Offsets and group IDs have 32 bits.
static NDRange makeRange(const Kernel &K, cl_uint Dimensions,
                         const size_t *Offset, const size_t *Global,
                         const size_t *Local) {
  require(Dimensions >= 1 && Dimensions <= 3, CL_INVALID_WORK_DIMENSION);
  NDRange Range;
  Range.Dimensions = Dimensions;
  for (unsigned I = 0; I != Dimensions; ++I) {
    Range.Global[I] = Global ? Global[I] : 0;
    require(!Offset || Offset[I] <= UINT32_MAX, CL_INVALID_GLOBAL_OFFSET);
    Range.Offset[I] = Offset ? Offset[I] : 0;
    require(!Local || Local[I] <= MaxGroupSize, CL_INVALID_WORK_ITEM_SIZE);
    Range.Local[I] = Local ? Local[I] : 1;
  }
  if (!Local)
    Range.Local = chooseGroupSize(K, Range.Global);
  uint64_t Items = 1;
  for (unsigned I = 0; I != 3; ++I) {
    Items *= Range.Local[I];
    require(Items && Items <= K.getGroupLimit() &&
                (K.Home->allowsNonUniformGroups() ||
                 Range.Global[I] % Range.Local[I] == 0),
            CL_INVALID_WORK_GROUP_SIZE);
    require(Range.Global[I] <= uint64_t(UINT32_MAX) * Range.Local[I],
            CL_INVALID_GLOBAL_WORK_SIZE);
  }
  require(!K.requiresGroupSize() || Range.Local == K.Info.RequiredGroupSize,
          CL_INVALID_WORK_GROUP_SIZE);
  return Range;
}

static void suggestGroupSize(cl_command_queue QueueHandle, cl_kernel Handle,
                             cl_uint Dimensions, const size_t *Offset,
                             const size_t *Global, size_t *Local) {
  Queue &Q = Queue::from(QueueHandle);
  Kernel &K = Kernel::from(Handle);
  require(K.Home->Owner == Q.Owner, CL_INVALID_CONTEXT);
  NDRange Range = makeRange(K, Dimensions, Offset, Global, nullptr);
  require(Global && !std::count(Global, Global + Dimensions, 0),
          CL_INVALID_GLOBAL_WORK_SIZE);
  require(Local);
  std::copy_n(Range.Local.begin(), Dimensions, Local);
}

static void enqueueKernel(cl_command_type Type, Queue &Q, Kernel &K,
                          const NDRange &Range, Events Sync) {
  require(K.Home->Owner == Q.Owner, CL_INVALID_CONTEXT);
  std::vector<Ref<Memory>> Held;
  for (size_t I = 0; I != K.Arguments.size(); ++I) {
    require(K.IsSet[I], CL_INVALID_KERNEL_ARGS);
    if (!K.Memories[I])
      continue;
    Held.push_back(Memory::from(K.Memories[I]));
    bindMemory(K, K.Info.Parameters[I], K.Arguments[I], K.Memories[I]);
  }
  enqueue(
      Q, Type, Sync,
      [Home = K.Home, &Info = K.Info, Arguments = K.Arguments, Held, Range] {
        LaunchResult Result = launch(*Home->Executable, Info, Arguments, Range);
        if (!Result.Output.empty()) {
          std::fwrite(Result.Output.data(), 1, Result.Output.size(), stdout);
          std::fflush(stdout);
        }
        if (!Result.Error.empty())
          Home->Owner->refuse(Result.Error, CL_OUT_OF_RESOURCES);
        return Result.Stats.Cycles;
      });
}

static void enqueueRange(cl_command_queue QueueHandle, cl_kernel Handle,
                         cl_uint Dimensions, const size_t *Offset,
                         const size_t *Global, const size_t *Local,
                         cl_uint Count, const cl_event *Waits, cl_event *Out) {
  Queue &Q = Queue::from(QueueHandle);
  Kernel &K = Kernel::from(Handle);
  enqueueKernel(CL_COMMAND_NDRANGE_KERNEL, Q, K,
                makeRange(K, Dimensions, Offset, Global, Local),
                {Count, Waits, Out});
}

static void enqueueTask(cl_command_queue QueueHandle, cl_kernel Handle,
                        cl_uint Count, const cl_event *Waits, cl_event *Out) {
  Queue &Q = Queue::from(QueueHandle);
  Kernel &K = Kernel::from(Handle);
  size_t One = 1;
  enqueueKernel(CL_COMMAND_TASK, Q, K, makeRange(K, 1, nullptr, &One, &One),
                {Count, Waits, Out});
}

void opencl::addKernelEntries(EntryTable &T) {
  T.clCreateKernel = Entry<createKernel>::call;
  T.clCreateKernelsInProgram = Entry<createKernels>::call;
  T.clCloneKernel = Entry<cloneKernel>::call;
  T.clRetainKernel = Entry<Kernel::retainHandle>::call;
  T.clReleaseKernel = Entry<Kernel::releaseHandle>::call;
  T.clSetKernelArg = Entry<setArgument>::call;
  T.clSetKernelArgSVMPointer = Entry<setPointerArgument>::call;
  T.add<setPointerArgument>("clSetKernelArgMemPointerINTEL");
  T.clSetKernelExecInfo = Entry<setExecutionInfo>::call;
  T.clGetKernelInfo = Entry<getKernelInfo>::call;
  T.clGetKernelArgInfo = Entry<getArgumentInfo>::call;
  T.clGetKernelWorkGroupInfo = Entry<getGroupInfo>::call;
  T.clGetKernelSubGroupInfo = T.clGetKernelSubGroupInfoKHR =
      Entry<getSubGroupInfo>::call;
  T.add<getSubGroupInfo>("clGetKernelSubGroupInfoKHR");
  T.add<suggestGroupSize>("clGetKernelSuggestedLocalWorkSizeKHR");
  T.clEnqueueNDRangeKernel = Entry<enqueueRange>::call;
  T.clEnqueueTask = Entry<enqueueTask>::call;
}
