// RUN: %exec %s --options=-O2 --options=-O0 | FileCheck %s

// CHECK-COUNT-2: -3 ff 12345678901 1.50 x 100% odd 1,2,3 -1,2 0.5,1.0,2.0,4.0 7,8 end
void report(constant char *word, int n) {
  printf("%d %x %ld %.2f %c 100%% %s %v3hhd %v2hd %.1v4hlf %v2lu %s\n", -3, 255, 12345678901, 1.5f, 'x',
         n & 1 ? "odd" : "even", (char3)(1, 2, 3), (short2)(-1, 2), (float4)(0.5f, 1, 2, 4), (ulong2)(7, 8), word);
}

kernel void k(global int *out, int n) {
  if (get_global_id(0) == 5)
    report("end", n);
  out[get_global_id(0)] = printf("");
}

/* HOST
out = garbage(i32, 8)
run("k", 8, 8, out, i32(1))
expect(out, 0)
*/
