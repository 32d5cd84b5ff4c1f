// Local arguments lie behind the kernel's own variables, aligned, as the driver sizes them.
// RUN: %exec %s -d bmg,pvc --options= --options=-O0
// RUN: %if intel-tools %{ %exec %s --intel --flags=-DINTEL %}

/* HOST
import subprocess
program = build()
out = garbage(i32, 64)
run("beside", 64, 64, out, local(65), local(256))
expect(out, 123)
expect_error("OUT_OF_RESOURCES", run, "beside", 64, 64, out, local(64), local((127 << 10) - 63))
run("beside", 64, 64, out, local(64), local((127 << 10) - 64))

def size(kernel):
    return kernel.get_work_group_info(cl.kernel_work_group_info.LOCAL_MEM_SIZE, context.devices[0])
kernel = cl.Kernel(program, "beside")
kernel.set_arg(1, local(256))
expect(size(kernel) - size(cl.Kernel(program, "beside")), 1024)

if "aligned" in program.kernel_names:
    run("aligned", 1, 1, out, local(3), local(128), local(1024), local(512), local(4))
    expect(out[:2], [0, 123456])

# What the driver passes for two arguments, in each slm_alloc_mode.
for mode, offsets, total in (0, [0, 32], 256 + 1024), (1, [256, 288], 1024):
    text = f"""//.device {device}
        //.kernel k
        //.env inline_data_payload_size=32 slm_size=256 slm_alloc_mode={mode}
        //.buffer 0
        //.buffer 8 size=4 addrmode=slm addrspace=local
        //.buffer 12 size=4 addrmode=slm addrspace=local slm_alignment=32
        (W) mov (2) r4.0:d r1.2:d
        (W) send.ugm (1) null r1 r4:1 0x0 0x02009584 {{A@1,$1}}
        (W) mov (16) r127:ud r0:ud
        (W) send.gtwy (1) null r127 null 0x0 0x02000010 {{EOT,A@1,$2}}
        nop"""
    binary = subprocess.run("gen-mc", input=text.encode(), stdout=subprocess.PIPE, check=True).stdout
    kernel = cl.Program(context, context.devices, [binary]).build().k
    got = cl.Buffer(context, cl.mem_flags.READ_WRITE, 8)
    kernel(queue, (1,), (1,), got, local(5), local(8))
    cl.enqueue_copy(queue, out[:2], got)
    expect([*out[:2], size(kernel)], [*offsets, total])
*/

kernel void beside(global int *out, local char *first, local int *second) {
  local int own[65];
  int i = get_local_id(0);
  own[i + 1] = 100, first[i] = 20, second[i] = 3;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = own[64 - i] + first[63 - i] + second[63 - i];
}

#ifndef INTEL
typedef struct __attribute__((aligned(512))) {
  int first, rest[126], last;
} Page;

kernel void aligned(global int *out, volatile local char *a, volatile local long16 *b,
                    volatile local Page *c, volatile local Page *d, volatile local int *e) {
  volatile local char own[3];
  volatile size_t at[] = {(size_t)b, (size_t)c, (size_t)d};
  out[0] = at[0] % 128 + at[1] % 512 + at[2] % 512;
  own[0] = 1, a[0] = 2, *b = 3, c[0].first = c[1].last = 4, d->first = d->last = 5, *e = 6;
  out[1] = own[0] * 100000 + a[0] * 10000 + (*b).sf * 1000 + c[1].last * 100 + d->last * 10 + *e;
}
#endif
