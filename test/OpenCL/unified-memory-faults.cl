// Each misuse of unified shared memory is caught, and names the allocation.
// RUN: env PYTHONPATH=%S/Inputs GEN_SIM_RACES=1 %exec %s 2>%t
// RUN: FileCheck %s <%t

kernel void store(global int *out, int at) { out[at + (int)get_global_id(0)] = 1; }
kernel void load(global int *out, global int *global *in) { *out = **in; }
kernel void race(global int *out) { out[3] = get_global_id(0) / 32; }

/* HOST
from host_api import *
usm, program, x = Unified(queue), build(options="-cl-std=CL3.0"), np.zeros(200, i32)
host, shared, gpu = (usm.allocate(kind, 400) for kind in ("Host", "Shared", "Device"))

for pointer in host, shared, gpu:
    expect(usm.launch(program.store, 100, pointer, i32(0)), "SUCCESS")
    expect(usm.launch(program.store, 100, pointer, i32(1)), "OUT_OF_RESOURCES")
# CHECK: 'store'{{.*}} out-of-bounds store: 4 bytes {{.*}} byte 400 of host allocation 1, which has 400 bytes
# CHECK: 'store'{{.*}} byte 400 of shared allocation 2, which has 400 bytes
# CHECK: 'store'{{.*}} byte 400 of device allocation 3, which has 400 bytes
expect(usm.launch(program.store, 1, shared, i32(-1000000)), "OUT_OF_RESOURCES")
# CHECK: 'store'{{.*}} byte -4000000 of shared allocation 2
expect(usm.launch(program.store, 1, x.ctypes.data, i32(0)), "OUT_OF_RESOURCES")
# CHECK: 'store'{{.*}} lie outside every buffer{{$}}
expect(usm.launch(program.race, 512, gpu), "OUT_OF_RESOURCES")
# CHECK: 'race'{{.*}} data race {{.*}} (byte 12 of 400 in device allocation 3)

expect([usm.copy(gpu, x, 404), usm.copy(x, shared + 400, 4), usm.fill(host - 4, i32(0), 8)],
       "INVALID_VALUE")
# CHECK: out-of-bounds destination of a copy: 404 bytes {{.*}} byte 0 of device allocation 3
# CHECK: out-of-bounds source of a copy: 4 bytes {{.*}} byte 400 of shared allocation 2
# CHECK: out-of-bounds fill: 8 bytes {{.*}} byte -4 of host allocation 1
expect([usm.copy(pointer + 4000000, x, 4) for pointer in (shared, gpu)], "INVALID_VALUE")
# CHECK: out-of-bounds destination of a copy: {{.*}} byte 4000000 of shared allocation 2
# CHECK: out-of-bounds destination of a copy: {{.*}} byte 4000000 of device allocation 3
expect(Unified(cl.CommandQueue(cl.Context(context.devices))).copy(x, gpu, 4), "INVALID_VALUE")
# CHECK: out-of-bounds source of a copy: {{.*}} lie outside every buffer{{$}}

# New allocations do not take the place of freed ones.
expect([usm.free(shared), usm.free(gpu)], "SUCCESS")
out = [usm.allocate(kind, 400) for kind in ("Shared", "Device") * 100][0]
for pointer in shared, gpu:
    view(host, u64, 1)[0] = pointer + 8
    expect(usm.launch(program.load, 1, out, host), "OUT_OF_RESOURCES")
    expect([usm.copy(x, pointer, 4), usm.free(pointer)], "INVALID_VALUE")
# CHECK: 'load'{{.*}} use after free in a load: {{.*}} byte 8 of shared allocation 2, which had 400 bytes
# CHECK: use after free in a source of a copy: {{.*}} shared allocation 2
# CHECK: cannot free shared allocation 2 again
# CHECK: 'load'{{.*}} use after free in a load: {{.*}} byte 8 of device allocation 3
# CHECK: use after free in a source of a copy: {{.*}} device allocation 3
# CHECK: cannot free device allocation 3 again
expect([usm.free(host + 4), usm.free(x)], "INVALID_VALUE")
# CHECK: cannot free host allocation 1 through a pointer to its byte 4
# CHECK: cannot free memory that this context did not allocate

# A free that does not wait takes the memory from a command that is held back.
gate = cl.UserEvent(context)
cl.enqueue_barrier(queue, [gate])
expect(usm.fill(out, i32(0), 4), "SUCCESS")
call("clMemFreeINTEL", context, out)
gate.set_status(cl.command_execution_status.COMPLETE)
expect_error("INVALID_VALUE", queue.finish)
# CHECK: use after free in a fill: {{.*}} shared allocation 4
*/
