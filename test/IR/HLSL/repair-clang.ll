; RUN: %gen-opt -passes=gen-repair-clang -S %s | FileCheck %s -DSTRIDE=i32
; RUN: sed 's/22[.]1[.]0/23.1.0/' %s | %gen-opt -passes=gen-repair-clang -S | FileCheck %s -DSTRIDE=i32
; RUN: sed /llvm.ident/d %s | %gen-opt -passes=gen-repair-clang -S | FileCheck %s -DSTRIDE=i64

target triple = "spirv-unknown-vulkan1.3-compute"

; CHECK-LABEL: @_ZN4hlsl16StructuredBufferIfE13GetDimensionsERjS2_(
; CHECK: store [[STRIDE]] 4,
define void @_ZN4hlsl16StructuredBufferIfE13GetDimensionsERjS2_(ptr %this, ptr %count, ptr %stride) {
  store i64 4, ptr %stride
  ret void
}

; A program's own function of that name is left alone.
; CHECK-LABEL: @_ZN5Shape13GetDimensionsERm(
; CHECK: store i64 4,
define void @_ZN5Shape13GetDimensionsERm(ptr %this, ptr %size) {
  store i64 4, ptr %size
  ret void
}

!llvm.ident = !{!0}
!0 = !{!"clang version 22.1.0"}
