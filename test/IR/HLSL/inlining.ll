; RUN: %gen-opt -passes=gen-prepare-shader -S %s | FileCheck %s --check-prefix=PREPARE
; RUN: %gen-opt -passes=always-inline %s | not %gen-opt -passes=gen-localize-shader -S 2>&1 | FileCheck %s --check-prefix=CALL
; RUN: sed 's/noinline/alwaysinline/' %s | %gen-opt -passes=always-inline | %gen-opt -passes=gen-localize-shader -S \
; RUN:   | FileCheck %s --implicit-check-not=@total --implicit-check-not=@helper
; RUN: %gen-opt -passes=gen-lower-shader -S %s | FileCheck %s --check-prefix=KERNEL

; PREPARE: define internal void @helper() [[HELPER:#[0-9]+]]
; PREPARE: fadd float
; PREPARE: attributes [[HELPER]] = { alwaysinline }
; CALL: error: cannot inline 'helper'
; CHECK: [[TOTAL:%.*]] = alloca float
; CHECK: store float 1.0{{.*}}, ptr [[TOTAL]]
; CHECK: load float, ptr [[TOTAL]]
; KERNEL: target triple = "spir64
; KERNEL: define spir_kernel void @main()

target triple = "dxilv1.5-unknown-shadermodel6.5-compute"

@total = internal global float 1.0

define internal void @helper() noinline {
  %old = load float, ptr @total
  %new = fadd nnan ninf float %old, %old
  store float %new, ptr @total
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  call void @helper()
  ret void
}
