// Fences and atomics order the accesses of different threads and groups.
// RUN: gen-sim --races %run-kernels %s | FileCheck %s
// RUN: gen-sim --races --device ptl %run-kernels %s | FileCheck %s
// RUN: env GEN_SIM_RACES=1 GEN_SIM_BUILD_OPTIONS=-O0 gen-sim --device pvc %run-kernels %s | FileCheck %s
// RUN: %if intel-tools %{ ocloc compile -q -file %s -device bmg-g21 -options -cl-std=CL3.0 \
// RUN:   -out_dir %t -output intel -output_no_suffix \
// RUN:   && gen-sim --races %run-kernels %s %t/intel.bin | FileCheck %s %}

#define GLOBAL get_global_id(0)
#define LOCAL get_local_id(0)
#define GROUP get_group_id(0)
#define AT(i) ((global atomic_int *)&data[i])
#define DEVICE(order) memory_order_##order, memory_scope_device

kernel void only_atomics(global int *data) { atomic_inc(data); }
// CHECK: only_atomics: 512

kernel void load_beside_atomics(global int *data) {
  atomic_inc(data);
  data[GLOBAL + 1] = *data;
}
// CHECK: 'load_beside_atomics'{{.*}} data race on global memory

kernel void load_beside_atomic_loads(global int *data) {
  data[GLOBAL + 1] = atomic_load_explicit(AT(0), DEVICE(relaxed)) + data[LOCAL / 64];
}
// CHECK: load_beside_atomic_loads: 0

kernel void exchange_loop(global int *data) {
  for (int guess = *data, seen; (seen = atomic_cmpxchg(data, guess, guess + 2)) != guess;)
    guess = seen;
}
// CHECK: exchange_loop: 1024

kernel void test_then_exchange(global int *data) {
  if (!data[LOCAL])
    atomic_cmpxchg(&data[LOCAL], 0, 1);
}
// CHECK: 'test_then_exchange'{{.*}} data race on global memory

// The hardware has no such atomic in local memory.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
kernel void expanded_atomic(global int *data) {
  local long sum;
  if (LOCAL == 0)
    sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atom_add(&sum, 3);
  barrier(CLK_LOCAL_MEM_FENCE);
  data[GLOBAL] = sum;
}
// CHECK: expanded_atomic: 192

static void sum_in_last_group(global int *data, local int *last, bool fence) {
  int groups = get_num_groups(0);
  if (LOCAL == 0) {
    data[2 + GROUP] = GROUP + data[60000];
    if (fence)
      mem_fence(CLK_GLOBAL_MEM_FENCE);
    *last = atomic_inc(&data[1]) == groups - 1;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (*last && LOCAL == 63) {
    for (int i = 0; i < groups; i++)
      data[0] += ((volatile global int *)data)[2 + i];
    data[1] = data[60000] = 0;
  }
}

kernel void last_group(global int *data) { // 65536 items
  local int last;
  sum_in_last_group(data, &last, true);
}
// CHECK: last_group: [[#div(mul(1023,1024),2)]]

kernel void last_group_unfenced(global int *data) {
  local int last;
  sum_in_last_group(data, &last, false);
}
// CHECK: 'last_group_unfenced'{{.*}} this load and another thread's store

kernel void spin_lock(global int *data) {
  if (LOCAL % 32)
    return;
  while (atomic_exchange_explicit(AT(1), 1, DEVICE(acquire)))
    ;
  ++*data;
  atomic_store_explicit(AT(1), 0, DEVICE(release));
}
// CHECK: spin_lock: 16

kernel void two_locks(global int *data) {
  if (LOCAL)
    return;
  while (atomic_exchange_explicit(AT(1 + GROUP % 2), 1, DEVICE(acquire)))
    ;
  ++*data;
  atomic_store_explicit(AT(1 + GROUP % 2), 0, DEVICE(release));
}
// CHECK: 'two_locks'{{.*}} data race on global memory

// Each group has a state, its own sum, and the sum up to and with its own.
kernel void look_back(global int *data) { // 16384 items
  if (LOCAL)
    return;
  int own = 4 + 4 * GROUP, sum = GROUP;
  data[own + 1] = sum;
  atomic_store_explicit(AT(own), 1, DEVICE(release));
  for (int other = own - 4, state = 0; other && state != 2; other -= 4) {
    while (!(state = atomic_load_explicit(AT(other), DEVICE(acquire))))
      ;
    sum += data[other + state];
  }
  data[own + 2] = sum;
  atomic_store_explicit(AT(own), 2, DEVICE(release));
  if (GROUP == 255)
    *data = sum;
}
// CHECK: look_back: [[#div(mul(255,256),2)]]

// The group's barrier passes the stores of all its threads on to the one that tells the next group.
kernel void relay(global int *data) {
  while (GROUP && LOCAL == 0 && !atomic_load_explicit(AT(100 + GROUP), DEVICE(acquire)))
    ;
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[(LOCAL + 32 * GROUP) % 64]++;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (LOCAL == 0)
    atomic_store_explicit(AT(101 + GROUP), 1, DEVICE(release));
}
// CHECK: relay: 8
