// Keys and values of .ze_info that the driver would refuse are errors.
// RUN: not gen-mc %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error:

//.kernel k
// CHECK: :[[@LINE+1]]:22: error: execution_env has no key 'simd_sise'
//.env grf_count=256 simd_sise=32
// CHECK: error: simd_size must be one of 1, 16, 32, not '7'
//.env simd_size=7
// CHECK: error: grf_count must be one of 128, 256, not '96'
//.env grf_count=96
// CHECK: error: slm_size must be a decimal number, not '4k'
//.env slm_size=4k
// CHECK: error: has_dpas must be one of true, false, not 'yes'
//.env has_dpas=yes
// CHECK: error: reqd_work_group_size must be three decimal numbers, not '8,8'
//.attributes reqd_work_group_size=8,8
// CHECK: error: addrspace must be one of {{.*}}, not 'globl'
//.buffer 0 addrspace=globl
// CHECK: error: per_thread_memory_buffers has no key 'bytes'
//.thread_memory type=scratch bytes=64
nop
