// In an out-of-order queue, a command that is held back stops only those that follow it.
// RUN: env PYTHONPATH=%S/Inputs %exec %s

/* HOST
from host_api import *
FLAGS, STATUS = cl.command_queue_properties, cl.command_execution_status
loose = cl.CommandQueue(context, properties=FLAGS.OUT_OF_ORDER_EXEC_MODE_ENABLE | FLAGS.PROFILING_ENABLE)
memory = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4)
def store(value, *waits):
    return cl.enqueue_fill_buffer(loose, memory, i32(value), 0, 4, wait_for=waits)
def load():
    out = np.empty(1, i32)
    cl.enqueue_copy(queue, out, memory)
    return out
def done(*events):
    return [e.command_execution_status == STATUS.COMPLETE for e in events]

first, second = cl.UserEvent(context), cl.UserEvent(context)
a, b, free = store(1, first), store(2, second), store(3)
after_b, marker = store(4, b), cl.enqueue_marker(loose)
expect(done(a, b, free, after_b, marker, store(5)), [0, 0, 1, 0, 0, 1])
barrier = cl.enqueue_barrier(loose)
last = store(6)
second.set_status(STATUS.COMPLETE)
expect(done(a, b, after_b, marker, barrier, last), [0, 1, 1, 0, 0, 0])
expect(load(), 4)
first.set_status(STATUS.COMPLETE)
expect(done(a, marker, barrier, last), True)
expect(load(), 6)

# A barrier with a list waits for that alone, but holds all later commands.
first, second = cl.UserEvent(context), cl.UserEvent(context)
a, barrier, b = store(7, first), cl.enqueue_barrier(loose, [second]), store(8)
expect(done(b), False)
second.set_status(STATUS.COMPLETE)
expect(done(a, barrier, b), [0, 1, 1])
first.set_status(-1)
loose.finish()
expect(load(), 8)

# The timers agree with the times of events.
before, host = np.zeros(1, u64), np.zeros(1, u64)
call("clGetDeviceAndHostTimer", loose.device, before, host)
event = build("kernel void k(global int *p) { *p = 9; }").k(loose, (1,), None, memory)
call("clGetHostTimer", loose.device, host)
expect([before[0], host[0]], [event.profile.start, event.profile.end])
expect(host > before, True)
*/
