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

/// Within 2 U.
HELPER float approximate(ulong X) {
  return fma((float)(uint)(X >> 32), 0x1p32f, (float)(uint)X);
}

// The quotient and the remainder. One division of words is all that is needed
// where neither operand has a high word. Otherwise it gives the high word of the
// quotient, and two estimates give the low one.
//
// The factor is 1 - 10 U, and the conversions, the reciprocal and two products
// err by 8 U in all. So an estimate is never too large, and is short by less than
// 2^-19 of itself, and 1. The first leaves at most 2^13 + 1, and the second 1.
ulong2 __gen_udivrem_i64(ulong X, ulong Y) {
  uint XHigh = X >> 32, YHigh = Y >> 32;
  bool Wide = XHigh | YHigh;
  uint Word = Wide ? XHigh : (uint)X, Q = __gen_udiv_i32(Word, Y);
  uint R = Word - Q * (uint)Y;
  if (!Wide)
    return (ulong2)(Q, R);

  ulong Rest = as_ulong((uint2)(X, YHigh ? XHigh : R));
  float Inverse = unit_rcp(approximate(Y)) * 0x1.ffffecp-1f;
  uint Low = 0;
#pragma unroll
  for (int I = 0; I != 2; ++I) {
    uint Step = (uint)(approximate(Rest) * Inverse);
    Rest -= Step * Y;
    Low += Step;
  }
  return (ulong2)(as_ulong((uint2)(Low + (Rest >= Y), YHigh ? 0 : Q)),
                  Rest >= Y ? Rest - Y : Rest);
}

// Sizes and indices are seldom negative, so they do not pay for the signs.
long2 __gen_sdivrem_i64(long X, long Y) {
  if ((X | Y) >> 32 == 0)
    return as_long2(__gen_udivrem_i64((uint)X, (uint)Y));
  ulong2 Both = __gen_udivrem_i64(X < 0 ? -(ulong)X : X, Y < 0 ? -(ulong)Y : Y);
  return (long2)((X ^ Y) < 0 ? -Both.x : Both.x, X < 0 ? -Both.y : Both.y);
}
