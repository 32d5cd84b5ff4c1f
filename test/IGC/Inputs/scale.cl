// With both modules' defaults, k makes 2 x + 100 of each x.
int __attribute__((overloadable)) __spirv_SpecConstant(int id, int otherwise);
int shift(int x);

#ifndef KERNEL_ONLY
#ifdef SHIFT_ONLY
int shift(int x) { return x + __spirv_SpecConstant(1, 100); }
#else
int shift(int x) { return x + 100; }
#endif
#endif

#ifndef SHIFT_ONLY
kernel void k(global int *p) {
  p[get_global_id(0)] = shift(p[get_global_id(0)] * __spirv_SpecConstant(1, 2));
}
#endif

/* HOST
import os
x = random(i32, 64, -999, 999)
want = int(os.environ["SCALE"]) * x + int(os.environ["SHIFT"])
run("k", 64, 32, x)
expect(x, want)
*/
