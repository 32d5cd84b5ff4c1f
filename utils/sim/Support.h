// Bit and byte helpers. The host, like the GPU, is little-endian.

#ifndef GEN_SIM_SUPPORT_H
#define GEN_SIM_SUPPORT_H

#include <cstdint>
#include <cstring>

/// Marks a function that loops over lanes. The host's wide vectors and its own
/// fma are used where it has them.
#if defined(__x86_64__)
#define GEN_SIM_VECTORIZED                                                     \
  __attribute__((target_clones("arch=x86-64-v3", "default")))
/// The same for a quick form, which gains from the widest vectors too.
#define GEN_SIM_QUICK                                                          \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define GEN_SIM_VECTORIZED
#define GEN_SIM_QUICK
#endif
/// Marks what such a function needs inlined to gain from that.
#define GEN_SIM_INLINE __attribute__((always_inline))

/// Mark the way of a branch that the host is to take without a jump.
#define GEN_SIM_USUALLY(Holds) __builtin_expect(bool(Holds), true)
#define GEN_SIM_RARELY(Holds) __builtin_expect(bool(Holds), false)

namespace gensim {

template <typename T> T readAs(const void *From) {
  T Value;
  std::memcpy(&Value, From, sizeof(T));
  return Value;
}

template <typename T> void writeAs(void *To, T Value) {
  std::memcpy(To, &Value, sizeof(T));
}

template <typename To, typename From> To bitCast(From Value) {
  static_assert(sizeof(To) == sizeof(From));
  return readAs<To>(&Value);
}

/// Reads or writes an unsigned value of 1, 2, 4 or 8 bytes.
inline uint64_t readSized(const uint8_t *From, unsigned Bytes) {
  return Bytes == 4   ? readAs<uint32_t>(From)
         : Bytes == 8 ? readAs<uint64_t>(From)
         : Bytes == 2 ? readAs<uint16_t>(From)
                      : *From;
}

inline void writeSized(uint8_t *To, unsigned Bytes, uint64_t Value) {
  if (Bytes == 4)
    writeAs<uint32_t>(To, Value);
  else if (Bytes == 8)
    writeAs<uint64_t>(To, Value);
  else if (Bytes == 2)
    writeAs<uint16_t>(To, Value);
  else
    *To = Value;
}

constexpr int64_t signExtend(uint64_t Value, unsigned Bits) {
  return int64_t(Value << (64 - Bits)) >> (64 - Bits);
}

constexpr uint64_t zeroExtend(uint64_t Value, unsigned Bits) {
  return Value << (64 - Bits) >> (64 - Bits);
}

/// The finalizer of SplitMix64.
constexpr uint64_t hash(uint64_t X) {
  X = (X ^ X >> 30) * 0xBF58476D1CE4E5B9;
  X = (X ^ X >> 27) * 0x94D049BB133111EB;
  return X ^ X >> 31;
}

struct SetBits {
  uint32_t Mask;

  SetBits begin() const { return *this; }
  SetBits end() const { return {0}; }
  unsigned operator*() const { return __builtin_ctz(Mask); }
  void operator++() { Mask &= Mask - 1; }
  bool operator!=(SetBits Other) const { return Mask != Other.Mask; }
};

/// Returns the positions of the ones in \p Mask, as a range.
inline SetBits setBits(uint32_t Mask) { return {Mask}; }

} // namespace gensim

#endif // GEN_SIM_SUPPORT_H
