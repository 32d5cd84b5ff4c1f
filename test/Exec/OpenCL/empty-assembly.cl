// Empty assembly leaves the values that are tied to it as they are.
// RUN: %exec %s --flags=-cl-std=CL2.0 --options= --options=-O0

kernel void k(global long *out) {
  int g = get_global_id(0), x = 3 * g, copy, kept = 7;
  long wide = (long)g << 40;
  float2 v = (float2)(g, 2);
  long *p = out + g;
  __asm__ volatile("" : "+r"(x));
  __asm__("" : "+r"(wide), "=&r"(copy), "+r"(v), "+m"(kept) : "1"(x), "r"(g));
  __asm__ volatile("" : "+r,m"(x), "+r,m"(p) : : "memory");
  *p = wide + x + copy + kept + (long)(v.x * v.y);
}

/* HOST
g, out = np.arange(20), garbage(i64, 20)
run("k", 20, 20, out)
expect(out, (g << 40) + 8 * g + 7)
*/
