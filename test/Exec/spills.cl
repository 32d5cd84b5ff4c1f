// RUN: %exec %s -d bmg,pvc --flags='-cl-std=CL3.0 -mllvm -gen-grf-count=128' --options= \
// RUN:   --options='-mllvm -gen-stress-spill=0' --options='-mllvm -gen-stress-copies'

// More values than registers, around a loop that the lanes leave one by one.
#define COUNT 80
kernel __attribute__((intel_reqd_sub_group_size(32))) void
crowded(global uint *state) {
  size_t i = get_global_id(0);
  uint v[COUNT];
#pragma unroll
  for (int k = 0; k < COUNT; k++)
    v[k] = state[k * 32 + i];
  for (int round = 0; round < i % 5; round++) {
#pragma unroll
    for (int k = 0; k < COUNT; k++)
      v[k] += v[(k + 7) % COUNT] ^ round;
  }
#pragma unroll
  for (int k = 0; k < COUNT; k++)
    state[k * 32 + i] = v[k];
}

// Reductions and shuffles touch every lane while half of them wait. The spills
// come after the private array.
kernel __attribute__((intel_reqd_sub_group_size(16))) void
across_lanes(global uint4 *data) {
  size_t i = get_global_id(0);
  uint4 v = data[i];
  volatile uint kept[4];
  kept[v.x & 3] = v.y;
  uint sum = sub_group_reduce_add(v.z);
  if (i & 1)
    v = v.yzwx + sum;
  else
    v.w = intel_sub_group_shuffle(v.x, (i + 2) & 15);
  v.z += sub_group_scan_inclusive_add(v.w);
  v.y ^= kept[data[i].x & 3];
  data[i] = v;
}

// The disabled lanes must add nothing to either sum.
kernel __attribute__((intel_reqd_sub_group_size(16))) void
two_sums(global uint2 *data) {
  uint2 v = data[get_global_id(0)];
  data[get_global_id(0)] =
      (uint2)(sub_group_reduce_add(v.x), sub_group_reduce_add(v.y));
}

/* HOST
pairs = random(u32, (11, 2))
want = pairs.sum(0, dtype=u32)
run("two_sums", 11, 11, pairs)
expect(pairs, want)

state = random(u32, (80, 32))
want = state.copy()
for round in range(4):
    for k in range(80):
        want[k] += (want[(k + 7) % 80] ^ u32(round)) * (round < np.arange(32) % 5)
run("crowded", 32, 32, state)
expect(state, want)

data = random(u32, (16, 4))
want = data.copy()
want[1::2] = np.roll(data[1::2], -1, 1) + data[:, 2].sum(dtype=u32)
want[::2, 3] = np.roll(data[::2, 0], -1)
want[:, 2] += want[:, 3].cumsum(dtype=u32)
want[:, 1] ^= data[:, 1]
run("across_lanes", 16, 16, data)
expect(data, want)
*/
