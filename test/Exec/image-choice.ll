; RUN: %gen-llc -filetype=obj %s -o %t.zebin
; RUN: %exec %s --binary %t.zebin

; Lanes disagree about the image and the sampler, which OpenCL C cannot say.

; HOST: red = cl.ImageFormat(cl.channel_order.R, cl.channel_type.FLOAT)
; HOST: a, b = np.arange(1, 5, dtype=f32), np.arange(11, 15, dtype=f32)
; HOST: ins = [image("1d", red, (4,), x) for x in (a, b)]
; HOST: outs = [image("2d", red, (8, 1), np.full(8, -1, f32)) for _ in range(2)]
; HOST: run("choose", 8, 8, *ins, *outs)
; HOST: out = garbage(f32, (2, 8))
; HOST: for row, written in zip(out, outs):
; HOST:     cl.enqueue_copy(queue, row, written, origin=(0, 0), region=(8, 1))
; HOST: expect(out, np.array([[1, 12, 3, 14, -1, -1, -1, -1], [-1, -1, -1, -1, 0, 0, 4, 14]], f32))

target triple = "spir64-intel-bmg"

%in = type target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0)
%out = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1)

define spir_kernel void @choose(%in %a, %in %b, %out %low, %out %high) {
  %x = call i32 @llvm.gen.local.id(i32 0)
  %odd = trunc i32 %x to i1
  %image = select i1 %odd, %in %b, %in %a
  %last = icmp uge i32 %x, 6
  ; Clamp to the edge, or to the border.
  %bits = select i1 %last, i32 18, i32 20
  %sampler = call target("spirv.Sampler") @__translate_sampler_initializer(i32 %bits)
  %texel = call <4 x float> @_Z11read_imagef14ocl_image1d_ro11ocl_sampleri(%in %image, target("spirv.Sampler") %sampler, i32 %x)
  %at = insertelement <2 x i32> zeroinitializer, i32 %x, i32 0
  %first = icmp ult i32 %x, 4
  %target = select i1 %first, %out %low, %out %high
  call void @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f(%out %target, <2 x i32> %at, <4 x float> %texel)
  ret void
}

declare i32 @llvm.gen.local.id(i32)
declare target("spirv.Sampler") @__translate_sampler_initializer(i32)
declare <4 x float> @_Z11read_imagef14ocl_image1d_ro11ocl_sampleri(%in, target("spirv.Sampler"), i32)
declare void @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f(%out, <2 x i32>, <4 x float>)
