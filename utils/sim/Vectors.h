// Sixteen lanes in the host's vector registers. The compiler splits them into
// whatever the host has.

#ifndef GEN_SIM_VECTORS_H
#define GEN_SIM_VECTORS_H

#include "Instruction.h"
#include "Support.h"
#include <type_traits>

/// Marks a function that has Vectors. One that is GEN_SIM_QUICK must leave them
/// to such functions, as its versions differ in how they would pass one.
#define GEN_SIM_HELPER GEN_SIM_INLINE inline

namespace gensim {

constexpr unsigned VectorLanes = 16;
constexpr uint32_t AllVectorLanes = maskOfLanes(VectorLanes);

/// A cast between two of one size keeps the bits. A comparison gives a mask:
/// all ones or zeros in each lane.
template <typename T>
using Vector __attribute__((vector_size(VectorLanes * sizeof(T)))) = T;

/// Converts the value of each lane.
template <typename To, typename V> GEN_SIM_HELPER Vector<To> convert(V X) {
  return __builtin_convertvector(X, Vector<To>);
}

template <typename T> GEN_SIM_HELPER Vector<T> broadcast(T X) {
  return Vector<T>{X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X};
}

template <typename T> GEN_SIM_HELPER Vector<T> loadVector(const void *From) {
  Vector<T> X;
  std::memcpy(&X, From, sizeof(X));
  return X;
}

template <typename V> GEN_SIM_HELPER void storeVector(void *To, V X) {
  std::memcpy(To, &X, sizeof(X));
}

template <typename T> GEN_SIM_HELPER Vector<T> getLaneNumbers() {
  return Vector<T>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
}

/// Returns a mask with the lanes whose bits are set in \p Bits.
template <typename Int> GEN_SIM_HELPER Vector<Int> toMask(uint32_t Bits) {
  return convert<Int>(
      (broadcast(Bits) & broadcast(1u) << getLaneNumbers<uint32_t>()) != 0);
}

template <typename V> GEN_SIM_HELPER uint32_t toBits(V Mask) {
  using Bools __attribute__((ext_vector_type(VectorLanes))) = bool;
  return bitCast<uint16_t>(__builtin_convertvector(Mask < 0, Bools));
}

template <typename V> GEN_SIM_HELPER auto isNaN(V X) {
  return !(__builtin_elementwise_abs(X) >= 0);
}

/// Reads the low word of each lane as an hf.
GEN_SIM_HELPER Vector<float> decodeHalves(Vector<uint32_t> Bits) {
  Vector<uint32_t> Rest = (Bits & 0x7FFF) << 13;
  auto Scaled = Vector<uint32_t>(Vector<float>(Rest) * 0x1p112f);
  return Vector<float>((Bits & 0x8000) << 16 |
                       (Rest >= 31 << 23 ? Rest | 255 << 23 : Scaled));
}

/// Reads the low word of each lane as an hf or a bf.
GEN_SIM_HELPER Vector<float> decodeWords(Vector<uint32_t> Bits, Type Ty) {
  return Ty == Type::HF ? decodeHalves(Bits) : Vector<float>(Bits << 16);
}

/// Rounds to the nearest hf or bf. No lane that matters is a NaN.
GEN_SIM_HELPER Vector<uint32_t> encodeWords(Vector<float> X, Type Ty) {
  auto Bits = Vector<uint32_t>(X);
  if (Ty == Type::BF)
    return (Bits + 0x7FFF + (Bits >> 16 & 1)) >> 16;
  constexpr uint32_t Rebias = (127 - 15) << 23;
  Vector<uint32_t> Size = Bits & 0x7FFFFFFF;
  Vector<uint32_t> Normal = (Size - Rebias + 0xFFF + (Size >> 13 & 1)) >> 13;
  // The last bit of a float near 0.5 has the weight of that of a denormal hf.
  auto Denormal = Vector<uint32_t>(Vector<float>(Size) + 0.5f) & 0xFFFF;
  return (Bits >> 16 & 0x8000) |
         (Size < Rebias + (1 << 23)
              ? Denormal
              : __builtin_elementwise_min(Normal, broadcast(0x7C00u)));
}

} // namespace gensim

#endif // GEN_SIM_VECTORS_H
