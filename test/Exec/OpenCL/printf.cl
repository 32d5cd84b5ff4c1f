// RUN: %exec %s | FileCheck %s
// RUN: %exec %s --options=-O0 | FileCheck %s

// CHECK: three east cdef (null) (null) 5 0
// CHECK-NEXT: a b b
// CHECK-NEXT: kg is kilogram
// CHECK-NEXT: sort store one down moved
// CHECK-NEXT: none %s
// CHECK-NEXT: 7 kg
// CHECK-NEXT: 7 kg 0.5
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

typedef struct { char symbol[4]; constant char *name; } Unit;
constant Unit units[] = {{"m", "metre"}, {"kg", "kilogram"}};
constant char *constant stages[] = {"load", "sort", "store", 0};
constant char *constant *constant tables[] = {stages, names};
constant char *constant formats[] = {"none %%s\n", "%d %s\n", "%d %2s %.1f\n"};

kernel void walk(int n) {
  printf("%s is %s\n", units[n].symbol, units[n].name);
  for (constant char *constant *stage = stages + n; *stage; ++stage)
    printf("%s ", *stage);
  constant char *own[] = {"up", "down", "left"};
  own[n + 1] = "moved";
  printf("%s %s %s\n", tables[n][n], own[n], own[2 * n]);
  for (int i = 0; i <= 2 * n; i++)
    printf(formats[i], 7, units[n].symbol, 0.5f);
}

/* HOST
run("chosen", 1, 1, i32(2))
run("walk", 1, 1, i32(1))
out = garbage(i32, 8)
run("k", 8, 8, out, i32(1))
expect(out, 0)
*/
