// Tables of vectors and matrices are constants, unless something writes them.

// RUN: %exec %s --options= --options=-Od --options=-spirv
// RUN: gen-dxc -T cs_6_5 -DONLY_CONSTANTS -Rpass-analysis=gen-resources -Fo %t %s 2>&1 | FileCheck %s
// CHECK: , 0 bytes of private memory
// HOST: import runpy
// HOST: runpy.run_path(__file__.parent / "Inputs/answers.py")["check"](__file__, run, expect)

#include "Inputs/answers.hlsli"

static float3 Points[4] = {float3(1, 2, 3), {4, 5, 6}, (float3)7, float2(8, 9), 10};
static const float3x3 Matrices[2] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 8, 7, 6, 5, 4, 3, 2, 1};
static float2 Written[2] = {float2(1, 2), float2(3, 4)};
static int Tickets = 5;
static const int Taken = Tickets++;
static const int2 Later[2] = {int2(Tickets, 1), int2(Taken, 2)};

float4 getWeights(uint I) {
  static const float4 Weights[3] = {float4(1, 2, 3, 4), float4(5, 6, 7, 8) / 2, (float4)1};
  return Weights[I];
}

float2 getSquare(float X) { return float2(X, X * X); }

float2 getLocal(uint I, bool Changes) {
  float2 Squares[6] = {getSquare(1), getSquare(2), getSquare(3), getSquare(4), getSquare(5), getSquare(6)};
  if (Changes)
    Squares[2].x = 8;
  return Squares[I];
}

float2 getFirst(float X, uint I) {
  static const float2 Firsts[2] = {float2(X, 1), float2(2, X)};
  return Firsts[I];
}

[numthreads(1, 1, 1)]
void main() {
  PUT(Points[N(1)] + Points[N(3)]); // = 12 14 16
  PUT(Matrices[N(1)][N(2)]);        // = 3 2 1
  PUT(getWeights(N(1)));            // = 2.5 3 3.5 4
  PUT(getLocal(N(4), false));       // = 5 25
#ifndef ONLY_CONSTANTS
  PUT(getLocal(N(2), N(0)));        // = 3 9
  PUT(getLocal(N(2), N(1)));        // = 8 9
  Written[N(0)].y = 9;
  PUT(Written[N(0)]);               // = 1 9
  PUT(Later[N(0)] + Later[N(1)]);   // = 11 3
  PUT(getFirst(7, N(1)));           // = 2 7
  PUT(getFirst(8, N(0)));           // = 7 1
#endif
}
