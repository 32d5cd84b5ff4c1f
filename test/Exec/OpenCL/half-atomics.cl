// Atomics on a half change only their own half of a dword.
// RUN: %exec %s --flags=-cl-std=CL3.0 -d bmg,pvc

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void update(global atomic_half *h, global half *old) {
  local atomic_half shared[2];
  int l = get_local_id(0);
  if (l < 2)
    atomic_store(shared + l, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_add(h, (half)1);
  atomic_fetch_max(h + 1, (half)l);
  atomic_fetch_min(shared + 1, (half)-l);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (l < 2)
    old[l] = atomic_exchange(h + 2 + l, atomic_load(shared + l));
}

/* HOST
h, old = f16([0.5, 3, 7, 8]), garbage(f16, 2)
run("update", 40, 40, h, old)
expect([*h, *old], [40.5, 39, 0, -39, 7, 8])
*/
