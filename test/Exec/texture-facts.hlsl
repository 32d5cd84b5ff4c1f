// RUN: echo 'kernels: {main: {In: {constant: [1, 2, 3, 4]}, Out: {width: 8}}}' > %t.yaml
// RUN: gen-dxc -T cs_6_5 -mllvm -verify-machineinstrs -mllvm -gen-texture-facts=%t.yaml -Fo %t.zebin %s
// RUN: gen-mc -disassemble %t.zebin | FileCheck %s --implicit-check-not=buffer_size --implicit-check-not=send.smpl
// RUN: %exec %s --binary %t.zebin

// A shader's read of a constant buffer still gives zero past the end.

/* HOST
texel = np.array([1, 2, 3, 4], f32)
rgba = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
out = garbage(f32, (8, 4))
run("main", 8, 8, image("1d_buffer", rgba, (5,), np.tile(texel, (5, 1))), out)
expect(out, np.where(np.arange(8)[:, None] < 5, 8 * texel, f32(0)))
*/

Buffer<float4> In : register(t0);
RWStructuredBuffer<float4> Out : register(u0);

// CHECK: //.kernel main
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint count, stride;
  Out.GetDimensions(count, stride);
  Out[id.x] = In[id.x] * (float)count;
}
