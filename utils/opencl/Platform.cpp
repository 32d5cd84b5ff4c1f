// The platform, its one device, and contexts.

#include "Objects.h"
#include "sim/driver/Printf.h"
#include <cstdio>
#include <cstdlib>

using namespace gensim;
using namespace gensim::opencl;

using NameList = std::vector<std::string_view>;

constexpr cl_version OpenCL3 = CL_MAKE_VERSION(3, 0, 0);

/// The build passes the lists that gen-clang defines as macros.
static NameList listNames(std::string_view Common, std::string_view ForImages) {
  NameList Names;
  for (std::string_view Rest :
       {Common, getDevice().hasSampler() ? ForImages : ""}) {
    while (!Rest.empty()) {
      Names.push_back(Rest.substr(0, Rest.find(' ')));
      Rest.remove_prefix(std::min(Names.back().size() + 1, Rest.size()));
    }
  }
  return Names;
}

/// These add nothing to OpenCL C.
constexpr std::string_view HostExtensions[] = {
    "cl_intel_device_attribute_query",
    "cl_intel_devicelib_assert",
    "cl_intel_global_variable_access",
    "cl_intel_spirv_subgroups",
    "cl_intel_unified_shared_memory",
    "cl_khr_il_program",
    "cl_khr_spirv_linkonce_odr",
    "cl_khr_spirv_no_integer_wrap_decoration",
    "cl_khr_suggested_local_work_size"};

constexpr unsigned LastSPIRVMinorVersion = 6;

static NameList getExtensions() {
  NameList Names =
      listNames(GEN_OPENCL_EXTENSIONS, GEN_OPENCL_IMAGE_EXTENSIONS);
  Names.insert(Names.end(), std::begin(HostExtensions),
               std::end(HostExtensions));
  return Names;
}

static NameList getFeatures() {
  return listNames(GEN_OPENCL_FEATURES, GEN_OPENCL_IMAGE_FEATURES);
}

static std::string join(const NameList &Names) {
  std::string Text;
  for (std::string_view Name : Names)
    Text.append(Text.empty() ? "" : " ").append(Name);
  return Text;
}

static std::vector<cl_name_version> withVersion(const NameList &Names,
                                                cl_version Version) {
  std::vector<cl_name_version> List;
  for (std::string_view Name : Names) {
    cl_name_version &Item = List.emplace_back();
    Item.version = Version;
    Name.copy(Item.name, sizeof(Item.name) - 1);
  }
  return List;
}

/// Returns null, and says why, if GEN_SIM_DEVICE names no device.
static const Device *findChosenDevice() {
  static const Device *Chosen = [] {
    const char *Name = std::getenv("GEN_SIM_DEVICE");
    const Device *Found = findDevice(Name && *Name ? Name : "bmg");
    if (!Found) {
      NameList Choices;
      for (const Device &Dev : getDevices())
        Choices.push_back(Dev.Name);
      std::fprintf(
          stderr,
          "Gen Simulator: unknown GEN_SIM_DEVICE '%s'; choose from: %s\n", Name,
          join(Choices).c_str());
    }
    return Found;
  }();
  return Chosen;
}

const Device &opencl::getDevice() { return *findChosenDevice(); }

cl_platform_id opencl::getPlatformHandle() {
  static const cl_icd_dispatch *Platform = &getDispatchTable();
  return reinterpret_cast<cl_platform_id>(&Platform);
}

cl_device_id opencl::getDeviceHandle() {
  static const cl_icd_dispatch *Dev = &getDispatchTable();
  return reinterpret_cast<cl_device_id>(&Dev);
}

void opencl::checkDevice(cl_device_id Handle) {
  require(Handle == getDeviceHandle(), CL_INVALID_DEVICE);
}

void opencl::checkDevices(cl_uint Count, const cl_device_id *List) {
  require(!Count == !List);
  for (cl_uint I = 0; I != Count; ++I)
    checkDevice(List[I]);
}

static void checkPlatform(cl_platform_id Handle) {
  require(!Handle || Handle == getPlatformHandle(), CL_INVALID_PLATFORM);
}

static void getPlatformInfo(cl_platform_id Handle, cl_platform_info Name,
                            size_t Capacity, void *Out, size_t *SizeOut) {
  checkPlatform(Handle);
  Reply R = {Capacity, Out, SizeOut};
  switch (Name) {
  case CL_PLATFORM_PROFILE:
    return R.text("FULL_PROFILE");
  case CL_PLATFORM_VERSION:
    return R.text("OpenCL 3.0 Gen " GEN_VERSION);
  case CL_PLATFORM_NUMERIC_VERSION:
    return R.value(OpenCL3);
  case CL_PLATFORM_NAME:
    return R.text("Gen Simulator");
  case CL_PLATFORM_VENDOR:
  case CL_PLATFORM_ICD_SUFFIX_KHR:
    return R.text("Gen");
  case CL_PLATFORM_EXTENSIONS:
    return R.text("cl_khr_icd");
  case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
    return R.list(withVersion({"cl_khr_icd"}, CL_MAKE_VERSION(1, 0, 0)));
  case CL_PLATFORM_HOST_TIMER_RESOLUTION:
    return R.value<cl_ulong>(1);
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

static void checkDeviceType(cl_device_type Type) {
  require(Type == CL_DEVICE_TYPE_ALL ||
              (Type && Type < 2 * CL_DEVICE_TYPE_CUSTOM),
          CL_INVALID_DEVICE_TYPE);
  require(Type & (CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_GPU) &&
              findChosenDevice(),
          CL_DEVICE_NOT_FOUND);
}

static void getDeviceIDs(cl_platform_id Platform, cl_device_type Type,
                         cl_uint Capacity, cl_device_id *Out, cl_uint *Count) {
  checkPlatform(Platform);
  require(Out ? Capacity != 0 : Count != nullptr);
  if (Count)
    *Count = 0;
  checkDeviceType(Type);
  if (Out)
    *Out = getDeviceHandle();
  if (Count)
    *Count = 1;
}

namespace {

/// A device property that is one integer.
struct Limit {
  cl_device_info Name;
  size_t Bytes;
  uint64_t Value;
};

} // namespace

constexpr size_t U32 = sizeof(cl_uint), U64 = sizeof(cl_ulong);
constexpr size_t Word = sizeof(size_t);

constexpr cl_device_fp_config FloatConfig =
    CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
    CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;

constexpr cl_device_atomic_capabilities AtomicCapabilities =
    CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
    CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
    CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;

/// Debian's headers predate cl_ext_float_atomics.
enum : cl_device_info { SingleAtomics = 0x4231, DoubleAtomics, HalfAtomics };
/// Add, and minimum and maximum, in global and then in local memory.
constexpr cl_bitfield FloatAtomics = 0b110 | 0b110 << 16;
constexpr cl_bitfield AtomicLoadsAndStores = 1 | 1 << 16;

/// The host cannot use memory while a kernel runs, so no access is concurrent.
constexpr cl_bitfield UnifiedAccess =
    CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL |
    CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL;

/// DPC++ hides a GPU unless it has Intel's vendor ID, and a driver version in
/// Intel's form. This is the release whose rules the launcher follows.
constexpr cl_uint IntelVendorID = 0x8086;
constexpr const char *DriverVersion = "26.27.0 (Gen Simulator " GEN_VERSION ")";

constexpr Limit Limits[] = {
    {CL_DEVICE_TYPE, U64, CL_DEVICE_TYPE_GPU},
    {CL_DEVICE_VENDOR_ID, U32, IntelVendorID},
    {CL_DEVICE_NUMERIC_VERSION, U32, OpenCL3},
    {CL_DEVICE_AVAILABLE, U32, CL_TRUE},
    {CL_DEVICE_COMPILER_AVAILABLE, U32, CL_TRUE},
    {CL_DEVICE_LINKER_AVAILABLE, U32, CL_TRUE},
    {CL_DEVICE_REFERENCE_COUNT, U32, 1},
    {CL_DEVICE_EXECUTION_CAPABILITIES, U64, CL_EXEC_KERNEL},
    {CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, U64, HostQueueProperties},
    {CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, U32, CL_TRUE},
    // One modelled cycle is reported as one nanosecond.
    {CL_DEVICE_MAX_CLOCK_FREQUENCY, U32, 1000},
    {CL_DEVICE_PROFILING_TIMER_RESOLUTION, Word, 1},

    {CL_DEVICE_MAX_COMPUTE_UNITS, U32, EnginesPerCore},
    {CL_DEVICE_NUM_SLICES_INTEL, U32, 1},
    {CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL, U32, 1},
    {CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL, U32, EnginesPerCore},
    // With the flag for DPAS, OpenVINO turns to oneDNN, which cannot start
    // here.
    {CL_DEVICE_FEATURE_CAPABILITIES_INTEL, U64,
     CL_DEVICE_FEATURE_FLAG_DP4A_INTEL},
    {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, U32, 3},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, Word, MaxGroupSize},
    {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, Word, 32},
    {CL_DEVICE_MAX_NUM_SUB_GROUPS, U32, MaxGroupSize / 16},
    {CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, U32, CL_TRUE},
    {CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, U32, CL_TRUE},
    {CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, U32, CL_TRUE},
    {CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, U32, CL_TRUE},

    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, U32, 4},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, U32, 2},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, U32, 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, U32, 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, U32, 2},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, U32, 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, U32, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, U32, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, U32, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, U32, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, U32, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, U32, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, U32, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, U32, 1},
    {CL_DEVICE_HALF_FP_CONFIG, U64, FloatConfig},
    {CL_DEVICE_SINGLE_FP_CONFIG, U64,
     FloatConfig | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT},
    {CL_DEVICE_DOUBLE_FP_CONFIG, U64, FloatConfig},

    {CL_DEVICE_ADDRESS_BITS, U32, 64},
    {CL_DEVICE_ENDIAN_LITTLE, U32, CL_TRUE},
    {CL_DEVICE_ERROR_CORRECTION_SUPPORT, U32, CL_FALSE},
    {CL_DEVICE_HOST_UNIFIED_MEMORY, U32, CL_TRUE},
    {CL_DEVICE_SVM_CAPABILITIES, U64, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER},
    {CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, U64, UnifiedAccess},
    {CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, U64, UnifiedAccess},
    {CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, U64, UnifiedAccess},
    {CL_DEVICE_GLOBAL_MEM_SIZE, U64, 2 * MaxAllocationBytes},
    {CL_DEVICE_MAX_MEM_ALLOC_SIZE, U64, MaxAllocationBytes},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, U64, MaxAllocationBytes},
    {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, Word, 1 << 30},
    {CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, Word, MaxAllocationBytes},
    {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, U32, CL_READ_WRITE_CACHE},
    {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, U32, 64},
    {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, U64, 256 << 10},
    {CL_DEVICE_LOCAL_MEM_TYPE, U32, CL_LOCAL},
    {CL_DEVICE_LOCAL_MEM_SIZE, U64, MaxSLMBytes},
    {CL_DEVICE_MEM_BASE_ADDR_ALIGN, U32, 8 * BaseAlignment},
    {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, U32, BaseAlignment},
    {CL_DEVICE_MAX_PARAMETER_SIZE, Word, 2048},
    {CL_DEVICE_MAX_CONSTANT_ARGS, U32, 256},
    {CL_DEVICE_PRINTF_BUFFER_SIZE, Word, PrintfBufferBytes},
    {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, U64, AtomicCapabilities},
    {CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, U64,
     AtomicCapabilities | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM},
    {CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, U32, 0},
    {CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, U32, 0},
    {CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, U32, 0},
    {HalfAtomics, U64, FloatAtomics | AtomicLoadsAndStores},
    {SingleAtomics, U64, FloatAtomics},
    {DoubleAtomics, U64, FloatAtomics},
    {CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, U64,
     CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
         CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR},

    // What the device lacks.
    {CL_DEVICE_PARENT_DEVICE, Word, 0},
    {CL_DEVICE_PARTITION_MAX_SUB_DEVICES, U32, 0},
    {CL_DEVICE_PARTITION_PROPERTIES, Word, 0},
    {CL_DEVICE_PARTITION_AFFINITY_DOMAIN, U64, 0},
    {CL_DEVICE_PARTITION_TYPE, Word, 0},
    {CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, U64, 0},
    {CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, U64, 0},
    {CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, U64, 0},
    {CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, U64, 0},
    {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, U32, 0},
    {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, U32, 0},
    {CL_DEVICE_MAX_ON_DEVICE_QUEUES, U32, 0},
    {CL_DEVICE_MAX_ON_DEVICE_EVENTS, U32, 0},
    {CL_DEVICE_PIPE_SUPPORT, U32, CL_FALSE},
    {CL_DEVICE_MAX_PIPE_ARGS, U32, 0},
    {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, U32, 0},
    {CL_DEVICE_PIPE_MAX_PACKET_SIZE, U32, 0},
    {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, U32, 0},
    {CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, U32, 0},
    {CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, 0, 0}};

/// These are zero on a device that has no sampler.
constexpr Limit ImageLimits[] = {
    {CL_DEVICE_IMAGE_SUPPORT, U32, CL_TRUE},
    {CL_DEVICE_MAX_READ_IMAGE_ARGS, U32, 128},
    {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, U32, 64},
    {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, U32, 64},
    {CL_DEVICE_MAX_SAMPLERS, U32, 16},
    {CL_DEVICE_IMAGE2D_MAX_WIDTH, Word, MaxImageSize},
    {CL_DEVICE_IMAGE2D_MAX_HEIGHT, Word, MaxImageSize},
    {CL_DEVICE_IMAGE3D_MAX_WIDTH, Word, MaxImage3DSize},
    {CL_DEVICE_IMAGE3D_MAX_HEIGHT, Word, MaxImage3DSize},
    {CL_DEVICE_IMAGE3D_MAX_DEPTH, Word, MaxImage3DSize},
    {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, Word, MaxImageLayers},
    {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, Word, MaxBufferImageSize}};

static void getDeviceInfo(cl_device_id Handle, cl_device_info Name,
                          size_t Capacity, void *Out, size_t *SizeOut) {
  checkDevice(Handle);
  Reply R = {Capacity, Out, SizeOut};
  for (const Limit &L : Limits)
    if (L.Name == Name)
      return R.bytes(&L.Value, L.Bytes);
  for (Limit L : ImageLimits) {
    L.Value *= getDevice().hasSampler();
    if (L.Name == Name)
      return R.bytes(&L.Value, L.Bytes);
  }
  switch (Name) {
  case CL_DEVICE_NAME:
    return R.text("Gen Simulator (" + std::string(getDevice().Name) + ")");
  case CL_DEVICE_VENDOR:
    return R.text("Gen");
  case CL_DRIVER_VERSION:
    return R.text(DriverVersion);
  case CL_DEVICE_PROFILE:
    return R.text("FULL_PROFILE");
  case CL_DEVICE_VERSION:
    return R.text("OpenCL 3.0 Gen");
  case CL_DEVICE_OPENCL_C_VERSION:
    return R.text("OpenCL C 1.2 Gen");
  case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED:
    return R.text("v0000-01-01-00");
  case CL_DEVICE_ID_INTEL:
    return R.value<cl_uint>(getDevice().PCIDeviceID);
  case CL_DEVICE_IP_VERSION_INTEL:
    return R.value<cl_version>(getDevice().ProductConfig);
  case CL_DEVICE_NUM_THREADS_PER_EU_INTEL:
    return R.value<cl_uint>(getDevice().getMaxThreadsPerEngine());
  case CL_DEVICE_IL_VERSION: {
    std::string Text = "SPIR-V_1.0";
    for (unsigned Minor = 1; Minor <= LastSPIRVMinorVersion; ++Minor)
      Text += " SPIR-V_1." + std::to_string(Minor);
    return R.text(Text);
  }
  case CL_DEVICE_ILS_WITH_VERSION: {
    std::vector<cl_name_version> List;
    for (unsigned Minor = 0; Minor <= LastSPIRVMinorVersion; ++Minor)
      List.push_back({CL_MAKE_VERSION(1, Minor, 0), "SPIR-V"});
    return R.list(List);
  }
  case CL_DEVICE_BUILT_IN_KERNELS:
    return R.text("");
  case CL_DEVICE_PLATFORM:
    return R.value(getPlatformHandle());
  case CL_DEVICE_MAX_WORK_ITEM_SIZES:
    return R.list<size_t>({MaxGroupSize, MaxGroupSize, MaxGroupSize});
  case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
    return R.list<size_t>({16, 32});
  case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
  case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
    return R.value<cl_device_integer_dot_product_acceleration_properties_khr>(
        {});
  case CL_DEVICE_EXTENSIONS:
    return R.text(join(getExtensions()));
  case CL_DEVICE_EXTENSIONS_WITH_VERSION:
    return R.list(withVersion(getExtensions(), CL_MAKE_VERSION(1, 0, 0)));
  case CL_DEVICE_OPENCL_C_FEATURES:
    return R.list(withVersion(getFeatures(), OpenCL3));
  case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
    return R.list<cl_name_version>({{CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
                                    {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
                                    {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
                                    {OpenCL3, "OpenCL C"}});
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

static void createSubDevices(cl_device_id Handle,
                             const cl_device_partition_property *, cl_uint,
                             cl_device_id *, cl_uint *) {
  checkDevice(Handle);
  throw Failure{CL_INVALID_VALUE};
}

void Context::report(const std::string &Message) const {
  std::fprintf(stderr, "Gen Simulator: %s\n", Message.c_str());
  if (OnError)
    defer([Callback = OnError, Data = OnErrorData, Message] {
      Callback(Message.c_str(), nullptr, 0, Data);
    });
}

static cl_context createContextFromType(const cl_context_properties *List,
                                        cl_device_type Type,
                                        Context::ErrorCallback OnError,
                                        void *Data) {
  Ref Result = *new Context;
  Result->Properties = copyProperties(List);
  for (; List && *List; List += 2) {
    if (*List == CL_CONTEXT_PLATFORM)
      require(reinterpret_cast<cl_platform_id>(List[1]) == getPlatformHandle(),
              CL_INVALID_PLATFORM);
    else
      require(*List == CL_CONTEXT_INTEROP_USER_SYNC &&
                  (List[1] == CL_TRUE || List[1] == CL_FALSE),
              CL_INVALID_PROPERTY);
  }
  require(OnError || !Data);
  checkDeviceType(Type);
  Result->OnError = OnError;
  Result->OnErrorData = Data;
  return Result.giveToHost();
}

static cl_context createContext(const cl_context_properties *List,
                                cl_uint Count, const cl_device_id *Devices,
                                Context::ErrorCallback OnError, void *Data) {
  require(Count);
  checkDevices(Count, Devices);
  return createContextFromType(List, CL_DEVICE_TYPE_GPU, OnError, Data);
}

static void getContextInfo(cl_context Handle, cl_context_info Name,
                           size_t Capacity, void *Out, size_t *SizeOut) {
  Context &C = Context::from(Handle);
  Reply R = {Capacity, Out, SizeOut};
  switch (Name) {
  case CL_CONTEXT_REFERENCE_COUNT:
    return R.value(C.getReferences());
  case CL_CONTEXT_NUM_DEVICES:
    return R.value<cl_uint>(1);
  case CL_CONTEXT_DEVICES:
    return R.value(getDeviceHandle());
  case CL_CONTEXT_PROPERTIES:
    return R.list(C.Properties);
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

static void setDestructorCallback(cl_context Handle,
                                  void (*Callback)(cl_context, void *),
                                  void *Data) {
  Context &C = Context::from(Handle);
  require(Callback);
  C.OnDestroy.push_back([=] { Callback(Handle, Data); });
}

void opencl::addPlatformEntries(EntryTable &T) {
  T.clGetPlatformInfo = Entry<getPlatformInfo>::call;
  T.add<getPlatformInfo>("clGetPlatformInfo");
  T.clUnloadPlatformCompiler = Entry<checkPlatform>::call;
  T.clUnloadCompiler = [] { return CL_SUCCESS; };
  T.clGetDeviceIDs = Entry<getDeviceIDs>::call;
  T.clGetDeviceInfo = Entry<getDeviceInfo>::call;
  T.clCreateSubDevices = Entry<createSubDevices>::call;
  T.clRetainDevice = T.clReleaseDevice = Entry<checkDevice>::call;
  T.clCreateContext = Entry<createContext>::call;
  T.clCreateContextFromType = Entry<createContextFromType>::call;
  T.clRetainContext = Entry<Context::retainHandle>::call;
  T.clReleaseContext = Entry<Context::releaseHandle>::call;
  T.clGetContextInfo = Entry<getContextInfo>::call;
  T.clSetContextDestructorCallback = Entry<setDestructorCallback>::call;
}
