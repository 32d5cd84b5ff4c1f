// A sampler message's header. r6 is the header, and r10 both coordinate and result.
// RUN: %run-cases %s | FileCheck %s

//--- header image=1
(W) mov (1|M0) r6.2<1>:ud 0xE000:ud
(W) and (1|M0) r6.3<1>:ud r0.3<0;1,0>:ud 0xFFFFFFFE:ud
send.smpl (16|M0) r10 r6 r10:1 0x0 0x021B8000 {I@1,$1}
// CHECK: header: 7 7

//--- channels_left_on image=1
(W) mov (1|M0) r6.2<1>:ud 0:uw
(W) and (1|M0) r6.3<1>:ud r0.3<0;1,0>:ud 0xFFFFFFFE:ud
send.smpl (16|M0) r10 r6 r10:1 0x0 0x021B8000 {I@1,$1}
// CHECK: 'channels_left_on'{{.*}} turns off just the channels that the destination leaves out

//--- pointer_copied_whole image=1
(W) mov (1|M0) r6.2<1>:ud 0xE000:ud
(W) mov (1|M0) r6.3<1>:ud r0.3<0;1,0>:ud
send.smpl (16|M0) r10 r6 r10:1 0x0 0x021B8000 {I@1,$1}
// CHECK: 'pointer_copied_whole'{{.*}} bit 0 of dword 3 clear

//--- sample_without_header image=1
send.smpl (16|M0) r10 r10 null:0 0x0 0x02138000 {$1}
// CHECK: 'sample_without_header'{{.*}} mid-thread preemption is enabled, so a sample or gather has a header

//--- gather_without_header image=1
send.smpl (16|M0) r10 r10 null:0 0x0 0x02428000 {$1}
// CHECK: 'gather_without_header'{{.*}} a sample or gather has a header

//--- load_without_header image=1
send.smpl (16|M0) r10 r10 null:0 0x0 0x0213A000 {$1}
// CHECK: load_without_header: 7 7

//--- not_preemptible image=1 disable_mid_thread_preemption=true
send.smpl (16|M0) r10 r10 null:0 0x0 0x02138000 {$1}
// CHECK: not_preemptible: 7 7
