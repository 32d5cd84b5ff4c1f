; RUN: %gen-opt -passes=gen-expand-scalars -S %s | FileCheck %s --check-prefixes=CHECK,CALL
; RUN: %gen-opt -passes=gen-expand-operations -S %s | FileCheck %s --implicit-check-not=__gen_ --implicit-check-not=llvm.atan

target triple = "spir64"

; CHECK-LABEL: @native(
; CHECK-NEXT: call {{.*}}float @llvm.gen.sqrt.f32.f32(float %x)
define float @native(float %x, i1 %c) {
  call void @llvm.assume(i1 %c)
  %root = call afn float @llvm.sqrt.f32(float %x)
  ret float %root
}

; CHECK-LABEL: @library(
; CALL-NEXT: call float @__gen_atan_f32(float %x)
define float @library(float %x) {
  %angle = call float @llvm.atan.f32(float %x)
  ret float %angle
}
