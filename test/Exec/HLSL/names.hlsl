// Words that are types, qualifiers or intrinsic functions, and also names.

// RUN: %exec %s  --options= --options=-DFOLD --options=-Od '--options=-DFOLD -Od -Zi -spirv'
// HOST: import runpy
// HOST: runpy.run_path(__file__.parent / "Inputs/answers.py")["check"](__file__, run, expect)

#include "Inputs/answers.hlsli"

static const int step = 2, dst[2] = {3, 4};
enum { lit = 5 };
struct distance { nointerpolation float length; linear noperspective float2 Place; };
typedef float sample;
typedef unsigned int uint;
precise float scaled(precise float X, uniform float Factor) { return X * Factor; }
float first(float2x2 matrix) { return matrix[0][0] + mul(matrix, 2)[0][0]; }

[numthreads(1, 1, 1)]
void main(int3 Id : SV_DispatchThreadID, int Group : SV_GroupID, int2 Local : SV_GroupThreadID) {
  PUT(step + dst[N(1)] + lit);         // = 11
  PUT(sizeof(uint));                   // = 4
  PUT(smoothstep(0, 2, N(1)));         // = 0.5
  distance Far = {1, 2, 3};
  sample linear = Far.length, precise = 2;
  PUT(scaled(linear, precise));        // = 2
  PUT(first(N(1)));                    // = 3
  PUT(int3(Id.x, Group, Local.y) - 1 < 0); // = 1 1 1
  min16float2 Low = min16float2(N(3), 0.5);
  min16uint2x2 Counts = (min16int)N(2);
  PUT(Low.x * Low.y + Counts._22);     // = 3.5

  float Big = 1e8 * N(1), Near = 1 + N(1) / 4096.0;
  precise float Lost = (Big + N(3)) - Big, Unfused = Near * Near - (1 + N(1) / 2048.0);
  PUT(float2(Lost, Unfused));          // = 0 0
}
