// Only a globallycoherent resource bypasses the L1 cache, unless the word stands elsewhere.
// RUN: gen-dxc -T cs_6_5 %s | FileCheck %s
// RUN: gen-dxc -T cs_6_5 -DPARAMETER=globallycoherent -DEVERY %s | FileCheck %s --check-prefix=EVERY

// CHECK-DAG: load.ugm.d32.a32.uc{{.*}} bti[0]
// CHECK-DAG: store.ugm.d32.a32.uc{{.*}} bti[1]
// CHECK-DAG: load.ugm.d32.a32 {{.*}} bti[2]
// EVERY: load.ugm.d32.a32.uc{{.*}} bti[2]

#ifndef EVERY
#define PARAMETER
#endif

globallycoherent RWStructuredBuffer<uint> First, Second;
RWStructuredBuffer<uint> Plain;

uint read(PARAMETER RWStructuredBuffer<uint> From, uint I) { return From[I]; }

[numthreads(32, 1, 1)]
void main(uint I : SV_GroupIndex) { Second[3 * I] = First[3 * I] + read(Plain, 3 * I); }
