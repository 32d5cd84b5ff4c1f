; RUN: %gen-opt -passes=gen-lower-cbuffers -S %s | FileCheck %s --implicit-check-not=global --implicit-check-not=hlsl.cbs

target datalayout = "e-m:e-p:32:32-i1:32-i64:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.5-unknown-shadermodel6.5-compute"

%Row = type <{ float, target("dx.Padding", 12) }>
%A = type <{ half, target("dx.Padding", 6), double, <3 x float>, i32, <{ [2 x %Row], float }> }>
%B = type <{ target("dx.Padding", 20), float }>

@A.cb = global target("dx.CBuffer", %A) poison
@short = external addrspace(2) global half
@vector = external addrspace(2) global <3 x float>
@flag = external addrspace(2) global i32
@array = external addrspace(2) global <{ [2 x %Row], float }>
@B.cb = global target("dx.CBuffer", %B) poison
@packed = external addrspace(2) global float
@llvm.compiler.used = appending global [1 x ptr] [ptr @B.cb], section "llvm.metadata"

; CHECK-LABEL: define void @init()
; CHECK-NEXT: ret void
define void @init() {
  %a = call target("dx.CBuffer", %A) @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  store target("dx.CBuffer", %A) %a, ptr @A.cb
  %b = call target("dx.CBuffer", %B) @llvm.dx.resource.handlefromimplicitbinding(i32 7, i32 0, i32 1, i32 0, ptr null)
  store target("dx.CBuffer", %B) %b, ptr @B.cb
  ret void
}

; The double is unused, and a float3 has 12 bytes.
; CHECK-LABEL: define i32 @scalar()
; CHECK-NEXT: [[HANDLE:%.*]] = call {{.*}}handlefrombinding{{.*}}(i32 0, i32 3, i32 1, i32 0, ptr null)
; CHECK-NEXT: [[START:%.*]] = call ptr addrspace(2) @llvm.dx.resource.getpointer{{.*}} [[HANDLE]], i32 0)
; CHECK-NEXT: %flag = getelementptr i8, ptr addrspace(2) [[START]], i32 28
; CHECK-NEXT: load i32, ptr addrspace(2) %flag
define i32 @scalar() {
  %value = load i32, ptr addrspace(2) @flag
  ret i32 %value
}

; CHECK-LABEL: define float @indexed(
; CHECK-DAG: handlefromimplicitbinding{{.*}}(i32 7,
; CHECK-DAG: %packed = getelementptr i8, ptr addrspace(2) %{{.*}}, i32 20
; CHECK-DAG: %array = getelementptr i8, ptr addrspace(2) %{{.*}}, i32 32
; CHECK: %row = getelementptr %Row, ptr addrspace(2) %array, i32 %i
; CHECK: [[LAST:%.*]] = getelementptr i8, ptr addrspace(2) %array, i32 32
; CHECK: select i1 %c, ptr addrspace(2) [[LAST]], ptr addrspace(2) %packed
define float @indexed(i32 %i, i1 %c) {
  %row = getelementptr %Row, ptr addrspace(2) @array, i32 %i
  %x = load float, ptr addrspace(2) %row
  %p = select i1 %c, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @array, i32 32), ptr addrspace(2) @packed
  %y = load float, ptr addrspace(2) %p
  %sum = fadd float %x, %y
  ret float %sum
}

!hlsl.cbs = !{!0, !1}
!0 = !{ptr @A.cb, ptr addrspace(2) @short, null, ptr addrspace(2) @vector, ptr addrspace(2) @flag, ptr addrspace(2) @array}
!1 = !{ptr @B.cb, ptr addrspace(2) @packed}
