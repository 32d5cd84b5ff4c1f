// Unrolled loops take the turns, and see the stores, that they would have.
// RUN: %exec %s -d bmg,pvc --variants

/* HOST
# Every number of turns, up to the buffer's last word.
for step in 1, 3:
    for n in range(1, 30):
        a, out = random(u32, n), garbage(u32, 32)
        run("strided", 32, 32, out, a, u32(n), u32(step))
        expect(out, [a[lane::step].sum(dtype=u32) for lane in range(32)])

for distance in range(-5, 6):
    a = random(u32, 32)
    want = a.copy()
    for i in range(18):
        want[6 + distance + i] = want[6 + i] ^ 1
    run("shift", 1, 1, a, i32(6 + distance), i32(6), i32(18))
    expect(a, want, what=f"distance {distance}")

# The sum lies before, at the ends of, and behind what is added to it.
for at in 1, 2, 9, 17, 18:
    a = random(u32, 20, 0, 1000)
    want = a.copy()
    for i in range(2, 18):
        want[at] += want[i]
    run("sum_in_memory", 1, 1, a, i32(at), i32(2), i32(16))
    expect(a, want, what=f"sum at {at}")

a, out = random(u32, 12), garbage(u32, 32)
run("reverse", 32, 32, out, a)
expect(out, [sum(int(x) << k for k, x in enumerate(a[:lane % 13][::-1])) % 2**32
             for lane in range(32)])

out = garbage(i32, 64 * 6 * 4)
run("rows", (64, 6, 4), (32, 3, 2), out)
z, y, x = np.indices((4, 6, 64)).reshape(3, -1)
expect(out, 100 * y + z)
*/

kernel void strided(global uint *out, global uint *a, uint n, uint step) {
  uint sum = 0;
  for (uint i = get_global_id(0); i < n; i += step)
    sum += a[i];
  out[get_global_id(0)] = sum;
}

kernel void shift(global uint *a, int to, int from, int n) {
  for (int i = 0; i < n; i++)
    a[to + i] = a[from + i] ^ 1;
}

kernel void sum_in_memory(global uint *a, int at, int from, int n) {
  for (int i = 0; i < n; i++)
    a[at] += a[from + i];
}

kernel void reverse(global uint *out, global uint *a) {
  uint stack[12], sum = 0;
  int n = get_global_id(0) % 13;
  for (int i = 0; i < n; i++)
    stack[i] = a[i];
  for (int i = 0; i < n; i++)
    sum += stack[i] << (n - 1 - i);
  out[get_global_id(0)] = sum;
}

kernel __attribute__((reqd_work_group_size(32, 3, 2))) void rows(global int *out) {
  int y = get_global_id(1), z = get_global_id(2);
  out[(z * 6 + y) * 64 + get_global_id(0)] = 100 * y + z;
}
