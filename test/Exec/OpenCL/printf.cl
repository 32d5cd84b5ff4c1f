// RUN: %exec %s | FileCheck %s
// RUN: %exec %s --options=-O0 | FileCheck %s

// CHECK: three east cdef (null) (null) 5 0
// CHECK-NEXT: a b b
// CHECK-NEXT: -3 ff 12345678901 1.50 x 100% odd 1,2,3 -1,2 0.5,1.0,2.0,4.0 7,8 end

void report(constant char *word, int n) {
  printf("%d %x %ld %.2f %c 100%% %s %v3hhd %v2hd %.1v4hlf %v2lu %s\n", -3, 255, 12345678901, 1.5f, 'x',
         n & 1 ? "odd" : "even", (char3)(1, 2, 3), (short2)(-1, 2), (float4)(0.5f, 1, 2, 4), (ulong2)(7, 8), word);
}

kernel void k(global int *out, int n) {
  if (get_global_id(0) == 5)
    report("end", n);
  out[get_global_id(0)] = printf("");
}

constant char *constant names[] = {"zero", "one", 0, "prefix-three" + 7};
constant char rows[][6] = {"north", "east"};

kernel void chosen(int n) {
  printf("%s %s %s %s %s %d %d\n", names[n + 1], rows[n - 1], "abcdef" + n, names[n], (void *)0, 5);
  constant char *word = "a";
  for (int i = 0; i <= n; i++, word = "b")
    printf(i < n ? "%s " : "%s\n", word);
}

/* HOST
run("chosen", 1, 1, i32(2))
out = garbage(i32, 8)
run("k", 8, 8, out, i32(1))
expect(out, 0)
*/
