// A function __builtin_IB_* that Gen lacks, or whose types are not those of its name, is an error.
// DEFINE: %{refuse} = not gen-clang -c %s -o %t.zebin
// DEFINE: %{named} = 2>&1 | FileCheck %s
// RUN: %{refuse} -DR=char -DF=hftobf8_1 -DP=half -DA=1 %{named}
// RUN: %{refuse} -DR=short -DF=ftobf_2 -DP=float -DA=1 %{named}
// RUN: %{refuse} -DR=short -DF=ftobf_1 -DP=double -DA=1 %{named}
// RUN: %{refuse} -DR=int -DF=bftof_1 -DP=short -DA=1 %{named}
// RUN: %{refuse} -DR=ushort -DF=atomic_add_global_bf16 -DP='global void*,ushort' -DA=p,1 %{named}
// RUN: %{refuse} -DR=float -DF=atomic_add_local_f32 -DP='global void*,float' -DA=p,1 %{named}
// RUN: %{refuse} -DR=uint4 -DF=simd_block_read_4_global_h -DP='global void*' -DA=p %{named}
// RUN: %{refuse} -DR=uint4 -DF=subgroup_block_read_flat_u32_m8k16v1 -DP=long,int,int,int,int2 \
// RUN:   -DA='(long)p,63,7,63,0' %{named}
// RUN: %{refuse} -DR=int -DF=sub_group16_idpas_s8_s4_8_1 -DP=int,short,int8 -DA=1,2,3 %{named}
// RUN: %{refuse} -DR=int -DF=sub_group_idpas_s8_s8_8_1 -DP=int,int,int8 -DA=1,2,3 %{named}
// CHECK: error: {{.*}}the built-in '__builtin_IB_{{.+}}' of Intel's compiler is not supported

// oneDNN keeps such a call where no lane reaches it.
// RUN: gen-clang -c %s -o %t.zebin -DFIRST_LANE=16 \
// RUN:   -DR=int -DF=sub_group_idpas_s8_s8_8_1 -DP=int,int,int8 -DA=1,2,3

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define PASTE(X, Y) X##Y
#define NAME(X) PASTE(__builtin_IB_, X)
#ifndef FIRST_LANE
#define FIRST_LANE 0
#endif

R NAME(F)(P);
kernel __attribute__((intel_reqd_sub_group_size(16))) void k(global R *p) {
  if (get_sub_group_local_id() >= FIRST_LANE)
    *p = NAME(F)(A);
}
