; RUN: %gen-opt -passes=gen-prepare-spirv -S %s | FileCheck %s
; RUN: sed 's/"other"/"VCFunction"/' %s | not %gen-opt -passes=gen-prepare-spirv -disable-output 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ESIMD
; ESIMD: explicit SIMD (VectorComputeFunctionINTEL) is not supported

target triple = "spir64"

; CHECK: @format = internal addrspace(2) constant
; CHECK: @shared = internal addrspace(3) global i32 poison
@format = internal addrspace(2) global [2 x i8] c"x\00"
@shared = common addrspace(3) global i32 0

; CHECK: define spir_kernel void @k() #0 !intel_reqd_sub_group_size [[SIZE:![0-9]+]]
; CHECK: #0 = { convergent "gen-option-grf-count"="256"
; CHECK: [[SIZE]] = !{i32 16}
define spir_kernel void @k() "other" !intel_reqd_sub_group_size !{i32 -1} {
  ret void
}

!spirv.MemoryModel = !{!0}
!spirv.ExecutionMode = !{!1}
!0 = !{i32 2, i32 2}
!1 = !{ptr @k, i32 6461, i32 300}
