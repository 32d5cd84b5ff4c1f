; RUN: %gen-opt -passes=gen-lower-builtins -S %s | tee %t.ll | FileCheck %s --check-prefix=OPS
; RUN: %gen-opt -passes=gen-promote-resources %t.ll | %gen-opt -passes=gen-lower-images,instsimplify -S | FileCheck %s
; RUN: not %gen-opt -mtriple=spir64-intel-pvc -passes=gen-promote-resources -S %s 2>&1 | FileCheck %s --check-prefix=PVC
; RUN: %gen-opt -passes=gen-promote-resources,gen-lower-images -pass-remarks=gen-promote -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=WHY

; OPS: call i32 @gen.image.width.get_image_width.i32.image1000000(
; OPS: call <4 x float> @gen.image.read.read_imagef.v4f32.image1000000.sampler.v2f32(
; OPS: call void @gen.image.write.write_imagef.image1000001.v2i32.v4f32(
; WHY: image 'b' is in slot 1 of the binding table
; WHY: sampler 's' is in slot 0 of the sampler table
; WHY: an inline sampler is in slot 1 of the sampler table
; PVC: error: argument 'a' is an image or a sampler, and pvc has no sampler (in 'choose')

target triple = "spir64"

%in = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)
%out = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1)
%sampler = type target("spirv.Sampler")

; CHECK-LABEL: @choose(
; CHECK-SAME: "gen-slot"="0" %a, {{.*}} "gen-slot"="1" %b, {{.*}} "gen-slot"="0" %s, {{.*}} "gen-slot"="2" %w,
; CHECK-SAME: !gen.inline.samplers [[INLINE:![0-9]+]]
; CHECK-DAG: [[A:%.*]] = call i32 @llvm.gen.argument.i32(i32 [[#WIDTH:]], i32 0, i32 0)
; CHECK-DAG: [[B:%.*]] = call i32 @llvm.gen.argument.i32(i32 [[#WIDTH]], i32 1, i32 0)
; CHECK-DAG: select i1 %c, i32 [[A]], i32 [[B]]
; Only red is read, from whichever image it is, with the inline sampler.
; CHECK: call float @llvm.gen.image.sample{{.*}}, i32 0, i32 1, i32 24,
; CHECK: call float @llvm.gen.image.sample{{.*}}, i32 1, i32 1, i32 24,
; CHECK: phi float
; CHECK: call void @llvm.gen.image.store{{.*}}, i32 2, <4 x float>
; CHECK: [[INLINE]] = !{i32 1, i32 34}
define spir_kernel void @choose(%in %a, %in %b, %sampler %s, %out %w, i1 %c, <2 x float> %at) {
  %image = select i1 %c, %in %a, %in %b
  %linear = call %sampler @__translate_sampler_initializer(i32 34)
  %width = call i32 @_Z15get_image_width14ocl_image2d_ro(%in %image)
  %texel = call <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(%in %image, %sampler %linear, <2 x float> %at)
  %red = extractelement <4 x float> %texel, i32 0
  %colour = insertelement <4 x float> zeroinitializer, float %red, i32 1
  %coords = insertelement <2 x i32> zeroinitializer, i32 %width, i32 0
  call void @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f(%out %w, <2 x i32> %coords, <4 x float> %colour)
  ret void
}

declare %sampler @__translate_sampler_initializer(i32)
declare i32 @_Z15get_image_width14ocl_image2d_ro(%in)
declare <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(%in, %sampler, <2 x float>)
declare void @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f(%out, <2 x i32>, <4 x float>)
