// RUN: %gen-clang -O2 -S -mllvm -gen-simd-width=16 %s -o - | FileCheck %s

// Logic on whole qwords leaves each dword in its place.
// CHECK-LABEL: .kernel whole
// CHECK: rol (16
// CHECK-NOT: mov (16|M0) {{.*}}<2;1,0>
// CHECK: bfn.0x96 (16|M0) r[[R:[0-9]+]].0<2>:ud
// CHECK: bfn.0x96 (16|M0) r[[R]].1<2>:ud
kernel void whole(global ulong *p) {
  ulong x = p[get_global_id(0)];
  p[get_global_id(0)] = rotate(x, 3ul) ^ rotate(x, 17ul) ^ x >> 7;
}

// The high dword of one operand is zero, so only the low one needs work.
// CHECK-LABEL: .kernel halves
// CHECK: xor (16
// CHECK-NOT: {{xor|bfn}}
kernel void halves(global ulong *p) {
  ulong x = p[get_global_id(0)];
  p[get_global_id(0)] = x ^ x >> 33;
}
