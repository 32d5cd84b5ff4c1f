// Level 0 of an integer image is loaded, not sampled, where the sampler has a border.
// RUN: %exec %s -d bmg,ptl --options= --options=-O0
// RUN: %gen-clang -O2 -S %s -o - | FileCheck %s

constant sampler_t border = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

// CHECK-LABEL: .kernel fixed
// CHECK-NOT: sample_l
// CHECK: ld_lz
// CHECK-NOT: sample_l
kernel void fixed(global int4 *out, read_only image2d_array_t image, global const float4 *at) {
  out[get_global_id(0)] = read_imagei(image, border, at[get_global_id(0)]);
}

// CHECK-LABEL: .kernel given
// CHECK-DAG: ld_lz
// CHECK-DAG: sample_lz
kernel void given(global int4 *out, read_only image2d_array_t image, global const float4 *at,
                  sampler_t sampler) {
  int g = get_global_id(0);
  out[g] = g & 1 ? read_imagei(image, sampler, at[g]) : read_imagei(image, border, at[g]);
}

/* HOST
texels = random(i32, (3, 4, 8, 4))
layers = image("2d_array", cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.SIGNED_INT32),
               (8, 4, 3), texels)
at = random(f32, (64, 4), -0.5, 1.5) * f32([1, 1, 3, 0])
at[:4, 0] = -1e-9, 1e20, -1e20, 1

def model(x, y, layer, _, scales=True, has_border=True):
    x, y = np.floor([8 * x, 4 * y] if scales else [x, y])
    if has_border and not (0 <= x < 8 and 0 <= y < 4):
        return [0] * 4
    return texels[int(np.clip(np.rint(layer), 0, 2)), int(np.clip(y, 0, 3)), int(np.clip(x, 0, 7))]

out = garbage(i32, (64, 4))
run("fixed", 64, 64, out, layers, at)
expect(out, [model(*place) for place in at])
for scales in False, True:
    for mode in cl.addressing_mode.CLAMP, cl.addressing_mode.CLAMP_TO_EDGE:
        run("given", 64, 64, out, layers, at, cl.Sampler(context, scales, mode, cl.filter_mode.NEAREST))
        given = scales, mode == cl.addressing_mode.CLAMP
        expect(out, [model(*place, *(given if g & 1 else ())) for g, place in enumerate(at)])
*/
