; RUN: %gen-opt -passes=gen-export-variables -S %s | FileCheck %s

; CHECK: @gen.exports = appending global [2 x ptr addrspace(1)] [ptr addrspace(1) @limit, ptr addrspace(1) addrspacecast (ptr addrspace(2) @table to ptr addrspace(1))]
@limit = addrspace(1) global i32 7
@table = addrspace(2) constant [2 x i32] [i32 1, i32 2]
@static = internal addrspace(1) global i32 0
@elsewhere = external addrspace(1) global i32
@shared = addrspace(3) global i32 undef
