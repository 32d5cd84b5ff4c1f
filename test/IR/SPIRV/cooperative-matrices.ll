; DEFINE: %{lower} = %gen-opt -passes=gen-lower-cooperative-matrices -S
; RUN: %{lower} %s | FileCheck %s
; RUN: sed 's/!unused/!intel_reqd_sub_group_size/' %s | not %{lower} 2>&1 | FileCheck %s --check-prefix=WIDTH
; RUN: sed 's/3, 8, 16, 2/3, 8, 12, 2/g' %s | not %{lower} 2>&1 | FileCheck %s --check-prefix=SHAPE
; RUN: sed 's/FNegate/Transpose/g' %s | not %{lower} 2>&1 | FileCheck %s --check-prefix=CALL
; RUN: sed 's/ptr %%second, align 4/ptr addrspace(1) %%out/' %s | not %{lower} 2>&1 | FileCheck %s --check-prefix=GLOBAL
; WIDTH: cooperative matrices need a sub-group size of 16
; SHAPE: matrices of type 'target("spirv.CooperativeMatrixKHR", float, 3, 8, 12, 2)' are not supported
; CALL: this form of 'Transpose' on cooperative matrices is not supported
; GLOBAL: a cooperative matrix is not supported in this 'store'

target triple = "spir64"

%Sums = type target("spirv.CooperativeMatrixKHR", float, 3, 8, 16, 2)

; The second matrix is 8 bytes into the array, and 32 into its shadow.
; CHECK-LABEL: @k({{.*}} !intel_reqd_sub_group_size
; CHECK-NEXT:    [[SHADOW:%.*]] = alloca [64 x i8]
; CHECK:         [[SECOND:%.*]] = getelementptr i8, ptr [[SHADOW]], i64 32
; CHECK:         [[SHARE:%.*]] = fneg <8 x float>
; CHECK-NEXT:    store <8 x float> [[SHARE]], ptr [[SECOND]]
; CHECK-NEXT:    [[ELEMENT:%.*]] = getelementptr inbounds [4 x i8], ptr [[SECOND]], i64 %i
; CHECK-NEXT:    load float, ptr [[ELEMENT]]
define spir_kernel void @k(ptr addrspace(1) %out, float %x, i64 %i) !unused !{i32 32} {
  %array = alloca [2 x %Sums]
  %second = getelementptr i8, ptr %array, i64 8
  %filled = call %Sums @__spirv_CompositeConstruct(float %x)
  %negated = call %Sums @__spirv_FNegate(%Sums %filled)
  store %Sums %negated, ptr %second, align 4
  %at = call ptr @__spirv_AccessChain(ptr %second, i64 %i)
  %element = load float, ptr %at
  store float %element, ptr addrspace(1) %out
  ret void
}

declare %Sums @__spirv_CompositeConstruct(float)
declare %Sums @__spirv_FNegate(%Sums)
declare ptr @__spirv_AccessChain(ptr, i64)
