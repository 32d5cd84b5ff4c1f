// The device reports exactly the extensions and features that the compiler defines, and
// those that add nothing to OpenCL C.
// RUN: %exec %s -d bmg,pvc

/* HOST
import re, subprocess
command = ["gen-clang", "-target", f"spir64-intel-{device}", "-cl-std=CL3.0", "-dM", "-E", "-x", "cl", "-"]
macros = subprocess.run(command, input="", capture_output=True, text=True, check=True).stdout
defined = set(re.findall(r"#define ((?:cl_(?:khr|intel|ext)|__opencl_c)_\w+) 1", macros))
gpu = context.devices[0]
host_only = r"cl_\w+_(spirv_\w+|il_program|assert|query|variable_access|shared_memory|local_work_size)"
extensions = [name for name in gpu.extensions.split() if not re.fullmatch(host_only, name)]
reported = {*extensions, *(feature.name for feature in gpu.opencl_c_features)}
expect(" ".join(sorted(defined - reported)), "", what="defined only:")
expect(" ".join(sorted(reported - defined)), "", what="reported only:")
import ctypes
for bits, query in (32, 0x4231), (64, 0x4232), (16, 0x4233):
    got = ctypes.c_uint64()
    ctypes.CDLL("libOpenCL.so.1").clGetDeviceInfo(ctypes.c_void_p(gpu.int_ptr), query, 8, ctypes.byref(got), None)
    expect(got.value, sum(1 << shift + bit for space, shift in (("global", 0), ("local", 16))
                          for bit, kind in enumerate(("load_store", "add", "min_max"))
                          if f"__opencl_c_ext_fp{bits}_{space}_atomic_{kind}" in defined))
for version in "1.1", "1.2", "2.0":
    command[3] = f"-cl-std=CL{version}"
    older = subprocess.run(command, input="", capture_output=True, text=True, check=True).stdout
    expect(sorted(re.findall(r"#define (cl_(?:khr|intel|ext)_\w+) 1", older)), sorted(extensions))
expect("__IMAGE_SUPPORT__" in macros, bool(gpu.image_support))
*/
