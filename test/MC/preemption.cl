// A kernel can be preempted in mid-thread if its final code has a loop.
// RUN: %gen-clang -O2 -S %s -o - | FileCheck %s
// RUN: %gen-clang -O2 -S -target spir64-intel-ptl %s -o - | FileCheck %s
// RUN: %gen-clang -O2 -S -target spir64-intel-pvc %s -o - | grep -c preemption=true | grep -x 3

// CHECK-LABEL: //.kernel unrolled
// CHECK: disable_mid_thread_preemption=true
kernel void unrolled(volatile global int *p) {
  for (int i = 0; i < 3; ++i)
    if (p[get_local_id(0)])
      p[i] = i;
}

// CHECK-LABEL: //.kernel uniform
// CHECK-NOT: preemption
kernel void uniform(volatile global int *p, int n) {
  while (n--)
    *p = n;
}

// CHECK-LABEL: //.kernel divergent
// CHECK-NOT: preemption
kernel void divergent(volatile global int *p) {
  while (p[get_local_id(0)])
    ;
}
