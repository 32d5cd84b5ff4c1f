; A transposed message has only some lengths.
; RUN: not %gen-llc %s -o %t 2>&1 | FileCheck %s
; CHECK: error: a block message cannot move {{96|192}} bytes

target triple = "spir64-intel-bmg"

declare <3 x i16> @llvm.gen.block.load(i64, i32, i32, i32, i32)

define spir_kernel void @k(ptr addrspace(1) %p, i64 %a) {
  %v = call <3 x i16> @llvm.gen.block.load(i64 %a, i32 0, i32 0, i32 0, i32 0)
  store <3 x i16> %v, ptr addrspace(1) %p
  ret void
}
