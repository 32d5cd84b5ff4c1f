// Blocks are transposed messages, and a dot product of bytes takes in its sum.
// RUN: %gen-clang -O2 -cl-std=CL3.0 -S -o - %s | FileCheck %s

// CHECK-LABEL: .kernel blocks
// CHECK: load.ugm.d32x64t{{.*}}+0x100]
// CHECK-NOT: :uw
// CHECK: store.ugm.d32x64t
kernel __attribute__((intel_reqd_sub_group_size(16))) void blocks(global ushort *p) {
  intel_sub_group_block_write_us8(p, intel_sub_group_block_read_us8(p + 128));
}

// CHECK-LABEL: .kernel dots
// CHECK-COUNT-2: dp4a
// CHECK-NOT: add
kernel void dots(global uint4 *p) {
  uint4 v = p[get_local_id(0)];
  p[get_local_id(0)].x = dot_4x8packed_us_int(v.x, v.y) + dot_4x8packed_ss_int(v.z, v.w);
}
