// Kernels with a data race are stopped, and those that order their accesses are not.
// RUN: gen-sim --races %run-kernels %s | FileCheck %s --check-prefixes=CHECK,LINES
// RUN: gen-sim --races --device ptl %run-kernels %s | FileCheck %s
// RUN: env GEN_SIM_RACES=1 GEN_SIM_BUILD_OPTIONS=-O0 gen-sim --device pvc %run-kernels %s | FileCheck %s
// RUN: env GEN_SIM_RACES=0 gen-sim %run-kernels %s | FileCheck %s --check-prefix=OFF
// RUN: %if intel-tools %{ ocloc compile -q -file %s -device bmg-g21 -options -cl-std=CL3.0 \
// RUN:   -out_dir %t -output intel -output_no_suffix \
// RUN:   && gen-sim --races %run-kernels %s %t/intel.bin | FileCheck %s %}

// OFF-NOT: data race
// OFF: no_barrier: {{[0-9]+}}
// OFF-NOT: data race

#define GLOBAL get_global_id(0)
#define LOCAL get_local_id(0)
#define GROUP get_group_id(0)

kernel void no_barrier(global int *data) { // 64 items
  local int tile[64];
  tile[LOCAL] = LOCAL;
  data[GLOBAL] = tile[63 - LOCAL];
}
// LINES: :[[#@LINE-2]]:{{[0-9]+}}:
// CHECK: kernel 'no_barrier', offset 0x{{[0-9a-f]+}}, group (0,0,0), thread {{[0-9]}}, lane {{[0-9]+}}: data race on local memory at 0x{{[0-9a-f]+}}: nothing orders this load and another thread's store
// CHECK-NEXT: send.slm
// LINES-NEXT: :[[#@LINE-6]]:{{[0-9]+}}:
// CHECK: kernel 'no_barrier', offset 0x{{[0-9a-f]+}}, group (0,0,0), thread {{[0-9]}}: the other store: no fence
// CHECK-NEXT: send.slm

kernel void with_barrier(global int *data) {
  local int tile[64];
  tile[LOCAL] = LOCAL;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[GLOBAL] = tile[63 - LOCAL];
}
// CHECK: with_barrier: 63

kernel void split_barrier(global int *data) {
  local int tile[64];
  tile[LOCAL] = LOCAL;
  intel_work_group_barrier_arrive(CLK_LOCAL_MEM_FENCE);
  data[GLOBAL + 512] = 1;
  intel_work_group_barrier_wait(CLK_LOCAL_MEM_FENCE);
  data[GLOBAL] = tile[63 - LOCAL];
}
// CHECK: split_barrier: 63

kernel void wrong_fence(global int *data) {
  data[GLOBAL + 512] = LOCAL;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[GLOBAL] = data[(GLOBAL ^ 63) + 512];
}
// CHECK: 'wrong_fence'{{.*}} data race on global memory at 0x{{[0-9a-f]+}} (byte {{[0-9]+}} of 262144)

kernel void right_fence(global int *data) {
  data[GLOBAL + 512] = LOCAL;
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[GLOBAL] = data[(GLOBAL ^ 63) + 512];
}
// CHECK: right_fence: 63

kernel void barrier_between_groups(global int *data) {
  data[GLOBAL + 512] = LOCAL;
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[GLOBAL] = data[(GLOBAL ^ 64) + 512];
}
// CHECK: 'barrier_between_groups'{{.*}} data race on global memory

kernel void tile_reused(global int *data) {
  local int tile[64];
  for (int i = 0; i < 4 + data[1000]; i++) {
    tile[LOCAL] = LOCAL + i;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[GLOBAL] += tile[63 - LOCAL];
  }
}
// CHECK: 'tile_reused'{{.*}} data race on local memory

// The first group has long ended when the last one starts.
kernel void store_after_many_loads(global int *data) { // 32768 items
  if (GLOBAL == 32767)
    data[40000] = 1;
  else if (GROUP < 300)
    data[GLOBAL] = data[40000 + LOCAL % 2];
}
// CHECK: 'store_after_many_loads'{{.*}} group (511,0,0){{.*}} (byte 160000 of 262144): nothing orders this store and another thread's load

kernel void smaller_last_group(global int *data) { // 65 items
  data[GLOBAL % 64] = GLOBAL + 1;
}
// CHECK: 'smaller_last_group'{{.*}} group (1,0,0){{.*}} this store and another thread's store

kernel void neighbouring_bytes(global int *data) {
  ((global char *)data)[LOCAL * 8 + GROUP] = GROUP;
}
// CHECK: neighbouring_bytes: [[#0x03020100]]

kernel void same_value(global int *data) { data[LOCAL] = 7; }
// CHECK: same_value: 7

// The second group stores long after the first, but nothing keeps it from coming in between.
kernel void same_value_at_last(global int *data) { // 128 items
  volatile global int *word = data;
  if (GLOBAL == 0)
    *word = 1;
  for (int i = 0; i < GROUP * 20; i++)
    word[GLOBAL] = word[GLOBAL] + 1;
  if (LOCAL == 0)
    *word = 2;
}
// CHECK: 'same_value_at_last'{{.*}} this store and another thread's store

global int variable;
kernel void program_variable(global int *data) { data[GLOBAL] = variable++; }
// CHECK: 'program_variable'{{.*}} data race on global memory

kernel void private_array(global int *data) { // 4096 items
  volatile int own[5000];
  own[data[GLOBAL]] = GLOBAL + 5;
  data[GLOBAL] = own[0];
}
// CHECK: private_array: 5

kernel void block_messages(global int *data) {
  global uint *block = (global uint *)data + get_sub_group_id() * 8;
  intel_sub_group_block_write(block + GROUP * 128, GLOBAL + 1);
}
// CHECK: 'block_messages'{{.*}} this store and another thread's store
