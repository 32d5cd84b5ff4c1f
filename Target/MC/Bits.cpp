// The tables of GenEncoding.td, and the codes of types and scoreboard waits.

#include "MC/Bits.h"
#include "MC/GenMCTargetDesc.h"
#include "llvm/MC/MCInstBuilder.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"

namespace llvm::Gen {
using namespace Field;

#define GET_OpcodeTable_IMPL
#include "GenGenEncodingTables.inc"

namespace {
struct FieldInfo {
  FieldId Id;
  BitRanges Bits;
};
} // namespace
[[maybe_unused]] static const FieldInfo *lookUpField(unsigned Id);
#define GET_FieldTable_IMPL
#include "GenGenEncodingTables.inc"

ArrayRef<OpcodeInfo> getHardwareOpcodes() { return OpcodeTable; }

Form getForm(unsigned Opcode) { return Form(getGenMCInstrInfo().get(Opcode)); }

MCInst createNop() {
  return MCInstBuilder(NOP)
      .addImm(Control().pack())
      .addReg(NoRegister)
      .addReg(NoRegister)
      .addImm(SWSB().pack());
}

MCOperand *getRelocatableOperand(MCInst &I) {
  if (getOpcodeInfo(I.getOpcode())->Format != BasicFormat ||
      getEncodedSize(I) != 16)
    return nullptr;
  Form Operands = getForm(I.getOpcode());
  unsigned Index = Operands.source(Operands.getNumSources() - 1);
  MCOperand &Op = I.getOperand(Index);
  return Op.isImm() && getSize(getRegion(I, Index).Ty) == 4 ? &Op : nullptr;
}

const BitRanges &getField(FieldId Id) { return FieldTable[Id].Bits; }

uint64_t BitRanges::read(const InstBits &Bits) const {
  uint64_t Value = 0;
  unsigned Shift = 0;
  for (auto [High, Low] : ArrayRef(Ranges, Size)) {
    unsigned Width = High - Low + 1;
    Value |= (Bits[Low / 64] >> Low % 64 & maxUIntN(Width)) << Shift;
    Shift += Width;
  }
  return Value;
}

bool BitRanges::write(InstBits &Bits, uint64_t Value) const {
  for (auto [High, Low] : ArrayRef(Ranges, Size)) {
    unsigned Width = High - Low + 1;
    uint64_t Mask = maxUIntN(Width) << Low % 64;
    uint64_t &Word = Bits[Low / 64];
    Word = (Word & ~Mask) | (Value << Low % 64 & Mask);
    Value >>= Width;
  }
  return Value == 0;
}

RegisterCode getRegisterCode(MCRegister Reg) {
  unsigned Code = getGenMCRegisterInfo().getEncodingValue(Reg);
  return {uint8_t(Code), bool(Code >> 8 & 1), uint8_t(Code >> 9 << 1)};
}

MCRegister findRegister(unsigned Number, bool IsGRF) {
  if (IsGRF)
    return Number < 256 ? R0 + Number : NoRegister;
  for (unsigned Reg = 1; Reg != NUM_TARGET_REGS; ++Reg)
    if (getGenMCRegisterInfo().getEncodingValue(Reg) == Number)
      return Reg;
  return NoRegister;
}

MCRegister getFlag(unsigned Index) {
  return getGenMCRegisterInfo().getRegClass(FlagRegClassID).getRegister(Index);
}

void setTernaryStrides(Region &R, unsigned VStride, unsigned HStride) {
  R.VStride = VStride;
  R.HStride = HStride;
  R.Width = std::max(1u, HStride ? VStride / HStride : VStride);
}

#define DIRECT(OP)                                                             \
  {OP##IsGRF, OP##Reg, OP##Word, Absent, Absent, Absent, Absent}
#define ANY(OP, ODD)                                                           \
  {OP##IsGRF,      OP##Reg,          OP##Word,      ODD,                       \
   OP##IsIndirect, OP##IndirectWord, OP##AddressSub}

const RegisterFields &getDstFields(InstFormat Format) {
  static constexpr RegisterFields Direct = DIRECT(Dst);
  static constexpr RegisterFields Any = ANY(Dst, DstOddByte);
  return Format == BasicFormat ? Any : Direct;
}

const SourceFields &getSourceFields(InstFormat Format, unsigned N) {
  static constexpr SourceFields Basic[] = {
      {ANY(Src0, Src0OddByte), Src0Type, Src0Modifier, Src0VStride,
       Src0LogWidth, Src0HStride, Src0IsImmediate, Immediate32, Absent},
      {ANY(Src1, Absent), Src1Type, Src1Modifier, Src1VStride, Src1LogWidth,
       Src1HStride, Src1IsImmediate, Immediate32, Absent}};
  static constexpr SourceFields Ternary[] = {
      {DIRECT(Src0), TernarySrc0Type, Src0Modifier, TernarySrc0VStride, Absent,
       Src0HStride, Src0IsImmediate, TernarySrc0Immediate, Absent},
      {DIRECT(Src1), TernarySrc1Type, TernarySrc1Modifier, TernarySrc1VStride,
       Absent, Src1HStride, Absent, Absent, Src1Precision},
      {DIRECT(Src2), Src2Type, Src2Modifier, Absent, Absent, Src2HStride,
       Src2IsImmediate, Src2Immediate, Src2Precision}};
  return Format == TernaryFormat || Format == SystolicFormat ? Ternary[N]
                                                             : Basic[N];
}

#undef DIRECT
#undef ANY

namespace {
struct TypeCode {
  Type Ty;
  uint8_t Code;
  bool InRegister, InImmediate;
};
} // namespace

static constexpr TypeCode TypeCodes[] = {
    {Type::UB, 0, true, false},    {Type::UW, 1, true, true},
    {Type::UD, 2, true, true},     {Type::UQ, 3, true, true},
    {Type::B, 4, true, false},     {Type::W, 5, true, true},
    {Type::D, 6, true, true},      {Type::Q, 7, true, true},
    {Type::BF8, 8, true, false},   {Type::HF, 9, true, true},
    {Type::F, 10, true, true},     {Type::DF, 11, true, true},
    {Type::HF8, 12, true, false},  {Type::BF, 13, true, false},
    {Type::TF32, 14, true, false}, {Type::UV, 0, false, true},
    {Type::V, 4, false, true},     {Type::VF, 8, false, true},
    {Type::U4, 0x10, true, false}, {Type::S4, 0x14, true, false},
    {Type::U2, 0x20, true, false}, {Type::S2, 0x24, true, false}};

uint64_t encodeType(Type Ty, bool IsImmediate) {
  for (const TypeCode &T : TypeCodes)
    if (T.Ty == Ty && (IsImmediate ? T.InImmediate : T.InRegister))
      return T.Code;
  return NoCode;
}

std::optional<Type> decodeType(unsigned Code, bool IsImmediate) {
  for (const TypeCode &T : TypeCodes)
    if (T.Code == Code && (IsImmediate ? T.InImmediate : T.InRegister))
      return T.Ty;
  return std::nullopt;
}

/// The three ways in which a format can pair a distance with a token.
static ArrayRef<std::pair<Pipe, TokenUse>> getPairings(InstFormat Format) {
  static constexpr std::pair<Pipe, TokenUse> Pairings[][3] = {
      {{Pipe::Inferred, TokenUse::Destination},
       {Pipe::Inferred, TokenUse::Source},
       {Pipe::All, TokenUse::Destination}},
      {{Pipe::All, TokenUse::Set},
       {Pipe::Float, TokenUse::Set},
       {Pipe::Int, TokenUse::Set}},
      {{Pipe::Inferred, TokenUse::Set},
       {Pipe::Inferred, TokenUse::Source},
       {Pipe::Inferred, TokenUse::Destination}}};
  return Pairings[Format == MessageFormat    ? 1
                  : Format == SystolicFormat ? 2
                                             : 0];
}

// A token alone has 7 - TokenUse in bits 7:5.
uint64_t encodeSWSB(SWSB S, InstFormat Format) {
  if (S.Use == TokenUse::None)
    return S.Distance ? unsigned(S.DistancePipe) << 3 | S.Distance : 0;
  if (!S.Distance)
    return (7 - unsigned(S.Use)) << 5 | S.Token;
  for (auto [Index, Pairing] : enumerate(getPairings(Format)))
    if (Pairing == std::pair(S.DistancePipe, S.Use))
      return (Index + 1) << 8 | S.Distance << 5 | S.Token;
  return NoCode;
}

std::optional<SWSB> decodeSWSB(unsigned Code, InstFormat Format) {
  uint8_t Token = Code & 31, Middle = Code >> 5 & 7;
  if (Code >= 0x100 && Middle) {
    auto [DistancePipe, Use] = getPairings(Format)[(Code >> 8) - 1];
    return SWSB{Middle, DistancePipe, Use, Token};
  }
  if (Code >= 0x80 && Code < 0xE0)
    return SWSB{0, Pipe::Inferred, TokenUse(7 - Middle), Token};
  if (Code >> 3 <= unsigned(Pipe::Scalar))
    return SWSB{uint8_t(Code & 7), Pipe(Code >> 3)};
  return std::nullopt;
}

} // namespace llvm::Gen
