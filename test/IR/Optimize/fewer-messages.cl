// Runs at the very ends of their buffers, records, wide messages and a combined atomic.
// RUN: %exec %s -d bmg,pvc --variants
// RUN: %gen-clang -O2 -S %s -o - | FileCheck %s

/* HOST
lane = np.arange(32)
data, out = random(u8, 32 + 15), garbage(u32, 32)
run("unaligned", 32, 32, out, data)
expect(out, [int(data[i:i + 16] @ np.arange(1, 17)) for i in lane])

nodes, out = random(i32, 32 * 4), garbage(i32, 32)
run("record", 32, 32, out, nodes)
key, _, left, right = nodes.reshape(32, 4).T
expect(out, np.where(key < 0, left, right))

rows, out = random(i32, 32 * 8), garbage(i32, 32 * 8)
run("wide", 32, 32, out, rows)
expect(out, rows.reshape(32, 8)[:, ::-1].ravel())

for n in 16, 17, 18:
    rows = random(u32, 32 * n)
    sums = rows.reshape(32, n).cumsum(1, dtype=u32).ravel()
    run("running_sum", 32, 32, rows, i32(n))
    expect(rows, sums)

lane = np.arange(16)
count, out = np.array([5], i32), garbage(i32, 16)
run("tickets", 16, 16, out, count)
expect(count, [5 + lane.sum()])
expect(out, 5 + lane.cumsum() - lane)
*/

// CHECK-LABEL: //.kernel unaligned
// CHECK: load.ugm.d32x4.a64
kernel void unaligned(global uint *out, global const uchar *in) {
  int i = get_global_id(0);
  uint sum = 0;
  for (int k = 0; k < 16; k++)
    sum += (k + 1) * in[i + k];
  out[i] = sum;
}

typedef struct {
  int key, unused, left, right;
} Node;

// CHECK-LABEL: //.kernel record
// CHECK: load.ugm.d32x4.a64
// CHECK-NOT: load.ugm
// CHECK: EOT
kernel void record(global int *out, global const Node *nodes) {
  int i = get_global_id(0);
  out[i] = nodes[i].key < 0 ? nodes[i].left : nodes[i].right;
}

// CHECK-LABEL: //.kernel wide
// CHECK: (16|M0) {{.*}} load.ugm.d32x8.a64
// CHECK: (16|M0) {{.*}} store.ugm.d32x8.a64
kernel void wide(global int8 *out, global const int8 *in) {
  out[get_global_id(0)] = in[get_global_id(0)].s76543210;
}

// CHECK-LABEL: //.kernel running_sum
// CHECK: store.ugm.d32x{{4|8}}.a64
kernel void running_sum(global uint *rows, int n) {
  global uint *row = rows + get_global_id(0) * n;
  for (int i = 1; i < n; i++)
    row[i] += row[i - 1];
}

kernel void tickets(global int *out, global int *count) {
  out[get_global_id(0)] = atomic_add(count, get_global_id(0));
}
