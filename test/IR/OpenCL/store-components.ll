; RUN: %gen-opt -passes=gen-store-components -S %s | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: @shared(
; CHECK: [[AT:%.*]] = getelementptr {{.*}} %p, i{{32|64}} {{1|4}}
; CHECK-NEXT: store float %{{.*}}, ptr addrspace(1) [[AT]]
; CHECK-NOT: store
; CHECK: ret void
define void @shared(ptr addrspace(1) %p, float %x) {
  %old = load <4 x float>, ptr addrspace(1) %p
  %new = insertelement <4 x float> %old, float %x, i32 1
  store <4 x float> %new, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @private(
; CHECK: store <4 x float> %new
define void @private(ptr %p, float %x) {
  %old = load <4 x float>, ptr %p
  %new = insertelement <4 x float> %old, float %x, i32 1
  store <4 x float> %new, ptr %p
  ret void
}
