; RUN: %gen-opt -passes=gvn -S %s | FileCheck %s
target triple = "spir64"

; CHECK-LABEL: @apart
; CHECK: ret i32 1
define i32 @apart(ptr addrspace(1) %global, ptr addrspace(3) %local, ptr %private) {
  store i32 1, ptr addrspace(3) %local
  store i32 2, ptr addrspace(1) %global
  store i32 3, ptr %private
  %x = load i32, ptr addrspace(3) %local
  ret i32 %x
}

; CHECK-LABEL: @generic
; CHECK: ret i32 %x
define i32 @generic(ptr addrspace(4) %any, ptr addrspace(3) %local) {
  store i32 1, ptr addrspace(3) %local
  store i32 2, ptr addrspace(4) %any
  %x = load i32, ptr addrspace(3) %local
  ret i32 %x
}

; CHECK-LABEL: @constant
; CHECK: ret i32 0
define i32 @constant(ptr addrspace(2) %table, ptr addrspace(1) %global) {
  %before = load i32, ptr addrspace(2) %table
  store i32 2, ptr addrspace(1) %global
  %after = load i32, ptr addrspace(2) %table
  %change = sub i32 %after, %before
  ret i32 %change
}
