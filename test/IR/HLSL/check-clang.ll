; IR that Clang has made without gen-dxc gets a warning, or an error if a layout is known to be wrong.
; DEFINE: %{check} = %gen-opt -passes=gen-check-clang -disable-output 2>&1
; DEFINE: %{right} = %{check} | FileCheck %s --check-prefix=WARNING
; DEFINE: %{wrong} = not %{check} | FileCheck %s --check-prefix=ERROR

; RUN: sed 's/HANDLE/"dx.CBuffer", %%rows/' %s | %{right}
; RUN: sed 's/HANDLE/"dx.CBuffer", %%packoffset/' %s | %{right}
; RUN: sed 's/HANDLE/"dx.RawBuffer", %%aligned, 0, 0/' %s | %{right}
; RUN: sed 's/HANDLE/"dx.RawBuffer", <3 x float>, 0, 0/; s/22[.]1/23.1/' %s | %{right}
; WARNING: warning: {{.*}}this shader comes from Clang without Gen's repairs, {{.*}} compile the source with gen-dxc

; RUN: sed 's/HANDLE/"dx.CBuffer", %%vector/' %s | %{wrong}
; RUN: sed 's/HANDLE/"dx.CBuffer", %%matrix/' %s | %{wrong}
; RUN: sed 's/HANDLE/"dx.CBuffer", %%nested/' %s | %{wrong}
; RUN: sed 's/HANDLE/"dx.RawBuffer", %%float3, 0, 0/' %s | %{wrong}
; RUN: sed 's/HANDLE/"dx.RawBuffer", %%unaligned, 0, 0/; s/22[.]1/23.1/' %s | %{wrong}
; ERROR: error: {{.*}}Clang does not lay out 'Data' as DXC does; compile the source with gen-dxc

; Nothing is said of gen-dxc's IR, or of IR that no Clang has made.
; RUN: sed 's/HANDLE/"dx.CBuffer", %%vector/; s/dxil-unknown/dxil-intel/' %s | %{check} | count 0
; RUN: sed 's/HANDLE/"dx.CBuffer", %%vector/; /^!llvm.ident/d' %s | %{check} | count 0

target datalayout = "e-p:32:32-i64:64-v96:32:32"
target triple = "dxil-unknown-shadermodel6.5-compute"

%rows = type <{ float, <3 x float>, <2 x float>, target("dx.Padding", 8), <4 x float>, [16 x float] }>
%packoffset = type <{ float, target("dx.Padding", 28), <2 x float> }>
%vector = type <{ float, target("dx.Padding", 4), <2 x float> }>
%matrix = type <{ [9 x float] }>
%nested = type <{ %packoffset }>
%aligned = type <{ float, <2 x float>, i32, double }>
%float3 = type <{ <3 x float>, [4 x i8], float }>
%unaligned = type <{ float, double }>

@name = constant [5 x i8] c"Data\00"

define void @main() {
  %handle = call target(HANDLE) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  ret void
}

!llvm.ident = !{!0}
!0 = !{!"Debian clang version 22.1.8"}
