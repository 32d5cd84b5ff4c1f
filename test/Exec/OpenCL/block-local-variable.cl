// A block may start at a constant address in a local variable.
// RUN: %exec %s -d bmg,ptl --variants

kernel __attribute__((intel_reqd_sub_group_size(16))) void
swap(global uint *data) {
  local uint tile[32];
  uint lane = get_local_id(0);
  intel_sub_group_block_write_ui(tile, data[lane]);
  intel_sub_group_block_write_ui(tile + 16, data[16 + lane]);
  barrier(CLK_LOCAL_MEM_FENCE);
  uint2 rows = intel_sub_group_block_read_ui2(tile);
  data[lane] = rows.y;
  data[16 + lane] = rows.x + ((uint)(size_t)&tile[3] - (uint)(size_t)tile);
}

/* HOST
data = random(u32, 32)
want = np.concatenate([data[16:], data[:16] + 12])
run("swap", 16, 16, data)
expect(data, want)
*/
