// RUN: env PYTHONPATH=%S/../Inputs %exec %s
// The fork hands IR to llc, whose verifier rejects a phi of handles.
// XFAIL: fork

// Lanes choose textures and samplers by an index, by a condition and through
// variables. An element past the end of an array reads as zero.

/* HOST
from textures import *

def create(kind, size, count, dtype=f32, low=0, high=8):
    return [Texture(kind, size, channels=1, fill=lambda shape: random(i32, shape, low, high).astype(dtype))
            for _ in range(count)]

for form in ["", "-Od", "-spirv"]:
    flat, cubes = create("Texture2D", (4, 4, 1), 3), create("TextureCube", (2, 2, 6), 2)
    other, = create("Texture2D", (3, 5, 1), 1)
    targets = create("RWTexture2D", (16, 1, 1), 2, u8)
    signed, = create("RWTexture1D", (16, 1, 1), 1, i8)
    samplers = [Sampler(Address="Repeat"), Sampler(MagFilter="Nearest")]
    # gen-run can bind an array of samplers only by registers.
    choice = "(i & 1 ? Second : First)" if form == "-spirv" else "Samplers[i & 1]"
    names = ["s12", "s13"] if form == "-spirv" else ["s10", "s11"]
    cases, out = random(f32, (16, 4), -1, 1.5), garbage(f32, (16, 4))
    want_targets = [t.levels[0].copy() for t in targets]
    dispatch(compile_shader(__file__, *form.split(), f"-DSAMPLER={choice}"), t0=flat, t3=other, t4=cubes,
             t6=cases, u7=targets, u9=signed, u14=out, **dict(zip(names, samplers)))
    for i, at in enumerate(cases):
        sampler = samplers[i & 1]
        chosen = other if i % 3 else flat[1]
        byte = np.rint(np.clip(at[0], 0, 1) * 255)
        if i % 3 < 2:
            want_targets[i % 3][0, 0, i] = byte
        expect(out[i], [flat[i % 4].sample(sampler, at, 0)[0] if i % 4 < 3 else 0,
                        chosen.sample(sampler, at, 0)[0] + chosen.size[1],
                        cubes[i // 8].sample(sampler, at, 0)[0],
                        byte / 255 * (i % 3 < 2)], atol=1e-4, what=f"{form} lane {i}")
    expect([t.levels[0] for t in targets], want_targets)
    expect(signed.levels[0].ravel(), np.rint(np.clip(cases[:, 1], -1, 1) * 127))
*/

Texture2D<float> Flat[3] : register(t0);
Texture2D<float> Other : register(t3);
TextureCube<float> Cubes[2] : register(t4);
StructuredBuffer<float4> Cases : register(t6);
RWTexture2D<unorm float> Targets[2] : register(u7);
RWTexture1D<snorm float> Signed : register(u9);
SamplerState Samplers[2] : register(s10);
SamplerState First : register(s12);
SamplerState Second : register(s13);
RWStructuredBuffer<float4> Out : register(u14);

struct Material {
  Texture2D<float> image;
  SamplerState state;
};

float shade(const Material material, float2 at) {
  uint width, height;
  material.image.GetDimensions(width, height);
  return material.image.SampleLevel(material.state, at, 0) + height;
}

[numthreads(16, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float4 at = Cases[i];
  Material material;
  material.state = SAMPLER;
  if (i % 3)
    material.image = Other;
  else
    material.image = Flat[1];
  // What is read back has passed through the format.
  Targets[NonUniformResourceIndex(i % 3)][uint2(i, 0)] = at.x;
  Signed[i] = at.y;
  Out[i] = float4(Flat[NonUniformResourceIndex(i % 4)].SampleLevel(SAMPLER, at.xy, 0),
                  shade(material, at.xy), Cubes[i / 8].SampleLevel(SAMPLER, at.xyz, 0),
                  Targets[i % 3][uint2(i, 0)]);
}
