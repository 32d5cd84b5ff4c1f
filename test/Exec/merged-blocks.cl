// 2D loads that are merged, within a turn and across two, read what they did alone.
// RUN: %exec %s -d bmg,pvc
// RUN: %gen-clang -O2 -S %s -o - | FileCheck %s

/* HOST
m = random(u16, (8, 64), 0, 1000)
# Blocks that start left of the surface and end right of it, in odd and even numbers.
padded = np.pad(m, ((0, 0), (32, 64))).astype(u32)
for start in -32, -16, 0, 6:
    for turns in range(7):
        out = garbage(u32, 16)
        run("across_turns", 16, 16, out, m, i32(start), i32(start + 16 * turns))
        want = np.zeros(16, u32)
        for row in (padded[r, 32 + start + 16 * t:][:16] for t in range(turns) for r in range(8)):
            want = 3 * want + row
        expect(out, want, what=f"{turns} turns from {start}")
*/

// CHECK: load_block2d.ugm.d16.a64 r{{[0-9]+}}:8
kernel __attribute__((intel_reqd_sub_group_size(16))) void across_turns(global uint *out,
                                                                        global ushort *m,
                                                                        int start, int end) {
  uint hash = 0;
  for (int x = start; x < end; x += 16) {
    ushort rows[8];
    intel_sub_group_2d_block_read_16b_8r16x1c(m, 128, 8, 128, (int2)(x, 0), rows);
    for (int r = 0; r < 8; r++)
      hash = 3 * hash + rows[r];
  }
  out[get_global_id(0)] = hash;
}
