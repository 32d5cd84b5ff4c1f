// Block reads and writes take their operands from the first active lane.
// RUN: %exec %s -d bmg,pvc --options= --options=-O0

#define KERNEL kernel __attribute__((intel_reqd_sub_group_size(16))) void

KERNEL copy(global uint *out, global const uint *in) {
  size_t g = get_global_id(0);
  intel_sub_group_block_prefetch_ui2(in + 2 * g);
  intel_sub_group_block_write2(out + 2 * g, intel_sub_group_block_read2(in + 2 * g));
}

KERNEL stage(global uchar *out, global const ulong *in) {
  local uchar bytes[64] __attribute__((aligned(16)));
  size_t l = get_local_id(0);
  intel_sub_group_block_write_uc(bytes + l, (uchar)intel_sub_group_block_read_ul(in + l));
  barrier(CLK_LOCAL_MEM_FENCE);
  out[l] = intel_sub_group_block_read_uc(bytes + (l ^ 16));
}

// The lanes leave the loop with different pointers.
KERNEL late(global ushort *out, global const ushort *in, global const int *turns) {
  size_t l = get_local_id(0);
  for (int i = 0; turns[i] < l; i++)
    in += 8;
  if (l >= 4)
    out[l] = intel_sub_group_block_read_us(in);
}

KERNEL tile(global uint *out, global uint *surface) {
  int l = get_local_id(0);
  uint t[2];
  for (int i = 0; i < 2; i++) {
    intel_sub_group_2d_block_read_32b_2r16x1c(surface + 16 * l, 128 + 4 * l, 8 + l, 128 + 16 * l,
                                              (int2)(4 + l, 1 + 2 * i + l), t);
    out[32 * i + l] = t[0];
    out[32 * i + 16 + l] = t[1];
  }
}

/* HOST
x, out = random(u32, 64), garbage(u32, 64)
run("copy", 32, 32, out, x)
expect(out, x)
x, out = random(u64, 32), garbage(u8, 32)
run("stage", 32, 32, out, x)
expect(out, np.roll(x.astype(u8), 16))
x, out = random(u16, 256), np.zeros(16, u16)
run("late", 16, 16, out, x, np.arange(16, dtype=i32))
expect(out[4:], x[36:48])
x, out = random(u32, (8, 32)), garbage(u32, (4, 16))
run("tile", 16, 16, out, x)
expect(out, x[1:5, 4:20])
*/
