// Unified shared memory has the same addresses for the host and for kernels.
// RUN: env PYTHONPATH=%S/Inputs %exec %s

kernel void add(global int *to, global const int *from) {
  to[get_global_id(0)] += from[get_global_id(0)];
}

typedef struct Node {
  global struct Node *next;
  long value;
} Node;

kernel void sum_list(global long *sum, Node first) {
  *sum = first.value;
  for (global Node *node = first.next; node; node = node->next)
    *sum += node->value;
}

kernel void get_address(global ulong *out, global int *in) { *out = (ulong)in; }

/* HOST
import os, resource, signal, struct, threading
from host_api import *
usm, program = Unified(queue), build(options="-cl-std=CL3.0")
TYPE, BASE, SIZE, DEVICE, UNKNOWN = 0x419A, 0x419B, 0x419C, 0x419D, 0x4196
INVALID_PROPERTY = "-64"
def info(pointer, name, dtype=u64, on=context):
    return query("clGetMemAllocInfoINTEL", dtype, on, pointer, name)

x = random(i32, 3000, 0, 1000)
for number, kind in enumerate(("Host", "Device", "Shared"), UNKNOWN + 1):
    a, b = usm.allocate(kind, x.nbytes), usm.allocate(kind, x.nbytes, 1 << 16)
    expect(b % (1 << 16), 0)
    expect([info(a + 5, TYPE, u32), info(a + 5, BASE), info(a + 5, SIZE), info(a, DEVICE)],
           [number, a, x.nbytes, 0 if kind == "Host" else queue.device.int_ptr])
    expect(info(a + x.nbytes, TYPE, u32), UNKNOWN)
    expect(info(a, TYPE, u32, cl.Context(context.devices)), UNKNOWN)
    expect([usm.copy(a, x, x.nbytes), usm.fill(b, np.array([1, 2], i32), x.nbytes),
            usm.launch(program.add, 2999, b + 4, a)], "SUCCESS")
    want = np.tile([1, 2], 1500) + np.append(0, x[:-1])
    expect(usm.read(b, i32, 3000), want)
    if kind != "Device":
        expect(view(b, i32, 3000), want)

    # Buffers take these pointers too, and one that is made over them has their addresses.
    buffer = cl.Buffer(context, 0, x.nbytes)
    call("clEnqueueWriteBuffer", queue, buffer, 1, 0, x.nbytes, a, 0, None, None)
    call("clEnqueueReadBuffer", queue, buffer, 1, 0, x.nbytes, b, 0, None, None)
    expect(usm.read(b, i32, 3000), x)
    over = cl.Buffer.from_int_ptr(
        create("clCreateBuffer", context, cl.mem_flags.USE_HOST_PTR, 128, a + 256), retain=False)
    usm.launch(program.get_address, 1, b, over)
    expect([usm.read(b, u64, 1)[0], over.offset], [a + 256, 0])
    over.release()

    call("clEnqueueMigrateMemINTEL", queue, a, x.nbytes, 0, 0, None, None)
    expect(usm.copy(a, a + 4, 8), "MEM_COPY_OVERLAP")
    expect(usm.fill(a + 2, i32(0), 4), "INVALID_VALUE")
    expect([usm.free(a), usm.free(b), usm.free(None)], "SUCCESS")
    expect(info(a, TYPE, u32), UNKNOWN)
    expect([usm.allocate(kind, 0), usm.allocate(kind, 1 << 40)], "INVALID_BUFFER_SIZE")
    expect(usm.allocate(kind, 4, 3), "INVALID_VALUE")
    expect(usm.allocate(kind, 4, 0, np.array([1, 1, 0], u64)), INVALID_PROPERTY)

# Pointers travel in memory and in a structure, through more allocations than have a slot.
head, total = 0, usm.allocate("Shared", 8)
for value in range(13000):
    node = usm.allocate(("Shared", "Host")[value % 2], 16)
    view(node, u64, 2)[:] = head, value
    head = node
expect(usm.launch(program.sum_list, 1, total, struct.pack("Qq", head, 13000)), "SUCCESS")
expect(view(total, i64, 1), sum(range(13001)))

# Buffers of one scalar differ in the low bits of their addresses.
lows = set()
for scalar in [cl.Buffer(context, 0, 4) for _ in range(3)]:
    usm.launch(program.get_address, 1, head, scalar)
    lows.add(view(head, u32, 1)[0])
expect(len(lows), 3)

# A blocking free waits for the commands that are held back.
gate, a = cl.UserEvent(context), usm.allocate("Device", 8)
usm.fill(a, i32(1), 8)
cl.enqueue_barrier(queue, [gate])
usm.launch(program.add, 1, total, a)
threading.Timer(0.05, gate.set_status, [cl.command_execution_status.COMPLETE]).start()
expect(usm.free(a), "SUCCESS")
expect(view(total, i64, 1), sum(range(13001)) + 1)

# As on a GPU, the host cannot read device memory.
if not os.fork():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    view(usm.allocate("Device", 4), i32, 1).sum()
    os._exit(0)
expect(os.waitstatus_to_exitcode(os.wait()[1]), -signal.SIGSEGV)
*/
