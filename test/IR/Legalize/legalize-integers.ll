; RUN: %gen-opt -passes=gen-legalize-integers -S %s | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: @narrow(
; CHECK: [[SUM:%.*]] = add i32
; CHECK: and i32 [[SUM]], 16777215
define i32 @narrow(i32 %x) {
  %short = trunc i32 %x to i24
  %sum = add i24 %short, 1
  %result = zext i24 %sum to i32
  ret i32 %result
}

; CHECK-LABEL: @wide(
; CHECK-COUNT-2: xor i64
; CHECK-COUNT-2: store i64
define void @wide(ptr addrspace(1) %p) {
  %x = load i128, ptr addrspace(1) %p
  %inverse = xor i128 %x, -1
  store i128 %inverse, ptr addrspace(1) %p
  ret void
}
