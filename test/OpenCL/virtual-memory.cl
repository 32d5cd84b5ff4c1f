// Coarse-grained shared virtual memory.
// RUN: env PYTHONPATH=%S/Inputs %exec %s 2>%t
// RUN: FileCheck %s <%t

kernel void gather(global int *out, global int *global *from) {
  out[get_global_id(0)] = *from[get_global_id(0)];
}

/* HOST
from host_api import *
expect(queue.device.svm_capabilities, cl.device_svm_capabilities.COARSE_GRAIN_BUFFER)
gather = build(options="-cl-std=CL3.0").gather
values, out, pointers = (cl.SVM(cl.csvm_empty(context, 500, t)) for t in (i32, i32, u64))
x, order = random(i32, 500), rng.permutation(500)
cl.enqueue_copy(queue, values, x)
with pointers.map_rw(queue) as array:
    array[:] = values.svm_ptr + 4 * order
call("clSetKernelExecInfo", gather, 0x11B6, 8, np.array([values.svm_ptr], u64))
gather(queue, (500,), None, out, pointers)
call("clEnqueueSVMMigrateMem", queue, 1, np.array([out.svm_ptr], u64), None, 0, 0, None, None)
cl.enqueue_svm_memfill(queue, cl.SVM(out.mem[:10]), i32(7))
with out.map_ro(queue) as array:
    expect(array, np.append([7] * 10, x[order][10:]))
expect(query("clGetMemObjectInfo", u32, out.as_buffer(context), cl.mem_info.USES_SVM_POINTER), 1)

expect_error("OUT_OF_RESOURCES", gather, queue, (500,), None, cl.SVM(out.mem[1:]), pointers)
# CHECK: out-of-bounds store: {{.*}} byte 2000 of SVM allocation 2, which has 2000 bytes
expect(status("clEnqueueSVMMap", queue, 1, 1, out.svm_ptr, 2001, 0, None, None), "INVALID_VALUE")
# CHECK: out-of-bounds mapping: 2001 bytes

short = create("clSVMAlloc", context, 0, 4, 0)
with pointers.map_rw(queue) as array:
    array[0] = short
gather(queue, (1,), None, out, pointers)
call("clEnqueueSVMFree", queue, 1, np.array([short], u64), None, None, 0, None, None)
expect_error("OUT_OF_RESOURCES", gather, queue, (1,), None, out, pointers)
# CHECK: use after free in a load: {{.*}} SVM allocation 4

expect_error("OUT_OF_RESOURCES", cl.fsvm_empty, context, 4, i32)
expect(status("clSetKernelExecInfo", gather, 0x11B7, 4, np.ones(1, u32)), "INVALID_OPERATION")
*/
