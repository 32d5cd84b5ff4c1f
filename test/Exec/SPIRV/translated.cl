// What needs mending after the translator, and the image instructions.
// REQUIRES: intel-tools
// RUN: %exec %s --spirv --flags=-cl-std=CL2.0 --options= --options=-O0

kernel void twice(global int *p) { p[get_global_id(0)] *= 2; }

kernel void calls_kernel(global int *p) {
  twice(p);
  p[get_global_id(0)] += 1;
}

static float4 fetch(read_only image2d_array_t image, sampler_t sampler, float4 at) {
  return read_imagef(image, sampler, at);
}

kernel void images(read_only image2d_array_t image, global float4 *texel, global int *facts) {
  const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  texel[0] = fetch(image, nearest, (float4)(2.5f, 1.5f, 3, 0));
  texel[1] = read_imagef(image, (int4)(4, 2, 1, 0));
  facts[0] = get_image_width(image);
  facts[1] = get_image_height(image);
  facts[2] = get_image_array_size(image);
  facts[3] = get_image_channel_order(image) == CLK_RGBA;
  facts[4] = get_image_channel_data_type(image) == CLK_FLOAT;
}

/* HOST
x = np.arange(32, dtype=i32)
run("twice", 32, 32, x)
run("calls_kernel", 32, 32, x)
expect(x, 4 * np.arange(32) + 1)

texels, out, facts = random(f32, (4, 3, 5, 4)), garbage(f32, (2, 4)), garbage(i32, 5)
format = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
run("images", 1, 1, image("2d_array", format, (5, 3, 4), texels), out, facts)
expect(out, [texels[3, 1, 2], texels[1, 2, 4]])
expect(facts, [5, 3, 4, 1, 1])
*/
