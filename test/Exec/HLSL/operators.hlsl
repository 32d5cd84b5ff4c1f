// The types and values of operators on scalars and vectors.

// RUN: %exec %s  --options= --options=-DFOLD --options=-Od '--options=-DFOLD -Od -Zi -spirv'
// HOST: import runpy
// HOST: runpy.run_path(__file__.parent / "Inputs/answers.py")["check"](__file__, run, expect)

#include "Inputs/answers.hlsli"

int kind(bool2 X) { return 1; }
int kind(int2 X) { return 2; }
int kind(uint2 X) { return 3; }
int kind(float2 X) { return 4; }
static int Calls = 0;
int next() { return Calls++; }
template <typename T> T kept(T V) { return (V > 0) * V; }
template <typename T> T halved(T V) {
  uint2 Fixed = uint2(next() * 0 + 8, 6);
  Fixed *= 0.5;
  V *= 0.5;
  return V + Fixed;
}
void invert(inout bool2 V, out bool Any) {
  V = !V;
  Any = any(V);
}
enum Colour { Red = 1, Green };
static const uint2 Shifted = uint2(1, 1) << uint2(33, 2);
static const int2 Folded = (int2(1, -1) > 0) + bool2(true, true);
groupshared int3 Shared;

[numthreads(1, 1, 1)]
void main() {
  float2 V = float2(N(3), -N(2));
  bool2 A = bool2(N(1), N(0)), B = bool2(N(5), N(1));
  int2 I = int2(N(7), -N(7));
  uint2 U = uint2(N(9), N(4));
  PUT((float2)(V > 0));                    // = 1 0
  PUT((V > 0) * V);                        // = 3 0
  PUT(kept(V));                            // = 3 0
  PUT(dot(V != 0, 1.0));                   // = 2
  PUT((half2)V < (half2)1);                // = 0 1
  PUT((double2)V <= I);                    // = 1 0
  PUT(I < U);                              // = 1 0
  PUT((V > 0) == A);                       // = 1 1
  PUT((V > 0) + (V > -5));                 // = 2 1
  PUT(Folded);                             // = 2 1
  PUT(Shifted);                            // = 2 4
  PUT(A + B);                              // = 2 1
  PUT(A - B);                              // = 0 -1
  PUT(A * 3);                              // = 3 0
  PUT(A + true);                           // = 2 1
  PUT(A * 0.5);                            // = 0.5 0
  PUT(A << 2);                             // = 4 0
  PUT(A > B);                              // = 0 0
  PUT(A ^ B);                              // = 0 1
  PUT(-A);                                 // = -1 0
  PUT(~A);                                 // = -2 -1
  PUT(!A);                                 // = 0 1
  PUT(!V + !I + !uint2(0, 1));             // = 1 0
  PUT(int4(kind(V > 0), kind(A & B), kind(I + U), kind(I * 0.5))); // = 1 2 3 4
  PUT(I >> U.y);                           // = 0 -1
  PUT(I >> (U - 3));                       // = 0 -4
  PUT(U << int64_t(33));                   // = 18 8
  PUT(1 << U);                             // = 512 16
  PUT(I % 4);                              // = 3 -3
  PUT(V % 2);                              // = 1 0
  PUT(I + float3(1, 2, 3));                // = 8 -5
  PUT(float1(2) * I);                      // = 14 -14
  PUT(I * Green);                          // = 14 -14
  PUT(N(1) ? I : 0.5);                     // = 7 -7
  PUT(N(0) ? I : float3(0.5, 1, 2));       // = 0.5 1
  PUT(V > 0 ? I : 2);                      // = 7 2
  PUT(select(I, 1, 2.5));                  // = 1 1
  PUT(all(V > -5) + 2 * any(V > 5));       // = 1
  float4 Wide = float1(N(6));
  PUT(Wide);                               // = 6 6 6 6

  U *= 0.5;
  PUT(U);                                  // = 4 2
  I += V * 0.5;
  PUT(I);                                  // = 8 -8
  I /= 2.5;
  PUT(I);                                  // = 3 -3
  I /= uint2(1, 2);
  PUT(I);                                  // = 3 2147483646
  I.yx -= float3(2147483646.0L, 0.5, 9).yy;
  PUT(I.x);                                // = 2
  int Scalar = N(5);
  Scalar *= V * 0.5;
  PUT(Scalar);                             // = 7
  A |= V < 0;
  PUT(A);                                  // = 1 1
  A &= int2(2, 1);
  PUT(A);                                  // = 0 1
  invert(A, B.y);
  PUT(bool3(A, B.y));                      // = 1 0 1
  PUT(halved(uint2(N(5), N(20))));         // = 6 13
  PUT(V++);                                // = 3 -2
  PUT(--V);                                // = 3 -2
  PUT((U += 1) * 2);                       // = 10 6
  for (int2 J = 0, K = 0; J.x < 2; J += 1, K -= 1.5)
    PUT(K);                                // = 0 0 -1 -1
  uint2 Sizes[2] = {uint2(10, 20), uint2(30, 40)};
  Calls = 0;
  Sizes[next()] *= 0.5;
  Sizes[next()].yx++;
  PUT(uint4(Sizes[0], Sizes[1]) + Calls);  // = 7 12 33 43
  Shared = N(9);
  Shared.zx *= 0.5;
  PUT(Shared);                             // = 4 9 4

  Wide = float4(1, 2, 3, 4);
  Wide.wy[N(1)] = 9;
  Wide.zx[0] += 2;
  PUT(Wide);                               // = 1 9 5 4
  PUT(Wide[N(1)].xx);                      // = 9 9
  PUT(Wide[1.5 * N(1)] + Sizes[N(1) > 0].x); // = 40
}
