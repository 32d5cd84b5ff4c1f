// Depth images, and writes to one mip level. Intel's binaries give the same.
// RUN: %exec %s --variants
// RUN: %if intel-tools %{ %exec %s --intel --flags=-cl-std=CL3.0 %}

#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable
#pragma OPENCL EXTENSION cl_khr_mipmap_image_writes : enable

constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
constant sampler_t nearest = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void blend(write_only image2d_depth_t out, read_only image2d_depth_t in, read_only image2d_array_depth_t layers) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float between = read_imagef(in, linear, convert_float2(at) + (float2)(1, 0.5f));
  write_imagef(out, at, between + read_imagef(layers, (int4)(at, get_image_array_size(layers) - 1, 0)));
}

kernel void write_level(write_only image2d_t out, int level) {
  write_imagef(out, (int2)(get_global_id(0), 1), level, (float4)(10 * level + get_global_id(0)));
}

kernel void read_level(global float *out, read_only image2d_t in, float level) {
  out[get_global_id(0)] = read_imagef(in, nearest, (float2)((get_global_id(0) + 0.5f) / 4, 0.75f), level).x;
}

/* HOST
def depth(kind): return cl.ImageFormat(0x10BD, kind)
texels, layers, got = random(f32, (4, 8)), random(u16, (3, 4, 8)), garbage(f32, (4, 8))
out = image("2d", depth(cl.channel_type.FLOAT), (8, 4))
run("blend", (8, 4), None, out, image("2d", depth(cl.channel_type.FLOAT), (8, 4), texels),
    image("2d_array", depth(cl.channel_type.UNORM_INT16), (8, 4, 3), layers))
cl.enqueue_copy(queue, got, out, origin=(0, 0), region=(8, 4))
expect(got, (texels + texels[:, [*range(1, 8), 7]]) / 2 + layers[2] / 65535, atol=1e-6)

pyramid, got = image("2d", cl.ImageFormat(cl.channel_order.R, cl.channel_type.FLOAT), (8, 4), levels=3), garbage(f32, 4)
for level in 1, 0:
    run("write_level", 4, 4, pyramid, i32(level))
run("read_level", 4, 4, got, pyramid, f32(1))
expect(got, [10, 11, 12, 13])
*/
