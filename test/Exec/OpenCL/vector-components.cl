// A store to some components of a vector leaves the others to other work-items.
// RUN: %exec %s --flags=-cl-std=CL2.0 --options= --options=-O0

kernel void pairs(global int2 *p) {
  int g = get_global_id(0);
  if (g % 2)
    p[g / 2].y = g;
  else
    p[g / 2].x = g;
}

kernel void indexed(global uchar16 *p, volatile global short3 *q) {
  int g = get_global_id(0);
  p[g / 16][g % 16] = g;
  q[g / 3][g % 3] = g;
}

void fill(double3 *p, int part, int g) {
  if (part)
    p->zx = (double2)(g, -g);
  else
    p->y += g;
}

kernel void swizzles(global float8 *out, global double3 *three) {
  local float8 shared[8];
  int g = get_global_id(0);
  local float8 *v = shared + g / 4;
  switch (g % 4) {
  case 0: v->even.lo = g; break;
  case 1: v->s31 = (float2)(g, -g); break;
  case 2: v->hi.xyz = g; break;
  case 3: v->s7 = g; break;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[g / 4] = *v;
  fill(three + g / 2, g % 2, g);
}

/* HOST
p = garbage(i32, 32)
run("pairs", 32, 32, p)
expect(p, np.arange(32))
p, q = garbage(u8, 48), garbage(i16, (16, 4))
run("indexed", 48, 48, p, q)
expect([p, q[:, :3].ravel()], np.arange(48))
out, three = garbage(f32, (8, 8)), np.ones((16, 4))
run("swizzles", 32, 32, out, three)
expect(out, [[g, -g - 1, g, g + 1, g + 2, g + 2, g + 2, g + 3] for g in range(0, 32, 4)])
expect(three[:, :3], [[-g - 1, g + 1, g + 1] for g in range(0, 32, 2)])
*/
