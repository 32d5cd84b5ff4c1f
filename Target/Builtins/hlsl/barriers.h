// The barriers.

// clang-format off
void __gen_fence_group();
void __gen_fence_device();
void __gen_sync_group();

inline void GroupMemoryBarrier() { __gen_fence_group(); }
inline void DeviceMemoryBarrier() { __gen_fence_device(); }
inline void AllMemoryBarrier() {
  __gen_fence_device();
  __gen_fence_group();
}
inline void GroupMemoryBarrierWithGroupSync() {
  __builtin_hlsl_group_memory_barrier_with_group_sync();
}
inline void DeviceMemoryBarrierWithGroupSync() {
  __gen_fence_device();
  __gen_sync_group();
}
inline void AllMemoryBarrierWithGroupSync() {
  AllMemoryBarrier();
  __gen_sync_group();
}
