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

expect_error("PROFILING_INFO_NOT_AVAILABLE", lambda: first.profile.end)
expect_error("INVALID_CONTEXT", store, queue, 0, cl.UserEvent(cl.Context(context.devices)))
unordered = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
expect_error("INVALID_QUEUE_PROPERTIES", cl.CommandQueue, context, properties=unordered)
expect_error("INVALID_OPERATION", cl.Pipe, context, cl.mem_flags.READ_WRITE, 4, 4)
*/
