// RUN: %gen-clang -O2 -c -Rpass-analysis=gen-resources %s -o %t 2>&1 | FileCheck %s
// RUN: %gen-clang -O2 -c %s -o %t 2>&1 | count 0

// CHECK: remark: reverse: SIMD16, {{[1-9][0-9]?}} of 128 registers, 0 bytes of spills, 0 bytes of private memory, 512 bytes of local memory, {{[1-9][0-9]}} instructions
kernel __attribute__((intel_reqd_sub_group_size(16))) void reverse(global int *x) {
  local int t[128];
  int l = get_local_id(0);
  t[l] = x[l];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[l] = t[127 - l];
}
