// Rules that depend on the whole kernel or on its execution_env.
// RUN: %run-cases %s | FileCheck %s --implicit-check-not=warning

//--- low_eot_of_256 grf_count=256
// CHECK: 'low_eot_of_256'{{.*}} the payload of EOT lies in r240 or above

//--- high_eot_of_256 grf_count=256
(W) mov (16|M0) r240.0<1>:ud r0.0<1;1,0>:ud
(W) send.gtwy (1|M0) null r240 null:0 0x0 0x02000010 {EOT,I@1}
// CHECK: high_eot_of_256: 0 1 2

//--- first_write_of_a0
mov (16|M0) r6.0<1>:d 0:w
(W) mov (1|M0) a0.0<1>:uw 0:uw {I@1}
// CHECK: 'first_write_of_a0'{{.*}} F@1: the kernel's first write of a0

//--- second_write_of_a0
mov (16|M0) r6.0<1>:d 0:w
(W) mov (1|M0) a0.0<1>:uw 0:uw {F@1}
(W) mov (1|M0) a0.0<1>:uw 2:uw
// CHECK: second_write_of_a0: 0

//--- write_of_r0
(W) mov (1|M0) r0.15<1>:ud 0:uw
// CHECK: 'write_of_r0'{{.*}} mid-thread preemption is enabled, so r0 is never written

//--- load_into_r0
send.ugm (16|M0) r0 r4 null:0 0x0 0x04100580 {$1}
// CHECK: 'load_into_r0'{{.*}} r0 is never written

//--- indirect_write_of_r0
(W) mov (1|M0) a0.0<1>:uw 8:uw
(W) mov (1|M0) r[a0.0]<1>:ud 0:uw
// CHECK: 'indirect_write_of_r0'{{.*}} r0 is never written

//--- write_of_r1
(W) mov (1|M0) r1.15<1>:ud 0:uw
// CHECK: write_of_r1: 0

//--- double_madm
madm (8|M0) r20.nomme:df r22.nomme:df r24.nomme:df r26.nomme:df
// CHECK: 'double_madm'{{.*}} there is no madm on doubles

//--- not_preemptible disable_mid_thread_preemption=true
(W) mov (1|M0) r0.15<1>:ud 0:uw
// CHECK: not_preemptible: 0

//--- loop groups=3 disable_mid_thread_preemption=true
head:
add (16|M0) r10.0<1>:d r10.0<1;1,0>:d 1:w
cmp (16|M0) (lt)f0.0 null<1>:d r10.0<1;1,0>:d 3:w {I@1}
(W&f0.0) jmpi head
// CHECK: warning: kernel 'loop' has a loop and disables mid-thread preemption
// CHECK-NEXT: loop: 3 3

//--- loop_that_divides disable_mid_thread_preemption=true
again:
add (16|M0) r10.0<1>:d r10.0<1;1,0>:d 1:w
cmp (16|M0) (lt)f0.0 null<1>:d r10.0<1;1,0>:d 3:w {I@1}
(W&f0.0) jmpi again
madm (8|M0) r20.nomme:df r22.nomme:df r24.nomme:df r26.nomme:df
// CHECK: loop_that_divides: 3 3

//--- write_of_r1_on_xe3 device=ptl
(W) mov (1|M0) r1.15<1>:ud 0:uw
// CHECK: 'write_of_r1_on_xe3'{{.*}} only a load of the payload or from scratch writes r1

//--- low_eot_on_xe3 device=ptl
(W) send.gtwy (1|M0) null r0 null:0 0x0 0x02000010 {EOT}
// CHECK: low_eot_on_xe3: 0 1 2

//--- write_of_r0_on_pvc device=pvc
(W) mov (1|M0) r0.15<1>:ud 0:uw
// CHECK: write_of_r0_on_pvc: 0
