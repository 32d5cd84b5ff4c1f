// Registers start as garbage, which the seed alone decides.
// RUN: env GEN_SIM_SEED=1 %run-cases %s > %t.first
// RUN: env GEN_SIM_SEED=1 %run-cases %s > %t.again
// RUN: env GEN_SIM_SEED=2 %run-cases %s > %t.other
// RUN: diff %t.first %t.again
// RUN: cat %t.first %t.other | FileCheck %s

//--- unset
mov (16|M0) r10.0<1>:d r50.0<1;1,0>:d
// CHECK: unset: [[FIRST:[1-9a-f][0-9a-f]+ [0-9a-f]+]]
// CHECK-NOT: [[FIRST]]
// CHECK: ; {{[0-9]+}} cycles
