// The objects behind OpenCL's handles.

#ifndef GEN_OPENCL_OBJECTS_H
#define GEN_OPENCL_OBJECTS_H

#include "Api.h"
#include "SpecConstants.h"
#include "sim/driver/Launch.h"

namespace gensim::opencl {

constexpr uint64_t MaxAllocationBytes = uint64_t(2) << 30;
/// What the origin of a sub-buffer is a multiple of.
constexpr size_t BaseAlignment = 128;
constexpr size_t MaxImageSize = 16384, MaxImage3DSize = 2048;
constexpr size_t MaxImageLayers = 2048, MaxBufferImageSize = 1 << 27;
constexpr cl_command_queue_properties HostQueueProperties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
constexpr cl_mem_migration_flags AllMigrationFlags =
    CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;

cl_platform_id getPlatformHandle();
cl_device_id getDeviceHandle();
/// The platform's only device, which GEN_SIM_DEVICE chooses.
const Device &getDevice();
void checkDevice(cl_device_id Handle);
/// Checks a list of devices, which may be empty.
void checkDevices(cl_uint Count, const cl_device_id *List);

/// Callbacks that run, the latest first, once their object is gone.
struct DestructorCallbacks : std::vector<std::function<void()>> {
  ~DestructorCallbacks() {
    for (; !empty(); pop_back())
      defer(back());
  }
};

inline uint64_t toAddress(const void *Pointer) {
  return reinterpret_cast<uintptr_t>(Pointer);
}

/// Unified shared memory or, with no type, shared virtual memory.
struct PointerMemory {
  cl_unified_shared_memory_type_intel Type = CL_MEM_TYPE_UNKNOWN_INTEL;
  cl_mem_alloc_flags_intel Flags = 0;
  cl_device_id Dev = nullptr;
  std::shared_ptr<Allocation> Storage;

  bool isVirtual() const { return Type == CL_MEM_TYPE_UNKNOWN_INTEL; }
};

struct Context : Object<Context, cl_context, CL_INVALID_CONTEXT> {
  using ErrorCallback = void (*)(const char *, const void *, size_t, void *);

  std::vector<cl_context_properties> Properties;
  ErrorCallback OnError = nullptr;
  void *OnErrorData = nullptr;
  AddressSpace Addresses;
  /// By their addresses.
  std::unordered_map<uint64_t, PointerMemory> Pointers;
  /// Messages tell allocations apart by their numbers.
  uint64_t AllocationCount = 0;
  /// How many commands of all queues are held back.
  size_t WaitingCommands = 0;
  DestructorCallbacks OnDestroy;

  /// Tells the host's callback, and standard error, why something failed.
  void report(const std::string &Message) const;
  /// Reports, and fails the call.
  [[noreturn]] void refuse(const std::string &Message,
                           cl_int Code = CL_INVALID_VALUE) const {
    report(Message);
    throw Failure{Code};
  }
  /// Returns the allocation that \p Pointer points into, or null.
  const PointerMemory *findPointer(const void *Pointer) const;
  /// Returns where the bytes at a host's \p Pointer are kept. Refuses the
  /// \p Access if they overrun an allocation, or if that has been freed.
  uint8_t *reach(const char *Access, const void *Pointer, size_t Size,
                 cl_int Code = CL_INVALID_VALUE) const;
};

struct Event;

struct Queue : Object<Queue, cl_command_queue, CL_INVALID_COMMAND_QUEUE> {
  Ref<Context> Owner;
  cl_command_queue_properties Flags = 0;
  std::vector<cl_queue_properties> Properties;
  /// The first error of a command that ran after its call had returned.
  cl_int UnreportedError = CL_SUCCESS;
  /// Of the commands that are held back: the last that all later ones follow,
  /// and those that no later one is known to follow.
  Event *Barrier = nullptr;
  std::unordered_set<Event *> Latest;
};

/// The last three parameters of a clEnqueue* function.
struct Events {
  cl_uint WaitCount;
  const cl_event *WaitList;
  cl_event *Out;
};

/// Does a command's work and returns the nanoseconds it took.
using Action = std::function<uint64_t()>;

/// A command runs at once, unless a user event holds back what it must follow.
void enqueue(Queue &Target, cl_command_type Type, Events Sync, Action Work,
             bool Blocking = false);

struct Memory : Object<Memory, cl_mem, CL_INVALID_MEM_OBJECT> {
  DestructorCallbacks OnDestroy;
  Ref<Context> Owner;
  cl_mem_object_type Type = CL_MEM_OBJECT_BUFFER;
  cl_mem_flags Flags = 0;
  std::vector<cl_mem_properties> Properties;
  /// The buffer that a sub-buffer or a buffer image is a view of.
  Ref<Memory> Parent;
  std::shared_ptr<Allocation> Storage;
  /// Within Storage.
  size_t Offset = 0, Size = 0;
  bool UsesVirtualPointer = false;
  Texture Texels;
  /// The pointers that are mapped, each once for every mapping.
  std::vector<void *> Mapped;

  bool isImage() const { return Type != CL_MEM_OBJECT_BUFFER; }
  uint8_t *data() const { return Storage->data() + Offset; }
  /// The slice pitch that the host sees: a 1D array's rows are its slices.
  size_t selectSlicePitch(size_t AlongV, size_t AlongR) const {
    if (Texels.Type == ImageType::Image1DArray)
      return AlongV;
    return Texels.dimensions() + Texels.isArray() == 3 ? AlongR : 0;
  }
};

struct SamplerObject : Object<SamplerObject, cl_sampler, CL_INVALID_SAMPLER> {
  Ref<Context> Owner;
  SamplerInfo State;
  std::vector<cl_sampler_properties> Properties;
};

struct ProgramObject : Object<ProgramObject, cl_program, CL_INVALID_PROGRAM> {
  Ref<Context> Owner;
  std::optional<std::string> Source;
  /// The SPIR-V that the program was made from, if any.
  std::string IL;
  SpecConstantSizes SpecSizes;
  std::map<uint32_t, uint64_t> SpecValues;
  /// A zebin for an executable, else LLVM bitcode.
  std::string Binary;
  cl_program_binary_type BinaryType = CL_PROGRAM_BINARY_TYPE_NONE;
  cl_build_status Status = CL_BUILD_NONE;
  std::string Options, Log;
  bool AllowsNonUniformGroups = false;
  std::unique_ptr<Module> Executable;
  /// A program cannot be built again while its kernels are in use.
  unsigned Users = 0;

  bool hasSourceOrIL() const { return Source || !IL.empty(); }
  Module &getExecutable() const {
    require(bool(Executable), CL_INVALID_PROGRAM_EXECUTABLE);
    return *Executable;
  }
  Mapping getVariable(const char *Name) const;
  /// A binary that is built with no options keeps those that it records.
  bool allowsNonUniformGroups() const {
    return AllowsNonUniformGroups ||
           (Options.empty() && getExecutable().allowsNonUniformGroups());
  }
};

/// Keeps a program, and the executable that it has now, alive.
struct ProgramUse : Ref<ProgramObject> {
  ProgramUse(ProgramObject &P) : Ref(P) { ++P.Users; }
  ProgramUse(const ProgramUse &Other) : ProgramUse(*Other) {}
  ~ProgramUse() { --(*this)->Users; }
};

} // namespace gensim::opencl

#endif // GEN_OPENCL_OBJECTS_H
