// Six inlined copies of 4 KiB for each work-item exceed the scratch limit unless they share it.
// RUN: %exec %s --variants

int pick(int seed, int n, int at) {
  int table[1024];
  for (int i = 0; i < n; i++)
    table[i] = seed + i;
  return table[at];
}

kernel void k(global int *out, int n) {
  int g = get_global_id(0), kept[64];
  for (int i = 0; i < n; i++)
    kept[i] = 7 * i;
  out[g] = pick(1, n, g) + pick(2, n, g) + pick(3, n, g) + pick(4, n, g) + pick(5, n, g) + pick(6, n, g);
  out[g] += kept[g];
}

/* HOST
out = garbage(i32, 32)
run("k", 32, 32, out, i32(32))
expect(out, 21 + 13 * np.arange(32))
*/
