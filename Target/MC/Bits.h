// The fields of an instruction and the codes that they hold, for the encoder,
// the decoder and the compactor.

#ifndef GEN_MC_BITS_H
#define GEN_MC_BITS_H

#include "MC/Encoding.h"

namespace llvm::Gen {

/// The places of a value's bits, lowest first. No range crosses bit 64.
struct BitRanges {
  struct Range {
    uint8_t High, Low;
  };
  Range Ranges[8];
  uint8_t Size;

  uint64_t read(const InstBits &Bits) const;
  /// False if \p Value does not fit.
  bool write(InstBits &Bits, uint64_t Value) const;
};

namespace Field {
#define GET_FieldId_DECL
#include "GenGenEncodingTables.inc"
} // namespace Field
using Field::FieldId;

const BitRanges &getField(FieldId Id);

/// The fields that name an operand's register.
struct RegisterFields {
  FieldId IsGRF, Reg, Word, OddByte, IsIndirect, IndirectWord, AddressSub;
};

struct SourceFields {
  RegisterFields Register;
  FieldId Ty, Modifier, VStride, LogWidth, HStride, IsImmediate, Immediate;
  /// In dpas.
  FieldId Precision;
};

const RegisterFields &getDstFields(InstFormat Format);
const SourceFields &getSourceFields(InstFormat Format, unsigned N);

/// Is too wide for every field.
constexpr uint64_t NoCode = ~uint64_t(0);

/// The four bits of a type, and above them its precision in dpas.
uint64_t encodeType(Type Ty, bool IsImmediate);
std::optional<Type> decodeType(unsigned Code, bool IsImmediate);

/// The vertical stride that marks an address for each row.
constexpr unsigned PerRowStrideCode = 7;
/// The values of these two fields, by code.
constexpr uint8_t TernaryVStrides[] = {0, 1, 4, 8};
constexpr Condition BFNConditions[] = {Condition::None, Condition::EQ,
                                       Condition::GT, Condition::LT};

uint64_t encodeSWSB(SWSB S, InstFormat Format);
std::optional<SWSB> decodeSWSB(unsigned Code, InstFormat Format);

/// The 64-bit form of an instruction, if it has one.
std::optional<InstBits> compactBits(const InstBits &Long,
                                    const OpcodeInfo &Info, const Device &D);
std::optional<InstBits> expandBits(const InstBits &Short,
                                   const OpcodeInfo &Info, const Device &D);

} // namespace llvm::Gen

#endif
