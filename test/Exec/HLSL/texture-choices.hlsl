// RUN: env PYTHONPATH=%S/../Inputs %exec %s

// The optimiser merges stores to unlike resources, and samples that differ in
// their offsets and channels. A coordinate on a boundary takes the texel after
// it, even in a mirror.

/* HOST
from textures import *

def create(kind, size, channels=1):
    return Texture(kind, size, channels=channels, fill=lambda shape: random(i32, shape, 0, 99).astype(f32))

for form in ["", "-spirv"]:
    source, mirror = create("Texture2D", (4, 4, 1), 2), Sampler(Address="Mirror", MagFilter="Nearest")
    targets = [create("RWTexture2D", (32, 2, 1)), create("RWTexture3D", (2, 2, 32))]
    plain, out = random(f32, 32), garbage(f32, (32, 4))
    want = [t.levels[0].copy() for t in targets] + [plain.copy()]
    dispatch(compile_shader(__file__, *form.split()), t0=source, s1=mirror, u2=targets[0], u3=targets[1],
             u4=plain, u5=out)
    for i in range(32):
        at = np.array([i / 4 - 4, 0.375, 0, 0])
        total = sum(source.sample(mirror, at, 0, (n - 2, i % 2))[0] for n in range(i % 5))
        want[i % 3][[(0, 1, i), (i, 0, 1), i][i % 3]] = total
        expect(out[i], source.gather(mirror, at, i & 1, (i & 1, 0)))
    for got, wanted in zip([targets[0].levels[0], targets[1].levels[0], plain], want):
        expect(got, wanted)
*/

Texture2D<float2> Source : register(t0);
SamplerState Mirror : register(s1);
RWTexture2D<float> Plane : register(u2);
RWTexture3D<float> Volume : register(u3);
RWStructuredBuffer<float> Plain : register(u4);
RWStructuredBuffer<float4> Out : register(u5);

[numthreads(32, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float2 at = float2(i / 4.0 - 4, 0.375);
  float total = 0;
  [loop] for (int n = 0; n < i % 5; ++n)
    total += Source.SampleLevel(Mirror, at, 0, int2(n - 2, i % 2)).x;
  if (i % 3 == 0)
    Plane[uint2(i, 1)] = total;
  else if (i % 3 == 1)
    Volume[uint3(1, 0, i)] = total;
  else
    Plain[i] = total;
  if (i & 1)
    Out[i] = Source.GatherGreen(Mirror, at, int2(1, 0));
  else
    Out[i] = Source.GatherRed(Mirror, at);
}
