// Each limit gives an error that names the kernel and the limit or the choices,
// and leaves no output.
// DEFINE: %{refuse} = rm -f %t && not gen-clang -O2 -c %s -o %t
// DEFINE: %{says} = 2>&1 | FileCheck %s --check-prefix

// RUN: %{refuse} -DLOCAL=131073 %{says} LOCAL && not ls %t
// LOCAL: limits.cl:{{.*}} error: the kernel needs 131073 bytes of local memory; the limit is 131072 (in 'k')
// RUN: gen-clang -O2 -c %s -o %t -DLOCAL=131072

// RUN: %{refuse} -DPRIVATE=1048580 %{says} PRIVATE && not ls %t
// PRIVATE: error: a work-item needs 1048580 bytes of private memory; the limit is 1048576
// RUN: gen-clang -O2 -c %s -o %t -DPRIVATE=1048576

// RUN: %{refuse} '-DSIZE=reqd_work_group_size(64,8,4)' %{says} GROUP && not ls %t
// GROUP: error: a work-group cannot have 2048 work-items; the limit is 1024

// RUN: %{refuse} '-DSIZE=intel_reqd_sub_group_size(8)' %{says} WIDTH && not ls %t
// RUN: %{refuse} -mllvm -gen-simd-width=8 %{says} WIDTH
// RUN: %{refuse} -mllvm -gen-simd-width=0 %{says} WIDTH
// WIDTH: error: a sub-group cannot have {{[08]}} work-items; the choices are 16 and 32

// RUN: %{refuse} -mllvm -gen-grf-count=96 %{says} GRFS && not ls %t
// GRFS: error: a thread cannot have 96 GRFs on bmg; the choices are 128, 256

// RUN: %{refuse} -target spir64-intel-dg2 %{says} DEVICE && not ls %t
// DEVICE: unknown device 'dg2'; the devices are bmg, lnl, ptl, pvc
// DEVICE-NOT: PLEASE submit

// RUN: echo 'target triple = "x86_64-linux-gnu"' | not gen-llc -o %t %{says} TARGET && not ls %t
// TARGET: x86_64{{.*}}spir64

#ifndef LOCAL
#define LOCAL 4
#endif
#ifndef PRIVATE
#define PRIVATE 4
#endif
#ifndef SIZE
#define SIZE
#endif

// A good kernel on either side changes nothing.
kernel void before(global char *out) { *out = 1; }

kernel __attribute__((SIZE)) void k(global char *out, int at) {
  volatile local char shared[LOCAL];
  volatile char own[PRIVATE];
  *out = shared[at] + own[at];
}

kernel void after(global char *out) { *out = 2; }
