// RUN: %exec %s -d bmg,ptl --flags=-cl-std=CL3.0 --variants

/* HOST
rgba = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
a, b = random(f32, (4, 32, 4)), random(f32, (4, 8, 4))
first, second = image("2d", rgba, (32, 4), a), image("2d", rgba, (8, 4), b)
lane = np.arange(32)

out = garbage(f32, (32, 4))
run("choose", 32, 32, out, first, second)
x = np.where(lane & 2, np.minimum(lane, 7), lane)
chosen = np.array([b[1, x[i]] if x[i] < 8 else np.zeros(4) for i in lane], f32)
expect(out, np.where((lane & 1)[:, None], chosen + 8, a[1] + 32))

run("scatter", 32, 32, first, second)
run("gather", 32, 32, out, first, second)
expect(out[:8, 0], np.where(lane[:8] & 1, a[0, :8, 0] + 1, b[0, :8, 0] + 1))

mips = image("2d", rgba, (8, 8), levels=4)
for level, n in enumerate((8, 4, 2, 1)):
    cl.enqueue_copy(queue, mips, np.full((n, n, 4), n, f32), origin=(0, 0, level), region=(n, n))
sampler = cl.Sampler(context, True, cl.addressing_mode.CLAMP_TO_EDGE, cl.filter_mode.NEAREST)
out = garbage(f32, (4, 2))
run("gradients", 4, 4, out, mips, sampler)
expect(out, np.array([[8, 8], [4, 4], [2, 2], [1, 1]], f32))

out = garbage(f16, (32, 4))
run("halves", 32, 32, out, image("1d_buffer", rgba, (32,), a[2]))
expect(out, a[2].astype(f16))
*/

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable

constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

float4 read(read_only image2d_t image, int x) {
  float2 at = (float2)(x, 1);
  return (x & 2 ? read_imagef(image, edge, at) : read_imagef(image, border, at)) +
         (float)get_image_width(image);
}
kernel void choose(global float4 *out, read_only image2d_t a, read_only image2d_t b) {
  int x = get_global_id(0);
  out[x] = x & 1 ? read(b, x) : read(a, x);
}

kernel void scatter(read_write image2d_t a, read_write image2d_t b) {
  int2 at = (int2)(get_global_id(0), 0);
  if (at.x & 1)
    write_imagef(a, at, read_imagef(a, at) + 1);
  else
    write_imagef(b, at, read_imagef(b, at) + 1);
}
kernel void gather(global float4 *out, read_only image2d_t a, read_only image2d_t b) {
  int2 at = (int2)(get_global_id(0), 0);
  out[at.x] = at.x & 1 ? read_imagef(a, at) : read_imagef(b, at);
}

kernel void gradients(global float2 *out, read_only image2d_t image, sampler_t sampler) {
  int level = get_global_id(0);
  float2 step = (float2)(0, (1 << level) / 8.0f);
  out[level] = (float2)(read_imagef(image, sampler, (float2)0.5f, (float2)0, step).x,
                        gen_get_image_size(image, level).y);
}

kernel void halves(global half4 *out, read_only image1d_buffer_t image) {
  out[get_global_id(0)] = read_imageh(image, (int)get_global_id(0));
}
