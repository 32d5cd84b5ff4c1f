// Numbers of 16 bits are not promoted.

// RUN: %exec %s --flags=-enable-16bit-types --options= --options=-DFOLD --options=-Od '--options=-DFOLD -Od -Zi -spirv'
// HOST: import runpy
// HOST: runpy.run_path(__file__.parent / "Inputs/answers.py")["check"](__file__, run, expect)

#include "Inputs/answers.hlsli"

[numthreads(1, 1, 1)]
void main() {
  uint16_t Top = 65534 + N(1), One = N(1);
  int16_t Low = -32767 - N(1);
  half Third = 1.0 / N(3);
  PUT(Top + One);                 // = 0
  PUT(Top + 1);                   // = 0
  PUT(Top + 1u);                  // = 65536
  PUT((Top * Top) >> 8);          // = 0
  PUT(~One);                      // = 65534
  PUT(-One);                      // = 65535
  PUT(One << 17);                 // = 2
  PUT(Low / One);                 // = 32768
  PUT(Low < N(0));                // = 1
  PUT(Top.xx + uint16_t2(1, 2));  // = 0 1
  PUT(One / (uint16_t)N(0));      // = 65535
  PUT((int16_t)(1e6 * N(1)));     // = 32767
  PUT((uint16_t2)float2(-N(3), 1e6)); // = 0 65535
  PUT(Third * 3.0 == 1);          // = 1
  PUT(Third + 2048.0);            // = 2048
  PUT(max(Third, 0.1) + 2048);    // = 2048
  PUT(half2(Third, 1) > 0.5);     // = 0 1
  PUT(sizeof(min16float2) + sizeof(min16uint)); // = 6
  Top += 2;
  Top <<= 17;
  PUT(Top);                       // = 2
}
