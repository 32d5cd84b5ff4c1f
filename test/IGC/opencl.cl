// Intel's OpenCL driver builds source with Gen and launches it, and the binary is right.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{device} =
// DEFINE: %{check} = gen-intel --strict --verbose %in-capture %{device} %host %s -o k.zebin \
// DEFINE:   --options='-D SCALE=3 -I . -w -cl-std=CL3.0 -cl-kernel-arg-info' 2>&1 | \
// DEFINE:   FileCheck %s -DDEVICE=%{device} && %is-gen k.zebin && \
// DEFINE:   %exec %s -d %{device} --binary k.zebin --flags=-cl-std=CL3.0
// REDEFINE: %{device} = bmg
// RUN: %{check}
// REDEFINE: %{device} = lnl
// RUN: %{check}
// REDEFINE: %{device} = ptl
// RUN: %{check}
// REDEFINE: %{device} = pvc
// RUN: %{check}
// CHECK: gen-intel: k and 2 more: Gen, for [[DEVICE]]
// CHECK-NEXT: launched

// The driver relies on these to keep memory beyond the arguments resident.
// RUN: gen-mc -disassemble k.zebin | FileCheck %s --check-prefix=INFO
// INFO: .kernel k
// INFO-NOT: indirect_stateless_count
// INFO: .kernel talk
// INFO: arg_type=printf_buffer
// INFO: .kernel chase
// INFO: indirect_stateless_count=1

global int calls = 5;

kernel void k(global int *p) {
  p[get_global_id(0)] = SCALE * p[get_global_id(0)] + calls + get_local_size(0);
}

// The driver waits for a launch that may print, so this one is only built.
kernel void talk() { printf("%s %d\n", "call", ++calls); }

kernel void chase(global ulong *addresses) { *(global int *)addresses[get_global_id(0)] = 1; }

/* HOST
x = random(i32, 40, -999, 999)
want = 3 * x + 5 + np.repeat([32, 8], [32, 8])
run("k", 40, 32, x)
expect(x, want)
expect(cl.Kernel(build(), "k").get_arg_info(0, cl.kernel_arg_info.NAME), "p")
*/
