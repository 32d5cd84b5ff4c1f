; RUN: %gen-opt -passes=gen-prepare-selection -S %s | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: @element(
; CHECK-NEXT: call void @llvm.gen.store.i64.i32.i32({{.*}}, i32 %y)
define spir_kernel void @element(i64 %at, i32 %x, i32 %y) {
  %half = insertelement <2 x i32> poison, i32 %x, i32 0
  %whole = insertelement <2 x i32> %half, i32 %y, i32 1
  %second = extractelement <2 x i32> %whole, i32 1
  call void @llvm.gen.store.i64.i32.i32(i64 %at, i32 0, i32 0, i32 0, i32 0, i32 %second)
  ret void
}

; CHECK-LABEL: @compare(
; CHECK: next:
; CHECK-NEXT: [[SMALL:%.*]] = icmp ult i32 %x, 4
; CHECK-NEXT: select i1 [[SMALL]]
; CHECK-NEXT: select i1 %less
define spir_kernel void @compare(i64 %at, i32 %x, i32 %y) {
  %small = icmp ult i32 %x, 4
  %less = icmp ult i32 %x, %y
  br label %next
next:
  %a = select i1 %small, i32 1, i32 2
  %b = select i1 %less, i32 %a, i32 3
  call void @llvm.gen.store.i64.i32.i32(i64 %at, i32 0, i32 0, i32 0, i32 0, i32 %b)
  ret void
}

declare void @llvm.gen.store.i64.i32.i32(i64, i32, i32, i32, i32, i32)
