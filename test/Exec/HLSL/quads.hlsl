// A quad is four threads in a row, or a square if the group divides into those.

// RUN: %exec %s '--options=-DX=8 -DY=1 -DZ=1' '--options=-DX=6 -DY=4 -DZ=2' \
// RUN:   '--options=-DX=8 -DY=8 -DZ=1 -spirv -Od'

StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u1);
RWStructuredBuffer<uint> Size : register(u2);

[numthreads(X, Y, Z)]
void main(uint3 Id : SV_DispatchThreadID, uint3 Local : SV_GroupThreadID, uint I : SV_GroupIndex) {
  Size[0] = X, Size[1] = Y, Size[2] = Z;
  float V = In[(Id.z * Y + Local.y) * X + Id.x];
  uint At = 11 * I;
  Out[At++] = QuadReadAcrossX(V);
  Out[At++] = QuadReadAcrossY(double2(0, V)).y;
  Out[At++] = QuadReadAcrossDiagonal((int)V);
  Out[At++] = QuadReadLaneAt(V, 2);
  Out[At++] = QuadAny(V > 90);
  Out[At++] = QuadAll(V > 10);
  Out[At++] = ddx(V);
  Out[At++] = ddy_coarse(V);
  Out[At++] = ddx_fine(V);
  Out[At++] = ddy_fine(V);
  Out[At++] = fwidth(V);
}

/* HOST
v, out, size = random(i32, 64, 0, 100).astype(f32), garbage(f32, (64, 11)), np.zeros(3, u32)
group = cl.Kernel(build(), "main").get_work_group_info(
    cl.kernel_work_group_info.COMPILE_WORK_GROUP_SIZE, context.devices[0])
run("main", group, group, v, out, size)
expect(size, group)
down = 2 if size[1] == 1 else int(size[0])
for i in range(size.prod()):
    corner = i % 2 + i // down % 2 * 2
    first = i - corner % 2 - corner // 2 * down
    q = v[first + np.array([0, 1, down, down + 1])]
    expect(out[i], [q[corner ^ 1], q[corner ^ 2], q[corner ^ 3], q[2], any(q > 90), all(q > 10),
                    q[1] - q[0], q[2] - q[0], q[corner | 1] - q[corner & 2],
                    q[corner | 2] - q[corner & 1], abs(q[1] - q[0]) + abs(q[2] - q[0])])
*/
