// An address of private or local memory survives as an integer.
// RUN: %exec %s --flags=-cl-std=CL2.0 --options= --options=-O0

int *round_up(uintptr_t address) { return (int *)((address + 15) & ~(uintptr_t)15); }

kernel void aligned(global int *out, global const int *index) {
  local char shared[80];
  char own[80];
  int g = get_global_id(0);
  int *a = round_up((uintptr_t)own + 1), *b = round_up((uintptr_t)shared + 1);
  a[index[g]] = g + 5;
  b[index[g]] = g + 50;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[g] = a[g] + b[g ^ 1];
  out[g + 8] = to_private(a) && to_local(b) && (uintptr_t)(char *)own == (uintptr_t)own;
}

kernel void punned(global int *out, global const int *index) {
  int g = get_global_id(0), own[8];
  union { private int *narrow; int *wide; } slots[8];
  own[index[g]] = 3 * g;
  slots[index[g]].narrow = own;
  out[g] = slots[g].wide[g];
}

/* HOST
g, out = np.arange(8, dtype=i32), garbage(i32, (2, 8))
run("aligned", 8, 8, out, g)
expect(out, [g + (g ^ 1) + 55, [1] * 8])
run("punned", 8, 8, out, g)
expect(out[0], 3 * g)
*/
