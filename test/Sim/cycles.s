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
// CHECK: one_load: {{.*}}; [[#LOAD:ONE - 11 + 255]] cycles

// The second load finds the line in L1.
//--- load_twice
2 x send.ugm (16|M0) r6 r4 null:0 0x0 0x04100580 {$1}
// CHECK: load_twice: {{.*}}; [[#LOAD + 45]] cycles

// Sixteen lines, at two a cycle, instead of one.
//--- scattered_load
shl (16|M0) r8.0<2>:ud r2.0<1;1,0>:ud 6:uw
add (16|M0) r8.0<1>:uq r8.0<2;1,0>:ud r1.0<0;1,0>:uq {I@1}
send.ugm (16|M0) r6 r8 null:0 0x0 0x04100580 {I@1,$1}
// CHECK: scattered_load: {{.*}}; [[#LOAD + 21 + 7]] cycles

// All 64 threads wait for their loads at the same time: far below 2 x 255.
//--- hidden_load groups=64
send.ugm (16|M0) r6 r4 null:0 0x0 0x04120580 {$1}
// CHECK: hidden_load: {{.*}}; 3{{[0-9][0-9]}} cycles

// With 256 GRFs only half of them fit, so the latency is paid twice.
//--- half_hidden_load groups=64 grf_count=256
send.ugm (16|M0) r6 r4 null:0 0x0 0x04120580 {$1}
(W) mov (16|M0) r240.0<1>:ud r0.0<1;1,0>:ud
sync.allwr null {I@1}
(W) send.gtwy (1|M0) null r240 null:0 0x0 0x02000010 {EOT}
// CHECK: half_hidden_load: {{.*}}; {{6[0-9][0-9]}} cycles

//--- all_banks slm_size=1024
shl (16|M0) r8.0<1>:d r2.0<1;1,0>:d 2:w
send.slm (16|M0) r6 r8 null:0 0x0 0x02100500 {I@1,$1}
// CHECK: all_banks: {{.*}}; [[#BANKS:ONE - 1 + 28]] cycles

//--- one_bank slm_size=2048
shl (16|M0) r8.0<1>:d r2.0<1;1,0>:d 7:w
send.slm (16|M0) r6 r8 null:0 0x0 0x02100500 {I@1,$1}
// CHECK: one_bank: {{.*}}; [[#BANKS + 15]] cycles

//--- one_word slm_size=1024
shl (16|M0) r8.0<1>:d r10.0<1;1,0>:d 6:w
send.slm (16|M0) r6 r8 null:0 0x0 0x02100500 {I@1,$1}
// CHECK: one_word: {{.*}}; [[#BANKS]] cycles

// The lanes of an atomic take turns at one address, and not at sixteen.
//--- atomics_apart
mov (16|M0) r6.0<1>:uq r4.0<1;1,0>:uq
send.ugm (16|M0) r20 r6 r2:1 0x0 0x0410058C {I@1,$1}
// CHECK: atomics_apart: {{.*}}; [[#ATOMIC:LOAD + 10]] cycles

//--- atomics_together
mov (16|M0) r6.0<1>:uq r1.0<0;1,0>:uq
send.ugm (16|M0) r20 r6 r2:1 0x0 0x0410058C {I@1,$1}
// CHECK: atomics_together: {{.*}}; [[#ATOMIC + 15]] cycles

// All lanes read the same 16 bytes, which fill four GRFs: a hit takes a cycle more.
//--- data_of_one_line
mov (16|M0) r6.0<1>:uq r1.0<0;1,0>:uq
2 x send.ugm (16|M0) r20 r6 null:0 0x0 0x04403580 {I@1,$1}
// CHECK: data_of_one_line: {{.*}}; [[#ATOMIC + 45 + 1]] cycles

// Words have twice the rate only while they are packed.
//--- packed_words
21 x (W) add (32|M0) r6.0<1>:w r20.0<1;1,0>:w 1:w
// CHECK: packed_words: {{.*}}; [[#ONE + 20 + 2]] cycles

//--- spread_words
21 x (W) add (32|M0) r6.0<2>:w r20.0<2;1,0>:w 1:w
// CHECK: spread_words: {{.*}}; [[#ONE + mul(20, 2) + 2]] cycles

//--- different_bundles
add (16|M0) r6.0<1>:d r20.0<1;1,0>:d r22.0<1;1,0>:d
// CHECK: different_bundles: {{.*}}; [[#ONE]] cycles

//--- same_bundle
add (16|M0) r6.0<1>:d r20.0<1;1,0>:d r36.0<1;1,0>:d
// CHECK: same_bundle: {{.*}}; [[#ONE + 1]] cycles

//--- three_in_a_bank
add3 (16|M0) r6.0<1>:d r20.0<1;0>:d r22.0<1;0>:d r24.0<1>:d
// CHECK: three_in_a_bank: {{.*}}; [[#ONE + 1]] cycles

//--- two_in_a_bank
add3 (16|M0) r6.0<1>:d r20.0<1;0>:d r22.0<1;0>:d r25.0<1>:d
// CHECK: two_in_a_bank: {{.*}}; [[#ONE]] cycles

// A GRF that two sources name is read once.
//--- named_twice
add3 (16|M0) r6.0<1>:d r20.0<1;0>:d r22.0<1;0>:d r20.0<1>:d
// CHECK: named_twice: {{.*}}; [[#ONE]] cycles

//--- both_passes
(W) add3 (32|M0) r6.0<1>:d r20.0<1;0>:d r22.0<1;0>:d r24.0<1>:d
// CHECK: both_passes: {{.*}}; [[#ONE + 2 + 2]] cycles

// The second pass still holds the scalar.
//--- first_pass
(W) add (32|M0) r6.0<1>:d r20.0<1;1,0>:d r36.0<0;1,0>:d
// CHECK: first_pass: {{.*}}; [[#ONE + 2 + 1]] cycles

// A source keeps its GRF for the next instruction, but not for another source.
//--- kept_source
add (16|M0) r7.0<1>:d r20.0<1;1,0>:d r21.0<1;1,0>:d
add (16|M0) r6.0<1>:d r20.0<1;1,0>:d r36.0<1;1,0>:d
// CHECK: kept_source: {{.*}}; [[#ONE + 1]] cycles

//--- other_source
add (16|M0) r7.0<1>:d r21.0<1;1,0>:d r20.0<1;1,0>:d
add (16|M0) r6.0<1>:d r20.0<1;1,0>:d r36.0<1;1,0>:d
// CHECK: other_source: {{.*}}; [[#ONE + 2]] cycles

//--- forgotten_source
add (16|M0) r7.0<1>:d r20.0<1;1,0>:d r21.0<1;1,0>:d
sync.nop null
add (16|M0) r6.0<1>:d r20.0<1;1,0>:d r36.0<1;1,0>:d
// CHECK: forgotten_source: {{.*}}; [[#ONE + 3]] cycles

// Xe-HPC has twice the bundles, and computes doubles at half the rate of floats.
//--- hpc_different_bundles device=pvc
add (16|M0) r6.0<1>:d r20.0<1;1,0>:d r36.0<1;1,0>:d
// CHECK: hpc_different_bundles: {{.*}}; [[#ONE]] cycles

//--- hpc_same_bundle device=pvc
add (16|M0) r6.0<1>:d r20.0<1;1,0>:d r52.0<1;1,0>:d
// CHECK: hpc_same_bundle: {{.*}}; [[#ONE + 1]] cycles

//--- hpc_doubles device=pvc
21 x add (16|M0) r6.0<1>:df r20.0<1;1,0>:df r22.0<1;1,0>:df
// CHECK: hpc_doubles: {{.*}}; [[#ONE + mul(20, 2)]] cycles
