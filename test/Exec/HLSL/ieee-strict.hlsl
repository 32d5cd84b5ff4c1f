// Under -Gis nothing is reordered or fused, and a zero keeps its sign.

// RUN: %exec %s '--flags=-Gis -Werror' --options= --options=-DFOLD --options=-Od
// HOST: import runpy
// HOST: runpy.run_path(__file__.parent / "Inputs/answers.py")["check"](__file__, run, expect)

#include "Inputs/answers.hlsli"

[numthreads(1, 1, 1)]
void main() {
  float Big = 1e8 * N(1), Near = 1 + N(1) / 4096.0, Zero = N(0), Square = 1 + N(1) / 2048.0;
  PUT((Big + N(3)) - Big);                  // = 0
  PUT(Near * Near - Square);                // = 0
  PUT(lerp(-Square, Near - Square, Near));  // = 0
  PUT(1 / (-Zero + 0));                     // = inf
  PUT(1 / (Zero * -1));                     // = -inf
  PUT(Zero / Zero);                         // = nan
}
