// Exact unsigned division. Each sequence underestimates the quotient from the
// math unit's reciprocal and then corrects it. What depends on the divisor alone
// comes first, so that a loop can keep it.

#include "Library.h"

// For X below 2^20, X + 1/2 is further from a multiple of Y than the error.
uint __gen_udiv20_i32(uint X, uint Y) {
  return (uint)(((float)X + 0.5f) * unit_rcp((float)Y));
}

uint __gen_urem20_i32(uint X, uint Y) { return X - __gen_udiv20_i32(X, Y) * Y; }

// At most 2 too small. After Rodeheffer, "Software Integer Division" (2008).
HELPER uint estimate32(uint X, uint Y) {
  uint Inverse = (uint)(unit_rcp((float)Y) * 0x1.fffffcp31f);
  Inverse += mul_high(Inverse, -Y * Inverse);
  return mul_high(X, Inverse);
}

uint __gen_udiv_i32(uint X, uint Y) {
  uint Q = estimate32(X, Y), R = X - Q * Y;
  Q += R >= Y;
  return Q + (min(R, R - Y) >= Y);
}

uint __gen_urem_i32(uint X, uint Y) {
  uint R = X - estimate32(X, Y) * Y;
  R = min(R, R - Y);
  return min(R, R - Y);
}

// The inverse is 2^-40 too small, give or take 2^-43. So the first step leaves
// less than 2^26 of the quotient, and the second at most 1.
HELPER ulong estimate64(ulong X, ulong Y, ulong *Rest) {
  double Divisor = (double)Y, Inverse = unit_rcp((float)Divisor);
  Inverse = fma(Inverse, fma(-Divisor, Inverse, 1 - 0x1p-40), Inverse);
  ulong High = (ulong)((double)X * Inverse);
  X -= High * Y;
  uint Low = (uint)((double)X * Inverse);
  *Rest = X - Low * Y;
  return High + Low;
}

ulong __gen_udiv_i64(ulong X, ulong Y) {
  ulong R, Q = estimate64(X, Y, &R);
  return Q + (R >= Y);
}

ulong __gen_urem_i64(ulong X, ulong Y) {
  ulong R;
  estimate64(X, Y, &R);
  return R >= Y ? R - Y : R;
}
