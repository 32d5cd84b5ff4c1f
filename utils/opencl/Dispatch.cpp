// The library's exports, its dispatch table, and the lock around every call.

#include "Objects.h"
#include <condition_variable>
#include <cstring>
#include <list>
#include <mutex>
#include <xmmintrin.h>

using namespace gensim;
using namespace gensim::opencl;

namespace {

struct SharedState {
  std::mutex Lock;
  std::condition_variable_any CallEnded;
};

using Callbacks = std::list<std::function<void()>>;

} // namespace

/// Round to nearest, keep denormals, mask every exception.
constexpr unsigned DefaultFloatControl = 0x1F80;

/// Never destroyed: hosts make calls from their own exit handlers.
static SharedState &getShared() {
  static auto *State = new SharedState;
  return *State;
}

/// What this thread has yet to run. The list belongs to its outermost call, so
/// that a callback which causes the next one does not deepen the stack.
static thread_local Callbacks *Deferred;

static void unlock() {
  getShared().Lock.unlock();
  getShared().CallEnded.notify_all();
}

static void runNextCallback() {
  std::function<void()> Callback = std::move(Deferred->front());
  Deferred->pop_front();
  Callback();
}

cl_int opencl::guard(void (*Body)(void *), void *State) {
  Callbacks Own;
  if (!Deferred)
    Deferred = &Own;
  getShared().Lock.lock();
  // The simulator computes with the host's floats, whose mode the host may
  // have changed.
  unsigned HostControl = _mm_getcsr();
  _mm_setcsr(DefaultFloatControl);
  cl_int Code = CL_SUCCESS;
  try {
    Body(State);
  } catch (const Failure &Error) {
    Code = Error.Code;
  } catch (const std::exception &) {
    Code = CL_OUT_OF_HOST_MEMORY;
  }
  _mm_setcsr(HostControl);
  unlock();
  if (Deferred == &Own) {
    while (!Own.empty())
      runNextCallback();
    Deferred = nullptr;
  }
  return Code;
}

void opencl::defer(std::function<void()> Callback) {
  Deferred->push_back(std::move(Callback));
}

void opencl::waitUntil(const std::function<bool()> &IsDone) {
  SharedState &Shared = getShared();
  while (!IsDone()) {
    if (Deferred->empty()) {
      Shared.CallEnded.wait(Shared.Lock);
    } else {
      unlock();
      runNextCallback();
      Shared.Lock.lock();
    }
  }
}

void Reply::bytes(const void *Data, size_t Size) const {
  require(!Out || Capacity >= Size);
  if (Out && Size)
    std::memcpy(Out, Data, Size);
  if (SizeOut)
    *SizeOut = Size;
}

static void setError(cl_int *Error) {
  if (Error)
    *Error = CL_INVALID_OPERATION;
}
template <typename T> static void setError(const T &) {}

template <typename R, typename... Ts> static void refuse(R (*&Slot)(Ts...)) {
  Slot = [](Ts... Values) -> R {
    if constexpr (std::is_same_v<R, cl_int>) {
      return CL_INVALID_OPERATION;
    } else {
      (setError(Values), ...);
      return R();
    }
  };
}

/// The optional parts of OpenCL 3.0 that the platform lacks, and extensions
/// that the loader exports whether or not a platform has them.
static void addRefusals(cl_icd_dispatch &T) {
  auto Refuse = [](auto &...Slots) { (refuse(Slots), ...); };
  // No memory object is a pipe.
  T.clGetPipeInfo = [](cl_mem, cl_pipe_info, size_t, void *, size_t *) {
    return CL_INVALID_MEM_OBJECT;
  };
  Refuse(T.clCreatePipe, T.clSetDefaultDeviceCommandQueue,
         T.clSetCommandQueueProperty, T.clEnqueueNativeKernel,
         T.clSetProgramReleaseCallback);
  Refuse(T.clCreateSubDevicesEXT, T.clRetainDeviceEXT, T.clReleaseDeviceEXT);
  Refuse(T.clCreateFromGLBuffer, T.clCreateFromGLRenderbuffer,
         T.clCreateFromGLTexture, T.clCreateFromGLTexture2D,
         T.clCreateFromGLTexture3D, T.clCreateEventFromGLsyncKHR,
         T.clEnqueueAcquireGLObjects, T.clEnqueueReleaseGLObjects,
         T.clGetGLContextInfoKHR, T.clGetGLObjectInfo, T.clGetGLTextureInfo);
  Refuse(T.clCreateFromEGLImageKHR, T.clCreateEventFromEGLSyncKHR,
         T.clEnqueueAcquireEGLObjectsKHR, T.clEnqueueReleaseEGLObjectsKHR);
}

static cl_int listPlatforms(cl_uint Capacity, cl_platform_id *Out,
                            cl_uint *Count) {
  if (Out ? !Capacity : !Count)
    return CL_INVALID_VALUE;
  if (Out)
    *Out = getPlatformHandle();
  if (Count)
    *Count = 1;
  return CL_SUCCESS;
}

static void *findExtensionFunction(const char *Name) {
  const auto &ByName = getDispatchTable().ByName;
  auto Found = ByName.find(Name ? Name : "");
  return Found == ByName.end() ? nullptr : Found->second;
}

const EntryTable &opencl::getDispatchTable() {
  // Never destroyed, like the lock.
  static const EntryTable &Table = []() -> EntryTable & {
    EntryTable &T = *new EntryTable();
    T.clGetPlatformIDs = listPlatforms;
    T.ByName["clIcdGetPlatformIDsKHR"] =
        reinterpret_cast<void *>(listPlatforms);
    T.clGetExtensionFunctionAddress = findExtensionFunction;
    T.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id Platform,
                                                    const char *Name) {
      return Platform == getPlatformHandle() ? findExtensionFunction(Name)
                                             : nullptr;
    };
    addKernelEntries(T);
    addMemoryEntries(T);
    addPlatformEntries(T);
    addPointerEntries(T);
    addProgramEntries(T);
    addQueueEntries(T);
    addTransferEntries(T);
    addRefusals(T);
    return T;
  }();
  return Table;
}

/// The loader finds everything else through this.
extern "C" [[gnu::visibility("default")]] void *
clGetExtensionFunctionAddress(const char *Name) {
  return findExtensionFunction(Name);
}
