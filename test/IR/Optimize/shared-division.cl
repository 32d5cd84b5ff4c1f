// RUN: %gen-clang -O2 -S %s -o - | FileCheck %s

// One reciprocal serves a divisor, also in a loop and under a branch.
// CHECK-LABEL: .kernel probe
// CHECK: math.inv
// CHECK-NOT: math.inv
kernel void probe(global uint *p, uint size) {
  uint slot = p[get_global_id(0)] % size;
  while (p[slot])
    if (p[slot]-- & 1)
      slot = (slot + 1) % size;
}

// A negation does not make a division exact, which would take doubles.
// CHECK-LABEL: .kernel eliminate
// CHECK-NOT: :df
kernel void eliminate(global float4 *p) {
  float4 v = p[get_global_id(0)];
  p[get_global_id(0)].x = v.x - v.y / v.z * v.w;
}
