// A store through a pointer of another type is seen, whichever tools compile it.
// RUN: %exec %s --variants
// RUN: clang -target spir64-intel-bmg -fpass-plugin=%plugin -O2 -c %s -o %t.zebin
// RUN: %exec %s --binary %t.zebin
// RUN: clang -target spir64 -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: %gen-llc -filetype=obj %t.bc -o %t.zebin
// RUN: %exec %s --binary %t.zebin

/* HOST
out, index = garbage(u32, 4), np.arange(4, dtype=u32)
run("in_private", 4, 4, out, index)
expect(out, (7 << 16) + 10 + index)

word = garbage(u32, 2)
run("in_global", 1, 1, word, word)
expect(word[1], f32(2).view(u32))
*/

kernel void in_private(global uint *out, global const uint *index) {
  size_t g = get_global_id(0);
  uint words[4] = {10 + index[0], 11, 12, 13};
  ((ushort *)words)[2 * index[g] + 1] = 7;
  out[g] = words[g];
}

kernel void in_global(global uint *word, global float *same) {
  word[0] = 1;
  same[0] = 2;
  word[1] = word[0];
}
