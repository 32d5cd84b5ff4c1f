// What orders the accesses of two threads, message by message. r0.8:ub is the thread's index.
// RUN: env GEN_SIM_RACES=1 %run-cases %s | FileCheck %s

// Thread 0 loads, and after the barrier thread 1 stores.
//--- load_awaited threads=2 barrier_count=1 slm_size=64
(W) mov (1|M0) r7.2<1>:ud 0x02020000:ud
(W) cmp (1|M0) (eq)f0.0 null<2>:w r0.8<0;1,0>:ub 0:w
(W&f0.0) send.slm (1|M0) r6 r10 null:0 0x0 0x02100500 {$1}
sync.nop null {$1.dst}
(W) send.gtwy (1|M0) null r7 null:0 0x0 0x02000004 {A@1,$2}
sync.bar 0x0
(W&~f0.0) send.slm (1|M0) null r10 r2:1 0x0 0x02000504 {$3}
// CHECK: load_awaited: 0

//--- load_in_flight threads=2 barrier_count=1 slm_size=64
(W) mov (1|M0) r7.2<1>:ud 0x02020000:ud
(W) cmp (1|M0) (eq)f0.0 null<2>:w r0.8<0;1,0>:ub 0:w
(W&f0.0) send.slm (1|M0) r6 r10 null:0 0x0 0x02100500 {$1}
(W) send.gtwy (1|M0) null r7 null:0 0x0 0x02000004 {A@1,$2}
sync.bar 0x0
(W&~f0.0) send.slm (1|M0) null r10 r2:1 0x0 0x02000504 {$3}
// CHECK: 'load_in_flight'{{.*}} thread 1, lane 0: data race on local memory at 0x0: nothing orders this store and another thread's load
// CHECK-NEXT: send.slm (1|M0) null r10
// CHECK-NEXT: 'load_in_flight'{{.*}} thread 0: the other load:
// CHECK-NEXT: send.slm (1|M0) r6 r10

//--- load_fenced threads=2 barrier_count=1 slm_size=64
(W) mov (1|M0) r7.2<1>:ud 0x02020000:ud
(W) cmp (1|M0) (eq)f0.0 null<2>:w r0.8<0;1,0>:ub 0:w
(W&f0.0) send.slm (1|M0) r6 r10 null:0 0x0 0x02100500 {$1}
(W) send.slm (1|M0) r8 r0 null:0 0x0 0x0210001F {$4}
sync.nop null {$4.dst}
(W) send.gtwy (1|M0) null r7 null:0 0x0 0x02000004 {A@1,$2}
sync.bar 0x0
(W&~f0.0) send.slm (1|M0) null r10 r2:1 0x0 0x02000504 {$3}
// CHECK: load_fenced: 0

// Thread 0 stores, and after the barrier thread 1 loads. A store's token is no fence.
//--- store_awaited threads=2 barrier_count=1 slm_size=64
(W) mov (1|M0) r7.2<1>:ud 0x02020000:ud
(W) cmp (1|M0) (eq)f0.0 null<2>:w r0.8<0;1,0>:ub 0:w
(W&f0.0) send.slm (1|M0) null r10 r2:1 0x0 0x02000504 {$1}
sync.nop null {$1.dst}
(W) send.gtwy (1|M0) null r7 null:0 0x0 0x02000004 {A@1,$2}
sync.bar 0x0
(W&~f0.0) send.slm (1|M0) r6 r10 null:0 0x0 0x02100500 {$3}
// CHECK: 'store_awaited'{{.*}} this load and another thread's store

//--- store_after_signal threads=2 barrier_count=1 slm_size=64
(W) mov (1|M0) r7.2<1>:ud 0x02020000:ud
(W) cmp (1|M0) (eq)f0.0 null<2>:w r0.8<0;1,0>:ub 0:w
(W) send.gtwy (1|M0) null r7 null:0 0x0 0x02000004 {A@1,$2}
(W&f0.0) send.slm (1|M0) null r10 r2:1 0x0 0x02000504 {$1}
(W) send.slm (1|M0) r8 r0 null:0 0x0 0x0210001F {$4}
sync.nop null {$4.dst}
sync.bar 0x0
(W&~f0.0) send.slm (1|M0) r6 r10 null:0 0x0 0x02100500 {$3}
// CHECK: 'store_after_signal'{{.*}} data race

// The barrier has long opened when thread 1 loads.
//--- load_before_wait threads=2 barrier_count=1 slm_size=64
(W) mov (1|M0) r7.2<1>:ud 0x02020000:ud
(W) cmp (1|M0) (eq)f0.0 null<2>:w r0.8<0;1,0>:ub 0:w
(W&f0.0) send.slm (1|M0) null r10 r2:1 0x0 0x02000504 {$1}
(W) send.slm (1|M0) r8 r0 null:0 0x0 0x0210001F {$4}
sync.nop null {$4.dst}
(W) send.gtwy (1|M0) null r7 null:0 0x0 0x02000004 {A@1,$2}
20 x add (16|M0) r9.0<1>:d r9.0<1;1,0>:d 1:w {I@1}
(W&~f0.0) send.slm (1|M0) r6 r10 null:0 0x0 0x02100500 {$3}
sync.bar 0x0
// CHECK: 'load_before_wait'{{.*}} this load and another thread's store
// CHECK: the other store: no barrier or atomic

// Thread 0 stores to dword 32 and then sends an atomic to dword 64, which thread 1 sees before it loads.
//--- fence_awaited threads=2
(W) cmp (1|M0) (eq)f0.0 null<2>:w r0.8<0;1,0>:ub 0:w
(W&f0.0) send.ugm (1|M0) null r4 r2:1 0x80000 0x04000584 {$1}
(W) send.ugm (1|M0) r8 r0 null:0 0x0 0x0210001F {$2}
sync.nop null {$2.dst}
(W&f0.0) send.ugm (1|M0) null r4 null:0 0x100000 0x04000588 {$3}
40 x add (16|M0) r9.0<1>:d r9.0<1;1,0>:d 1:w {I@1}
(W&~f0.0) send.ugm (1|M0) r6 r4 null:0 0x100000 0x0410058A {$4}
sync.nop null {$4.dst}
(W&~f0.0) send.ugm (1|M0) r7 r4 null:0 0x80000 0x04100580 {$5}
// CHECK: fence_awaited: 0

//--- fence_in_flight threads=2
(W) cmp (1|M0) (eq)f0.0 null<2>:w r0.8<0;1,0>:ub 0:w
(W&f0.0) send.ugm (1|M0) null r4 r2:1 0x80000 0x04000584 {$1}
(W) send.ugm (1|M0) r8 r0 null:0 0x0 0x0210001F {$2}
(W&f0.0) send.ugm (1|M0) null r4 null:0 0x100000 0x04000588 {$3}
sync.nop null {$2.dst}
40 x add (16|M0) r9.0<1>:d r9.0<1;1,0>:d 1:w {I@1}
(W&~f0.0) send.ugm (1|M0) r6 r4 null:0 0x100000 0x0410058A {$4}
sync.nop null {$4.dst}
(W&~f0.0) send.ugm (1|M0) r7 r4 null:0 0x80000 0x04100580 {$5}
// CHECK: 'fence_in_flight'{{.*}} (byte 128 of 65536): nothing orders this load

//--- atomic_in_flight threads=2
(W) cmp (1|M0) (eq)f0.0 null<2>:w r0.8<0;1,0>:ub 0:w
(W&f0.0) send.ugm (1|M0) null r4 r2:1 0x80000 0x04000584 {$1}
(W) send.ugm (1|M0) r8 r0 null:0 0x0 0x0210001F {$2}
sync.nop null {$2.dst}
(W&f0.0) send.ugm (1|M0) null r4 null:0 0x100000 0x04000588 {$3}
40 x add (16|M0) r9.0<1>:d r9.0<1;1,0>:d 1:w {I@1}
(W&~f0.0) send.ugm (1|M0) r6 r4 null:0 0x100000 0x0410058A {$4}
(W&~f0.0) send.ugm (1|M0) r7 r4 null:0 0x80000 0x04100580 {$5}
// CHECK: 'atomic_in_flight'{{.*}} (byte 128 of 65536): nothing orders this load

// Thread 0 stores to dword 35. Both load dwords 32 to 35, and use the first or also the last.
//--- widened_load threads=2
(W) cmp (1|M0) (eq)f0.0 null<2>:w r0.8<0;1,0>:ub 0:w
(W&f0.0) send.ugm (1|M0) null r4 r2:1 0x8C000 0x04000584 {$1}
(W) send.ugm (1|M0) r6 r1 null:0 0x80000 0x0210B580 {$2}
mov (16|M0) r10.0<1>:d r6.0<0;1,0>:d {$2.dst}
// CHECK: widened_load: 20 20

//--- used_after_a_jump threads=2
(W) cmp (1|M0) (eq)f0.0 null<2>:w r0.8<0;1,0>:ub 0:w
(W&f0.0) send.ugm (1|M0) null r4 r2:1 0x8C000 0x04000584 {$1}
(W) send.ugm (1|M0) r6 r1 null:0 0x80000 0x0210B580 {$2}
mov (16|M0) r10.0<1>:d r6.0<0;1,0>:d {$2.dst}
(W&~f0.0) jmpi use
(W) mov (1|M0) r6.3<1>:d 0:w
use:
mov (16|M0) r9.0<1>:d r6.3<0;1,0>:d {I@1}
// CHECK: 'used_after_a_jump'{{.*}} (byte 140 of 65536)

// Thread 1 loads a block of 4 x 4 dwords from row 1 on, in rows of 16.
//--- block_2d threads=2
(W) mov (1|M0) r6.0<1>:uq r1.0<0;1,0>:uq
(W) mov (4|M0) r6.2<1>:ud 63:uw
(W) mov (2|M0) r6.5<1>:ud 0:uw
(W) mov (1|M0) r6.7<1>:ud 0x303:uw
(W) cmp (1|M0) (eq)f0.0 null<2>:w r0.8<0;1,0>:ub 0:w
(W&f0.0) send.ugm (1|M0) null r4 r2:1 0x8C000 0x04000584 {$1}
(W&~f0.0) send.ugm (1|M0) r8 r6 null:0 0x400000 0x02100403 {I@1,$2}
// CHECK: 'block_2d'{{.*}} (byte 140 of 65536)
