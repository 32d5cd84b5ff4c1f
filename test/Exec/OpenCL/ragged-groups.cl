// The last group may be smaller than the required size.
// RUN: %exec %s --flags=-cl-std=CL2.0 -d bmg,pvc --variants

kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void k(global int *out, global const int *in) {
  local int staged[64];
  int g = get_global_id(0), x = in[g];
  event_t copied = async_work_group_copy(staged, in + 64 * get_group_id(0), get_local_size(0), 0);
  wait_group_events(1, &copied);
  out += 7 * g;
  out[0] = work_group_reduce_add(x);
  out[1] = work_group_reduce_min(x);
  out[2] = work_group_scan_inclusive_add(x);
  out[3] = work_group_all(x);
  out[4] = sub_group_reduce_add(1) == get_sub_group_size();
  out[5] = work_group_reduce_add((int)(get_sub_group_local_id() == 0)) == get_num_sub_groups();
  out[6] = staged[get_local_size(0) - 1 - get_local_id(0)];
}

/* HOST
for size in 69, 101:
    x, out = random(i32, size, 1, 1000), garbage(i32, (size, 7))
    run("k", size, 64, out, x)
    for part in slice(0, 64), slice(64, size):
        v = x[part]
        for column, want in enumerate([v.sum(), v.min(), v.cumsum(), 1, 1, 1, v[::-1]]):
            expect(out[part, column], want, what=f"column {column}")
*/
