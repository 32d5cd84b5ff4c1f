// Accesses to an image are ordered by the image's own fence.
// RUN: gen-sim --races %run-kernels %s | FileCheck %s

#define EXCHANGE(flags) \
  write_imagei(image, (int2)(get_local_id(0), get_group_id(0)), (int4)get_local_id(0)); \
  barrier(flags); \
  data[get_global_id(0)] = read_imagei(image, (int2)(63 - get_local_id(0), get_group_id(0))).x

kernel void image_fence(global int *data, read_write image2d_t image) {
  EXCHANGE(CLK_IMAGE_MEM_FENCE);
}
// CHECK: image_fence: 63

kernel void local_fence(global int *data, read_write image2d_t image) {
  EXCHANGE(CLK_LOCAL_MEM_FENCE);
}
// CHECK: 'local_fence'{{.*}} data race on byte {{[0-9]+}} of an image: nothing orders this load and another thread's store

kernel void one_texel(global int *data, write_only image2d_t image) {
  write_imagei(image, (int2)(1, 2), (int4)get_global_id(0));
}
// CHECK: 'one_texel'{{.*}} data race on byte 516 of an image

kernel void outside(global int *data, write_only image2d_t image) {
  write_imagei(image, (int2)(64, 0), (int4)get_global_id(0));
}
// CHECK: outside: 0

kernel void image_blocks(global int *data, write_only image2d_t image) {
  intel_sub_group_block_write(image, (int2)(0, 3), get_global_id(0));
}
// CHECK: 'image_blocks'{{.*}} data race on byte {{[0-9]+}} of an image
