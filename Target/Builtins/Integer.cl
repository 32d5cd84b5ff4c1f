// Exact unsigned division. Each sequence underestimates the quotient from the
// math unit's reciprocal and then corrects it. What depends on the divisor alone
// comes first, so that a loop can keep it.
//
// In the proofs U is 2^-24, the relative error of rounding to float. The
// reciprocal may be 1 ULP off, which is 2 U.

#include "Library.h"

// For X below 2^20. Converting Y, the reciprocal and the product err by 4 U in
// all, which moves X + 1/2 by about 1/4. The nearest multiple of Y is 1/2 away.
uint __gen_udiv20_i32(uint X, uint Y) {
  return (uint)(((float)X + 0.5f) * unit_rcp((float)Y));
}

uint __gen_urem20_i32(uint X, uint Y) { return X - __gen_udiv20_i32(X, Y) * Y; }

// Never too large, and at most 2 too small. After Rodeheffer, "Software Integer
// Division" (2008).
//
// The factor is 2^32 (1 - 4 U), which outweighs the errors of the conversion,
// the reciprocal and the product. So E = 2^32 - Y Inverse is positive, and it
// is below 2^32 8 U + Y. Newton's step leaves a positive E' < E^2 / 2^32 + Y,
// which is below 2 Y for Y <= 2^31; a larger Y has a quotient of at most 1.
// X Inverse / 2^32 falls short of X / Y by less than E' / Y.
HELPER uint estimate32(uint X, uint Y) {
  uint Inverse = (uint)(unit_rcp((float)Y) * 0x1.fffff8p31f);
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

// The seed errs by 3 U, and Newton's step squares that. So the inverse is 2^-40
// too small, give or take 2^-44 with all roundings to double, and neither step
// overshoots. The first leaves less than 2^25 of the quotient, and the second
// at most 1.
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
