// The build options that change the precision.
// DEFINE: %{core} = -S -emit-llvm %s -o - | %gen-opt -passes=gen-core-ir -S
// RUN: %gen-clang %{core} | FileCheck %s --check-prefix=DEFAULT --implicit-check-not=double
// RUN: %gen-clang -cl-fp32-correctly-rounded-divide-sqrt %{core} | FileCheck %s --check-prefix=EXACT
// RUN: %gen-clang -cl-fast-relaxed-math %{core} | FileCheck %s --check-prefix=FAST

// DEFAULT-LABEL: @divide(
// DEFAULT: @llvm.gen.rcp
// EXACT-LABEL: @divide(
// EXACT: @llvm.fma.f64
// FAST-LABEL: @divide(
// FAST-NEXT: call {{.*}} @llvm.gen.rcp
// FAST-NEXT: fmul
// FAST-NEXT: store
kernel void divide(global float *out, float x, float y) { *out = x / y; }

// The optimiser makes one division of these, which must stay as loose as they were.
kernel void merged(global float *out, float x, float y) { *out = x < 0 ? x / y : x / (2 - y); }

// FAST-LABEL: @logarithm(
// FAST-NEXT: call {{.*}} @llvm.gen.log2
// FAST-NEXT: fmul
// FAST-NEXT: store
kernel void logarithm(global float *out, float x) { *out = log(x); }

// The library's own code takes no fast-math flag.
// FAST-LABEL: @library(
// FAST-NOT: fast
// FAST: ret void
kernel void library(global float *out, float x) { *out = erfc(x); }

// DEFAULT-LABEL: @folded(
// DEFAULT-NEXT: store float 9.000000e+00
kernel void folded(global float *out) { *out = pow(2.0f, 3.0f) + exp(0.0f); }
