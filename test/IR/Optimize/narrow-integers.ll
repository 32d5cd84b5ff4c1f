; RUN: %gen-opt -passes=gen-narrow-integers -S %s | FileCheck %s
target triple = "spir64"

; CHECK-LABEL: @low_half
; CHECK: [[M:%.*]] = mul i32 %a, %b
; CHECK-NEXT: [[S:%.*]] = shl i32 [[M]], 31
; CHECK-NEXT: ret i32 [[S]]
define i32 @low_half(i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = zext i32 %b to i64
  %m = mul nsw i64 %x, %y
  %s = shl i64 %m, 31
  %t = trunc i64 %s to i32
  ret i32 %t
}

; A shift by 32 would be poison in 32 bits.
; CHECK-LABEL: @long_shift
; CHECK: shl i64 %x, 32
define i32 @long_shift(i64 %x) {
  %s = shl i64 %x, 32
  %t = trunc i64 %s to i32
  ret i32 %t
}

; CHECK-LABEL: @sign_extension
; CHECK: [[LOW:%.*]] = trunc i64 %x to i32
; CHECK: [[WIDE:%.*]] = sext i32 [[LOW]] to i64
; CHECK: shl i64 [[WIDE]], 2
define i64 @sign_extension(i64 %x) {
  %s = shl i64 %x, 32
  %r = ashr i64 %s, 30
  ret i64 %r
}

; CHECK-LABEL: @compares
; CHECK: icmp ult i32 %a, %b
; CHECK: icmp slt i64
define i1 @compares(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %z = sext i32 %b to i64
  %p = icmp slt i64 %x, %y
  %q = icmp slt i64 %x, %z
  %r = and i1 %p, %q
  ret i1 %r
}
