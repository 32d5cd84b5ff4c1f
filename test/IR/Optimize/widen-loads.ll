; RUN: %gen-opt -passes=gen-widen-loads -S %s | FileCheck %s --check-prefixes=CHECK,PLAIN
; RUN: %gen-opt -passes=gen-mark-records %s | %gen-opt -passes=gen-load-records -S \
; RUN:   | FileCheck %s --check-prefixes=CHECK,RECORD
; RUN: %gen-opt -passes=gen-mark-records %s | %gen-opt -passes=gen-load-constant-records -S \
; RUN:   | FileCheck %s --check-prefixes=CHECK,RECORD
target triple = "spir64"

%Node = type { i32, i32, i32, i32 }
%Header = type { i32, [3 x i32] }

; CHECK-LABEL: @hole
; PLAIN: load <3 x i32>
; PLAIN-NOT: load
define i32 @hole(ptr addrspace(1) %p) {
  %third = getelementptr i8, ptr addrspace(1) %p, i64 8
  %x = load i32, ptr addrspace(1) %p
  %y = load i32, ptr addrspace(1) %third
  %sum = add i32 %x, %y
  ret i32 %sum
}

; Another work-item may be writing the byte between.
; CHECK-LABEL: @hole_in_a_dword
; CHECK-COUNT-2: load i8
define i8 @hole_in_a_dword(ptr addrspace(1) %p) {
  %third = getelementptr i8, ptr addrspace(1) %p, i64 2
  %x = load i8, ptr addrspace(1) %p, align 4
  %y = load i8, ptr addrspace(1) %third
  %sum = add i8 %x, %y
  ret i8 %sum
}

; CHECK-LABEL: @later_member
; PLAIN-COUNT-2: load i32
; RECORD: load <4 x i32>
; RECORD-NOT: load
define i32 @later_member(ptr addrspace(1) %p, i1 %wanted) {
  %first = getelementptr inbounds %Node, ptr addrspace(1) %p, i32 0, i32 0
  %x = load i32, ptr addrspace(1) %first
  br i1 %wanted, label %then, label %else
then:
  %last = getelementptr inbounds %Node, ptr addrspace(1) %p, i32 0, i32 3
  %y = load i32, ptr addrspace(1) %last
  ret i32 %y
else:
  ret i32 %x
}

; CHECK-LABEL: @after_a_fence
; CHECK-COUNT-2: load i32
define i32 @after_a_fence(ptr addrspace(1) readonly %p) {
  %first = getelementptr inbounds %Node, ptr addrspace(1) %p, i32 0, i32 0
  %x = load i32, ptr addrspace(1) %first
  fence acquire
  %last = getelementptr inbounds %Node, ptr addrspace(1) %p, i32 0, i32 3
  %y = load i32, ptr addrspace(1) %last
  %sum = add i32 %x, %y
  ret i32 %sum
}

; A last array may be shorter than its type says.
; CHECK-LABEL: @open_ended
; CHECK-COUNT-2: load i32
define i32 @open_ended(ptr addrspace(1) %p, i1 %wanted) {
  %first = getelementptr inbounds %Header, ptr addrspace(1) %p, i32 0, i32 0
  %x = load i32, ptr addrspace(1) %first
  br i1 %wanted, label %then, label %else
then:
  %last = getelementptr inbounds %Header, ptr addrspace(1) %p, i32 0, i32 1, i32 2
  %y = load i32, ptr addrspace(1) %last
  ret i32 %y
else:
  ret i32 %x
}
