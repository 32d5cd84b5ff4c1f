; RUN: %gen-opt -passes=gen-expand-mem-intrinsics -S %s | FileCheck %s --implicit-check-not="call void @llvm.mem"
; RUN: %gen-opt -passes='gen-expand-mem-intrinsics,sroa' -S %s | FileCheck %s --check-prefix=SROA

target triple = "spir64-intel-bmg"

%Inner = type { i16, float }
%Outer = type { double, [2 x %Inner] }

@table = addrspace(2) constant [2 x %Outer] zeroinitializer

; Padding is copied too: it may be another member of a union.
; CHECK-LABEL: @typed(
; CHECK: load double, ptr addrspace(1) %in, align 8
; CHECK: load i16, {{.*}}, align 8
; CHECK: load i16, {{.*}}, align 2
; CHECK: load float, {{.*}}, align 4
; CHECK: store double
; SROA-LABEL: @typed(
; SROA-NOT: alloca
; SROA: ret float
define float @typed(ptr addrspace(1) %in) {
  %copy = alloca %Outer
  call void @llvm.memcpy.p0.p1.i64(ptr align 8 %copy, ptr addrspace(1) align 8 %in, i64 24, i1 false)
  %field = getelementptr i8, ptr %copy, i64 20
  %value = load float, ptr %field
  ret float %value
}

; A constant expression leads to table[1], member 1, element 1, member 1.
; CHECK-LABEL: @constant_expression(
; CHECK-NEXT: [[VALUE:%.*]] = load float, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @table, i64 44)
; CHECK-NEXT: store float [[VALUE]], ptr addrspace(3) %out
; CHECK-NEXT: ret void
define void @constant_expression(ptr addrspace(3) %out) {
  call void @llvm.memcpy.p3.p2.i64(ptr addrspace(3) align 4 %out, ptr addrspace(2) align 4 getelementptr (i8, ptr addrspace(2) @table, i64 44), i64 4, i1 false)
  ret void
}

; The range starts inside the double and ends inside the float.
; CHECK-LABEL: @partial(
; CHECK: load volatile i32
; CHECK: load volatile i16
; CHECK: load volatile i16
; CHECK: load volatile i8
; CHECK-NOT: load
define void @partial(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %i) {
  %element = getelementptr %Outer, ptr addrspace(1) %in, i64 %i
  %from = getelementptr i8, ptr addrspace(1) %element, i64 4
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 4 %out, ptr addrspace(1) align 4 %from, i64 9, i1 true)
  ret void
}

; CHECK-LABEL: @untyped_move(
; CHECK: load <4 x i32>
; CHECK: load <2 x i32>
; CHECK: load i16
; CHECK: store <4 x i32>
; CHECK: store <2 x i32>
; CHECK: store i16
define void @untyped_move(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) align 4 %out, ptr addrspace(1) align 4 %in, i64 26, i1 false)
  ret void
}

; CHECK-LABEL: @fill(
; CHECK: store i16 16191
; CHECK: store i16 16191
; CHECK: store float 0x3FE7E7E7E0000000
define void @fill() {
  %object = alloca %Inner
  call void @llvm.memset.p0.i64(ptr align 4 %object, i8 63, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @large_fill(
; CHECK: [[AT:%.*]] = phi i64 [ 0, %{{.*}} ], [ [[NEXT:%.*]], %copy ]
; CHECK: [[NEXT]] = add nuw i64 [[AT]], 16
; CHECK: store <4 x i32> zeroinitializer
; CHECK: icmp ne i64 [[NEXT]], 4096
; CHECK: getelementptr inbounds i8, ptr addrspace(3) %out, i64 4096
; CHECK: store i32 0
define void @large_fill(ptr addrspace(3) %out) {
  call void @llvm.memset.p3.i64(ptr addrspace(3) align 4 %out, i8 0, i64 4100, i1 false)
  ret void
}

; CHECK-LABEL: @variable_move(
; CHECK: [[FLAT:%.*]] = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
; CHECK: icmp ugt ptr addrspace(4) [[FLAT]], %in
; CHECK: sub nuw i64 %{{.*}}, 1
; CHECK: load i8
; CHECK: sub nuw i64 %{{.*}}, 2
; CHECK: load i16
; CHECK: add nuw i64 %{{.*}}, 2
; CHECK: load i16
; CHECK: add nuw i64 %{{.*}}, 1
; CHECK: load i8
define void @variable_move(ptr addrspace(1) %out, ptr addrspace(4) %in, i64 %n) {
  call void @llvm.memmove.p1.p4.i64(ptr addrspace(1) align 2 %out, ptr addrspace(4) align 8 %in, i64 %n, i1 false)
  ret void
}

; CHECK-LABEL: @empty(
; CHECK-NEXT: ret void
define void @empty(ptr %out) {
  call void @llvm.memset.p0.i64(ptr %out, i8 0, i64 0, i1 false)
  ret void
}
