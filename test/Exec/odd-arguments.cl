// The payload's holes are filled, also after an argument of an odd size.
// RUN: %exec %s -d bmg,pvc --options=-O0 --options=-O2

/* HOST
out = np.zeros(6, np.int64)
three = np.array((1, 2, 3), "u1,u1,u1")[()]
run("odd", 1, None, out, np.uint8(4), np.int64(5 << 40), i32(6), three, np.int64(7), i32(8))
expect(out, np.array([4, 5 << 40, 6, 123, 7, 8]))
*/

typedef struct {
  uchar X, Y, Z;
} Three;

kernel void odd(global long *Out, uchar A, long B, int C, Three D, long E, int F) {
  Out[0] = A;
  Out[1] = B;
  Out[2] = C;
  Out[3] = D.X * 100 + D.Y * 10 + D.Z;
  Out[4] = E;
  Out[5] = F;
}
