// RUN: env PYTHONPATH=%S/../Inputs %exec %s

// Facts change no result, even at a border, and leave no message.

/* HOST
import json
import subprocess
import tempfile
from textures import *

def compile_with(facts):
    with tempfile.NamedTemporaryFile("w") as file:
        print(json.dumps({"kernels": {"main": facts}}), file=file, flush=True)
        binary = compile_shader(__file__, "-mllvm", f"-gen-texture-facts={file.name}")
    listing = subprocess.run(["gen-mc", "-disassemble", "-"], input=binary, check=True,
                             stdout=subprocess.PIPE).stdout.decode()
    return binary, listing.count("send.smpl"), "image_width" in listing or "image_array_size" in listing

texel = [0.5, 0, 0, 1]
flat = {"constant": texel, "width": 6, "height": 4, "array_size": 3}
cubes = {"constant": texel, "width": 8, "height": 8, "array_size": 2, "mip_levels": 3}
plain, messages, has_sizes = compile_with({})
expect([messages > 8, has_sizes], True)
unsized, _, _ = compile_with({"Flat": {"constant": texel}, "Cubes": {"constant": texel}})
one_level, *left = compile_with({"Flat": flat | {"mip_levels": 1}, "Cubes": cubes})
expect(left, 0)
no_border, *left = compile_with({"Flat": flat | {"mip_levels": 3}, "Cubes": cubes, "Plain": {"border": False}})
expect(left, 0)

cases = random(f32, (32, 4), -0.3, 1.3)
for levels, channels, keys in [(1, 4, {"Address": "Border"}), (3, 1, {"Address": "Border"}),
                               (1, 1, {"Address": "Border", "MinFilter": "Nearest", "MagFilter": "Nearest"}),
                               (3, 4, {"Address": "Mirror"})]:
    def fill(shape):
        return np.broadcast_to(f32(texel[:channels]), shape)

    def results(binary):
        out = garbage(f32, (32, 9, 4))
        dispatch(binary, t0=Texture("Texture2DArray", (6, 4, 3), levels, channels, fill),
                 t1=Texture("TextureCubeArray", (8, 8, 12), 3, channels, fill), t2=cases, u0=out,
                 s0=Sampler(**keys), s1=Sampler(ComparisonOp="Less", **keys))
        return out

    want = results(plain)
    for binary in [unsized] + [one_level] * (levels == 1) + [no_border] * (keys["Address"] != "Border"):
        expect(results(binary), want, atol=1e-5, what=f"{levels} {channels} {keys}")
*/

Texture2DArray Flat : register(t0);
TextureCubeArray Cubes : register(t1);
StructuredBuffer<float4> Cases : register(t2);
SamplerState Plain : register(s0);
SamplerComparisonState Comparing : register(s1);
RWStructuredBuffer<float4> Out : register(u0);

[numthreads(32, 1, 1)]
void main(uint i : SV_GroupIndex) {
  float4 at = Cases[i], size;
  uint next = 9 * i;
  Out[next++] = Flat.SampleLevel(Plain, at.xyz, 2 * at.w, int2(1, 0));
  Out[next++] = Flat.GatherRed(Plain, at.xyz, int2(0, -1));
  Out[next++] = Flat.GatherAlpha(Plain, at.xyz, int2(i % 3, 0));
  Out[next++] = Flat.Load(int4(at.xyz * 5, i % 4));
  Out[next++] = Cubes.SampleLevel(Plain, at - 0.5, at.w);
  Out[next++] = Cubes.Gather(Plain, at - 0.5);
  Out[next++] = float4(Flat.SampleCmpLevelZero(Comparing, at.xyz, at.w),
                       Cubes.SampleCmpLevelZero(Comparing, at - 0.5, at.w), 0, 0);
  Flat.GetDimensions(i % 4, size.x, size.y, size.z, size.w);
  Out[next++] = size;
  Cubes.GetDimensions(i % 4, size.x, size.y, size.z, size.w);
  Out[next++] = size;
}
