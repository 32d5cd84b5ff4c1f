// A kernel says whether it may reach memory other than its buffers and variables.
// RUN: %gen-clang -cl-std=CL3.0 -O2 -S %s -o - | grep '^//\.' | FileCheck %s
// RUN: %gen-clang -cl-std=CL3.0 -O0 -S %s -o - | grep '^//\.' | FileCheck %s
// RUN: %gen-clang -cl-std=CL3.0 -O2 -c %s -o %t.zebin
// RUN: %if intel-tools %{ %root/utils/benchmarks/load-in-driver --intel %build/intel %t.zebin %}

typedef struct { int n; global int *p; } Span;
global int variable, *global pointer;

// CHECK-LABEL: //.kernel direct
// CHECK-NOT: {{indirect|is_ptr|non_kernel}}
kernel void direct(global int *a, global int *b, Span s, long at, local int *own) {
  for (global int *p = s.n ? a + at : &variable; p != b; ++p)
    own[*p] = atomic_inc(b);
}

// CHECK-LABEL: //.kernel in_structure
// CHECK: //.env {{.*}} indirect_stateless_count=1
// CHECK: arg_byvalue {{.*}} arg_index=0 is_ptr=true
// CHECK: arg_byvalue {{.*}} arg_index=1{{$}}
// CHECK: //.properties has_non_kernel_arg_load=0 has_non_kernel_arg_store=1 has_non_kernel_arg_atomic=0
kernel void in_structure(Span s, long at) { s.p[at] = s.n; }

// CHECK-LABEL: //.kernel from_integer
// CHECK: //.env {{.*}} indirect_stateless_count=1
// CHECK: arg_byvalue {{.*}} arg_index=0 is_ptr=true
// CHECK: //.properties has_non_kernel_arg_load=1 has_non_kernel_arg_store=0 has_non_kernel_arg_atomic=0
kernel void from_integer(ulong address, global int *out) { *out = *(global int *)(address + 4); }

// CHECK-LABEL: //.kernel from_memory
// CHECK: //.env {{.*}} indirect_stateless_count=2
// CHECK: //.properties has_non_kernel_arg_load=1 has_non_kernel_arg_store=0 has_non_kernel_arg_atomic=1
kernel void from_memory(global int *global *table, global int *a) {
  *a = atomic_add(*a ? a : table[1], *pointer);
}

// CHECK-LABEL: //.kernel fixed_address
// CHECK: //.env {{.*}} indirect_stateless_count=1
kernel void fixed_address(int at) { ((global int *)4096)[at] = 1; }
