// RUN: %gen-clang -O2 -S %s -o - | FileCheck %s

// A short loop jumps over the products of the test for overlap, and no counter
// of an old address is left in it. Four compares of a guard share a flag.
// CHECK-LABEL: .kernel rows
// CHECK: cmp (32|M0) {{.*}}[[FLAG:f[0-3]]].0
// CHECK-COUNT-3: [[FLAG]].0) cmp (32|M0)
// CHECK-NOT: mach
// CHECK: jmpi [[SHORT:LBB[0-9_]+]]
// CHECK: mach
// CHECK: [[SHORT]]:
// CHECK: load.ugm.d8u32
// CHECK-NOT: add (32|M0)
// CHECK: jmpi
kernel void rows(global char *out, global const char *in, int n, int from, int to, int w, int h) {
  int x = get_global_id(0), y = get_global_id(1);
  if ((x >= 0 & x < w) & (y >= 0 & y < h))
    for (int k = 0, i = x, o = y; k < n; k++, i += from, o += to)
      out[o] = in[i];
}
