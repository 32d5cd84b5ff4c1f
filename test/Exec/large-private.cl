// Private memory that scratch cannot hold lies in global memory, with a part for each thread.
// RUN: %exec %s -d bmg,lnl,ptl,pvc --flags=-cl-std=CL3.0
// RUN: %exec %s --flags=-cl-std=CL3.0 --options=-O0 '--options=-mllvm -gen-simd-width=16'
// RUN: %gen-clang -cl-std=CL3.0 -O2 -c %s -o %t.zebin
// RUN: gen-mc -disassemble %t.zebin | FileCheck %s
// RUN: %if intel-tools %{ %root/utils/benchmarks/load-in-driver --intel %build/intel %t.zebin %}

/* HOST
# More threads than a core holds at once.
n = 96 * 32
g, at = np.arange(n), random(i32, n, 0, 5000 // 3)
for kernel, size in ("sparse", n), ("wide", 64), ("largest", 64):
    out = garbage(i32, size)
    run(kernel, size, 64, out, at)
    expect(out, (6 * g + 3)[:size], what=kernel)

out = np.full(64, 7, i32)
run("generic_pointers", 64, 64, out, at)
expect(out, np.choose(g[:64] % 3, [g[:64] + 100, 107, 102]))

state = random(u32, (150, 32))
want = state + 2 * np.roll(state, -7, 0)
run("spills", 32, 32, state, at, i32(1))
expect(state, want + np.arange(32, dtype=u32))
*/

#define THREE_CELLS(TYPE, COUNT)                                                                   \
  volatile TYPE table[COUNT];                                                                      \
  int g = get_global_id(0), cells[] = {0, at[g] % (COUNT - 2) + 1, COUNT - 1};                     \
  for (int i = 0; i < 3; ++i)                                                                      \
    table[cells[i]] = (i + 1) * g + i;                                                             \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  out[g] = table[cells[0]] + table[cells[1]] + table[cells[2]];

// CHECK-LABEL: //.kernel sparse
// CHECK: //.arg arg_type=private_base_stateless
// CHECK: //.thread_memory type=global usage=private_space size={{200..}} is_simt_thread=true
kernel void sparse(global int *out, global const int *at) { THREE_CELLS(int, 5000) }

// At SIMD16 this would fit in scratch.
// CHECK-LABEL: //.kernel wide
// CHECK: //.thread_memory type=global
__attribute__((intel_reqd_sub_group_size(32)))
kernel void wide(global int *out, global const int *at) { THREE_CELLS(long, 1000) }

kernel void largest(global int *out, global const int *at) { THREE_CELLS(short, 520000) }

kernel void generic_pointers(global int *out, global const int *at) {
  local int shared[64];
  int g = get_global_id(0), table[5000];
  table[at[g]] = g, shared[g] = 2;
  int *volatile choices[] = {&table[at[g]], &out[g], &shared[g]};
  *choices[g % 3] += 100;
  out[g] = g % 3 == 0 ? table[at[g]] : g % 3 == 1 ? out[g] : shared[g];
}

// CHECK-LABEL: //.kernel spills
// CHECK: //.thread_memory type=scratch
// CHECK: //.thread_memory type=global
__attribute__((intel_reqd_sub_group_size(32)))
kernel void spills(global uint *state, global const int *at, int rounds) {
  int g = get_global_id(0);
  volatile uint table[5000];
  uint v[150], next[150];
  table[at[g]] = g;
#pragma unroll
  for (int i = 0; i < 150; ++i)
    v[i] = state[32 * i + g];
  while (rounds--) {
#pragma unroll
    for (int i = 0; i < 150; ++i)
      next[i] = v[i] + 2 * v[(i + 7) % 150];
#pragma unroll
    for (int i = 0; i < 150; ++i)
      v[i] = next[i];
  }
  uint last = table[at[g]];
#pragma unroll
  for (int i = 0; i < 150; ++i)
    state[32 * i + g] = v[i] + last;
}
