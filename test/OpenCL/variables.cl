// The host reads and writes a program's variables by name.
// RUN: env PYTHONPATH=%S/Inputs %exec %s 2>%t
// RUN: FileCheck %s <%t

global int first = 5, totals[4];
constant int steps[4] = {1, 2, 3, 4};

kernel void add(void) { totals[get_global_id(0)] += first * steps[get_global_id(0)]; }

/* HOST
from host_api import *
program, out = build(options="-cl-std=CL3.0"), np.zeros(4, i32)
def transfer(way, name, array, offset=0):
    return status(f"clEnqueue{way}GlobalVariableINTEL", queue, program, name, 1, array.nbytes, offset,
                  array, 0, None, None)

program.add(queue, (4,), None)
expect([transfer("Write", b"first", np.array([100], i32)), transfer("Write", b"totals", out[:1], 8)], "SUCCESS")
program.add(queue, (4,), None)
expect(transfer("Read", b"totals", out), "SUCCESS")
expect(out, [105, 210, 300, 420])

size, pointer = np.zeros(1, u64), np.zeros(1, u64)
call("clGetDeviceGlobalVariablePointerINTEL", queue.device, program, b"totals", size, pointer)
expect(size, 16)
expect(Unified(queue).read(int(pointer[0]), i32, 4), out)
expect(status("clGetDeviceGlobalVariablePointerINTEL", queue.device, program, b"steps", size, pointer),
       "INVALID_ARG_VALUE")

expect([transfer("Read", b"totals", out, 4), transfer("Write", b"steps", out), transfer("Read", b"none", out)],
       ["INVALID_VALUE", "INVALID_OPERATION", "INVALID_ARG_VALUE"])
# CHECK: the program has no variable 'none'

# SYCL knows a variable by a name that the binary maps to its symbol.
program = build_ir('''
target triple = "spir64"
@count = internal addrspace(1) global i32 7, !spirv.Decorations !{!0}
define spir_kernel void @k() {
  store i32 8, ptr addrspace(1) @count
  ret void
}
!0 = !{i32 6147, i32 2, !"host_count"}''')
for want in 7, 8:
    expect(transfer("Read", b"host_count", out[:1]), "SUCCESS")
    expect(out[0], want)
    program.k(queue, (1,), None)
*/
