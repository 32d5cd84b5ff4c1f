// Fences have the scope and the cache operation that Intel's compiler gives them.
// RUN: %gen-clang -O2 -cl-std=CL3.0 -S %s -o - | FileCheck %s -DRELEASE=none -DBOTH=invalidate
// RUN: %gen-clang -target spir64-intel-ptl -O2 -cl-std=CL3.0 -S %s -o - \
// RUN:   | FileCheck %s -DRELEASE=evict -DBOTH=evict

// CHECK-LABEL: .kernel atomics
// CHECK: fence.ugm.[[RELEASE]].gpu
// CHECK: atomic_store.ugm
// CHECK: atomic_or.ugm
// CHECK: fence.ugm.invalidate.gpu
// CHECK: fence.ugm.[[BOTH]].gpu
// CHECK: fence.ugm.none.group
kernel void atomics(global atomic_int *flag, global int *out) {
  atomic_store_explicit(flag, 1, memory_order_release, memory_scope_device);
  out[0] = atomic_load_explicit(flag + 1, memory_order_acquire, memory_scope_all_devices);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
  barrier(CLK_GLOBAL_MEM_FENCE);
}

// CHECK-LABEL: .kernel images
// CHECK-COUNT-5: fence.tgm.evict.gpu
kernel void images(void) {
  mem_fence(CLK_IMAGE_MEM_FENCE);
  read_mem_fence(CLK_IMAGE_MEM_FENCE);
  write_mem_fence(CLK_IMAGE_MEM_FENCE);
  work_group_barrier(CLK_IMAGE_MEM_FENCE);
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acquire, memory_scope_work_item);
}
