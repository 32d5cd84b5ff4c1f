// RUN: gen-mc -S %s | FileCheck %s

// A send's comment shows its offset, in each address model.

// CHECK: // load.ugm.d32.a64 r2:2 flat[r4:4+0x40]
send.ugm (32) r2 r4 null 0x00040000 0x08200580
// CHECK: // store.slm.d32x2.a32 flat[r4:1-0x4] r6:2
send.slm (16) null r4 r6:2 0xFFFFC000 0x02001504
// CHECK: // load.ugm.d32x8t.a32.ca.cc r2:1 bti[3][r4:1+0x7FC]
send.ugm (1) r2 r4 null 0x037FC000 0x6219C500
// CHECK: // load.ugm.d32.a32 r2:1 ss[a0.2][r4:1+0xFFFC]
send.ugm (16) r2 r4 null:0 0x7FF8C000:a0.2 0x42100500
// CHECK: // load_block2d.ugm.d16v.a64 r2:8 flat[r4:1+(0x10,-0x8)]
send.ugm (1) r2 r4 null 0xFE010000 0x02800283
// CHECK: // atomic_iadd.ugm.d32.a64 r2:1 flat[r4:2] r6:1
send.ugm (16) r2 r4 r6:1 0x0 0x0410058C
// CHECK: // store_quad.tgm.d32.xyzw.a32 bti[1][r4:2] r6:4
send.tgm (16) null r4 r6:4 0x01000000 0x6400F506
// CHECK: // fence.ugm.evict.gpu
send.ugm (1) r2 r0 null 0x0 0x0210161F
// CHECK: // sample_lz bti[2] sampler[1]
send.smpl (16) r2 r4 null 0x0 0x04438102
