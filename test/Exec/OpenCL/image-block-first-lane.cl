// Blocks of an image take their coordinates from the first active lane.
// RUN: %exec %s --options= --options=-O0

kernel __attribute__((intel_reqd_sub_group_size(16)))
void copy(write_only image2d_t to, read_only image2d_t from) {
  int l = get_local_id(0);
  uint2 rows = intel_sub_group_block_read2(from, (int2)(8 + 4 * l, 1 + l));
  intel_sub_group_block_write2(to, (int2)(4 * l, l), rows);
}

/* HOST
words = cl.ImageFormat(cl.channel_order.R, cl.channel_type.UNSIGNED_INT32)
texels, out = random(u32, (4, 32)), garbage(u32, (2, 16))
to = image("2d", words, (16, 2))
run("copy", 16, 16, to, image("2d", words, (32, 4), texels))
cl.enqueue_copy(queue, out, to, origin=(0, 0), region=(16, 2))
expect(out, texels[1:3, 2:18])
*/
