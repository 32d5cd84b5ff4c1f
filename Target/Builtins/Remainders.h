// The remainders of the type REAL, from the including file's reciprocal,
// normalize_magnitude and power_of_two. NAMED gives a function's name for that
// type. The reciprocal is within 2^-3 of 2^-STEP_BITS.

/// The exact remainder of |X| / |Y|, and the low bits of the quotient. Each
/// step takes STEP_BITS of the quotient, and leaves a remainder of either sign.
HELPER REAL divide_exactly(REAL X, REAL Y, uint *Quotient) {
  const REAL Rounder = sizeof(REAL) == 4 ? ROUNDER : 0x1.8p52;
  int Left, Exponent;
  REAL Rest = normalize_magnitude(X, &Left);
  REAL B = normalize_magnitude(Y, &Exponent), R = reciprocal(B);
  Left -= Exponent;
  bool Whole = Left < 0 || !is_regular(X) || !is_regular(Y);
  *Quotient = 0;
  do {
    int Shift = min(max(Left, 0), STEP_BITS);
    Rest *= power_of_two(Shift);
    REAL Rounded = fma(Rest, R, Rounder);
    Rest = fma(Rounder - Rounded, B, Rest);
    *Quotient = (*Quotient << Shift) + low_word(Rounded) - low_word(Rounder);
    Left -= Shift;
  } while (Left > 0);
  bool Over = high_word(Rest) & SIGN_BIT;
  *Quotient = Whole ? 0 : *Quotient - Over;
  Rest = (Over ? Rest + B : Rest) * power_of_two(Exponent >> 1) *
         power_of_two(Exponent - (Exponent >> 1));
  return !Whole ? Rest : fabs(X) < INFINITY && fabs(Y) > 0 ? fabs(X) : NAN;
}

/// The remainder for the nearest quotient, with ties to even.
HELPER REAL divide_to_nearest(REAL X, REAL Y, uint *Quotient) {
  REAL Rest = divide_exactly(X, Y, Quotient), Other = fabs(Y) - Rest;
  bool Up = Other < Rest || (Other == Rest && *Quotient & 1);
  *Quotient += Up;
  return Up ? -Other : Rest;
}

REAL NAMED(fmod)(REAL X, REAL Y) {
  uint Quotient;
  return copysign(divide_exactly(X, Y, &Quotient), X);
}

REAL NAMED(remainder)(REAL X, REAL Y) {
  uint Quotient;
  return flip_sign(divide_to_nearest(X, Y, &Quotient), high_word(X));
}

int NAMED(quotient)(REAL X, REAL Y) {
  uint Quotient;
  int Low = isnan(divide_to_nearest(X, Y, &Quotient)) ? 0 : Quotient & 127;
  return (high_word(X) ^ high_word(Y)) & SIGN_BIT ? -Low : Low;
}
