; RUN: %gen-opt -passes=gen-lower-directives -S %s | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: @directives(
; CHECK-NEXT: store i32 %x,
; CHECK-NEXT: call void @llvm.gen.trap()
; CHECK-NEXT: ret void
define spir_kernel void @directives(ptr addrspace(1) %out, i32 %x) {
  %same = call i32 asm "", "=r,0"(i32 %x)
  store i32 %same, ptr addrspace(1) %out
  call void @llvm.trap()
  unreachable
}
