// Four bytes in a uint.

// clang-format off
typedef uint uint8_t4_packed;
typedef uint int8_t4_packed;

__GEN_PURE uint __gen_pack(int4 x);
__GEN_PURE uint __gen_pack_unsigned(int4 x);
__GEN_PURE uint __gen_pack_signed(int4 x);
__GEN_PURE uint4 __gen_unpack_unsigned(uint x);
__GEN_PURE int4 __gen_unpack_signed(uint x);
__GEN_PURE uint __gen_masked_distance(uint reference, uint source, uint sum);

template <typename T> uint pack_u8(T x) { return __gen_pack((int4)x); }
template <typename T> uint pack_s8(T x) { return __gen_pack((int4)x); }
template <typename T> uint pack_clamp_u8(T x) { return __gen_pack_unsigned((int4)x); }
template <typename T> uint pack_clamp_s8(T x) { return __gen_pack_signed((int4)x); }
inline uint4 unpack_u8u32(uint x) { return __gen_unpack_unsigned(x); }
inline int4 unpack_s8s32(uint x) { return __gen_unpack_signed(x); }
#ifdef __HLSL_ENABLE_16_BIT
inline uint16_t4 unpack_u8u16(uint x) { return (uint16_t4)__gen_unpack_unsigned(x); }
inline int16_t4 unpack_s8s16(uint x) { return (int16_t4)__gen_unpack_signed(x); }
#else
inline uint4 unpack_u8u16(uint x) { return __gen_unpack_unsigned(x); }
inline int4 unpack_s8s16(uint x) { return __gen_unpack_signed(x); }
#endif

inline uint4 msad4(uint reference, uint2 source, uint4 sums) {
  sums.x = __gen_masked_distance(reference, source.x, sums.x);
  __GEN_FOR(i, 3) {
    uint window = source.x >> (8 + 8 * i) | source.y << (24 - 8 * i);
    sums[i + 1] = __gen_masked_distance(reference, window, sums[i + 1]);
  }
  return sums;
}
