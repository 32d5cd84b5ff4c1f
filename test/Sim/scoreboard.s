// Each hazard stops the launch without its wait, and passes with it.
// RUN: %run-cases %s | FileCheck %s

//--- waited
add (16|M0) r6.0<1>:d r2.0<1;1,0>:d 1:w
add (16|M0) r10.0<1>:d r6.0<1;1,0>:d 1:w {I@1}
// CHECK: waited: 2 3 4 5

//--- removed_wait
add (16|M0) r6.0<1>:d r2.0<1;1,0>:d 1:w
add (16|M0) r10.0<1>:d r6.0<1;1,0>:d 1:w
// CHECK: kernel 'removed_wait', offset 0x{{[0-9a-f]+}}, group (0,0,0), thread 0: missing scoreboard wait I@1: r6 is read while it may still be written by `add (16|M0) r6.0<1>:d
// CHECK-NEXT: add (16|M0) r10.0<1>:d r6.0<1;1,0>:d 0x1:w

//--- distance_too_long
mov (16|M0) r7.0<1>:d 0:w
mov (16|M0) r6.0<1>:d 1:w
mov (16|M0) r10.0<1>:d r6.0<1;1,0>:d {I@2}
// CHECK: 'distance_too_long'{{.*}} missing scoreboard wait I@1

//--- wrong_pipe
mov (16|M0) r6.0<1>:f 1.0:f
mov (16|M0) r10.0<1>:d r6.0<1;1,0>:d {I@1}
// CHECK: 'wrong_pipe'{{.*}} missing scoreboard wait F@1

//--- eleven_apart
mov (16|M0) r6.0<1>:d 1:w
10 x mov (16|M0) r7.0<1>:d 0:w
mov (16|M0) r10.0<1>:d r6.0<1;1,0>:d
// CHECK: 'eleven_apart'{{.*}} missing scoreboard wait I@7

//--- twelve_apart
mov (16|M0) r6.0<1>:d 1:w
11 x mov (16|M0) r7.0<1>:d 0:w
mov (16|M0) r10.0<1>:d r6.0<1;1,0>:d
// CHECK: twelve_apart: 1 1

//--- other_bytes
(W) mov (1|M0) r6.0<1>:d 1:w
(W) mov (1|M0) r7.0<1>:d r6.1<0;1,0>:d
// CHECK: other_bytes: 0

//--- write_after_read
mov (16|M0) r6.0<1>:f r2.0<1;1,0>:d
mov (16|M0) r2.0<1>:d 0:w
// CHECK: 'write_after_read'{{.*}} F@1: r2 is written while it may still be read

//--- write_after_write
mov (16|M0) r6.0<1>:f 1.0:f
mov (16|M0) r6.0<1>:d 0:w
// CHECK: 'write_after_write'{{.*}} F@1: r6 is written while it may still be written

//--- bytes_of_a_word
(W) mov (1|M0) r6.0<2>:ub 1:uw
(W) mov (1|M0) r6.1<2>:ub 1:uw
// CHECK: 'bytes_of_a_word'{{.*}} missing scoreboard wait I@1

//--- flag_across_pipes
cmp (16|M0) (eq)f0.0 null<1>:f r2.0<1;1,0>:f 1.0:f
cmp (16|M0) (eq)f0.0 null<1>:d r2.0<1;1,0>:d 1:w
// CHECK: 'flag_across_pipes'{{.*}} F@1: a flag is written

//--- predicate_reused
(f0.0) sel (16|M0) r6.0<1>:f r2.0<1;1,0>:f 1.0:f
cmp (16|M0) (eq)f0.0 null<1>:d r2.0<1;1,0>:d 1:w
// CHECK: 'predicate_reused'{{.*}} F@1: a flag is written while it may still be read

//--- load_waited
send.ugm (16|M0) r6 r4 null:0 0x0 0x04100580 {$1}
mov (16|M0) r10.0<1>:d r6.0<1;1,0>:d {$1.dst}
// CHECK: load_waited: 0 1 2 3

//--- load_needs_dst
send.ugm (16|M0) r6 r4 null:0 0x0 0x04100580 {$1}
mov (16|M0) r10.0<1>:d r6.0<1;1,0>:d {$1.src}
// CHECK: 'load_needs_dst'{{.*}} missing scoreboard wait $1.dst

//--- payload_overwritten
send.ugm (16|M0) null r4 r2:1 0x0 0x04000584 {$1}
mov (16|M0) r2.0<1>:d 0:w
// CHECK: 'payload_overwritten'{{.*}} missing scoreboard wait $1.src

// The second send reads its payload after the first, but not if they are NoMask.
//--- sends_in_order
send.ugm (16|M0) null r4 r2:1 0x0 0x04000584 {$1}
send.ugm (16|M0) r6 r4 null:0 0x0 0x04100580 {$2}
mov (16|M0) r2.0<1>:d 0:w {$2.src}
// CHECK: sends_in_order: 0

//--- nomask_sends
(W) send.ugm (16|M0) null r4 r2:1 0x0 0x04000584 {$1}
(W) send.ugm (16|M0) r6 r4 null:0 0x0 0x04100580 {$2}
mov (16|M0) r2.0<1>:d 0:w {$2.src}
// CHECK: 'nomask_sends'{{.*}} missing scoreboard wait $1.src

//--- nomask_send_over_payload
(W) send.ugm (16|M0) null r4 r2:1 0x0 0x04000584 {$1}
(W) send.ugm (16|M0) r2 r4 null:0 0x0 0x04100580 {$2}
// CHECK: 'nomask_send_over_payload'{{.*}} missing scoreboard wait $1.src

//--- token_across_back_edge
(W) mov (1|M0) f0.0<1>:uw 0:uw
again:
mov (16|M0) r10.0<1>:d r6.0<1;1,0>:d
send.ugm (16|M0) r6 r4 null:0 0x0 0x04100580 {I@1,$1}
(W) not (1|M0) f0.0<1>:uw f0.0<0;1,0>:uw
(W&f0.0) jmpi again
// CHECK: 'token_across_back_edge'{{.*}} missing scoreboard wait $1.dst

//--- no_token
send.ugm (16|M0) r6 r4 null:0 0x0 0x04100580
// CHECK: 'no_token'{{.*}} missing scoreboard token

//--- token_out_of_range
send.ugm (16|M0) r6 r4 null:0 0x0 0x04100580 {$19}
// CHECK: 'token_out_of_range'{{.*}} $19 is past the thread's 16 tokens

//--- dpas_result
dpas.8x1 (16|M0) r20:f null:f r30:hf r40.0:hf {$2}
mov (16|M0) r10.0<1>:f r20.0<1;1,0>:f
// CHECK: 'dpas_result'{{.*}} missing scoreboard wait $2.dst

//--- indirect_source
(W) mov (1|M0) a0.0<1>:uw 0x180:uw
mov (16|M0) r6.0<1>:d 1:w
mov (16|M0) r10.0<1>:d r[a0.0]<1;1,0>:d
// CHECK: 'indirect_source'{{.*}} I@1: r6 is read

//--- before_cr0
mov (16|M0) r6.0<1>:f 1.0:f
(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x80:uw
// CHECK: 'before_cr0'{{.*}} A@1: an instruction that touches cr0

//--- after_cr0
(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x80:uw {A@1}
mov (16|M0) r6.0<1>:f 1.0:f
// CHECK: 'after_cr0'{{.*}} A@1: the instruction before touches cr0

//--- fence_before_barrier barrier_count=1
(W) mov (1|M0) r7.2<1>:ud 0x01010000:ud
(W) send.slm (1|M0) r6 r0 null:0 0x0 0x0210001F {$1}
(W) send.gtwy (1|M0) null r7 null:0 0x0 0x02000004 {I@1,$2}
// CHECK: 'fence_before_barrier'{{.*}} before .dst of a fence

//--- bare_distance device=pvc
mov (16|M0) r6.0<1>:d 1:w
mov (16|M0) r10.0<1>:d r6.0<1;1,0>:d {@1}
// CHECK: 'bare_distance'{{.*}} missing scoreboard wait I@1

//--- write_of_a0 device=pvc
mov (16|M0) r6.0<1>:d 1:w
(W) mov (1|M0) a0.0<1>:uw 0:uw
// CHECK: 'write_of_a0'{{.*}} a write of a0 waits for every pipe

//--- late_read device=pvc
send.ugm (16|M0) null r4 r2:1 0x0 0x04000584 {$1}
mov (16|M0) r2.0<1>:d 0:w {$1.src}
// CHECK: 'late_read'{{.*}} PVCSendWARWA: r2

//--- late_read_avoided device=pvc
send.ugm (16|M0) null r4 r2:1 0x0 0x04000584 {$1}
(W) mov (1|M0) null<1>:ud r2.0<0;1,0>:ud {$1.src}
mov (16|M0) r2.0<1>:d 0:w {I@1}
// CHECK: late_read_avoided: 0

//--- slm_store_after_load device=pvc slm_size=64
send.slm (16|M0) r6 r10 null:0 0x0 0x02100500 {$1}
send.slm (16|M0) null r10 r2:1 0x0 0x02000504 {$2}
// CHECK: 'slm_store_after_load'{{.*}} hasSLMWARIssue

//--- predicate_reused_on_xe3 device=ptl
(f0.0) sel (16|M0) r6.0<1>:f r2.0<1;1,0>:f 1.0:f
cmp (16|M0) (eq)f0.0 null<1>:d r2.0<1;1,0>:d 1:w
// CHECK: predicate_reused_on_xe3: 0

//--- flag_source_reused_on_xe3 device=ptl
(W) mov (1|M0) r6.0<1>:f f0.0<0;1,0>:uw
cmp (16|M0) (eq)f0.0 null<1>:d r2.0<1;1,0>:d 1:w
// CHECK: 'flag_source_reused_on_xe3'{{.*}} F@1: a flag is written while it may still be read
