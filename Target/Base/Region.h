// How an instruction reads or writes one operand.

#ifndef GEN_BASE_REGION_H
#define GEN_BASE_REGION_H

#include "Base/Enums.h"
#include <cstdint>

namespace llvm::Gen {

/// The bytes of one element; 1 for those that are smaller.
constexpr unsigned getSize(Type T) {
  switch (T) {
  case Type::UQ:
  case Type::Q:
  case Type::DF:
    return 8;
  case Type::UD:
  case Type::D:
  case Type::F:
  case Type::VF:
  case Type::TF32:
  case Type::HF2:
    return 4;
  case Type::UW:
  case Type::W:
  case Type::HF:
  case Type::BF:
  case Type::UV:
  case Type::V:
    return 2;
  default:
    return 1;
  }
}

constexpr bool isFloat(Type T) {
  return (T >= Type::HF && T <= Type::BF) || T == Type::VF || T == Type::TF32 ||
         T >= Type::BF8;
}

constexpr bool isSignedInteger(Type T) {
  return T == Type::B || T == Type::W || T == Type::D || T == Type::Q ||
         T == Type::V || T == Type::S4 || T == Type::S2;
}

constexpr TypeClass getTypeClass(Type T) {
  if (isFloat(T))
    return T == Type::DF ? TypeClass::Doubles : TypeClass::Floats;
  return getSize(T) == 8 ? TypeClass::Longs : TypeClass::Integers;
}

constexpr Type getIntegerType(unsigned Bytes, bool Signed = false) {
  Type Unsigned = Bytes == 1   ? Type::UB
                  : Bytes == 2 ? Type::UW
                  : Bytes == 4 ? Type::UD
                               : Type::UQ;
  return Type(unsigned(Unsigned) + Signed);
}

constexpr Type getFloatType(unsigned Bytes) {
  return Bytes == 2 ? Type::HF : Bytes == 4 ? Type::F : Type::DF;
}

enum class Addressing : uint8_t {
  Direct,
  /// r[a0.N, Offset]: the operand's register is a0.
  Indirect,
  /// The same with a word of a0 for each row, written <Width,HStride>.
  IndirectPerRow,
};

/// Lane I is element (I / Width) * VStride + (I % Width) * HStride from Offset.
/// A destination has the form that strided() gives, and is printed <VStride>.
/// An immediate uses only the type; its operand holds the bits, zero-extended.
struct Region {
  Type Ty = Type::UD;
  /// A logic instruction inverts the bits instead.
  bool Negate = false;
  bool Abs = false;
  uint8_t VStride = 0;
  uint8_t Width = 1;
  uint8_t HStride = 0;
  /// In bytes. Less than a GRF once the register is physical.
  int16_t Offset = 0;
  Addressing Mode = Addressing::Direct;
  /// The first word of a0 that an indirect operand uses.
  uint8_t AddressSub = 0;
  /// In the IEEE macros: 0 is no annotation, 1 to 8 mme0 to mme7, 9 nomme.
  uint8_t Mme = 0;

  static constexpr Region strided(Type Ty, unsigned Stride,
                                  unsigned Offset = 0) {
    Region R;
    R.Ty = Ty;
    R.VStride = Stride;
    R.Offset = Offset;
    return R;
  }
  static constexpr Region scalar(Type Ty, unsigned Offset = 0) {
    return strided(Ty, 0, Offset);
  }

  constexpr bool isScalar() const { return VStride == 0 && HStride == 0; }
  constexpr bool hasModifier() const { return Negate || Abs; }
  constexpr int getLaneOffset(unsigned Lane) const {
    return Offset +
           (Lane / Width * VStride + Lane % Width * HStride) * getSize(Ty);
  }

  /// The immediate operand that stands for this region.
  constexpr int64_t pack() const {
    return int64_t(Ty) | Negate << 5 | Abs << 6 | VStride << 7 |
           (Width - 1) << 13 | HStride << 17 | int64_t(uint16_t(Offset)) << 20 |
           int64_t(Mode) << 36 | int64_t(AddressSub) << 38 | int64_t(Mme) << 42;
  }
  static constexpr Region unpack(int64_t Bits) {
    Region R;
    R.Ty = Type(Bits & 31);
    R.Negate = Bits >> 5 & 1;
    R.Abs = Bits >> 6 & 1;
    R.VStride = Bits >> 7 & 63;
    R.Width = (Bits >> 13 & 15) + 1;
    R.HStride = Bits >> 17 & 7;
    R.Offset = int16_t(Bits >> 20);
    R.Mode = Addressing(Bits >> 36 & 3);
    R.AddressSub = Bits >> 38 & 15;
    R.Mme = Bits >> 42 & 15;
    return R;
  }

  constexpr bool operator==(const Region &R) const {
    return pack() == R.pack();
  }
  constexpr bool operator!=(const Region &R) const { return !(*this == R); }
};

} // namespace llvm::Gen

#endif
