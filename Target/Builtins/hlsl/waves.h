// The operations across the lanes of a wave.

// clang-format off
template <typename T> T __gen_read_first(T x);
template <typename T> T __gen_reduce_mul(T x);
template <typename T> T __gen_reduce_umin(T x);
template <typename T> T __gen_reduce_umax(T x);
template <typename T> T __gen_reduce_and(T x);
template <typename T> T __gen_reduce_or(T x);
template <typename T> T __gen_reduce_xor(T x);
template <typename T> T __gen_prefix_add(T x);
template <typename T> T __gen_prefix_mul(T x);

// gen-dxc marks loops with this, to keep these operations inside them.
bool __gen_loop_body();

inline uint WaveGetLaneCount() { return __builtin_hlsl_wave_get_lane_count(); }
inline uint WaveGetLaneIndex() { return __builtin_hlsl_wave_get_lane_index(); }
inline bool WaveIsFirstLane() { return __builtin_hlsl_wave_is_first_lane(); }
inline bool WaveActiveAllTrue(bool x) { return __builtin_hlsl_wave_active_all_true(x); }
inline bool WaveActiveAnyTrue(bool x) { return __builtin_hlsl_wave_active_any_true(x); }
inline uint4 WaveActiveBallot(bool x) { return __builtin_hlsl_wave_active_ballot(x); }
inline uint WaveActiveCountBits(bool x) { return __builtin_hlsl_wave_active_count_bits(x); }
inline uint WavePrefixCountBits(bool x) {
  return countbits(WaveActiveBallot(x).x & ((1u << WaveGetLaneIndex()) - 1));
}

template <typename T> T WaveReadLaneAt(T x, uint lane) {
  return __builtin_hlsl_wave_read_lane_at((__packed<T>)x, lane);
}
template <typename T> T WaveReadLaneFirst(T x) { return __gen_read_first(x); }
template <typename T> __bools<T> WaveActiveAllEqual(T x) {
  return __gen_reduce_and((__uints<T>)(x == WaveReadLaneFirst(x))) != 0u;
}

__GEN_UNARY(T, WaveActiveSum, __number,
            __builtin_hlsl_wave_active_sum((__packed<T>)x))
// These two built-ins take the components of every vector to be signed.
__GEN_UNARY(T, WaveActiveMin, __number,
            __is_unsigned(__scalar<T>) ? __gen_reduce_umin(x)
            : (T)__builtin_hlsl_wave_active_min((__packed<T>)x))
__GEN_UNARY(T, WaveActiveMax, __number,
            __is_unsigned(__scalar<T>) ? __gen_reduce_umax(x)
            : (T)__builtin_hlsl_wave_active_max((__packed<T>)x))
__GEN_UNARY(T, WaveActiveProduct, __number, __gen_reduce_mul(x))
__GEN_UNARY(T, WaveActiveBitAnd, __number, __gen_reduce_and(x | (T)0))
__GEN_UNARY(T, WaveActiveBitOr, __number, __gen_reduce_or(x | (T)0))
__GEN_UNARY(T, WaveActiveBitXor, __number, __gen_reduce_xor(x | (T)0))
__GEN_UNARY(T, WavePrefixSum, __number, __gen_prefix_add(x))
__GEN_UNARY(T, WavePrefixProduct, __number, __gen_prefix_mul(x))

template <typename T> uint __gen_match(T x);
template <typename T> uint4 WaveMatch(T x) { return uint4(__gen_match(x), 0, 0, 0); }

#define __GEN_PARTITION(NAME, OPERATION)                                       \
  template <typename T> T OPERATION(T x, uint lanes);                          \
  template <typename A, typename T = __number<A> > T NAME(A a, uint4 lanes) {  \
    return OPERATION((T)a, lanes.x);                                           \
  }
__GEN_PARTITION(WaveMultiPrefixSum, __gen_partition_add)
__GEN_PARTITION(WaveMultiPrefixProduct, __gen_partition_mul)
__GEN_PARTITION(WaveMultiPrefixBitAnd, __gen_partition_and)
__GEN_PARTITION(WaveMultiPrefixBitOr, __gen_partition_or)
__GEN_PARTITION(WaveMultiPrefixBitXor, __gen_partition_xor)
inline uint WaveMultiPrefixCountBits(bool x, uint4 lanes) {
  return countbits(WaveActiveBallot(x).x & lanes.x & ((1u << WaveGetLaneIndex()) - 1));
}
