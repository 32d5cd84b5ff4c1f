; A failed assertion fails the launch with its message, and the next launch starts afresh.
; RUN: clang --target=spirv64 -Wno-override-module -c %s -o %t.spv
; RUN: env PYTHONPATH=%S/Inputs MODULE=%t.spv %exec %s 2>%t.log
; RUN: FileCheck %s <%t.log

@expression = internal addrspace(1) constant [10 x i8] c"line == 0\00"
@file = internal addrspace(1) constant [6 x i8] c"a.cpp\00"

declare spir_func void @__devicelib_assert_fail(ptr addrspace(4), ptr addrspace(4), i32, ptr addrspace(4), i64, i64, i64, i64, i64, i64)

define spir_kernel void @check(i32 %line) {
  %holds = icmp eq i32 %line, 0
  br i1 %holds, label %end, label %fail
fail:
  %expression = addrspacecast ptr addrspace(1) @expression to ptr addrspace(4)
  %file = addrspacecast ptr addrspace(1) @file to ptr addrspace(4)
  call spir_func void @__devicelib_assert_fail(ptr addrspace(4) %expression, ptr addrspace(4) %file, i32 %line, ptr addrspace(4) %file, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6)
  br label %end
end:
  ret void
}

; HOST: import os, pathlib
; HOST: from host_api import *
; HOST: check = build_spirv(pathlib.Path(os.environ["MODULE"]).read_bytes()).check
; HOST: for line, want in (7, "OUT_OF_RESOURCES"), (0, "SUCCESS"), (9, "OUT_OF_RESOURCES"):
; HOST:     expect(Unified(queue).launch(check, 1, i32(line)), want)

; CHECK: kernel 'check': an assertion failed
; CHECK-NEXT: a.cpp:7: {{.*}} Assertion `line == 0` failed.
; CHECK-NEXT: kernel 'check': an assertion failed
; CHECK-NEXT: a.cpp:9:
