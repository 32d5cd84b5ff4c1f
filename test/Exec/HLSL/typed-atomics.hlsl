// RUN: %exec %s %all-forms '--options=-mllvm -gen-simd-width=16'
// RUN: gen-dxc -T cs_6_6 -Fo - %s | gen-mc -disassemble - | FileCheck %s

/* HOST
def read(source, shape, dtype):
    texels = np.empty(shape, dtype)
    cl.enqueue_copy(queue, texels, source, origin=(0, 0, 0), region=(*shape[::-1], 1, 1)[:3])
    return texels

unsigned, signed = (cl.ImageFormat(cl.channel_order.R, getattr(cl.channel_type, name))
                    for name in ("UNSIGNED_INT32", "SIGNED_INT32"))
x = random(i32, 64)
got = np.array([0, 0, 0, ~0, 0, ~0, 5, 5], i32).view(u32)
words = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=got)
line = cl.Image(context, 0, unsigned, (8,), buffer=words)
plane = image("2d", signed, (2, 2), np.zeros(4, i32))
volumes = [image("3d", unsigned, (2, 2, 2), np.zeros(8, u32)) for _ in range(2)]
shared = image("2d", unsigned, (64, 1), np.zeros(64, u32))
out = garbage(u32, (64, 4))
run("main", 64, 64, x, line, plane, *volumes, shared, out)

bits = x.view(u32)
cl.enqueue_copy(queue, got, words)
expect(got[:6], [bits.sum(dtype=u32), np.bitwise_xor.reduce(bits), np.bitwise_or.reduce(bits & 0xF0F),
                 np.bitwise_and.reduce(bits | 0xF0F), bits.max(), bits.min()])
# The exchanges form one chain, and one comparison succeeds.
expect(np.sort([*out[:, 0], got[6]]), np.sort([5, *bits]))
expect(np.sort(out[:, 1]), [5] + [got[7]] * 63)
expect(got[7], 100 + np.argmin(out[:, 1]))
expect(read(plane, (2, 2), i32), [[0, x.min()], [x.max(), 0]])
# A third of the lanes name an element past the array.
for n, volume in enumerate(volumes):
    expect(read(volume, (2, 2, 2), u32).ravel(), np.bincount(np.arange(n, 64, 3) % 8))
expect(out[:, 2], 0)
expect(out[:, 3], bits[::-1])
*/

StructuredBuffer<int> In : register(t0);
RWBuffer<uint> Line : register(u1);
RWTexture2D<int> Plane : register(u2);
RWTexture3D<uint> Volumes[2] : register(u3);
globallycoherent RWTexture2D<uint> Shared : register(u5);
RWStructuredBuffer<uint4> Out : register(u6);

// CHECK: atomic_iadd.tgm
// CHECK: store_quad.tgm{{.*}}.uc.
// CHECK: load_quad.tgm{{.*}}.uc.
[numthreads(64, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint x = In[i];
  uint4 old;
  InterlockedAdd(Line[0], x);
  InterlockedXor(Line[1], x);
  InterlockedOr(Line[2], x & 0xF0F);
  InterlockedAnd(Line[3], x | 0xF0F);
  InterlockedMax(Line[4], x);
  InterlockedMin(Line[5], x);
  InterlockedExchange(Line[6], x, old.x);
  InterlockedCompareExchange(Line[7], 5, 100 + i, old.y);
  InterlockedMin(Plane[uint2(1, 0)], In[i]);
  InterlockedMax(Plane[uint2(0, 1)], In[i]);
  InterlockedAdd(Volumes[i % 3][uint3(i, i >> 1, i >> 2) & 1], 1);
  InterlockedAdd(Volumes[0][uint3(2, 0, 0)], 1, old.z);
  Shared[uint2(i, 0)] = x;
  DeviceMemoryBarrierWithGroupSync();
  old.w = Shared[uint2(63 - i, 0)];
  Out[i] = old;
}
