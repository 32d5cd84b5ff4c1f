// Parentheses after a cast may be followed by a subscript or a member.

// RUN: %exec %s --options= --options=-Od
// HOST: import runpy
// HOST: runpy.run_path(__file__.parent / "Inputs/answers.py")["check"](__file__, run, expect)

#include "Inputs/answers.hlsli"

[numthreads(1, 1, 1)]
void main() {
  float2x2 M = {1.5, 2.5, 3.5, 4.5};
  float3 V = {5.5, 6.5, 7.5};
  PUT((int)(M[N(1)])[0]);    // = 3
  PUT((int)(V)[N(3) * 0.5]); // = 6
  PUT((int2)(M)[1]);         // = 3 4
  PUT((int2)(M)._m01_m10);   // = 2 3
  PUT((int)(M[0]).y);        // = 2
  PUT((int2)(V[N(2)]).xx);   // = 7 7
  PUT((int2x2)(M)++);        // = 1 2 3 4
  PUT(M[1]);                 // = 4.5 5.5
}
