// The printf buffer is decoded as Intel's driver does it.
// RUN: %exec %s | FileCheck %s --match-full-lines --strict-whitespace
// RUN: %if intel-tools %{ %exec %s --intel | FileCheck %s --match-full-lines --strict-whitespace %}

/* HOST
status = garbage(i32, 1)
run("print", 1, 1, status, i32(-2), f32(1.5))
expect(status, 0)
*/

kernel void print(global int *status, int n, float x) {
  // CHECK:100% plain
  *status = printf("100%% plain\n");
  // CHECK-NEXT:-2|  -2|-2  |4294967294|0xfffffffe|fe|65534|-8589934592
  printf("%d|%4i|%-4d|%u|%#x|%hhx|%hu|%ld\n", n, n, n, n, n, (uchar)n, (ushort)n, n * (1L << 32));
  // CHECK-NEXT:1.500000|+1.50e+00|0.75|A|text|  te
  printf("%f|%+.2e|%g|%c|%s|%4.2s\n", x, x, x / 2, 'C' + n, "text", "text");
  // CHECK-NEXT:1.5,2.0,3.0,4.0|-2,7|-2,1,2|-2,9|end -2
  printf("%.1v4hlf|%v2hhd|%v3hd|%v2ld|end %d\n", (float4)(x, 2, 3, 4), (char2)(n, 7),
         (short3)(n, 1, 2), (long2)(n, 9), n);
}
