// The atomics that the hardware has and those that become loops, in every address space.
// RUN: %exec %s --flags=-cl-std=CL2.0 -d bmg,pvc --variants

void update(atomic_int *i, atomic_ulong *l, atomic_float *f, atomic_double *d, int x) {
  atomic_fetch_min(i, x);
  atomic_fetch_xor_explicit(i + 1, x, memory_order_acq_rel, memory_scope_work_group);
  int seen = atomic_load(i + 2);
  while (!atomic_compare_exchange_weak(i + 2, &seen, seen + 3))
    ;
  atomic_fetch_add_explicit(l, (ulong)x << 20, memory_order_relaxed);
  atomic_fetch_max(l + 1, (ulong)x);
  atomic_fetch_add(f, (float)x);
  atomic_fetch_max(f + 1, (float)x);
  atomic_fetch_sub(d, (double)x);
}

typedef struct {
  atomic_int i[4];
  atomic_ulong l[2];
  atomic_float f[2];
  atomic_double d;
} Cells;

kernel void c11(global Cells *out, global const int *in) {
  local Cells shared;
  size_t l = get_local_id(0);
  if (l < sizeof shared / 4)
    ((local int *)&shared)[l] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  Cells *p = l & 1 ? (Cells *)&shared : (Cells *)out;
  update(p->i, p->l, p->f, &p->d, in[l]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (l < sizeof shared / 4)
    ((global int *)(out + 1))[l] = ((local int *)&shared)[l];
}

kernel void legacy(global uint *counts, global uint *tickets, global float *last, global long *wide) {
  size_t g = get_global_id(0);
  tickets[g] = atomic_inc(counts);
  atomic_max(counts + 1, -(uint)g);
  atomic_add(counts + 3, atomic_cmpxchg(counts + 2, 0, 7) == 0);
  last[g + 1] = atomic_xchg(last, g + 1.0f);
  atom_min(wide, -(long)g << 33);
}

/* HOST
x = random(i32, 80, -1000, 1000)
out = np.zeros(2, [("i", i32, 4), ("l", u64, 2), ("f", f32, 2), ("d", f64)])
run("c11", 80, 80, out, x)
for got, v in zip(out, (x[::2], x[1::2])):
    expect(got["i"], [v.min(), np.bitwise_xor.reduce(v), 120, 0])
    expect(got["l"], np.array([(v.astype(u64) << u64(20)).sum(), v.astype(u64).max()], u64))
    expect([*got["f"], got["d"]], [v.sum(), v.max(), -v.sum()])

counts, tickets, last, wide = np.zeros(4, u32), garbage(u32, 96), np.zeros(97, f32), np.zeros(1, i64)
run("legacy", 96, 48, counts, tickets, last, wide)
expect(counts, [96, 2**32 - 1, 7, 1])
expect(np.sort(tickets), np.arange(96))
expect(np.sort(last), np.arange(97))
expect(wide, -95 << 33)
*/
