// RUN: %gen-clang -O2 -cl-std=CL1.2 -S %s -o - | FileCheck %s

// CHECK-LABEL: //.kernel guarded_rows
// CHECK: flat{{\[}}[[BASE:r[0-9]+]]:4-0xA00]
// CHECK: flat{{\[}}[[BASE]]:4]
// CHECK: flat{{\[}}[[BASE]]:4+0xA00]
kernel void guarded_rows(global float *out, global const float *in, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int r = -1; r <= 1; r++)
    if (y + r >= 0 && y + r < height)
      sum += in[(y + r) * 640 + x];
  out[x] = sum;
}

// The constant lies inside the coordinate's sum.
// CHECK-LABEL: //.kernel block_rows
// CHECK: load_block2d{{.*}}+(0x0,0x8)]
__attribute__((intel_reqd_sub_group_size(16)))
kernel void block_rows(global uint *out, global void *in, int top, int row) {
  uint data[8];
  intel_sub_group_2d_block_read_32b_8r16x1c(in, 256, 64, 256, (int2)(0, (row + 1) * 8 + top), data);
  out[get_global_id(0)] = data[0] + data[7];
}

// With whole groups only, the size needs no argument of its own.
// CHECK-LABEL: //.kernel whole_groups
// CHECK-NOT: global_size
// CHECK: EOT
kernel void whole_groups(global ulong *out) { *out = get_global_size(0); }
