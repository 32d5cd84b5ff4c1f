; A variable that the host accesses by name is exported, is not folded, and is in the host access
; table, which survives assembly and disassembly.
; RUN: gen-clang -c %s -o %t.zebin && llvm-readelf -s -p .ze_info %t.zebin | FileCheck %s
; RUN: gen-clang -S %s -o %t.s && FileCheck %s --check-prefix=ASM < %t.s
; RUN: gen-mc %t.s -o %t.again && llvm-readelf -s -p .ze_info %t.again | FileCheck %s
; RUN: gen-mc --disassemble %t.zebin | FileCheck %s --check-prefix=ASM
; RUN: sed 's/host_name count/host_name other/' %t.s | not gen-mc - -o %t.bad 2>&1 \
; RUN:   | FileCheck %s --check-prefix=UNDEFINED
; RUN: sed 's/uid_count/uid\\0Acount/' %s | not gen-clang -x ir -c - -o %t.bad 2>&1 \
; RUN:   | FileCheck %s --check-prefix=UNREADABLE

; CHECK: 4 OBJECT GLOBAL {{.*}} count
; CHECK: global_host_access_table:{{.*}} - device_name: count{{.*}} host_name: uid_count
; ASM: load.ugm
; ASM: //.host_name count uid_count
; UNDEFINED: no variable 'other' has been defined
; UNREADABLE: the driver cannot read the name 'uid

target triple = "spir64"

@count = internal addrspace(1) global i32 0, !spirv.Decorations !{!{i32 44, i32 4}, !0}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) @count
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!0 = !{i32 6147, i32 2, !"uid_count"}
