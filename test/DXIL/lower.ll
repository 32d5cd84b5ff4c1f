; A library's compute shaders become entry points. It names resources by variable.
; RUN: %gen-opt -passes=gen-lower-dxil -S %s | FileCheck %s --implicit-check-not='call{{.*}}dx.op' --implicit-check-not='!dx.'
; RUN: %gen-llc %s -o - | FileCheck %s --check-prefix=KERNELS
; RUN: gen-clang -S %s -o - | FileCheck %s --check-prefix=KERNELS
; RUN: gen-dxc -T lib_6_5 %s | FileCheck %s --check-prefix=KERNELS
; KERNELS: .kernel Scale
; KERNELS-DAG: RWByteAddressBuffer[6] register(u2, space1)
; KERNELS: .kernel Clear
; KERNELS-DAG: RWStructuredBuffer register(u0, space0)

target triple = "dxil-ms-dx"

%Handle = type { ptr }
%Buffer = type { i32 }
%Result = type { float, float, float, float, i32 }

; CHECK: @shared = external {{.*}}addrspace(3) global [4 x i32]
; CHECK: [[BYTES:@.*]] = private {{.*}} c"Bytes\00"
@bytes = external constant [2 x [3 x %Buffer]]
@unbound = external constant %Handle
@shared = internal addrspace(3) global [4 x i32] undef

; CHECK-LABEL: define void @Scale() #[[#SCALE:]]
; CHECK: [[H:%.*]] = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding{{.*}}(i32 1, i32 2, i32 6, i32 5, ptr [[BYTES]])
; CHECK: [[ID:%.*]] = call i32 @llvm.dx.thread.id(i32 0)
; CHECK: %start = shl i32 [[ID]], 4
; CHECK: [[P:%.*]] = call ptr @llvm.dx.resource.getpointer{{.*}} [[H]], i32 %at)
; CHECK: [[R:%.*]] = getelementptr i8, ptr [[P]], i32 4
; CHECK: load <2 x float>, ptr [[R]], align 4
; CHECK: %product = fmul reassoc nsz arcp contract afn float
; CHECK: %precise = fadd float
; CHECK: store float %precise
; CHECK: atomicrmw add {{.*}} syncscope("workgroup") monotonic
define void @"\01?Scale@@YAXXZ"() "fp32-denorm-mode"="preserve" {
  %variable = load %Buffer, ptr getelementptr ([2 x [3 x %Buffer]], ptr @bytes, i32 0, i32 1, i32 2)
  %handle = call %Handle @dx.op.createHandleForLib.Buffer(i32 160, %Buffer %variable)
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %start = shl nuw i32 %id, 4
  %at = add nsw i32 %start, 20
  %all = call %Result @dx.op.rawBufferLoad.f32(i32 139, %Handle %handle, i32 %at, i32 undef, i8 7, i32 4)
  %y = extractvalue %Result %all, 1
  %z = extractvalue %Result %all, 2
  %product = fmul fast float %y, %z
  %precise = fadd float %product, %z
  call void @dx.op.rawBufferStore.f32(i32 140, %Handle %handle, i32 %start, i32 undef, float %precise, float undef, float undef, float undef, i8 1, i32 4)
  %old = atomicrmw add ptr addrspace(3) @shared, i32 1 seq_cst
  ret void
}

; CHECK-LABEL: define void @Clear() #[[#CLEAR:]]
; CHECK: call target("dx.RawBuffer", [12 x i8], 1, 0) @llvm.dx.resource.handlefromimplicitbinding{{.*}}(i32 1, i32 0, i32 1, i32 0,
define void @Clear() {
  %variable = load %Handle, ptr @unbound
  %handle = call %Handle @dx.op.createHandleForLib.Handle(i32 160, %Handle %variable)
  call void @dx.op.rawBufferStore.f32(i32 140, %Handle %handle, i32 0, i32 8, float 0.0, float undef, float undef, float undef, i8 1, i32 4)
  ret void
}

; CHECK: declare void @exported()
define void @exported() {
  call void @dx.op.discard(i32 82, i1 true)
  ret void
}

; CHECK: attributes #[[#SCALE]] = {{.*}} "denormal-fp-math-f32"="ieee" {{.*}}"hlsl.numthreads"="8,4,1" "hlsl.shader"="compute" "hlsl.wavesize"="16,0,0"
; CHECK: attributes #[[#CLEAR]] = {{.*}} "denormal-fp-math-f32"="preserve-sign" "hlsl.numthreads"="1,1,1"
; CHECK: !gen.coherent = !{[[NAME:![0-9]+]]}
; CHECK: [[NAME]] = !{!"Bytes"}

declare %Handle @dx.op.createHandleForLib.Buffer(i32, %Buffer)
declare %Handle @dx.op.createHandleForLib.Handle(i32, %Handle)
declare i32 @dx.op.threadId.i32(i32, i32)
declare %Result @dx.op.rawBufferLoad.f32(i32, %Handle, i32, i32, i8, i32)
declare void @dx.op.rawBufferStore.f32(i32, %Handle, i32, i32, float, float, float, float, i8, i32)
declare void @dx.op.discard(i32, i1)

!dx.shaderModel = !{!0}
!dx.resources = !{!1}
!dx.entryPoints = !{!4, !5, !6}
!0 = !{!"lib", i32 6, i32 5}
!1 = !{null, !{!2, !3}, null, null}
!2 = !{i32 0, ptr @bytes, !"Bytes", i32 1, i32 2, i32 6, i32 11, i1 true, i1 false, i1 false, null}
!3 = !{i32 1, ptr @unbound, !"Unbound", i32 -1, i32 -1, i32 1, i32 12, i1 false, i1 false, i1 false, !{i32 1, i32 12}}
!4 = !{null, !"", null, !1, null}
!5 = !{ptr @"\01?Scale@@YAXXZ", !"\01?Scale@@YAXXZ", null, null, !{i32 8, i32 5, i32 4, !{i32 8, i32 4, i32 1}, i32 11, !{i32 16}}}
!6 = !{ptr @Clear, !"Clear", null, null, !{i32 8, i32 5, i32 4, !{i32 1, i32 1, i32 1}}}
