// A shuffle whose pattern is known is no indirect move.
// RUN: %gen-clang -O2 -S -o - %s | FileCheck %s

#define SHUFFLE(name, width, type, expression)                                 \
  kernel __attribute__((intel_reqd_sub_group_size(width))) void name(          \
      global type *p) {                                                        \
    uint lane = get_sub_group_local_id();                                      \
    type x = p[lane], y = p[lane + 1024];                                      \
    p[lane] = expression;                                                      \
  }

// CHECK-LABEL: .kernel pairs
// CHECK: mov (32|M0) {{.*}}.1<2;2,0>:ud
SHUFFLE(pairs, 32, int, sub_group_shuffle(x, lane | 1))

// CHECK-LABEL: .kernel neighbours
// CHECK-DAG: mov (8|M0) r{{[0-9]+}}.0<2>:ud r{{[0-9]+}}.1<2;1,0>:ud
// CHECK-DAG: mov (8|M0) r{{[0-9]+}}.1<2>:ud r{{[0-9]+}}.0<2;1,0>:ud
SHUFFLE(neighbours, 16, int, sub_group_shuffle_xor(x, 1))

// CHECK-LABEL: .kernel window
// CHECK-NOT: {{sel|a0}}
// CHECK: mov {{.*}}.3<1;1,0>:ud
// CHECK-NOT: {{sel|a0}}
SHUFFLE(window, 16, int, intel_sub_group_shuffle_down(x, y, 3))

// CHECK-LABEL: .kernel longs
// CHECK-NOT: a0
SHUFFLE(longs, 32, long, intel_sub_group_shuffle_up(x, y, 5))

// CHECK-LABEL: .kernel one_lane
// CHECK: mul (16|M0) {{.*}}.9<0;1,0>:f
SHUFFLE(one_lane, 16, float, sub_group_shuffle(x, 9) * y)

// No region runs backwards.
// CHECK-LABEL: .kernel reversed
// CHECK: r[a0
SHUFFLE(reversed, 16, int, sub_group_shuffle(x, 15 - lane))
