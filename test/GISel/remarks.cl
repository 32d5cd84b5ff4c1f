// RUN: %gen-clang -O2 -c %s -o %t -Rpass=gen-fold-offsets -Rpass-missed=gen-fold-offsets 2>&1 | FileCheck %s
// RUN: %gen-clang -O2 -c %s -o %t -Rpass=gen-fold-offsets -mllvm -gen-fold-offsets=false 2>&1 | count 0

kernel void k(global int *out, global uchar *bytes, local int *tile, uint u, int s) {
  uint l = get_local_id(0);
  // CHECK: remarks.cl:[[@LINE+1]]:{{.*}} folded offset 64 into the message
  out[l + 16] = 1;
  // CHECK: remarks.cl:[[@LINE+1]]:{{.*}} not folded: it is out of range
  out[l + 300000] = 2;
  // CHECK: remarks.cl:[[@LINE+1]]:{{.*}} not folded: its alignment is less than 4 bytes
  bytes[4 * l + 3] = 3;
  // CHECK: remarks.cl:[[@LINE+1]]:{{.*}} not folded: the narrow sum that holds it may wrap
  out[u * l + 32u] = 4;
  // CHECK: remarks.cl:[[@LINE+1]]:{{.*}} not folded: the base may be negative
  tile[s * (int)l + 8] = 5;
}

// The first row is the base of both, so its constant is no miss.
kernel void rows(global int *p) {
  int x = get_global_id(0), y = get_global_id(1);
  // CHECK-NOT: remarks.cl:[[@LINE+1]]:{{.*}} not folded
  p[(y - 1) * 640 + x] = 1;
  // CHECK: remarks.cl:[[@LINE+2]]:{{.*}} folded offset 5120 into the message
  // CHECK-NOT: not folded
  p[(y + 1) * 640 + x] = 2;
}
