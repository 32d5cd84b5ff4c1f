; Results that come from one library function share it, within a block.
; RUN: %gen-opt -passes=gen-expand-operations -S %s | FileCheck %s

target triple = "spir64-unknown-unknown"

; Each division has one reciprocal for its short path and one for its long one.
; CHECK-LABEL: @both(
; CHECK-COUNT-2: call {{.*}}@llvm.gen.rcp
; CHECK-NOT: {{@llvm.gen.rcp|double}}
; CHECK: ret
define i64 @both(i64 %x, i64 %y) {
  %q = udiv i64 %x, %y
  %r = urem i64 %x, %y
  %s = xor i64 %q, %r
  ret i64 %s
}

; CHECK-LABEL: @decomposed(
; CHECK-COUNT-2: call {{.*}}@llvm.gen.rcp
; CHECK-NOT: {{@llvm.gen.rcp|%product}}
; CHECK: ret
define i64 @decomposed(i64 %x, i64 %y) {
  %q = udiv i64 %x, %y
  %product = mul i64 %y, %q
  %r = sub i64 %x, %product
  %s = xor i64 %q, %r
  ret i64 %s
}

; CHECK-LABEL: @other_dividend(
; CHECK-COUNT-4: call {{.*}}@llvm.gen.rcp
; CHECK: sub i64 %z, %product
define i64 @other_dividend(i64 %x, i64 %y, i64 %z) {
  %q = udiv i64 %x, %y
  %r = urem i64 %z, %y
  %product = mul i64 %q, %y
  %d = sub i64 %z, %product
  %s = xor i64 %d, %r
  ret i64 %s
}

; Each reduction has one product by 2 / pi.
; CHECK-LABEL: @sine_and_cosine(
; CHECK: 0x3FE45F306DC9C883
; CHECK-NOT: 0x3FE45F306DC9C883
; CHECK: ret
define double @sine_and_cosine(double %x) {
  %s = call double @llvm.sin.f64(double %x)
  %c = call double @llvm.cos.f64(double %x)
  %d = fsub double %s, %c
  ret double %d
}

; CHECK-LABEL: @other_block(
; CHECK-COUNT-2: 0x3FE45F306DC9C883
define double @other_block(double %x, i1 %flag) {
  %s = call double @llvm.sin.f64(double %x)
  br i1 %flag, label %then, label %else
then:
  %c = call double @llvm.cos.f64(double %x)
  ret double %c
else:
  ret double %s
}
