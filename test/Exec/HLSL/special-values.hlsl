// Division by zero, conversions out of range, NaN and infinity.

// RUN: %exec %s  --options= --options=-DFOLD --options=-Od '--options=-DFOLD -Od -Zi -spirv'
// HOST: import runpy
// HOST: runpy.run_path(__file__.parent / "Inputs/answers.py")["check"](__file__, run, expect)

#include "Inputs/answers.hlsli"

static const uint Quotient = 7u / 0, Clamped = (uint)-2.0;
static const int2 Limits = (int2)float2(1e20, -1e20);
uint quantize(float X) { return X * 100; }
struct Pair { uint A; int B; };

[numthreads(1, 1, 1)]
void main() {
  uint Zero = N(0), Seven = N(7);
  PUT(uint2(Seven / Zero, Seven % Zero));           // = 4294967295 4294967295
  PUT(uint2(Zero / Zero, Quotient));                // = 4294967295 4294967295
  PUT(uint2(7, 8) / uint2(0, 2));                   // = 4294967295 4
  PUT(Seven % uint2(Zero, 4));                      // = 4294967295 3
  PUT((uint64_t)Seven / Zero == ~0ull);             // = 1
  PUT((uint2x1)Seven / uint2x1(Zero, 2));           // = 4294967295 3
  Seven /= Zero;
  PUT(Seven);                                       // = 4294967295
  PUT(int3(-7, 7, -2147483647 - 1) / -N(1));        // = 7 -7 -2147483648
  PUT(int2(-7, 7) % int2(N(4), -1));                // = -3 0

  float Huge = 1e20 * N(1), Infinity = asfloat(0x7F7FFFFF + N(1));
  float NaN = asfloat(0x7FC00000 + N(0));
  PUT(7 + quantize(-N(2)) + Clamped);               // = 7
  PUT(int3((int)Huge, (int)-Huge, (int)NaN));       // = 2147483647 -2147483648 0
  PUT((uint3)float3(Huge, -Huge, NaN));             // = 4294967295 0 0
  PUT((uint2)float2(-1, 1e20));                     // = 0 4294967295
  PUT(Limits);                                      // = 2147483647 -2147483648
  PUT((int)(double)Huge);                           // = 2147483647
  PUT((int64_t)Huge == 0x7FFFFFFFFFFFFFFFll);       // = 1
  PUT((uint64_t2)float2(-Huge, NaN));               // = 0 0
  PUT((uint1x2)float1x2(-1, 1e20));                 // = 0 4294967295
  Pair Both = (Pair)-1e20;
  PUT(double2(Both.A, Both.B));                     // = 0 -2147483648

  float Minus = asfloat(0x80000000 + N(0)), Cleared = Minus;
  if (Cleared == 0)
    Cleared = 0;
  PUT(asuint(float2(Minus ? Minus : 0, Cleared)));  // = 0 0
  PUT(asuint(select(Minus.xx == 0, 0, Minus.xx)));  // = 0 0

  PUT(bool4(NaN != NaN, NaN == NaN, NaN < 1, !(NaN >= 1))); // = 1 0 0 1
  PUT(NaN.xx != NaN.xx);                            // = 1 1
  PUT(float2(1.#INF, -1.#INF));                     // = inf -inf
  PUT(Infinity == asfloat(0x7F800000));             // = 1
  PUT(float3(Infinity - Infinity, 0 * Infinity, 1 / (float)N(0))); // = nan nan inf
  PUT(bool4(isnan(NaN), isinf(-Infinity), isfinite(NaN), isnormal(Huge))); // = 1 1 0 1
  PUT(float4(min(NaN, 1), max(2, NaN), saturate(NaN), clamp(NaN, 3, 4))); // = 1 2 0 3
  PUT(bool2((bool)NaN, any(NaN.xx)));               // = 1 1
  PUT(float2(sign(NaN), step(1, NaN)));             // = 0 1
  PUT(float2(frac(Infinity), sqrt(-N(1))));         // = nan nan
  PUT(uint2(f32tof16(Infinity), f32tof16(-Huge)));  // = 31744 64511
  PUT(isnan(f16tof32(f32tof16(NaN))));              // = 1
  PUT(pow(-N(3), 2));                               // = 9
}
