; RUN: %gen-opt -passes=gen-fold-tables -S %s | FileCheck %s

target triple = "spir64"

; A kernel's variable outlives the launch.
; CHECK: @kept = internal addrspace(1) global
; CHECK: @ordered = internal addrspace(2) constant [8 x i8] c"\01\01\01\01\07\00\00\00", align 4
; CHECK: @agreeing = internal addrspace(2) constant [2 x i8] c"\05\06"
; CHECK-NOT: constant
@kept = internal addrspace(1) global [2 x i32] zeroinitializer

; CHECK-LABEL: @folded(
; CHECK-NOT: alloca
; CHECK: %at = getelementptr i32, ptr addrspace(2) @ordered, i64 %i
; CHECK: load i32, ptr addrspace(2) %at
; CHECK: call void @llvm.memcpy.p1.p2.i64(ptr addrspace(1) @kept, ptr addrspace(2) %at, i64 4
; CHECK: load i8, ptr addrspace(2) @agreeing
define spir_kernel void @folded(i64 %i, i1 %c) {
  %ordered = alloca [2 x i32], align 4
  %agreeing = alloca {[2 x i8]}
  call void @llvm.memset(ptr %ordered, i8 1, i64 8, i1 false)
  %second = getelementptr i32, ptr %ordered, i64 1
  store i32 7, ptr %second
  %at = getelementptr i32, ptr %ordered, i64 %i
  %x = load i32, ptr %at
  call void @llvm.memcpy(ptr addrspace(1) @kept, ptr %at, i64 4, i1 false)
  store i8 5, ptr %agreeing
  br i1 %c, label %then, label %end
then:
  store <2 x i8> <i8 5, i8 6>, ptr %agreeing
  br label %end
end:
  %y = load i8, ptr %agreeing
  ret void
}

; CHECK-LABEL: @left(
; CHECK-COUNT-7: alloca
define spir_kernel void @left(i64 %i, i1 %c) {
  %between = alloca [2 x i32]
  %sometimes = alloca [2 x i32]
  %volatile = alloca [2 x i32]
  %length = alloca [2 x i32]
  %beyond = alloca [2 x i32]
  %copied = alloca [2 x i32]
  %huge = alloca [65537 x i8]
  store i32 1, ptr %between
  %x = load i32, ptr %between
  store i32 2, ptr %between
  store volatile i32 1, ptr %volatile
  call void @llvm.memset(ptr %length, i8 1, i64 %i, i1 false)
  call void @llvm.memset(ptr %beyond, i8 1, i64 9, i1 false)
  store i32 1, ptr %copied
  call void @llvm.memcpy(ptr %copied, ptr addrspace(1) @kept, i64 4, i1 false)
  store i8 1, ptr %huge
  store i32 1, ptr %sometimes
  br i1 %c, label %then, label %end
then:
  store i32 2, ptr %sometimes
  br label %end
end:
  %y = load i32, ptr %sometimes
  ret void
}
