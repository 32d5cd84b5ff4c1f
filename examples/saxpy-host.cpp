// Runs the zebin of saxpy.cl on an OpenCL device, and checks the result.
//
//   saxpy-host saxpy.zebin [PART-OF-THE-PLATFORM'S-NAME]

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <vector>

static void check(cl_int Error, const char *Step) {
  if (Error == CL_SUCCESS)
    return;
  std::fprintf(stderr, "saxpy-host: cannot %s: OpenCL error %d\n", Step, Error);
  std::exit(1);
}

static cl_device_id findGPU(const char *PlatformName) {
  cl_uint Count = 0;
  check(clGetPlatformIDs(0, nullptr, &Count), "find an OpenCL platform");
  std::vector<cl_platform_id> Platforms(Count);
  check(clGetPlatformIDs(Count, Platforms.data(), nullptr), "list platforms");
  for (cl_platform_id Platform : Platforms) {
    char Name[256] = "";
    cl_device_id Device;
    clGetPlatformInfo(Platform, CL_PLATFORM_NAME, sizeof(Name), Name, nullptr);
    if (std::strstr(Name, PlatformName) &&
        clGetDeviceIDs(Platform, CL_DEVICE_TYPE_GPU, 1, &Device, nullptr) ==
            CL_SUCCESS)
      return Device;
  }
  check(CL_DEVICE_NOT_FOUND, "find a GPU");
  return nullptr;
}

static cl_kernel loadKernel(cl_context Context, cl_device_id Device,
                            const char *Path) {
  std::ifstream File(Path, std::ios::binary);
  if (!File) {
    std::perror(Path);
    std::exit(1);
  }
  std::vector<unsigned char> Binary(std::istreambuf_iterator<char>(File), {});
  const unsigned char *Bytes = Binary.data();
  size_t Size = Binary.size();
  cl_int Error;
  cl_program Program = clCreateProgramWithBinary(Context, 1, &Device, &Size,
                                                 &Bytes, nullptr, &Error);
  check(Error, "load the binary (was it compiled for this device?)");
  check(clBuildProgram(Program, 1, &Device, "", nullptr, nullptr), "link it");
  cl_kernel Kernel = clCreateKernel(Program, "saxpy", &Error);
  check(Error, "find the kernel");
  clReleaseProgram(Program);
  return Kernel;
}

static cl_mem passBuffer(cl_context Context, cl_kernel Kernel, cl_uint Index,
                         std::vector<float> &Values) {
  cl_int Error;
  cl_mem Buffer =
      clCreateBuffer(Context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                     Values.size() * sizeof(float), Values.data(), &Error);
  check(Error, "create a buffer");
  check(clSetKernelArg(Kernel, Index, sizeof(cl_mem), &Buffer), "pass it");
  return Buffer;
}

int main(int Count, char **Arguments) {
  if (Count < 2 || Count > 3) {
    std::fprintf(stderr, "usage: saxpy-host saxpy.zebin [PLATFORM]\n");
    return 2;
  }
  cl_device_id Device = findGPU(Count == 3 ? Arguments[2] : "");
  cl_int Error;
  cl_context Context =
      clCreateContext(nullptr, 1, &Device, nullptr, nullptr, &Error);
  check(Error, "create a context");
  cl_queue_properties Profiled[] = {CL_QUEUE_PROPERTIES,
                                    CL_QUEUE_PROFILING_ENABLE, 0};
  cl_command_queue Queue =
      clCreateCommandQueueWithProperties(Context, Device, Profiled, &Error);
  check(Error, "create a queue");
  cl_kernel Kernel = loadKernel(Context, Device, Arguments[1]);

  // Small integers, so that every result is exact.
  const size_t N = 16384, Items = N / 4, GroupSize = 64;
  const float A = 3;
  std::vector<float> X(N), Y(N), Result(N);
  for (size_t I = 0; I != N; ++I) {
    X[I] = float(I);
    Y[I] = float(I % 7);
  }
  cl_mem Output = passBuffer(Context, Kernel, 0, Y);
  passBuffer(Context, Kernel, 1, X);
  check(clSetKernelArg(Kernel, 2, sizeof(A), &A), "pass the factor");
  cl_event Done;
  check(clEnqueueNDRangeKernel(Queue, Kernel, 1, nullptr, &Items, &GroupSize, 0,
                               nullptr, &Done),
        "launch the kernel");
  check(clEnqueueReadBuffer(Queue, Output, CL_TRUE, 0, N * sizeof(float),
                            Result.data(), 1, &Done, nullptr),
        "read the result");

  size_t Right = 0;
  for (size_t I = 0; I != N; ++I)
    Right += Result[I] == A * X[I] + Y[I];
  char Name[256] = "";
  cl_ulong Start = 0, End = 0;
  clGetDeviceInfo(Device, CL_DEVICE_NAME, sizeof(Name), Name, nullptr);
  clGetEventProfilingInfo(Done, CL_PROFILING_COMMAND_START, sizeof(Start),
                          &Start, nullptr);
  clGetEventProfilingInfo(Done, CL_PROFILING_COMMAND_END, sizeof(End), &End,
                          nullptr);
  std::printf("%s: %zu of %zu results are right; %llu ns\n", Name, Right, N,
              static_cast<unsigned long long>(End - Start));
  return Right != N;
}
