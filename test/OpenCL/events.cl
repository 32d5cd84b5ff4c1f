// User events hold commands back, in order, across queues and threads.
// RUN: %exec %s

/* HOST
import threading
STATUS = cl.command_execution_status
memory = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4)
def store(on, value, *waits):
    return cl.enqueue_fill_buffer(on, memory, i32(value), 0, 4, wait_for=waits)
def load(on):
    out = np.empty(1, i32)
    cl.enqueue_copy(on, out, memory)
    return out

other, idle = cl.CommandQueue(context), cl.CommandQueue(context)
store(queue, 1)
gate = cl.UserEvent(context)
first = store(queue, 2, gate)
second = store(queue, 3)
third = store(other, 4, second)
expect([e.command_execution_status for e in (first, second, third)], STATUS.QUEUED)
expect(load(idle), 1)

called = threading.Event()
third.set_callback(STATUS.COMPLETE, lambda status: called.set())
threading.Timer(0.05, gate.set_status, [STATUS.COMPLETE]).start()
expect(load(other), 4)
expect(called.wait(60), True)
expect_error("INVALID_OPERATION", gate.set_status, STATUS.COMPLETE)

# A failed event cancels what waits for it, and leaves the queue usable.
gate = cl.UserEvent(context)
cancelled = store(queue, 5, gate)
gate.set_status(-1)
expect_error("EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", cancelled.wait)
expect(load(queue), 4)

# Each command waits for its own user event and for the one before it, in another queue.
gates, chain = [cl.UserEvent(context) for _ in range(3000)], []
for n, gate in enumerate(gates):
    chain.append(store((queue, other)[n % 2], n, gate, *chain[-1:]))
for n in rng.permutation(len(gates)):
    if n != 2000:
        gates[n].set_status(STATUS.COMPLETE)
expect(load(idle), 1999)
gates[2000].set_status(STATUS.COMPLETE)
expect(load(idle), 2999)

# A callback may start the next command any number of times.
import ctypes
icd, Handle, done = ctypes.CDLL("libOpenCL.so.1"), ctypes.c_void_p, []
@ctypes.CFUNCTYPE(None, Handle, ctypes.c_int, Handle)
def proceed(*_):
    if len(done) < 20000:
        done.append(store(queue, len(done)))
        icd.clSetEventCallback(Handle(done[-1].int_ptr), STATUS.COMPLETE, proceed, None)
proceed(None, 0, None)
expect(load(queue), 19999)

expect(icd.clGetPipeInfo(Handle(memory.int_ptr), cl.pipe_info.PACKET_SIZE, 0, None, None),
       cl.status_code.INVALID_MEM_OBJECT)
expect_error("PROFILING_INFO_NOT_AVAILABLE", lambda: first.profile.end)
expect_error("INVALID_CONTEXT", store, queue, 0, cl.UserEvent(cl.Context(context.devices)))
on_device = cl.command_queue_properties.ON_DEVICE
expect_error("INVALID_QUEUE_PROPERTIES", cl.CommandQueue, context, properties=on_device)
expect_error("INVALID_OPERATION", cl.Pipe, context, cl.mem_flags.READ_WRITE, 4, 4)
*/
