// RUN: echo 'kernels: {blur: {in: {width: 8, height: 4, constant: [0.25, 0.5, 0.75, 1]}}}' > %t.yaml
// RUN: %gen-clang -O2 -S -mllvm -gen-texture-facts=%t.yaml %s -o %t.s
// RUN: FileCheck %s --implicit-check-not=send.smpl --implicit-check-not=image_width < %t.s
// RUN: gen-mc %t.s -o %t.zebin
// RUN: %exec %s --binary %t.zebin
// RUN: %exec %s

// On an image that has these properties, the specialised kernel gives the same result.

/* HOST
texel = np.array([0.25, 0.5, 0.75, 1], f32)
rgba = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
out = garbage(f32, (16, 4))
run("blur", 16, 16, out, image("2d", rgba, (8, 4), np.tile(texel, (4, 8, 1))))
expect(out, np.tile(4 * texel + 8, (16, 1)))
*/

constant sampler_t bilinear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// CHECK: //.kernel blur
kernel void blur(global float4 *out, read_only image2d_t in) {
  float4 sum = get_image_width(in);
  for (int y = 0; y < get_image_height(in); ++y)
    sum += read_imagef(in, bilinear, (float2)(get_global_id(0), y));
  out[get_global_id(0)] = sum;
}
