// RUN: %exec %s -d bmg,pvc --flags="-mllvm -gen-small-buffers" --variants
// RUN: %gen-clang -O2 -S -mllvm -gen-small-buffers %s -o %t.s
// RUN: FileCheck %s < %t.s

/* HOST
a, b, c, out = (random(i32, 64) for _ in range(4))
lane = np.arange(64)
run("choose", 64, 32, out, a, b, c)
expect(out, np.choose(lane % 3, [a, b, c]))

a, b, counts = random(i32, 64), random(i32, 64), np.zeros((2, 1), i32)
even, odd = counts
x, y = a.copy(), b.copy()
for step in range(4):
    go = step < lane % 5
    x, y = (x, np.where(go, x + 1, y)) if step % 2 == 0 else (np.where(go, y + 1, x), y)
run("ping_pong", 64, 32, a, b, even, odd)
expect(a, x)
expect(b, y)
expect(counts, [[32], [32]])

a, out = random(i32, 64), garbage(i32, 64)
run("compared", 64, 32, out, a)
expect(out, np.cumsum(a, dtype=i32) - a)

a = random(i32, 16)
expected = a + np.append(a[8:], np.zeros(8, i32))
out = garbage(i32, 16)
run("past_the_end", 32, 32, out, a)
expect(out, expected)
*/

// CHECK-LABEL: //.kernel choose
// CHECK: //.binding bti_value=3 arg_index=3
// CHECK: load.ugm.d32.a32 {{.*}} bti[a0.
kernel void choose(global int *out, global int *a, global int *b, global int *c) {
  uint i = get_global_id(0);
  out[i] = (i % 3 == 0 ? a : i % 3 == 1 ? b : c)[i];
}

kernel void ping_pong(global int *a, global int *b, global int *even, global int *odd) {
  uint i = get_global_id(0);
  for (uint step = 0; step < i % 5; ++step) {
    b[i] = a[i] + 1;
    global int *other = a;
    a = b;
    b = other;
  }
  atomic_inc(i % 2 ? odd : even);
}

kernel void compared(global int *out, global int *a) {
  int sum = 0;
  for (global int *p = a; p < a + get_global_id(0); ++p)
    sum += *p;
  out[get_global_id(0)] = sum;
}

// A surface reads as zero past its end and drops writes there, in 32-bit arithmetic.
// CHECK-LABEL: //.kernel past_the_end
// CHECK: //.arg arg_type=buffer_offset {{.*}} arg_index=1
// CHECK-NOT: :{{u?q}}
// CHECK: EOT
kernel void past_the_end(global int *out, global int *a) {
  size_t i = get_global_id(0);
  out[i] = a[i] + a[i + 8];
}
