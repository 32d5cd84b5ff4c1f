// Kernels with images and no buffers get right IDs although the driver lays them out in tiles.
// RUN: %exec %s -d bmg,ptl --flags=-cl-std=CL3.0 --variants 2>&1 | FileCheck %s
// RUN: env GEN_SIM_LOCAL_IDS=memory %exec %s --flags=-cl-std=CL3.0

// A kernel that declares too few IDs gets one warning, and is stopped where tiles would not fit.
// CHECK-NOT: warning
// CHECK: warning: kernel 'few' declares 1 of the 3 local IDs
// CHECK-NEXT: cannot launch kernel 'few': it has images and no buffers

/* HOST
import subprocess
FORMAT = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.SIGNED_INT32)
def launch(kernel, size, group):
    target = image("3d", FORMAT, size)
    run(kernel, size, group, target)
    out = np.empty((*size[::-1], 4), i32)
    cl.enqueue_copy(queue, out, target, origin=(0, 0, 0), region=size)
    return out

for size, group in [((24, 24, 2), (12, 12, 1)), ((12, 4, 2), (12, 4, 1)), ((20, 16, 2), (20, 8, 1)),
                    ((28, 20, 2), (16, 16, 1)), ((7, 9, 15), (7, 9, 15)), ((1021, 1, 2), (1021, 1, 1))]:
    z, y, x = np.indices(size[::-1])
    ids = [x % group[0], y % group[1], z % group[2]]
    expect(launch("ids", size, group), np.stack([*ids, 0 * x], -1))
    width, height = (np.minimum(g, n - i // g * g) for g, n, i in zip(group, size, (x, y)))
    expect(launch("scan", size, group)[..., 0], (ids[2] * height + ids[1]) * width + ids[0])
expect(launch("fixed", (12, 4, 2), None)[..., 0], np.arange(48).reshape(4, 12))

text = f"""//.device {device}
    //.kernel few
    //.arg arg_type=arg_bypointer offset=0 size=0 arg_index=0 addrmode=stateful addrspace=image
    //.thread_arg arg_type=local_id offset=0 size=64
    (W) mov (16) r127:ud r0:ud
    (W) send.gtwy (1) null r127 null 0x0 0x02000010 {{EOT,A@1,$2}}"""
binary = subprocess.run("gen-mc", input=text.encode(), stdout=subprocess.PIPE, check=True).stdout
few = cl.Program(context, context.devices, [binary]).build().few
target = image("3d", FORMAT, (2, 2, 2))
for size in (16, 1), (3, 4):
    few(queue, size, size, target)
expect_error("OUT_OF_RESOURCES", few, queue, (12, 4), (12, 4), target)
*/

int4 place(void) { return (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0); }

kernel void ids(write_only image3d_t out) {
  write_imagei(out, place(), (int4)(get_local_id(0), get_local_id(1), get_local_id(2), 0));
}

kernel void scan(write_only image3d_t out) {
  write_imagei(out, place(), work_group_scan_exclusive_add(1));
}

kernel __attribute__((reqd_work_group_size(12, 4, 1), intel_reqd_sub_group_size(16)))
void fixed(write_only image3d_t out) {
  write_imagei(out, place(), (int)get_local_linear_id());
}
