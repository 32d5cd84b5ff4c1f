// Stock clang and llc need only the plugin.
// RUN: clang -target spir64-intel-bmg -fpass-plugin=%plugin -O2 -c %s -o %t.clang
// RUN: %exec %s --binary %t.clang
// RUN: clang -target spir64 -O2 -emit-llvm -S %s -o %t.ll
// RUN: llc -load %plugin -mcpu=pvc -filetype=obj %t.ll -o %t.llc
// RUN: %exec %s -d pvc --binary %t.llc
// RUN: clang -target spir64 -O0 -emit-llvm -S %s -o %t.ll
// RUN: llc -load %plugin -mcpu=bmg -filetype=obj %t.ll -o %t.llc
// RUN: %exec %s --binary %t.llc

kernel void scale(global float *x, float by) {
  size_t i = get_global_id(0);
  x[i] = sqrt(x[i]) / by;
}

/* HOST
x = random(f32, 96, 0, 100)
want = np.sqrt(x) / 3
run("scale", 96, 48, x, f32(3))
expect(x, want, rtol=1e-6)
*/
