// Work-item functions, with offsets and groups that do not fill a thread; copies by a group; and
// restrict across a barrier.
// RUN: %exec %s --flags=-cl-std=CL2.0 --variants

kernel void ids(global ulong *out, uint beyond) {
  out += 32 * get_global_linear_id();
  for (uint d = 0; d < beyond; d++) {
    vstore4((ulong4)(get_global_id(d), get_local_id(d), get_group_id(d), get_local_size(d)), 2 * d, out);
    vstore4((ulong4)(get_global_size(d), get_num_groups(d), get_global_offset(d), get_work_dim()), 2 * d + 1, out);
  }
}

kernel void copies(global int3 *out, global const int3 *in) {
  local int3 t[21];
  event_t e[2];
  prefetch(in, 42);
  e[0] = async_work_group_strided_copy(t, in, 21, 2, 0);
  wait_group_events(1, e);
  e[1] = async_work_group_copy(out, t, 21, 0);
  wait_group_events(1, e + 1);
}

kernel void exchange(global int *out, local int *restrict t) {
  size_t l = get_local_id(0);
  t[l] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  t[63 - l] = l;
  barrier(CLK_LOCAL_MEM_FENCE);
  int first = t[l];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (l == 0)
    for (int i = 0; i < 64; i++)
      t[i] = 100;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[l] = first + t[l];
}

/* HOST
size, group, offset = np.array([10, 6, 4, 1]), np.array([5, 3, 2, 1]), np.array([2**32 - 3, 7, 1, 0])
out = garbage(u64, (4, 6, 10, 4, 8))
run("ids", size[:3], group[:3], out, u32(4), offset=offset[:3])
for z, y, x in np.ndindex(4, 6, 10):
    at = np.array([x, y, z, 0])
    want = [at + offset, at % group, at // group, group, size, size // group, offset, [3] * 4]
    expect(out[z, y, x], np.transpose(want))

data, out = random(i32, (42, 4)), garbage(i32, (21, 4))
run("copies", 8, 8, out, data)
expect(out[:, :3], data[::2, :3])

out = garbage(i32, 64)
run("exchange", 64, 64, out, local(256))
expect(out, 163 - np.arange(64))
*/
