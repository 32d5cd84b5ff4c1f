// The objects behind OpenCL's handles.

#ifndef GEN_OPENCL_OBJECTS_H
#define GEN_OPENCL_OBJECTS_H

#include "Api.h"
#include "sim/driver/Launch.h"

namespace gensim::opencl {

constexpr uint64_t MaxAllocationBytes = uint64_t(2) << 30;
/// What the origin of a sub-buffer is a multiple of.
constexpr size_t BaseAlignment = 128;
constexpr size_t MaxImageSize = 16384, MaxImage3DSize = 2048;
constexpr size_t MaxImageLayers = 2048, MaxBufferImageSize = 1 << 27;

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

struct Context : Object<Context, cl_context, CL_INVALID_CONTEXT> {
  using ErrorCallback = void (*)(const char *, const void *, size_t, void *);

  std::vector<cl_context_properties> Properties;
  ErrorCallback OnError = nullptr;
  void *OnErrorData = nullptr;
  AddressSpace Addresses;
  DestructorCallbacks OnDestroy;

  /// Tells the host's callback, and standard error, why something failed.
  void report(const std::string &Message) const;
};

struct Queue : Object<Queue, cl_command_queue, CL_INVALID_COMMAND_QUEUE> {
  Ref<Context> Owner;
  cl_command_queue_properties Flags = 0;
  std::vector<cl_queue_properties> Properties;
  /// The first error of a command that ran after its call had returned.
  cl_int UnreportedError = CL_SUCCESS;
};

/// The last three parameters of a clEnqueue* function.
struct Events {
  cl_uint WaitCount;
  const cl_event *WaitList;
  cl_event *Out;
};

/// Does a command's work and returns the nanoseconds it took.
using Action = std::function<uint64_t()>;

/// Commands run in order: at once, unless a user event holds them back.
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
  /// A zebin for an executable, else LLVM bitcode.
  std::string Binary;
  cl_program_binary_type BinaryType = CL_PROGRAM_BINARY_TYPE_NONE;
  cl_build_status Status = CL_BUILD_NONE;
  std::string Options, Log;
  bool AllowsNonUniformGroups = false;
  std::unique_ptr<Module> Executable;
  /// A program cannot be built again while its kernels are in use.
  unsigned Users = 0;

  Module &getExecutable() const {
    require(bool(Executable), CL_INVALID_PROGRAM_EXECUTABLE);
    return *Executable;
  }
  /// A binary that is built with no options keeps those that it records.
  bool allowsNonUniformGroups() const {
    return AllowsNonUniformGroups ||
           (Options.empty() && getExecutable().allowsNonUniformGroups());
  }
};

} // namespace gensim::opencl

#endif // GEN_OPENCL_OBJECTS_H
