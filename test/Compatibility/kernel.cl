// The binary and the assembly that Gen made of this file in version 0.1.0 still work.
// RUN: %exec %s --binary %S/Inputs/kernel.zebin
// RUN: gen-mc %S/Inputs/kernel.s -o %t.assembled
// RUN: %exec %s --binary %t.assembled
// RUN: gen-mc -disassemble %S/Inputs/kernel.zebin | gen-mc -o %t.again
// RUN: %exec %s --binary %t.again

// HOST: out, at = garbage(i32, 24), np.arange(24)
// HOST: run("k", 24, 24, out, local(96), i32(100))
// HOST: expect(out, 100 + np.array([2, 3, 5, 7])[(23 - at) % 4])

constant int primes[] = {2, 3, 5, 7};

kernel void k(global int *out, local int *shared, int bias) {
  int i = get_local_id(0);
  shared[i] = primes[i % 4];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = shared[23 - i] + bias;
}
