// Divergent branches, calls and barriers, and the ways they go wrong.
// RUN: env GEN_SIM_LIMIT=10000 %run-cases %s | FileCheck %s

//--- if_else
cmp (16|M0) (lt)f0.0 null<1>:d r2.0<1;1,0>:d 2:w
(f0.0) goto (16|M0) other other
mov (16|M0) r10.0<1>:d 7:w
goto (16|M0) other merged
other:
join (16|M0) merged
mov (16|M0) r10.0<1>:d 5:w
merged:
join (16|M0) after_if
after_if:
// CHECK: if_else: 5 5 7 7

// Lane n goes round n times, and at least once.
//--- loop
head:
add (16|M0) r10.0<1>:d r10.0<1;1,0>:d 1:w
cmp (16|M0) (lt)f0.0 null<1>:d r10.0<1;1,0>:d r2.0<1;1,0>:d {I@1}
(f0.0) goto.b (16|M0) left head
left:
join (16|M0) after_loop
after_loop:
add (16|M0) r10.0<1>:d r10.0<1;1,0>:d 0x10:w
// CHECK: loop: 11 11 12 13 14

//--- divergent_call
cmp (16|M0) (gt)f0.0 null<1>:d r2.0<1;1,0>:d 1:w
(f0.0) call (16|M0) r20.0 callee
(W) jmpi returned
callee:
mov (16|M0) r10.0<1>:d 6:w
ret (16|M0) r20.0
returned:
add (16|M0) r10.0<1>:d r10.0<1;1,0>:d 1:w
// CHECK: divergent_call: 1 1 7 7

//--- skipped_join
cmp (16|M0) (eq)f0.0 null<1>:d r2.0<1;1,0>:d 3:w
(f0.0) goto (16|M0) skipped skipped
(W) jmpi beyond
skipped:
join (16|M0) beyond
beyond:
// CHECK: 'skipped_join'{{.*}} lane 3: the branch skips the join

//--- missing_join
cmp (16|M0) (eq)f0.0 null<1>:d r2.0<1;1,0>:d 3:w
(f0.0) goto (16|M0) no_join no_join
no_join:
// CHECK: 'missing_join'{{.*}} a forward goto sends its lanes to a join

//--- lost_lane
cmp (16|M0) (eq)f0.0 null<1>:d r2.0<1;1,0>:d 3:w
(f0.0) goto (16|M0) too_late too_late
(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT}
too_late:
join (16|M0) too_late
// CHECK: 'lost_lane'{{.*}} lane 3: the thread ends while this lane waits

//--- runaway
forever:
(W) jmpi forever
// CHECK: 'runaway'{{.*}} runaway loop: no thread has ended in 10000 instructions

//--- illegal_opcode
illegal
// CHECK: 'illegal_opcode'{{.*}} illegal instruction

// Thread 1 is late with its store, and both threads load what it stored.
//--- barrier threads=2 barrier_count=1 slm_size=64
(W) mov (1|M0) r7.2<1>:ud 0x02020000:ud
(W) cmp (1|M0) (eq)f0.0 null<2>:w r0.8<0;1,0>:ub 0:w
(W&f0.0) jmpi signal
20 x add (16|M0) r2.0<1>:d r2.0<1;1,0>:d 1:w {I@1}
(W) send.slm (1|M0) null r10 r2:1 0x0 0x02000504 {I@1,$1}
signal:
(W) send.gtwy (1|M0) null r7 null:0 0x0 0x02000004 {$2}
sync.bar 0x0
send.slm (16|M0) r6 r10 null:0 0x0 0x02100500 {$3}
sync.allwr null
mov (16|M0) r10.0<1>:d r6.0<1;1,0>:d
// CHECK: barrier: 14 14

//--- deadlock threads=2 barrier_count=1
(W) mov (1|M0) r7.2<1>:ud 0x02020000:ud
(W) cmp (1|M0) (eq)f0.0 null<2>:w r0.8<0;1,0>:ub 0:w
(W&f0.0) jmpi leave
(W) send.gtwy (1|M0) null r7 null:0 0x0 0x02000004 {I@1,$2}
sync.bar 0x0
leave:
// CHECK: 'deadlock'{{.*}} thread 1: barrier deadlock: 1 of the group's 2 threads
// CHECK-NEXT: sync.bar

//--- wait_without_signal barrier_count=1
sync.bar 0x0
// CHECK: 'wait_without_signal'{{.*}} barrier deadlock

//--- wrong_thread_count threads=2 barrier_count=1
(W) mov (1|M0) r7.2<1>:ud 0x01010000:ud
(W) send.gtwy (1|M0) null r7 null:0 0x0 0x02000004 {I@1,$2}
// CHECK: 'wrong_thread_count'{{.*}} does not name barrier 0 and 2 threads

//--- undeclared_barrier
(W) send.gtwy (1|M0) null r7 null:0 0x0 0x02000004 {$2}
// CHECK: 'undeclared_barrier'{{.*}} the kernel declares no barrier

// Barrier 0 opens and is passed while barrier 1 is signalled.
//--- two_barriers threads=2 barrier_count=2
(W) mov (1|M0) r7.2<1>:ud 0x02020001:ud
(W) mov (1|M0) r8.2<1>:ud 0x02020000:ud
(W) send.gtwy (1|M0) null r7 null:0 0x0 0x02000004 {I@1,$1}
(W) send.gtwy (1|M0) null r8 null:0 0x0 0x02000004 {$2}
sync.bar 0x0
sync.bar 0x1
// CHECK: two_barriers: 0

//--- undeclared_second_barrier threads=2 barrier_count=1
(W) mov (1|M0) r7.2<1>:ud 0x02020001:ud
(W) send.gtwy (1|M0) null r7 null:0 0x0 0x02000004 {I@1,$1}
// CHECK: 'undeclared_second_barrier'{{.*}} does not name barrier 0
