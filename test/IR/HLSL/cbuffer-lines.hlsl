// Each function that opens a cbuffer does so at a line of its own.

// RUN: gen-dxc -T cs_6_5 -Zi %s | FileCheck %s
// CHECK: send.ugm

RWStructuredBuffer<uint> Out;
cbuffer Constants { uint Flags; };

inline bool isOdd() { return Flags & 1; }
inline uint choose(uint X) { return isOdd() ? X + (Flags >> 1) : X; }

[numthreads(1, 1, 1)]
void main(uint Group : SV_GroupID) { Out[0] = choose(Group); }
