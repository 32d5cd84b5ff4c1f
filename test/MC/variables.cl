// The host can find a variable with external linkage, and the kernels see what it writes there.
// RUN: %gen-clang -cl-std=CL3.0 -O2 -c %s -o %t.zebin
// RUN: llvm-nm %t.zebin | FileCheck %s
// RUN: gen-mc -disassemble %t.zebin | gen-mc | llvm-nm - | FileCheck %s
// RUN: %gen-clang -cl-std=CL3.0 -O0 -c -emit-llvm %s -o - | %gen-llc -filetype=obj | llvm-nm - | FileCheck %s
// RUN: %exec %s --binary %t.zebin

// CHECK-DAG: D limit
// CHECK-DAG: D only_written
// CHECK-DAG: D unused
// CHECK-DAG: R table
// CHECK-DAG: d own
// CHECK-DAG: t k

/* HOST
binary = build().binaries[0]
out = garbage(i32, 1)
for limit in 0x1234567, 5:
    changed = binary.replace(i32(0x1234567).tobytes(), i32(limit).tobytes())
    memory = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4)
    cl.Program(context, context.devices, [changed]).build().k(queue, (1,), (1,), memory)
    cl.enqueue_copy(queue, out, memory)
    expect(out, limit + 1 + 20)
*/

global int limit = 0x1234567, only_written, unused = 3;
constant int table[] = {10, 20};
static global int own;

kernel void k(global int *out) { only_written = *out = limit + ++own + table[1]; }
