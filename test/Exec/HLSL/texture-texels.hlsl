// RUN: env PYTHONPATH=%S/../Inputs %exec %s

// Loads, stores and sizes of each shape, inside and outside the texture.

/* HOST
from textures import *

SHAPES = {"Texture1D": (8, 1, 1), "Texture1DArray": (5, 1, 3), "Texture2D": (7, 4, 1),
          "Texture2DArray": (4, 6, 3), "Texture3D": (4, 3, 5)}
FORMS = ["", "-Od", "-spirv", "-spirv -Od", "-mllvm -gen-simd-width=16"]
for (kind, size), form in zip(SHAPES.items(), FORMS):
    def fill(shape):
        return random(i32, shape, -99, 99)

    source = Texture(kind, size, 3, channels=2, fill=fill)
    target = Texture("RW" + kind, size, channels=2, fill=fill)
    dimensions, is_array = source.dimensions, "Array" in kind
    axes = list(range(dimensions)) + [2] * is_array
    binary = compile_shader(__file__, *form.split(), f"-DTEXTURE={kind}", f"-DRW=RW{kind}",
                            f"-DDIMENSIONS={dimensions}", f"-DCOORDS={len(axes)}")
    # No two lanes write one texel.
    places = [p for p in np.ndindex(*(size[a] + 2 for a in axes))]
    cases = np.full((32, 4), 1 << 20, i32)
    chosen = rng.permutation(places)[:32] - 1
    cases[:len(chosen), :len(axes)] = chosen
    cases[:, 3] = random(i32, 32, -1, 4)
    want_target = target.levels[0].copy()
    before = Texture(kind, size, channels=2, fill=lambda _: target.levels[0].copy())
    out = garbage(i32, (32, 6, 4))
    dispatch(binary, t0=source, t1=cases, u2=target, u3=out)

    for got, (*given, level) in zip(out, cases):
        at = np.zeros(3, int)
        at[axes] = given[:len(axes)]
        offset = np.array([-1, 2, 1]) * (np.arange(3) < dimensions)
        is_inside = all(0 <= at) and all(at < size)
        written = before.load(at)[:2] * 2 + [0, 7]
        if is_inside:
            want_target[at[2], at[1], at[0]] = written
        expect(got[0], source.load(at), what=kind)
        expect(got[1], source.load(at + offset, level), what=kind)
        expect(got[2], source.load(at, level), what=kind)
        expect(got[3], [*before.load(at)[:2], *written * is_inside], what=kind)
        extent = np.array(source.extent(max(level, 0)))[axes] * (0 <= level < 3)
        expect(got[4], [*[*extent, 0, 0][:3], 3], what=kind)
        expect(got[5, :len(axes)], np.array(size)[axes], what=kind)
    expect(target.levels[0], want_target, what=kind)
*/

#if COORDS == 1
#define SIZES(V) V.x
#elif COORDS == 2
#define SIZES(V) V.x, V.y
#else
#define SIZES(V) V.x, V.y, V.z
#endif
typedef vector<int, COORDS> Place;

TEXTURE<int4> Source : register(t0);
StructuredBuffer<int4> Cases : register(t1);
RW<int2> Target : register(u2);
RWStructuredBuffer<int4> Out : register(u3);

int4 update(RW<int2> image, Place at) {
  int2 before = image.Load(at);
  image[at] *= 2;
  image[at].y += 7;
  return int4(before, image[at]);
}

[numthreads(32, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Place at = (Place)Cases[i];
  int level = Cases[i].w;
  Out[6 * i] = Source[at];
  Out[6 * i + 1] = Source.Load(vector<int, COORDS + 1>(at, level), (vector<int, DIMENSIONS>)int3(-1, 2, 1));
  Out[6 * i + 2] = Source.mips[level][at];
  Out[6 * i + 3] = update(Target, at);
  uint4 whole = 0;
  Source.GetDimensions(level, SIZES(whole), whole.w);
  Out[6 * i + 4] = whole;
  float4 real = 0;
  Target.GetDimensions(SIZES(real));
  Out[6 * i + 5] = real;
}
