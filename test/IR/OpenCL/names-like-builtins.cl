// A function whose name only starts like a built-in's is not taken for it.
// RUN: not %gen-clang -O2 -c %s -o %t 2>&1 | FileCheck %s

#define OWN __attribute__((overloadable))
int OWN convert_to_gray(float);
int OWN convert_int_checked(float);
int OWN vload_twice(size_t, global int *);
void OWN vstore_twice(int, size_t, global int *);
int OWN atomic_load_next(global int *);
void OWN atomic_store_all(global int *, int);

// CHECK: undefined function 'convert_to_gray(
// CHECK: undefined function 'convert_int_checked(
// CHECK: undefined function 'vload_twice(
// CHECK: undefined function 'vstore_twice(
// CHECK: undefined function 'atomic_load_next(
// CHECK: undefined function 'atomic_store_all(
kernel void k(global int *p, float x) {
  p[0] = convert_to_gray(x);
  p[1] = convert_int_checked(x);
  vstore_twice(vload_twice(1, p), 2, p);
  atomic_store_all(p, atomic_load_next(p));
}
