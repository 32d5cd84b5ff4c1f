; RUN: %gen-opt -passes=gen-find-indirect-accesses -S %s | FileCheck %s

; CHECK: @k(ptr addrspace(1) %buffer, i64 "gen-holds-address" %address, i64 %index) #[[ATTRIBUTES:[0-9]+]]
; CHECK: attributes #[[ATTRIBUTES]] = { "gen-indirect-loads"="1" "gen-indirect-stores"="1" }
define spir_kernel void @k(ptr addrspace(1) %buffer, i64 %address, i64 %index) {
  %number = call i64 @llvm.gen.argument.i64(i32 0, i32 1, i32 0)
  %offset = call i64 @llvm.gen.argument.i64(i32 0, i32 2, i32 0)
  %made = inttoptr i64 %number to ptr addrspace(1)
  %element = getelementptr i32, ptr addrspace(1) %made, i64 %offset
  %value = load i32, ptr addrspace(1) %element
  %loaded = load ptr addrspace(1), ptr addrspace(1) %buffer
  store i32 %value, ptr addrspace(1) %loaded
  store i32 %value, ptr addrspace(1) %buffer
  ret void
}

declare i64 @llvm.gen.argument.i64(i32, i32, i32) memory(none)
