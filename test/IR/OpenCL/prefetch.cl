// RUN: %gen-clang -O2 -S %s -o - | FileCheck %s

// CHECK: load.ugm.d32.a64.ca.ca null:0 flat[[[BASE:r[0-9]+:[0-9]]]]
// CHECK: load.ugm.d32.a64.ca.ca null:0 flat[[[BASE]]+0x40]
// CHECK-NOT: load.ugm.d32.a64
kernel void k(global const float4 *in) { prefetch(in + 8 * get_local_id(0), 8); }
