; RUN: %gen-opt -passes=gen-fold-tables -S %s | FileCheck %s

target triple = "dxil-ms-dx"

; CHECK: @table = internal constant [12 x i8] c"\06\00\00\00\02\00\00\00\07\00\00\00"
; CHECK-COUNT-6: = internal global [2 x i32] zeroinitializer
; CHECK: @shared = internal addrspace(3) global
@table = internal global [3 x i32] [i32 1, i32 2, i32 3]
@early = internal global [2 x i32] zeroinitializer
@variable = internal global [2 x i32] zeroinitializer
@anywhere = internal global [2 x i32] zeroinitializer
@sometimes = internal global [2 x i32] zeroinitializer
@escapes = internal global [2 x i32] zeroinitializer
@elsewhere = internal global [2 x i32] zeroinitializer
@shared = internal addrspace(3) global [2 x i32] zeroinitializer

; CHECK-LABEL: @main(
; CHECK-NEXT: %before = load
define void @main(i32 %i, i1 %c) {
  store i32 5, ptr @table
  store i32 7, ptr getelementptr ([3 x i32], ptr @table, i32 0, i32 2)
  store i32 6, ptr @table
  %before = load i32, ptr @early
  store i32 1, ptr @early
  store i32 %i, ptr @variable
  %place = getelementptr [2 x i32], ptr @anywhere, i32 0, i32 %i
  store i32 1, ptr %place
  store i32 1, ptr @escapes
  call void @other(ptr @escapes)
  store i32 1, ptr @elsewhere
  store i32 1, ptr addrspace(3) @shared
  br i1 %c, label %then, label %end
then:
  store i32 1, ptr @sometimes
  br label %end
end:
  %element = getelementptr [3 x i32], ptr @table, i32 0, i32 %i
  %x = load i32, ptr %element
  %y = load i32, ptr @sometimes
  ret void
}

define void @other(ptr %p) {
  %x = load i32, ptr @elsewhere
  ret void
}
