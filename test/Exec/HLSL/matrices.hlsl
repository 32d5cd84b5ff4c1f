// Operators, casts and functions of matrices.

// RUN: %exec %s  --options= --options=-DFOLD --options=-Od '--options=-DFOLD -Od -Zi -spirv'
// HOST: import runpy
// HOST: runpy.run_path(__file__.parent / "Inputs/answers.py")["check"](__file__, run, expect)

#include "Inputs/answers.hlsli"

struct Mixed { int First; float2x2 M; uint Last[2]; };
struct Flat { float A, B, C, D, E, F, G; };
static const float2x3 Table = {1, 2, 3, 4, 5, 6};
static const float2x2 Doubled = (float2x2)Table * 2;
static int Calls = 0;
float2x2 make() { return float2x2(1, 2, 3, 4) + 10 * Calls++; }
float4 asVector(float2x2 M) { return M; }
float4 frac(float4 V) { return 9; }
float scaled(float3 V = float3(float2(1, 2) * 2, 0).zyx) { return V.y; }
template <typename T> T square(T M) { return abs(-M * M); }

[numthreads(1, 1, 1)]
void main() {
  float2x3 A = float2x3(N(1), N(2), N(3), N(4), N(5), N(6));
  int2x3 I = {N(6), N(5), N(4), N(3), N(2), N(1)};
  PUT(A * I);                          // = 6 10 12 12 10 6
  PUT(A + I - 1);                      // = 6 6 6 6 6 6
  PUT(60 / I);                         // = 10 12 15 20 30 60
  PUT(A / 2);                          // = 0.5 1 1.5 2 2.5 3
  PUT(I * 0.5);                        // = 3 2.5 2 1.5 1 0.5
  PUT(I % 4 + A % 2);                  // = 3 1 1 3 3 1
  PUT((I << 1 | 1) ^ ~I & 2);          // = 13 9 11 7 5 1
  PUT(-A);                             // = -1 -2 -3 -4 -5 -6
  PUT(A < I);                          // = 1 1 1 0 0 0
  PUT(!(I - 3) + (A == 2));            // = 0 1 0 1 0 0
  PUT(A + float2x2(10, 20, 30, 40));   // = 11 22 34 45
  PUT(float2x2(1, 2, 3, 4) + float4(10, 20, 30, 40)); // = 11 22 33 44
  PUT(N(0) ? A : I);                   // = 6 5 4 3 2 1
  PUT(square(A));                      // = 1 4 9 16 25 36
  PUT(Doubled);                        // = 2 4 8 10
  I *= A / 2;
  PUT(I++);                            // = 3 5 6 6 5 3
  PUT(I -= 4);                         // = 0 2 3 3 2 0

  bool2x3 Set = I;
  PUT(Set);                            // = 0 1 1 1 1 0
  Set[0][0] = true;
  Set[1][N(1)] &= false;
  Set[1].xz = bool2(false, true);
  PUT(Set + Set);                      // = 2 2 2 0 0 2
  PUT(Set[N(1)]);                      // = 0 0 1
  PUT(select(Set, A, -1));             // = 1 2 3 -1 -1 6
  PUT(transpose(bool1x2(N(2), N(0))) + 1); // = 2 1
  PUT(bool2(any(Set), all(Set)));      // = 1 0

  float2x2 Three = 3, Five = -N(5);
  PUT(Three + Five);                   // = -2 -2 -2 -2
  PUT((int1x3)2.5);                    // = 2 2 2
  PUT((float2x2)A);                    // = 1 2 4 5
  PUT((int1x2)A);                      // = 1 2
  PUT((float2x1)A);                    // = 1 4
  PUT((float)A + (bool)A);             // = 2
  PUT((double3x2)float4x4(A, I, 7, 8, 9, 10)); // = 1 2 5 6 3 3
  PUT((int4)(float2x2)A);              // = 1 2 4 5
  PUT((float2x2)int4(1, 2, 3, N(4)));  // = 1 2 3 4
  PUT(float2x2(float4(1, 2, 3, N(4)))); // = 1 2 3 4
  PUT(asVector((float2x2)A));          // = 1 2 4 5
  float3 Column = float3x1(7, 8, N(9));
  Three = Column.xyzx;
  PUT(Three);                          // = 7 8 9 7
  PUT(float3x2(A));                    // = 1 2 3 4 5 6
  PUT(float2x3(A[1], A[0]));           // = 4 5 6 1 2 3

  float Array[6] = (float[6])A;
  PUT(float3(Array[1], Array[2], Array[3])); // = 2 3 4
  PUT((int3x2)Array);                  // = 1 2 3 4 5 6
  Mixed Zeros = (Mixed)N(0), Listed = {9, make(), 7, 8};
  PUT(Zeros.M + Listed.M + Calls);     // = 2 3 4 5
  Flat Copy = (Flat)Listed;
  PUT(float4(Copy.A, Copy.C, Copy.D, Copy.G)); // = 9 2 3 8
  Mixed Back = (Mixed)Copy, Again[1] = {Back};
  PUT(Again[0].M);                     // = 1 2 3 4
  float2x2 Turns[2] = {make(), {{Calls++, Calls++}, {Calls++, Calls++}}};
  PUT(Turns[N(0)]);                    // = 11 12 13 14
  PUT(Turns[N(1)]);                    // = 2 3 4 5
  PUT(float3(N(0) ? float2(Calls++, 0) : 1, Calls)); // = 1 1 6

  PUT(max(A, 3));                      // = 3 3 3 4 5 6
  PUT(frac((float2x2)A / 2) + scaled()); // = 4.5 4 4 4.5
  PUT(step(3, A));                     // = 0 0 1 1 1 1
  PUT(lerp(A, I, 0.5));                // = 0.5 2 3 3.5 3.5 3
  PUT(asint(asfloat(I)));              // = 0 2 3 3 2 0
  PUT(isinf(1 / (A - 2)));             // = 0 1 0 0 0 0
  PUT(WaveReadLaneFirst(A));           // = 1 2 3 4 5 6
  float2x3 Whole, Exponent;
  PUT(modf(A / 2, Whole) + 10 * Whole); // = 0.5 10 10.5 20 20.5 30
  PUT(frexp(A, Exponent) + Exponent);  // = 1.5 2.5 2.75 3.5 3.625 3.75
  uint1x2 Low, High;
  asuint(double1x2(N(1), 2), Low, High);
  PUT(High - 0x3FF00000 + Low);        // = 0 1048576
  PUT(mul(I, int3(1, 10, 100)));       // = 320 23
  PUT(mul(float2(1, 10), A));          // = 41 52 63
  PUT(mul(A, transpose(I)));           // = 13 7 28 22
  PUT(mul(2, A));                      // = 2 4 6 8 10 12
  PUT(mul(A, float4(1, 1, 1, 9)));     // = 6 15
  PUT(determinant((float2x2)A));       // = -3
  matrix Bare = 1;
  vector Row = (vector)Bare[3];
  PUT(Row);                            // = 1 1 1 1
}
