// Generic pointers that only the run decides: stored, compared, converted and copied through.
// RUN: %exec %s --flags=-cl-std=CL2.0 -d bmg,pvc --variants

typedef struct { int *p; int pad[5]; } Holder;
global int counter = 40;
global int *global pointer = &counter;

kernel void k(global int *out, global int *data, global const int *choice) {
  local int shared[32];
  int g = get_global_id(0), own = 200 + g;
  shared[g] = 100 + g;
  Holder all[5] = {{data + g}, {shared + g}, {&own}, {NULL}, {pointer}};
  Holder h = all[choice[g]];
  int *p = h.p;
  out += 3 * g;
  out[0] = !!to_global(p) + 2 * !!to_local(p) + 4 * !!to_private(p) + 8 * (p == NULL) + 16 * (p == &own);
  out[1] = p ? *p : -1;
  if (p && p != pointer)
    frexp(1024.0f, p);
  out[2] = data[g] + shared[g] + own;
}

/* HOST
g = np.arange(32)
out, choice = garbage(i32, (32, 3)), (g % 5).astype(i32)
run("k", 32, 32, out, g.astype(i32), choice)
expect(out[:, 0], np.choose(choice, [1, 2, 20, 8, 1]))
expect(out[:, 1], np.choose(choice, [g, 100 + g, 200 + g, -1, 40]))
expect(out[:, 2], 300 + 3 * g + np.choose(choice, [11 - g, -89 - g, -189 - g, 0, 0]))
*/
