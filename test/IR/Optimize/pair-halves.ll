; RUN: %gen-opt -passes=gen-pair-halves -S %s | FileCheck %s
target triple = "spir64-intel-bmg"

declare i32 @llvm.gen.local.id(i32)

; A product is fused only if both operations allow it.
; CHECK-LABEL: @chain
; CHECK: [[NEGATED:%.*]] = xor i32 %id, -2147450880
; CHECK: [[FUSED:%.*]] = call {{.*}}@llvm.gen.half2{{.*}}(i32 [[NEGATED]], half %s, i32 %id, i32 2)
; CHECK: [[PRODUCT:%.*]] = call {{.*}}@llvm.gen.half2{{.*}}(i32 [[FUSED]], i32 %id, i32 poison, i32 1)
; CHECK: [[SUM:%.*]] = call {{.*}}@llvm.gen.half2{{.*}}(i32 [[PRODUCT]], half 0xH3C00, i32 poison, i32 0)
; CHECK-NOT: fadd
; CHECK: store i32 [[SUM]]
define spir_kernel void @chain(ptr addrspace(1) %p, half %s) {
  %id = call i32 @llvm.gen.local.id(i32 0)
  %x.0 = trunc i32 %id to i16
  %x.low = bitcast i16 %x.0 to half
  %x.1 = lshr i32 %id, 16
  %x.2 = trunc i32 %x.1 to i16
  %x.high = bitcast i16 %x.2 to half
  %a.low = fmul contract half %x.low, %s
  %b.low = fsub contract half %x.low, %a.low
  %c.low = fmul half %b.low, %x.low
  %d.low = fadd contract half %c.low, 1.0
  %bits.low = bitcast half %d.low to i16
  %wide.low = zext i16 %bits.low to i32
  %a.high = fmul contract half %x.high, %s
  %b.high = fsub contract half %x.high, %a.high
  %c.high = fmul half %b.high, %x.high
  %d.high = fadd contract half %c.high, 1.0
  %bits.high = bitcast half %d.high to i16
  %wide.high = zext i16 %bits.high to i32
  %shifted = shl i32 %wide.high, 16
  %both = or i32 %wide.low, %shifted
  store i32 %both, ptr addrspace(1) %p
  ret void
}

; The low result is needed before the high one exists, so nothing is saved.
; CHECK-LABEL: @used_between
; CHECK-NOT: half2
; CHECK: ret void
define spir_kernel void @used_between(ptr addrspace(1) %p, half %s) {
  %id = call i32 @llvm.gen.local.id(i32 0)
  %x.0 = trunc i32 %id to i16
  %x.low = bitcast i16 %x.0 to half
  %x.1 = lshr i32 %id, 16
  %x.2 = trunc i32 %x.1 to i16
  %x.high = bitcast i16 %x.2 to half
  %low = fmul half %x.low, %s
  store volatile half %low, ptr addrspace(1) %p
  %high = fmul half %x.high, %s
  store volatile half %high, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @unlike
; CHECK-NOT: half2
; CHECK: ret void
define spir_kernel void @unlike(ptr addrspace(1) %p, half %s) {
  %id = call i32 @llvm.gen.local.id(i32 0)
  %x.0 = trunc i32 %id to i16
  %x.low = bitcast i16 %x.0 to half
  %x.1 = lshr i32 %id, 16
  %x.2 = trunc i32 %x.1 to i16
  %x.high = bitcast i16 %x.2 to half
  %low = fadd half %x.low, %s
  %high = fsub half %x.high, %s
  %sum = fadd half %low, %high
  store half %sum, ptr addrspace(1) %p
  ret void
}
