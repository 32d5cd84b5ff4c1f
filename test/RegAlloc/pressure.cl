// RUN: %gen-clang -O2 -S -DCOUNT=20 %s -o - | FileCheck %s -DGRFS=128 --implicit-check-not=spill_size
// RUN: %gen-clang -O2 -S -DCOUNT=140 %s -o - | FileCheck %s -DGRFS=256 --implicit-check-not=spill_size
// RUN: %gen-clang -O2 -S -DCOUNT=140 -target spir64-intel-ptl %s -o - | FileCheck %s -DGRFS=160 --implicit-check-not=spill_size
// RUN: %gen-clang -O2 -S -DCOUNT=70 -target spir64-intel-ptl %s -o - | FileCheck %s -DGRFS=96
// RUN: %gen-clang -O2 -S -DCOUNT=20 -target spir64-intel-ptl -mllvm -gen-grf-count=192 %s -o - | FileCheck %s -DGRFS=192
// RUN: %gen-clang -O2 -S -DCOUNT=140 -mllvm -gen-grf-count=128 %s -o - | FileCheck %s --check-prefix=SPILL
// RUN: not %gen-clang -O2 -S -DCOUNT=1120 -DPRIVATE=1024 -DWIDTH=32 -mllvm -gen-grf-count=128 %s -o - 2>&1 | FileCheck %s --check-prefix=LIMIT

// The register file grows, or on Xe3 shrinks, to fit.
// CHECK: grf_count=[[GRFS]]

// Little more than the excess is spilled, and each slot is an immediate offset. Values
// that are used in step share a message.
// SPILL: spill_size={{1[0-9][0-9][0-9]( |$)}}
// SPILL: store.ugm.d32x64t.a32 ss[{{.*}}+0x{{[0-9A-F]+}}]

// LIMIT: private memory and spilled registers take {{[0-9]+}} bytes in each thread; the limit is 262144

#ifndef WIDTH
#define WIDTH 16
#endif

kernel __attribute__((intel_reqd_sub_group_size(WIDTH), reqd_work_group_size(256, 1, 1))) void
crowded(global uint *state, int rounds) {
  state += get_local_id(0);
  uint v[COUNT];
#pragma unroll
  for (int k = 0; k < COUNT; k++)
    v[k] = state[k * 16];
#ifdef PRIVATE
  volatile uint large[PRIVATE];
  large[v[0]] = v[1];
#endif
#pragma nounroll
  do {
#pragma unroll
    for (int k = 0; k < COUNT; k++)
      v[k] += v[(k + 7) % COUNT];
  } while (--rounds);
#pragma unroll
  for (int k = 0; k < COUNT; k++)
    state[k * 16] = v[k];
}
