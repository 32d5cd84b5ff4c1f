// However many registers a kernel could use, it runs in groups of 1024 unless it requires a size.
// RUN: %exec %s -d bmg,ptl,pvc
// RUN: %gen-clang -O2 -S %s -o - '-DSIZE=reqd_work_group_size(512,1,1)' | FileCheck %s
// RUN: %gen-clang -O2 -S %s -o - -mllvm -gen-grf-count=256 | FileCheck %s
// CHECK: //.env simd_size=16 grf_count=256

/* HOST
state = random(u32, (140, 1024))
want = state.copy()
for i in range(140):
    want[i] = want[i] * want[(i + 7) % 140] + 1
run("heavy", 1024, 1024, state, i32(1))
expect(state, want)
*/

#ifndef SIZE
#define SIZE
#endif

kernel __attribute__((SIZE)) void heavy(global uint *state, int rounds) {
  size_t g = get_global_id(0);
  uint v[140];
#pragma unroll
  for (int i = 0; i < 140; ++i)
    v[i] = state[1024 * i + g];
  while (rounds--)
#pragma unroll
    for (int i = 0; i < 140; ++i)
      v[i] = v[i] * v[(i + 7) % 140] + 1;
#pragma unroll
  for (int i = 0; i < 140; ++i)
    state[1024 * i + g] = v[i];
}
