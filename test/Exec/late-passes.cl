// RUN: %exec %s -d bmg,pvc,ptl --flags=-cl-std=CL3.0 --options="-mllvm -gen-simd-width=16" --options="-mllvm -gen-simd-width=32"
// RUN: %exec %s --flags=-cl-std=CL3.0 --options="-mllvm -gen-wait-always" --options="-mllvm -gen-schedule=false"

// Short sides are predicated; no lane may touch memory for another side.
kernel void sides(global int *out, global long *wide, global const int *in) {
  int i = get_global_id(0), v = in[i];
  int w = v & 1 ? in[v & 2 ? 5 : i ^ 1] : 7;
  long x = i;
  if (v > 0)
    x = wide[i];
  if (v & 4)
    out[i] = w;
  wide[i] = x + 1;
}

// A reduction on a short side counts only that side's lanes.
kernel __attribute__((intel_reqd_sub_group_size(16))) void
reduces(global int *out, global const int *in) {
  int i = get_global_id(0), sum = -1;
  if (i < 16)
    sum = sub_group_reduce_add(in[i]);
  out[i] = sum;
}

// The arguments take several loads, and the local IDs come from memory.
kernel void payload(global long *out, long16 a, long16 b, long16 c, long16 d,
                    long16 e, int last) {
  size_t i = get_local_id(0) + 3 * get_local_id(1) + 15 * get_local_id(2);
  out[i] = a.s0 + b.s5 + c.sa + d.s3 + e.sf + last * (long)i;
}

/* HOST
x, wide = random(i32, 96), random(i32, 96).astype(i64) << 20
out, i = np.zeros(96, i32), np.arange(96)
w = np.where(x & 1, x[np.where(x & 2, 5, i ^ 1)], 7)
want = np.where(x > 0, wide, i) + 1
run("sides", 96, 48, out, wide, x)
expect(out, np.where(x & 4, w, 0))
expect(wide, want)

out = garbage(i32, 32)
run("reduces", 32, 32, out, x)
expect(out, np.where(i[:32] < 16, x[:16].sum(dtype=i32), -1))

vectors = [random(i32, 16).astype(i64).view("V128")[0] for _ in range(5)]
total = sum(np.frombuffer(v, i64)[n] for v, n in zip(vectors, (0, 5, 10, 3, 15)))
out = garbage(i64, 45)
run("payload", (3, 5, 3), (3, 5, 3), out, *vectors, i32(9))
expect(out, total + 9 * i[:45])
*/
