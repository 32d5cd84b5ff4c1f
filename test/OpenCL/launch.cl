// What a launch passes to a kernel, through both entry points.
// RUN: %exec %s -d bmg,pvc --flags=-cl-std=CL3.0
// RUN: env GEN_SIM_LOCAL_IDS=memory %exec %s --flags=-cl-std=CL3.0
// RUN: %if intel-tools %{ %exec %s -d bmg,pvc --flags=-cl-std=CL3.0 --intel %}

/* HOST
program = build()
for size, group, offset in [((64,), (32,), (0,)), ((60,), (20,), (7,)), ((8, 8), (4, 4), (1, 2)),
                            ((6, 8), (3, 4), (0, 0)), ((4, 4, 6), (2, 2, 3), (5, 0, 9)),
                            ((70,), (32,), (0,)), ((7, 9, 5), (4, 4, 2), (1, 2, 3)),
                            ((5,), (16,), (0,))]:
    out = garbage(i32, (*size[::-1], 3, 8))
    run("ids", size, group, out, offset=offset)
    for axis, (n, g, o) in enumerate(zip(size, group, offset)):
        i = np.indices(size[::-1])[-1 - axis]
        want = [i + o, i % g, i // g, n, np.minimum(g, n - i // g * g), g, -(-n // g), len(size)]
        expect(out[..., axis, :], np.stack(np.broadcast_arrays(*want), -1), what=f"{size} {axis}")

record = np.array((-3, (1, 2, 3), 1 << 40), np.dtype("i1,3i4,i8", align=True))[()]
out = garbage(i64, 16)
arguments = [out, local(17), record, None, local(256), i16(-5)]
run("arguments", 16, 16, *arguments)
expect(out, (1 << 40) - 3 + 3 - 5 + 111 * np.arange(16)[::-1])

expect_error("OUT_OF_RESOURCES", run, "arguments", 16, 16, out, local(1 << 17), *arguments[2:])
expect_error("INVALID_WORK_GROUP_SIZE", run, "ids", (64, 64), (64, 64), out)
kernel = cl.Kernel(program, "arguments")
expect_error("INVALID_KERNEL_ARGS", cl.enqueue_nd_range_kernel, queue, kernel, (16,), (16,))
expect_error("INVALID_ARG_SIZE", kernel.set_arg, 5, i32(0))
expect_error("INVALID_ARG_INDEX", kernel.set_arg, 6, i32(0))
INFO = cl.kernel_arg_info
expect([kernel.get_arg_info(3, key) for key in (INFO.NAME, INFO.TYPE_NAME)], ["absent", "float*"])
expect(kernel.get_arg_info(1, INFO.ADDRESS_QUALIFIER), cl.kernel_arg_address_qualifier.LOCAL)
expect(kernel.get_arg_info(3, INFO.TYPE_QUALIFIER), cl.kernel_arg_type_qualifier.CONST)

# A launch of 2^33 work-items starts. This one stops itself, with a null pointer.
memory = cl.Buffer(context, cl.mem_flags.READ_WRITE, 8)
expect_error("OUT_OF_RESOURCES", run, "huge", 1 << 33, 16, memory, None)
cl.enqueue_copy(queue, out[:1], memory)
expect(out[0], 1 << 29)
expect_error("INVALID_GLOBAL_WORK_SIZE", run, "huge", 1 << 36, 16, memory, None)

# A program's variables last from one launch to the next.
for total in (12, 14):
    run("count", 1, 1, out)
    expect(out[0], total)
*/

kernel void ids(global int8 *out) {
  for (int d = 0; d < 3; ++d)
    out[3 * get_global_linear_id() + d] =
        (int8)(get_global_id(d), get_local_id(d), get_group_id(d), get_global_size(d),
               get_local_size(d), get_enqueued_local_size(d), get_num_groups(d), get_work_dim());
}

typedef struct {
  char small;
  int list[3];
  long large;
} Record;

kernel void arguments(global long *out, local char *bytes, Record record,
                      global const float *absent, local int4 *vectors, short last) {
  local int own[16];
  int i = get_local_id(0);
  bytes[i] = i;
  own[i] = 10 * i;
  vectors[i] = 100 * i;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = bytes[15 - i] + own[15 - i] + vectors[15 - i].w + record.small + record.list[2] +
           record.large + last + (absent != 0);
}

kernel void huge(volatile global long *out, volatile global int *null) {
  *out = get_num_groups(0);
  *null = 1;
}

global int counters[2] = {0, 10};
global int *global chosen = &counters[1];

kernel void count(global long *out) { *out = *chosen += 2; }
