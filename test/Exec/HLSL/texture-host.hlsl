// RUN: env PYTHONPATH=%S/../Inputs %exec %s -d bmg,ptl

// An OpenCL host binds a cube and a comparison sampler as the manual says.
// Sample takes its level from the threads of a quad.

/* HOST
import struct
from textures import *

def bind(texture, kind):
    red = cl.ImageFormat(cl.channel_order.R, cl.channel_type.FLOAT)
    size = texture.size if kind == "2d_array" else texture.size[:2]
    made = image(kind, red, size, levels=len(texture.levels))
    for level, texels in enumerate(texture.levels):
        origin = (0, 0, 0, level) if kind == "2d_array" else (0, 0, level)
        write_level(made, origin, texture.extent(level), texels)
    return made

def write_level(target, origin, region, texels):
    import ctypes
    write = ctypes.CDLL("libOpenCL.so.1").clEnqueueWriteImage
    write.argtypes = [ctypes.c_void_p] * 11
    expect(write(queue.int_ptr, target.int_ptr, 1, struct.pack("4N", *[*origin, 0][:4]),
                 struct.pack("3N", *region), 0, 0, texels.tobytes(), 0, None, None), 0)

def create(kind, size, levels):
    return Texture(kind, size, levels, channels=1, fill=lambda shape: random(f32, shape, 0, 1))

sky, depths = create("TextureCube", (4, 4, 6), 1), create("Texture2D", (16, 8, 1), 4)
smooth = cl.Sampler(context, True, cl.addressing_mode.REPEAT, cl.filter_mode.LINEAR)
shadow = cl.Sampler(context, True, cl.addressing_mode.CLAMP, cl.filter_mode.NEAREST)
MIN_MAG_LINEAR_MIP_POINT, NEVER, LESS_EQUAL = 0x14, 1, 4
states = [struct.pack("HHfff", MIN_MAG_LINEAR_MIP_POINT, f, 0, 0, 1000) for f in (NEVER, LESS_EQUAL)]
cases, out = random(f32, (4, 8, 4), -0.1, 0.5), garbage(f32, (4, 8, 6))
run("main", (8, 4), (8, 4), smooth, shadow, bind(sky, "2d_array"), bind(depths, "2d"), cases, out, *states)

plain, comparing = Sampler(Address="Repeat"), Sampler(Address="Border", ComparisonOp="LessEqual")
for y, x in np.ndindex(4, 8):
    at, corner = cases[y, x], cases[y & ~1, x & ~1]
    level = depths.level_of(at, cases[y & ~1, x | 1] - corner, cases[y | 1, x & ~1] - corner)
    expect(out[y, x], [sky.sample(plain, at - f32(0.2), 0)[0], depths.sample(comparing, at, 0, reference=at[3])[0],
                       depths.sample(plain, at, level)[0], depths.sample(plain, at, level - 1.5)[0],
                       np.clip(level, 0, 3), level], atol=1e-4)
*/

SamplerState Smooth : register(s0);
SamplerComparisonState Shadow : register(s1);
TextureCube<float> Sky : register(t0);
Texture2D<float> Depths : register(t1);
StructuredBuffer<float4> Cases : register(t2);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(8, 4, 1)]
void main(uint2 id : SV_GroupThreadID) {
  uint i = 8 * id.y + id.x;
  float4 at = Cases[i];
  Out[6 * i] = Sky.SampleLevel(Smooth, at.xyz - 0.2, 0);
  Out[6 * i + 1] = Depths.SampleCmpLevelZero(Shadow, at.xy, at.w);
  Out[6 * i + 2] = Depths.Sample(Smooth, at.xy);
  Out[6 * i + 3] = Depths.SampleBias(Smooth, at.xy, -1.5);
  Out[6 * i + 4] = Depths.CalculateLevelOfDetail(Smooth, at.xy);
  Out[6 * i + 5] = Depths.CalculateLevelOfDetailUnclamped(Smooth, at.xy);
}
