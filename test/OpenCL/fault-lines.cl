// With -g, a fault names the source line of its instruction.
// RUN: gen-clang -g -c %s -o %t.zebin
// RUN: %exec %s --binary %t.zebin 2>&1 | FileCheck %s
// RUN: %exec %s 2>&1 | FileCheck %s --check-prefix=PLAIN
// PLAIN: Gen Simulator: kernel 'first', offset

// HOST: expect_error("OUT_OF_RESOURCES", run, "first", 16, 16, garbage(i32, 15))
// HOST: expect_error("OUT_OF_RESOURCES", run, "second", 16, 16, garbage(i32, 16), garbage(i32, 4))

kernel void first(global int *out) {
  // CHECK: fault-lines.cl:[[@LINE+1]]:25: kernel 'first', offset {{.*}} lane 15
  out[get_global_id(0)] = 1;
}

void helper(global int *into, int i) {
  // CHECK: fault-lines.cl:[[@LINE+1]]:11: kernel 'second', offset {{.*}} lane 4
  into[i] = 2;
}

kernel void second(global int *fits, global int *small) {
  fits[get_global_id(0)] = 1;
  helper(small, get_global_id(0));
  fits[15 - get_global_id(0)] += 3;
}
