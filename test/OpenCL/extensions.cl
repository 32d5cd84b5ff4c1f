// The device reports exactly the extensions and features that the compiler defines.
// RUN: %exec %s -d bmg,pvc

/* HOST
import re, subprocess
command = ["gen-clang", "-target", f"spir64-intel-{device}", "-cl-std=CL3.0", "-dM", "-E", "-x", "cl", "-"]
macros = subprocess.run(command, input="", capture_output=True, text=True, check=True).stdout
defined = set(re.findall(r"#define ((?:cl_(?:khr|intel|ext)|__opencl_c)_\w+) 1", macros))
gpu = context.devices[0]
reported = {*gpu.extensions.split(), *(feature.name for feature in gpu.opencl_c_features)}
expect(" ".join(sorted(defined - reported)), "", what="defined only:")
expect(" ".join(sorted(reported - defined)), "", what="reported only:")
for version in "1.1", "1.2", "2.0":
    command[3] = f"-cl-std=CL{version}"
    older = subprocess.run(command, input="", capture_output=True, text=True, check=True).stdout
    expect(sorted(re.findall(r"#define (cl_(?:khr|intel|ext)_\w+) 1", older)), sorted(gpu.extensions.split()))
expect("__IMAGE_SUPPORT__" in macros, bool(gpu.image_support))
*/
