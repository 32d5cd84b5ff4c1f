// RUN: %exec %s --options= --options=-O0

kernel void move_bytes(global uchar *data, global const int4 *jobs) {
  int4 job = jobs[get_global_id(0)];
  data += 256 * get_global_id(0);
  __builtin_memmove(data + job.x, data + job.y, job.z);
}

kernel void move_words(global uint *data, global const int4 *jobs) {
  int4 job = jobs[get_global_id(0)];
  data += 256 * get_global_id(0);
  __builtin_memmove(data + job.x, data + job.y, job.z);
}

kernel void fill_and_copy(global uint *out, global const uint *in, uint count) {
  uint own[300];
  __builtin_memset(own, get_global_id(0), sizeof(own));
  __builtin_memcpy(own + 1, in, count);
  __builtin_memcpy(out + 300 * get_global_id(0), own, sizeof(own) - 2);
}

/* HOST
jobs = random(i32, (32, 4), 0, 100)
jobs[0, 2], jobs[1, 0] = 0, jobs[1, 1]
for name, unit in ("move_bytes", 1), ("move_words", 4):
    data = random(u8, (32, 256 * unit))
    want = data.copy()
    for row, (to, start, count, _) in zip(want, jobs * [unit, unit, 1, 1]):
        row[to:to + count] = row[start:start + count].copy()
    run(name, 32, 16, data, jobs)
    expect(data, want)

source, out = random(u8, 64), garbage(u8, (16, 1200))
run("fill_and_copy", 16, 16, out, source, u32(39))
for lane, row in enumerate(out):
    expect(row, [*[lane] * 4, *source[:39], *[lane] * 1155, 0xCD, 0xCD])
*/
