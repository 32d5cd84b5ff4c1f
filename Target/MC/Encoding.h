// Translates between MCInsts and machine code.

#ifndef GEN_MC_ENCODING_H
#define GEN_MC_ENCODING_H

#include "Base/Message.h"
#include "Base/Opcodes.h"
#include "Base/Operands.h"
#include "llvm/MC/MCFixup.h"
#include "llvm/MC/MCInst.h"
#include "llvm/Support/Error.h"

namespace llvm::Gen {

#define GET_InstFormat_DECL
#include "GenGenEncodingTables.inc"

/// What GenInstrFormats.td says of a hardware instruction.
struct OpcodeInfo {
  unsigned Opcode;
  const char *Mnemonic;
  uint8_t HardwareOpcode;
  InstFormat Format;
  bool IsCompactable;
  bool IgnoresSign;

  bool hasThreeSources() const {
    return Format == TernaryFormat || Format == SystolicFormat;
  }
};

/// getOpcodeInfo is null for pseudo-instructions.
#define GET_OpcodeTable_DECL
#include "GenGenEncodingTables.inc"
ArrayRef<OpcodeInfo> getHardwareOpcodes();

Form getForm(unsigned Opcode);

/// The bits of Control::Options.
namespace Option {
enum : unsigned {
  Atomic = 1,
  Breakpoint = 2,
  Compacted = 4,
  /// A send takes its data length from the ExDesc in a0, not from DataLength.
  LengthInExDesc = 8,
};
} // namespace Option

inline Control getControl(const MCInst &I) {
  return Control::unpack(
      I.getOperand(getForm(I.getOpcode()).control()).getImm());
}
inline void setControl(MCInst &I, Control C) {
  I.getOperand(getForm(I.getOpcode()).control()).setImm(C.pack());
}
inline unsigned getEncodedSize(const MCInst &I) {
  return getControl(I).Options & Option::Compacted ? 8 : 16;
}

MCInst createNop();

/// The 32-bit immediate of a long instruction, which an address may replace.
MCOperand *getRelocatableOperand(MCInst &I);

/// How the hardware names a register.
struct RegisterCode {
  uint8_t Number;
  bool IsGRF;
  /// 2 for the upper half of a flag register.
  uint8_t Offset;
};
RegisterCode getRegisterCode(MCRegister Reg);
/// No register if the number has none.
MCRegister findRegister(unsigned Number, bool IsGRF);
/// The flag that is half \p Index of the flag registers.
MCRegister getFlag(unsigned Index);

/// The region that a three-source operand writes as <V;H>.
void setTernaryStrides(Region &R, unsigned VStride, unsigned HStride);

/// Whether a send with its ExDesc in a0 has room for ExDescImm.
inline bool hasExDescImm(const Device &D, SFID Unit) {
  return D.has(Feature::MessageOffsets) && Unit == SFID::UGM;
}

enum FixupKind : MCFixupKind {
  FixupBranch = FirstTargetFixupKind,
  FixupAddressLow,
  FixupAddressHigh,
};

/// A compacted instruction has only the first word.
using InstBits = std::array<uint64_t, 2>;

/// Fails, saying why, unless the hardware has exactly this instruction. A
/// symbol's address is an MCSpecifierExpr whose specifier is a SymbolPart.
Expected<InstBits> encode(const MCInst &I, const Device &D,
                          SmallVectorImpl<MCFixup> *Fixups = nullptr);

/// Rewrites the compiler's one-dimensional regions in the forms that the
/// instruction's format has.
void chooseRegionForms(MCInst &I);

/// Makes \p I compacted if it, or an equivalent, has a 64-bit form.
bool compact(MCInst &I, const Device &D);

} // namespace llvm::Gen

#endif
