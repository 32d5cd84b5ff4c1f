// Rows, elements and members of matrices, as values and as places.

// RUN: %exec %s  --options= --options=-DFOLD --options=-Od '--options=-DFOLD -Od -Zi -spirv'
// HOST: import runpy
// HOST: runpy.run_path(__file__.parent / "Inputs/answers.py")["check"](__file__, run, expect)

#include "Inputs/answers.hlsli"

groupshared float2x3 Shared[2];
static int Calls = 0;
int next() { return Calls++; }
float2x3 make() { return float2x3(N(1), 2, 3, 4, 5, 6); }
void flip(inout float2 V) { V = V.yx; }
int fill(out float3 V, out int X) {
  V = float3(7, 8, 9);
  X = 1;
  return 5;
}
template <typename T> float2 diagonal(T M) {
  float2x2 Fixed = float2x2(10, 20, 30, 40);
  Fixed._m00_m11 += Fixed[1].yx;
  return M._m00_m11 + Fixed._11_22 + M[1].x;
}
struct Named { float _m00, _11; };

[numthreads(1, 1, 1)]
void main() {
  float2x3 M = make();
  PUT(float2(M._m12, M._21));          // = 6 4
  PUT(M._m02_m10_m00_m10);             // = 3 4 1 4
  PUT(M._13_22.yx);                    // = 5 3
  PUT(M._13_22[N(1)]);                 // = 5
  PUT(make()._m01_m12);                // = 2 6
  PUT(make()._23.xx);                  // = 6 6
  PUT(make()[N(1)].zx);                // = 6 4
  PUT((M * 2)[1].y);                   // = 10
  PUT(M[N(1)].zyx);                    // = 6 5 4
  PUT((M[1])[N(2)] + M[0].zy[N(1)]);   // = 8
  PUT(M[0] * M[1]);                    // = 4 10 18
  PUT(dot(M[0], -M[1]));               // = -32
  PUT(N(1) ? M[1] : M[0]);             // = 4 5 6
  PUT(diagonal(M));                    // = 55 79
  Named Fields = {1, 2};
  PUT(Fields._m00 + Fields._11);       // = 3

  M[1].z = 10;
  M[N(0)].y += 20;
  M[1].x++;
  PUT(M);                              // = 1 22 3 5 5 10
  M[N(1)].zx = M[0].xy;
  PUT(M);                              // = 1 22 3 22 5 1
  M._m00_m11 = M._m11_m00;
  M._12 *= 0.5;
  PUT(M);                              // = 5 11 3 22 1 1
  M[next()] += 1;
  M[next()].yz *= float2(2, 3);
  PUT(M + Calls);                      // = 8 14 6 24 4 5
  M[0] = M[1] = N(2);
  M[1]++;
  PUT(M);                              // = 2 2 2 3 3 3

  (void)M._11_22, M[next() % 2].zy;
  PUT((0, M[N(1)]).y + Calls);         // = 6

  M = make();
  flip(M[0].xz);
  flip(M._m10_m01);
  PUT(M);                              // = 3 4 1 2 5 6
  int Row = N(0);
  PUT(fill(M[Row], Row) + fill(M[1], M[0].y)); // = 10
  PUT(M);                              // = 7 1 9 7 8 9
  sincos(0, M._m00, M[1][N(2)]);
  PUT(M);                              // = 0 1 9 7 8 1

  Shared[N(1)] = make();
  Shared[N(1)][0] = 0;
  Shared[1][N(1)].zy -= 1;
  Shared[1]._m01 = 9;
  Shared[1] *= 2;
  PUT(Shared[N(1)]);                   // = 0 18 0 8 8 10
}
