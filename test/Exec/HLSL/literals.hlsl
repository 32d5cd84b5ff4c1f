// A literal takes the type of its neighbour, and otherwise has 64 bits.

// RUN: %exec %s  --options= --options=-DFOLD --options=-Od '--options=-DFOLD -Od -Zi -spirv'
// HOST: import runpy
// HOST: runpy.run_path(__file__.parent / "Inputs/answers.py")["check"](__file__, run, expect)

#include "Inputs/answers.hlsli"

static const double Tenth = 0.1, Fifth = 2 * Tenth;
static const uint64_t Big = 1 << 40;
static const uint Wrapped = 1u << 33;
double same(double X) { return X; }

[numthreads(1, 1, 1)]
void main() {
  double One = N(1), Third = 1.0 / 3;
  int Minus = -N(1);
  PUT(One * 0.1);                     // = 0.1
  PUT(One * 0.1f);                    // = 0.10000000149011612
  PUT(double2(Tenth, Fifth));         // = 0.1 0.2
  PUT(Third);                         // = 0.3333333333333333
  PUT(same(-0.3));                    // = -0.3
  PUT((double2)0.7);                  // = 0.7 0.7
  PUT(double2(0.1, 1e200) * One);     // = 0.1 1e200
  PUT(min(One, 0.1));                 // = 0.1
  PUT(One.xx + (N(1) ? 0.1 : 0.2));   // = 1.1 1.1
  One -= 0.9;
  PUT(One);                           // = 0.09999999999999998
  PUT(float3(1 - 0.99999999, 1e30 * 1e30 / 1e59, 0) * 1e8 > 0.9); // = 1 1 0
  PUT(int2(0.29 * 100, 16777217.0));  // = 28 16777217
  PUT((Big + N(1)) & ~0xFFFFFFFF);    // = 1099511627776
  PUT(One * 0 + -0x80000000);         // = -2147483648
  PUT(Big);                           // = 1099511627776
  PUT(Wrapped);                       // = 2
  PUT((float)(3000000 * 1000));       // = 3e9
  PUT(asfloat(127 << 23 | 1 << 31));  // = -1
  PUT((Minus & 0x80000000) >> 31);    // = -1
  PUT((Minus & 0x80000000u) >> 31);   // = 1
  PUT((1 << (uint)N(31)) >> 31);      // = 1
  PUT((uint64_t)N(1) << 40);          // = 1099511627776
  PUT(N(2) * 2654435761UL >> 16);     // = 15470
  PUT((uint)N(1) + 4294967296);       // = 1
}
