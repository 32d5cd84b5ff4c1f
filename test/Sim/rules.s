// Code that assembles, but breaks a rule on operands or a workaround.
// RUN: %run-cases %s | FileCheck %s

//--- three_grfs
mov (32|M0) r20.0<1>:q r30.0<1;1,0>:q
// CHECK: kernel 'three_grfs', offset 0x{{[0-9a-f]+}}, group (0,0,0), thread 0: illegal region: an operand spans at most two GRFs
// CHECK-NEXT: mov (32|M0) r20.0<1>:q r30.0<1;1,0>:q

//--- channel_offset
mov (16|M8) r20.0<1>:d 0:w
// CHECK: 'channel_offset'{{.*}} the channel offset is a multiple

//--- wide_row
mov (8|M0) r20.0<1>:d r30.0<16;16,1>:d
// CHECK: 'wide_row'{{.*}} the width exceeds the execution size

//--- row_across_grfs
mov (16|M0) r20.0<1>:d r30.4<16;16,1>:d
// CHECK: 'row_across_grfs'{{.*}} a row stays in one GRF

//--- float_shuffle
mov (8|M0) r20.0<1>:f r30.8<1;1,0>:f
// CHECK: 'float_shuffle'{{.*}} with a float destination or a 64-bit type

//--- integer_shuffle
mov (8|M0) r10.0<1>:d r2.8<1;1,0>:d
// CHECK: integer_shuffle: 8 9 a b c d e f 0

//--- packed_widening
add (16|M0) r20.0<1>:q r4.0<1;1,0>:q r2.0<1;1,0>:d
// CHECK: 'packed_widening'{{.*}} with a float destination or a 64-bit type

//--- packed_narrowing
mov (16|M0) r20.0<1>:w r2.0<1;1,0>:d
// CHECK: 'packed_narrowing'{{.*}} a narrow destination has the stride

//--- last_byte_of_a_lane
mov (16|M0) r10.3<4>:b r2.0<1;1,0>:d
// CHECK: last_byte_of_a_lane: 0 1000000 2000000

//--- last_word_of_a_lane
mov (16|M0) r10.1<2>:w r2.0<1;1,0>:d
// CHECK: 'last_word_of_a_lane'{{.*}} a narrow destination is aligned

//--- byte_src1
add (16|M0) r20.0<1>:d r2.0<1;1,0>:d r2.0<4;1,0>:b
// CHECK: 'byte_src1'{{.*}} src1 and src2 are never bytes

//--- odd_words_packed
mov (8|M0) r20.1<1>:w r2.0<2;1,0>:w
// CHECK: 'odd_words_packed'{{.*}} packed only from the place

//--- byte_to_long
mov (8|M0) r20.0<1>:q r2.0<8;1,0>:b
// CHECK: 'byte_to_long'{{.*}} no direct conversion

//--- long_logic
and (16|M0) r20.0<1>:q r4.0<1;1,0>:q r4.0<1;1,0>:q
// CHECK: 'long_logic'{{.*}} 64-bit integers have only

//--- bfloat_broadcast
mov (16|M0) r20.0<1>:f r2.0<0;1,0>:bf
// CHECK: 'bfloat_broadcast'{{.*}} bf is never broadcast

//--- shifted_src2
add3 (8|M0) r20.0<1>:d r2.0<1;0>:d r2.0<1;0>:d r2.8<1>:d
// CHECK: 'shifted_src2'{{.*}} src2 is a scalar or has

//--- dword_product
mul (16|M0) r20.0<1>:d r2.0<1;1,0>:d r2.0<1;1,0>:d
// CHECK: 'dword_product'{{.*}} the second factor has at most 16 bits

//--- negated_dword_factor
mul (16|M0) r20.0<1>:d -r2.0<1;1,0>:d 3:w
// CHECK: 'negated_dword_factor'{{.*}} no modifier on a factor

//--- negated_word_factor
mad (16|M0) r20.0<1>:d r2.0<1;0>:d r2.0<1;0>:d -r3.0<0>:w
// CHECK: 'negated_word_factor'{{.*}} no modifier on a factor

//--- negated_addend
mad (16|M0) r10.0<1>:d -r2.0<1;0>:d r2.0<1;0>:d 3:w
// CHECK: negated_addend: 0 2 4

//--- scalar_byte_to_float
mov (16|M0) r20.0<1>:f r2.4<0;1,0>:ub
// CHECK: 'scalar_byte_to_float'{{.*}} from a scalar byte to a float

//--- one_byte_to_half
(W) mov (1|M0) r20.0<1>:hf r2.4<0;1,0>:b
// CHECK: 'one_byte_to_half'{{.*}} from a scalar byte to a float

//--- bytes_to_floats
mov (16|M0) r10.0<1>:f r2.0<4;1,0>:ub
// CHECK: bytes_to_floats: 0 3f800000 40000000

//--- double_accumulator
mov (8|M0) acc0.0<1>:df r4.0<1;1,0>:df
// CHECK: 'double_accumulator'{{.*}} only Xe-HPC keeps df

//--- bits_of_an_accumulator
cbit (16|M0) r20.0<1>:ud acc0.0<1;1,0>:ud
// CHECK: 'bits_of_an_accumulator'{{.*}} take no accumulator

//--- shift_into_accumulator
shl (16|M0) acc0.0<1>:d r2.0<1;1,0>:d 1:w
// CHECK: 'shift_into_accumulator'{{.*}} goes to no accumulator

//--- integer_accumulator_in_src2
add3 (16|M0) r20.0<1>:d r2.0<1;0>:d r2.0<1;0>:d acc0.0<1>:d
// CHECK: 'integer_accumulator_in_src2'{{.*}} an accumulator in src2 is a float

//--- mixed_add
add (16|M0) r20.0<1>:f r2.0<1;1,0>:f r2.0<1;1,0>:d
// CHECK: 'mixed_add'{{.*}} sources mix floats and integers

//--- plain_sel
sel (16|M0) r20.0<1>:d r2.0<1;1,0>:d 0:w
// CHECK: 'plain_sel'{{.*}} either a predicate or a condition

//--- double_math
math.inv (16|M0) r20.0<1>:df r4.0<1;1,0>:df
// CHECK: 'double_math'{{.*}} math has one type

//--- float_gather
mov (16|M0) r20.0<1>:f r[a0.0]<1,0>:f
// CHECK: 'float_gather'{{.*}} per-lane addresses are for an integer

//--- idle_lane_address
(W) mov (16|M0) a0.0<1>:uw 0:uw
(W) mov (1|M0) a0.5<1>:uw 0x4000:uw
(W) mov (1|M0) f0.0<1>:uw 1:uw
(f0.0) mov (16|M0) r20.0<1>:d r[a0.0]<1,0>:d
// CHECK: 'idle_lane_address'{{.*}} lane 5: a0.5 points outside the GRFs

// The destination's upper lanes would lie past r127.
//--- idle_lane_destination
(W) mov (1|M0) a0.0<1>:uw 0x1FFC:uw {A@1}
(W) mov (1|M0) f0.0<1>:uw 1:uw
(f0.0) mov (8|M0) r[a0.0]<1>:d 9:w
mov (16|M0) r10.0<1>:d r127.15<0;1,0>:d {I@1}
// CHECK: idle_lane_destination: 9 9

//--- active_lane_destination
(W) mov (1|M0) a0.0<1>:uw 0x1FFC:uw {A@1}
(W) mov (1|M0) f0.0<1>:uw 4:uw
(f0.0) mov (8|M0) r[a0.0]<1>:d 9:w
// CHECK: 'active_lane_destination'{{.*}} lane 2: a0.0 points outside the GRFs

//--- vector_immediate
mov (8|M0) r20.0<1>:d 0x76543210:v
// CHECK: 'vector_immediate'{{.*}} a vector immediate needs

//--- halves
(W) mov (32|M0) r21.0<1>:d r20.0<1;1,0>:d
// CHECK: 'halves'{{.*}} the second half reads what the first half writes

//--- payloads_overlap
send.ugm (16|M0) null r4 r5:1 0x0 0x04000584 {$1}
// CHECK: 'payloads_overlap'{{.*}} the two payloads of a send overlap

//--- past_the_grfs
mov (16|M0) r128.0<1>:d 0:w
// CHECK: 'past_the_grfs'{{.*}} r128 is past the kernel's 128 GRFs

//--- low_eot
(W) send.gtwy (1|M0) null r0 null:0 0x0 0x02000010 {EOT}
// CHECK: 'low_eot'{{.*}} the payload of EOT lies in r112 or above

//--- dpas_overlap
dpas.8x8 (16|M0) r20:f null:f r24:hf r40.0:hf {$1}
// CHECK: 'dpas_overlap'{{.*}} overlaps src1

//--- chain_of_two_types
dpas.8x8 (16|M0) r20:f null:f r40:hf r50.0:hf {Atomic}
dpas.8x8 (16|M0) r28:f null:f r40:bf r54.0:bf {$1}
// CHECK: 'chain_of_two_types'{{.*}} have the same types

//--- dependent_chain
dpas.8x8 (16|M0) r20:f null:f r40:hf r50.0:hf {Atomic}
dpas.8x8 (16|M0) r20:f r20:f r40:hf r54.0:hf {$1}
// CHECK: 'dependent_chain'{{.*}} no result of its own {Atomic} chain

// The source starts at r2.12, and then at r2.8.
//--- indirect_across_grfs
(W) mov (1|M0) a0.0<1>:uw 0xB0:uw
mov (16|M0) r20.0<2>:d r[a0.0]<1;1,0>:d
// CHECK: 'indirect_across_grfs'{{.*}} Wa_13010473643

//--- indirect_in_one_pass
(W) mov (1|M0) a0.0<1>:uw 0xA0:uw
mov (16|M0) r10.0<1>:d r[a0.0]<1;1,0>:d
// CHECK: indirect_in_one_pass: 8 9 a

//--- shared_src1
add (16|M0) r20.0<1>:d r30.0<1;1,0>:d r2.0<1;1,0>:d
macl (16|M0) r21.0<1>:d r30.0<1;1,0>:d r2.0<1;1,0>:d
// CHECK: 'shared_src1'{{.*}} Wa_18035690555

//--- half_math_scalar
math.inv (16|M0) r20.0<1>:hf r2.0<0;1,0>:hf
// CHECK: 'half_math_scalar'{{.*}} Wa_22016140776

//--- word_sel
sel (8|M0) (lt)f0.0 r20.2<2>:w r2.0<1;1,0>:d 3:w
// CHECK: 'word_sel'{{.*}} Wa_18027439769

//--- odd_word_src1
add (8|M0) r20.0<4>:b r2.0<1;1,0>:d r2.1<2;1,0>:w
// CHECK: 'odd_word_src1'{{.*}} Wa_14017715663

//--- strided_word_src1
add (8|M0) r20.0<2>:b r3.0<1;1,0>:w r2.0<2;1,0>:w
// CHECK: 'strided_word_src1'{{.*}} Wa_16012383669

//--- block_offset_eleven
(W) send.ugm (1|M0) r20 r6 null:0 0xB000 0x02100403 {$1}
// CHECK: 'block_offset_eleven'{{.*}} Wa_14020375314

//--- discarding_fence
(W) send.ugm (1|M0) r20 r0 null:0 0x0 0x0210301F {$1}
// CHECK: 'discarding_fence'{{.*}} Wa_22017182272

//--- image_fence_that_keeps
(W) send.tgm (1|M0) r20 r0 null:0 0x0 0x0210061F {$1}
// CHECK: 'image_fence_that_keeps'{{.*}} an image fence evicts, at gpu scope

//--- image_fence_of_a_group
(W) send.tgm (1|M0) r20 r0 null:0 0x0 0x0210101F {$1}
// CHECK: 'image_fence_of_a_group'{{.*}} an image fence evicts, at gpu scope

//--- image_fence
(W) send.tgm (1|M0) r20 r0 null:0 0x0 0x0210161F {$1}
// CHECK: image_fence: 0

//--- fence_without_result
(W) send.ugm (1|M0) null r0 null:0 0x0 0x0200001F {$1}
// CHECK: 'fence_without_result'{{.*}} a fence takes one GRF and returns one

//--- result_over_payload device=pvc
send.ugm (16|M0) r4 r4 null:0 0x0 0x04100580 {$1}
// CHECK: 'result_over_payload'{{.*}} WaDisableSendSrcDstOverlap

//--- half_to_integer device=pvc
mov (16|M0) r20.0<1>:d r2.0<2;1,0>:hf
// CHECK: 'half_to_integer'{{.*}} noHFToInteger

//--- half_math_offset device=pvc
math.inv (16|M0) r20.16<1>:hf r2.16<1;1,0>:hf
// CHECK: 'half_math_offset'{{.*}} Wa_22011647401

//--- switched_bus device=pvc
add (16|M0) r20.0<1>:hf r2.0<1;1,0>:hf r3.0<1;1,0>:hf
mov (16|M0) r21.0<1>:hf r2.0<1;1,0>:hf
// CHECK: 'switched_bus'{{.*}} hasFPU0ReadSuppressionIssue

//--- offset_on_pvc device=pvc
send.ugm (16|M0) r20 r4 null:0 0x40000 0x04100580 {$1}
// CHECK: 'offset_on_pvc'{{.*}} Xe-HPC has no immediate offsets
