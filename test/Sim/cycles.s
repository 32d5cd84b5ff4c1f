// The cycle model charges what docs/simulator.md says.
// RUN: %run-cases %s | FileCheck %s

//--- one_add
add (16|M0) r6.0<1>:d r6.0<1;1,0>:d 1:w
// CHECK: one_add: {{.*}}; [[#ONE:]] cycles, [[#COUNT:]] instructions

// Each link of a chain costs the latency, 11 cycles.
//--- dependent_chain
add (16|M0) r6.0<1>:d r6.0<1;1,0>:d 1:w
20 x add (16|M0) r6.0<1>:d r6.0<1;1,0>:d 1:w {I@1}
// CHECK: dependent_chain: {{.*}}; [[#ONE + mul(20, 11)]] cycles, [[#COUNT + 20]] instructions

// A second chain fits into the gaps of the first.
//--- two_chains
add (16|M0) r6.0<1>:d r6.0<1;1,0>:d 1:w
add (16|M0) r7.0<1>:d r7.0<1;1,0>:d 1:w
add (16|M0) r6.0<1>:d r6.0<1;1,0>:d 1:w {I@2}
add (16|M0) r7.0<1>:d r7.0<1;1,0>:d 1:w {I@2}
add (16|M0) r6.0<1>:d r6.0<1;1,0>:d 1:w {I@2}
add (16|M0) r7.0<1>:d r7.0<1;1,0>:d 1:w {I@2}
// CHECK: two_chains: {{.*}}; [[#ONE + mul(2, 11) + 1]] cycles

//--- independent
21 x add (16|M0) r6.0<1>:d r2.0<1;1,0>:d 1:w
// CHECK: independent: {{.*}}; [[#ONE + 20]] cycles

// SIMD32 takes the pipe for two cycles, and two more until its result.
//--- independent_wide
21 x (W) add (32|M0) r6.0<1>:d r20.0<1;1,0>:d 1:w
// CHECK: independent_wide: {{.*}}; [[#ONE + mul(20, 2) + 2]] cycles

//--- one_load
send.ugm (16|M0) r6 r4 null:0 0x0 0x04100580 {$1}
// CHECK: one_load: {{.*}}; [[#LOAD:ONE - 11 + 200]] cycles

// The second load finds the line in L1.
//--- load_twice
2 x send.ugm (16|M0) r6 r4 null:0 0x0 0x04100580 {$1}
// CHECK: load_twice: {{.*}}; [[#LOAD + 45]] cycles

// Sixteen lines instead of one.
//--- scattered_load
shl (16|M0) r8.0<2>:ud r2.0<1;1,0>:ud 6:uw
add (16|M0) r8.0<1>:uq r8.0<2;1,0>:ud r1.0<0;1,0>:uq {I@1}
send.ugm (16|M0) r6 r8 null:0 0x0 0x04100580 {I@1,$1}
// CHECK: scattered_load: {{.*}}; [[#LOAD + 21 + 15]] cycles

// All 64 threads wait for their loads at the same time: far below 2 x 200.
//--- hidden_load groups=64
send.ugm (16|M0) r6 r4 null:0 0x0 0x04120580 {$1}
// CHECK: hidden_load: {{.*}}; 3{{[0-9][0-9]}} cycles

// With 256 GRFs only half of them fit, so the latency is paid twice.
//--- half_hidden_load groups=64 grf_count=256
send.ugm (16|M0) r6 r4 null:0 0x0 0x04120580 {$1}
(W) mov (16|M0) r240.0<1>:ud r0.0<1;1,0>:ud
sync.allwr null {I@1}
(W) send.gtwy (1|M0) null r240 null:0 0x0 0x02000010 {EOT}
// CHECK: half_hidden_load: {{.*}}; {{[56][0-9][0-9]}} cycles

//--- all_banks slm_size=1024
shl (16|M0) r8.0<1>:d r2.0<1;1,0>:d 2:w
send.slm (16|M0) r6 r8 null:0 0x0 0x02100500 {I@1,$1}
// CHECK: all_banks: {{.*}}; [[#BANKS:ONE - 1 + 28]] cycles

//--- one_bank slm_size=1024
shl (16|M0) r8.0<1>:d r2.0<1;1,0>:d 6:w
send.slm (16|M0) r6 r8 null:0 0x0 0x02100500 {I@1,$1}
// CHECK: one_bank: {{.*}}; [[#BANKS + 15]] cycles

//--- one_word slm_size=1024
shl (16|M0) r8.0<1>:d r10.0<1;1,0>:d 6:w
send.slm (16|M0) r6 r8 null:0 0x0 0x02100500 {I@1,$1}
// CHECK: one_word: {{.*}}; [[#BANKS]] cycles
