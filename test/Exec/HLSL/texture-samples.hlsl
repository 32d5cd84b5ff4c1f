// RUN: env PYTHONPATH=%S/../Inputs %exec %s

// Samples and gathers of each shape, through samplers of each kind. Every lane
// has coordinates, a level and an offset of its own.

/* HOST
from textures import *

N = 32
SHAPES = {"Texture1D": (8, 1, 1), "Texture1DArray": (5, 1, 3), "Texture2D": (7, 4, 1), "Texture2DArray": (4, 6, 3),
          "Texture3D": (4, 3, 5), "TextureCube": (4, 4, 6), "TextureCubeArray": (5, 5, 12)}
SAMPLERS = [{"Address": "Repeat", "MipFilter": "Linear"},
            {"Address": "Border", "MinFilter": "Nearest", "MipLODBias": 0.5},
            {"Address": "Mirror", "MagFilter": "Nearest", "MipFilter": "Linear", "MaxLOD": 1.25},
            {"Address": "MirrorOnce", "MinLOD": 0.75},
            {"Address": "Clamp"}]
functions = list(PASSES)
for kind, size in SHAPES.items():
    texture = Texture(kind, size, 3, fill=lambda shape: random(i32, shape, 0, 8).astype(f32))
    dimensions = 3 if texture.is_cube else texture.dimensions
    binary = compile_shader(__file__, f"-DTEXTURE={kind}", f"-DDIMENSIONS={dimensions}",
                            f"-DCOORDS={dimensions + ('Array' in kind)}", f"-DCUBE={int(texture.is_cube)}")
    for keys in SAMPLERS:
        functions.append(functions.pop(0))
        plain, comparing = Sampler(**keys), Sampler(ComparisonOp=functions[0], **keys)
        cases = random(f32, (N, 5, 4), -1.5, 2.5)
        if texture.is_cube:
            cases[::2, 0, :3] = np.sign(cases[::2, 0, :3] - 0.5) * random(f32, (N // 2, 3), 0.7, 1)
        cases[:, 1:3] *= 0.2
        cases[:, 3] = random(i32, (N, 4), -8, 8) * (not texture.is_cube)
        cases[:, 4, 1] = random(i32, N, 0, 8)
        cases[:, 4, 2] = np.minimum(cases[:, 4, 2], plain["MaxLOD"])
        out = garbage(f32, (N, 9, 4))
        dispatch(binary, t0=texture, t1=cases, s0=plain, s1=comparing, u0=out)

        for got, (at, dx, dy, offset, (level, reference, finest, _)) in zip(out, cases):
            fixed = (0, 0, 0) if texture.is_cube else (-2, 1, 3)
            slope = texture.level_of(at, dx, dy)
            want = [texture.sample(plain, at, 0, fixed), texture.sample(plain, at, level, offset),
                    texture.sample(plain, at, slope), texture.sample(plain, at, slope, fixed, finest=finest)]
            if kind != "Texture3D":
                want.append([texture.sample(comparing, at, 0, fixed, reference)[0],
                             texture.sample(comparing, at, level, offset, reference)[0],
                             texture.sample(comparing, at, slope, reference=reference)[0], 0])
            if texture.dimensions == 2:
                want += [texture.gather(plain, at, 0, fixed), texture.gather(plain, at, 3, 4 * offset),
                         texture.gather(comparing, at, 1, fixed, reference)]
            if kind.startswith("Texture2D"):
                offsets = [offset, (9, -20), (0, 0), (1, -1)]
                want.append([texture.gather(plain, at, 2, o)[n] for n, o in enumerate(offsets)])
            expect(got[:len(want)], np.array(want), atol=1e-3, what=f"{kind} {comparing.keys}")
*/

#if CUBE
#define OFFSET(X)
#else
#define OFFSET(X) , (vector<int, DIMENSIONS>)(X)
#endif
#define FIXED OFFSET(int3(-2, 1, 3))

struct Case {
  float4 at, dx, dy, offset;
  float level, reference, finest, unused;
};

TEXTURE Image : register(t0);
StructuredBuffer<Case> Cases : register(t1);
SamplerState Plain : register(s0);
SamplerComparisonState Comparing : register(s1);
RWStructuredBuffer<float4> Out : register(u0);

[numthreads(32, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Case c = Cases[i];
  vector<float, COORDS> at = (vector<float, COORDS>)c.at;
  vector<float, DIMENSIONS> dx = (vector<float, DIMENSIONS>)c.dx, dy = (vector<float, DIMENSIONS>)c.dy;
  uint next = 9 * i;
  Out[next++] = Image.SampleLevel(Plain, at, 0 FIXED);
  Out[next++] = Image.SampleLevel(Plain, at, c.level OFFSET(c.offset));
  Out[next++] = Image.SampleGrad(Plain, at, dx, dy);
  Out[next++] = Image.SampleGrad(Plain, at, dx, dy FIXED, c.finest);
#if CUBE || DIMENSIONS < 3
  Out[next++] = float4(Image.SampleCmpLevelZero(Comparing, at, c.reference FIXED),
                       Image.SampleCmpLevel(Comparing, at, c.reference, c.level OFFSET(c.offset)),
                       Image.SampleCmpGrad(Comparing, at, c.reference, dx, dy), 0);
#endif
#if CUBE || DIMENSIONS == 2
  Out[next++] = Image.Gather(Plain, at FIXED);
  Out[next++] = Image.GatherAlpha(Plain, at OFFSET(4 * c.offset));
  Out[next++] = Image.GatherCmpGreen(Comparing, at, c.reference FIXED);
#endif
#if DIMENSIONS == 2
  Out[next++] = Image.GatherBlue(Plain, at, c.offset.xy, int2(9, -20), 0, int2(1, -1));
#endif
}
