// RUN: %gen-clang -O2 -S %s -o %t.s
// RUN: FileCheck %s < %t.s
// RUN: %gen-clang -O2 -c %s -o %t.zebin
// RUN: gen-mc %t.s -o - | cmp - %t.zebin

// With -g the code is the same, and the disassembly shows source lines.
// RUN: %gen-clang -O2 -g -c %s -o %t.debug
// RUN: gen-mc -disassemble %t.zebin > %t.plain
// RUN: gen-mc -disassemble %t.debug > %t.lines
// RUN: grep -v '^//\.\(loc\|file\) ' %t.lines | diff - %t.plain
// RUN: FileCheck %s --check-prefix=LINES < %t.lines

typedef struct { char c; long l; } pair;

// CHECK-LABEL: //.kernel first
// CHECK: //.attributes {{.*}}reqd_work_group_size=64,2,1 intel_reqd_sub_group_size=16 vec_type_hint=uint4
// CHECK: //.env simd_size=16 grf_count=128 {{.*}} slm_size=528 barrier_count=1 required_work_group_size=64,2,1
// CHECK: //.arg arg_type=arg_bypointer {{.*}} size=8 arg_index=0 addrmode=stateless addrspace=global
// CHECK: //.arg arg_type=arg_bypointer {{.*}} size=4 arg_index=1 addrmode=slm addrspace=local access_type=readwrite slm_alignment=16
// CHECK: //.arg arg_type=arg_byvalue {{.*}} size=16 arg_index=2
// CHECK: //.arg arg_type=arg_bypointer {{.*}} arg_index=3 addrmode=stateless addrspace=constant access_type=readonly
// CHECK: //.thread_arg arg_type=local_id offset=0 size=192
// CHECK: //.arg_info index=0 name=null address_qualifier=__global access_qualifier=NONE type_name="int*;8" type_qualifiers=restrict
// CHECK: //.arg_info index=2 name=p address_qualifier=__private access_qualifier=NONE type_name="pair;16"
__attribute__((reqd_work_group_size(64, 2, 1), intel_reqd_sub_group_size(16), vec_type_hint(uint4)))
kernel void first(global int *restrict null, local int *scratch, pair p, constant int *unused) {
  local int shared[129];
  size_t i = get_local_id(0) + 64 * get_local_id(1);
  shared[i] = scratch[i] = p.l;
  barrier(CLK_LOCAL_MEM_FENCE);
  // LINES: //.file "{{.*}}kernel-info.cl"
  // LINES: //.loc [[@LINE+1]]
  null[i] = shared[i ^ 1];
}

constant int primes[] = {2, 3, 5, 7};

// CHECK-LABEL: //.kernel second
// CHECK: //.low primes
// CHECK: //.const primes align=4 exported
// LINES: //.kernel second
// LINES: //.loc [[@LINE+1]]
kernel void second(global int *out) { *out = primes[*out]; }
