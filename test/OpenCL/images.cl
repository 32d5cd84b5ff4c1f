// Channel orders, borders, layers and mip levels, against the specification's formulas.
// RUN: %exec %s --flags=-cl-std=CL3.0
// RUN: %if intel-tools %{ %exec %s --flags=-cl-std=CL3.0 --intel %}

/* HOST
ORDER, MODE, FILTER = cl.channel_order, cl.addressing_mode, cl.filter_mode
DEPTH = 0x10BD
def floats(order):
    return cl.ImageFormat(order, cl.channel_type.FLOAT)
def sample(kernel, source, sampler, coords):
    data = f32(coords)
    run(kernel, len(data), None, data, source, sampler)
    return data

border = cl.Sampler(context, False, MODE.CLAMP, FILTER.NEAREST)
for order, stored, inside, outside in [(ORDER.R, [2], [2, 0, 0, 1], [0, 0, 0, 1]),
                                       (ORDER.RG, [2, 3], [2, 3, 0, 1], [0, 0, 0, 1]),
                                       (ORDER.A, [2], [0, 0, 0, 2], [0, 0, 0, 0]),
                                       (ORDER.LUMINANCE, [2], [2, 2, 2, 1], [0, 0, 0, 1]),
                                       (ORDER.INTENSITY, [2], [2, 2, 2, 2], [0, 0, 0, 0])]:
    source = image("2d", floats(order), (1, 1), f32(stored))
    got = sample("at_level", source, border, [[0.5, 0.5, 0, 0], [1.5, 0.5, 0, 0], [0.5, -0.5, 0, 0]])
    expect(got, [inside, outside, outside], what=order)

# Only images of two dimensions can hold depths.
for kind in ("1D", "1D_ARRAY", "1D_BUFFER", "2D", "2D_ARRAY", "3D"):
    listed = cl.get_supported_image_formats(context, cl.mem_flags.READ_ONLY, getattr(cl.mem_object_type, "IMAGE" + kind))
    expect(any(format.channel_order == DEPTH for format in listed), "2D" in kind, what=kind)
for shape, code in [((2,), "IMAGE_FORMAT_NOT_SUPPORTED"), ((2, 2), "SUCCESS"), ((2, 2, 2), "IMAGE_FORMAT_NOT_SUPPORTED")]:
    expect_error(code, cl.Image, context, cl.mem_flags.READ_WRITE, floats(DEPTH), shape)

pairs = image("2d", cl.ImageFormat(ORDER.RG, cl.channel_type.SIGNED_INT8), (2, 1))
run("store_pairs", 2, None, pairs)
got = np.empty(4, i8)
cl.enqueue_copy(queue, got, pairs, origin=(0, 0), region=(2, 1))
expect(got, [0, -5, 127, -128])

# A layer is rounded to even and clamped, and is neither scaled nor filtered.
layers = image("2d_array", floats(ORDER.R), (2, 1, 3), f32([0, 4, 10, 14, 20, 24]))
smooth = cl.Sampler(context, True, MODE.REPEAT, FILTER.LINEAR)
got = sample("at_layer", layers, smooth, [[1.5, 0.5, z, 0] for z in (-1, 0.5, 0.75, 1.5, 9)])
expect(got[:, 0], [2, 2, 12, 22, 22])

# A mirror loses no bit of a negative coordinate. Large neighbours would show one in a weight.
texels = f32([1, 1e30] * 6)
mirror = cl.Sampler(context, True, MODE.MIRRORED_REPEAT, FILTER.LINEAR)
centres = (f32(range(12)) + 0.5) / 12
s = np.concatenate([centres, np.nextafter(centres, f32(1)), np.nextafter(centres, f32(0))])
want = np.interp(s * f32(12), np.arange(12) + 0.5, texels)
for sign in (1, -1):
    got = sample("at_level", image("2d", floats(ORDER.R), (12, 1), texels), mirror, [[sign * x, 0.5, 0, 0] for x in s])
    expect(got[:, 0], want, rtol=1e-6, what=sign)

chain = image("2d", floats(ORDER.R), (4, 2), levels=3)
for level, texels in enumerate([np.arange(8), [10, 20], [40]]):
    cl.enqueue_copy(queue, chain, f32(texels), origin=(0, 0, level), region=(4 >> level, max(2 >> level, 1)))
MIP_FILTER_MODE = 0x1155
coords = [[0.8, 0.8, lod, 0] for lod in (-1, 0.25, 1, 1.75, 7)]
for mip_filter, want in [(FILTER.NEAREST, [7, 7, 20, 40, 40]), (FILTER.LINEAR, [7, 10.25, 20, 35, 40])]:
    sampler = cl.Sampler(context, [MIP_FILTER_MODE, mip_filter])
    expect(sample("at_level", chain, sampler, coords)[:, 0], want)

out = garbage(i32, 8)
run("query", 1, 1, out, chain, layers, image("1d_array", floats(ORDER.RG), (5, 6)))
expect(out, [4, 2, 3, 3, 5, 6, ORDER.RG, cl.channel_type.FLOAT])
*/

#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable

kernel void at_level(global float4 *data, read_only image2d_t image, sampler_t sampler) {
  float4 at = data[get_global_id(0)];
  data[get_global_id(0)] = read_imagef(image, sampler, at.xy, at.z);
}

kernel void at_layer(global float4 *data, read_only image2d_array_t image, sampler_t sampler) {
  data[get_global_id(0)] = read_imagef(image, sampler, data[get_global_id(0)]);
}

kernel void store_pairs(write_only image2d_t image) {
  int x = get_global_id(0);
  write_imagei(image, (int2)(x, 0), (int4)(200 * x, -5 - 200 * x, 1, 1));
}

kernel void query(global int8 *out, read_only image2d_t a, read_only image2d_array_t b,
                  read_only image1d_array_t c) {
  *out = (int8)(get_image_dim(a), get_image_num_mip_levels(a), get_image_array_size(b),
                get_image_width(c), get_image_array_size(c), get_image_channel_order(c),
                get_image_channel_data_type(c));
}
