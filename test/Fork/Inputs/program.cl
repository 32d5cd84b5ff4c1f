// Two kernels with a loop, a table, a variable and a string between them.
constant int table[4] = {3, 1, 4, 1};
global int total;

kernel void sum(global int *p, int n) {
  for (int i = 0; i < p[get_global_id(0)]; ++i)
    total += table[p[i] & 3];
}

kernel void show(int n) { printf("%d\n", n); }
