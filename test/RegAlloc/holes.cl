// RUN: %gen-clang -O2 -S -mllvm -gen-grf-count=128 %s -o - | FileCheck %s

// Each load leaves one plane that lives to the end. Left where they are, those
// would keep the later loads from finding eight free GRFs in a row.
// CHECK: grf_count=128
// CHECK-NOT: spill_size

#define COUNT 96

kernel __attribute__((intel_reqd_sub_group_size(16))) void
holes(global volatile uint8 *in, global volatile uint *out) {
  uint kept[COUNT];
#pragma unroll
  for (int k = 0; k < COUNT; k++) {
    uint8 v = in[get_local_id(0) + 16 * k];
    kept[k] = k % 3 ? v.s3 : v.s6;
    out[get_local_id(0)] = v.s0 * v.s1 + (v.s2 ^ v.s4) / 3 + (v.s5 >> v.s7);
  }
#pragma unroll
  for (int k = 0; k < COUNT; k++)
    out[get_local_id(0)] = kept[k];
}
