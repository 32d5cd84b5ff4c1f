// Building, linking, binaries, faults and statistics.
// RUN: rm -f %t.json && env GEN_SIM_STATS=%t.json %exec %s 2>&1 | FileCheck %s
// CHECK: Gen Simulator: invalid binary: the binary was not compiled for bmg
// CHECK: Gen Simulator: {{.*}}answer

/* HOST
import json, os
def answer(program, on=queue, items=1):
    out = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4)
    event, result = program.answer(on, (items,), None, out), np.empty(1, i32)
    cl.enqueue_copy(on, result, out)
    return result[0], event
def load(binary):
    return cl.Program(context, context.devices, [binary]).build()

program = cl.Program(context, open(__file__).read()).build(['-D', '"VALUE=(40 + 2)"'])
expect(program.kernel_names, "answer")
expect(answer(load(program.binaries[0]))[0], 42)

try:
    build("kernel void k(void) {\n  missing = 1;\n}")
    expect("built", "refused")
except cl.RuntimeError as error:
    expect(":2:3: error: use of undeclared identifier 'missing'" in str(error), True)
expect_error("INVALID_BUILD_OPTIONS", build, options="-cl-no-such-option")
expect_error("INVALID_KERNEL_NAME", cl.Kernel, program, "question")

def compiled(source, **keywords):
    return cl.Program(context, source).compile(**keywords)
header = cl.Program(context, "int twice(int);")
caller = compiled('#include "lib/twice.h"\nkernel void answer(global int *o) { *o = twice(4); }',
                  headers=[("lib/twice.h", header)])
library = cl.link_program(context, [compiled("int twice(int x) { return 2 * x; }")], ["-create-library"])
expect(answer(cl.link_program(context, [caller, library]))[0], 8)
expect_error("LINK_PROGRAM_FAILURE", cl.link_program, context, [caller])

profiled = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
_, event = answer(program, profiled)
line = json.loads(open(os.environ["GEN_SIM_STATS"]).readlines()[-1])
expect(line["kernel"], "answer")
expect(line["cycles"], event.profile.end - event.profile.start)
expect(line["instructions"] > line["messages"] > 0, True)

expect_error("INVALID_WORK_GROUP_SIZE", program.answer, queue, (3,), (2,), None)
pvc = cl._cl._Program(context, "kernel void k(void) {}")
expect_error("BUILD_PROGRAM_FAILURE", pvc._build, b"-target spir64-intel-pvc")
expect_error("INVALID_BINARY", load, pvc.get_info(cl.program_info.BINARIES)[0])

# A fault stops the launch, at once or when a user event lets it run.
expect_error("OUT_OF_RESOURCES", answer, program, items=2)
gate, small = cl.UserEvent(context), cl.Buffer(context, cl.mem_flags.READ_WRITE, 4)
event = program.answer(queue, (2,), None, small, wait_for=[gate])
gate.set_status(0)
expect(event.command_execution_status, cl.status_code.OUT_OF_RESOURCES)
expect_error("OUT_OF_RESOURCES", queue.finish)
*/

kernel void answer(global int *out) { out[get_global_id(0)] = VALUE; }
