; RUN: %gen-opt -passes=gen-hoist-allocas -S %s | FileCheck %s

target triple = "spir64"

declare void @keep(ptr)

; CHECK-LABEL: @objects(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %late = alloca
; CHECK-NEXT:    %accessed = alloca
; CHECK-NEXT:    %once = alloca
; CHECK:       loop:
; CHECK:         %carried = alloca
; CHECK-NEXT:    %kept = alloca
; CHECK:       exit:
; CHECK-NEXT:    %sized = alloca
define void @objects(i32 %n, i1 %again) {
entry:
  call void @keep(ptr null)
  %late = alloca i32
  br label %loop
loop:
  %previous = phi ptr [null, %entry], [%carried, %loop]
  %accessed = alloca i32, i32 8
  %carried = alloca i32
  %kept = alloca i32
  %element = getelementptr i32, ptr %accessed, i32 %n
  store ptr %previous, ptr %element
  call void @keep(ptr %kept)
  br i1 %again, label %loop, label %exit
exit:
  %once = alloca i32
  %sized = alloca i32, i32 %n
  call void @keep(ptr %once)
  ret void
}
