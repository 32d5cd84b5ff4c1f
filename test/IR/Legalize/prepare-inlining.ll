; RUN: %gen-opt -passes=gen-prepare-inlining -S %s | FileCheck %s

target triple = "spir64"

; CHECK: define internal void @helper() [[HELPER:#[0-9]+]]
define void @helper() noinline optnone {
  ret void
}

; CHECK: define spir_kernel void @kernel() [[KERNEL:#[0-9]+]]
; CHECK-NEXT: call void @helper(){{$}}
define weak spir_kernel void @kernel() {
  call void @helper() noinline
  ret void
}

; CHECK: attributes [[HELPER]] = { alwaysinline "gen-prepared"
; CHECK: attributes [[KERNEL]] = { "gen-prepared"
