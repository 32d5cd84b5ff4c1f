// The names in IGA's syntax, and its rules that several formats share.

#ifndef GEN_MC_SYNTAX_H
#define GEN_MC_SYNTAX_H

#include "MC/Encoding.h"
#include "llvm/ADT/StringExtras.h"

namespace llvm::Gen {

// Each of these is empty for a value that has no name.
StringRef getName(Type Ty);
StringRef getName(Condition Cond);
StringRef getName(MathFunction Function);
StringRef getName(SyncFunction Function);
StringRef getName(SFID Unit);
StringRef getName(Pipe P);

template <class EnumT> std::optional<EnumT> findNamed(StringRef Name) {
  // TableGen gives these no underlying type, so they have only four bits.
  constexpr unsigned End =
      is_one_of<EnumT, Condition, MathFunction>() ? 16 : 32;
  for (unsigned Value = 0; Value != End && !Name.empty(); ++Value)
    if (getName(EnumT(Value)) == Name)
      return EnumT(Value);
  return std::nullopt;
}

/// The name without a subregister: both halves of a flag register are "f0".
StringRef getRegisterName(MCRegister Reg);

constexpr unsigned SystolicDepth = 8;
/// The Region::Mme of `.nomme`.
constexpr unsigned NoMme = 9;

/// Whether this is a step of the IEEE divide or square root, whose operands
/// have an mme annotation in place of an offset.
inline bool isMacro(unsigned Opcode, Control C) {
  return Opcode == MADM || Opcode == MATH2 ||
         (Opcode == MATH && MathFunction(C.Function) == MathFunction::RsqrtM);
}

/// Whether the instruction sets a flag, written (eo), for the lanes that need
/// no more steps.
inline bool endsEarly(unsigned Opcode, Control C) {
  return Opcode != MADM && isMacro(Opcode, C);
}

/// The sources of madm are always packed, and the syntax leaves this out.
inline void setMADMStrides(Region &R, unsigned Source) {
  if (Source == 2)
    setTernaryStrides(R, 1, 0);
  else
    setTernaryStrides(R, 4, 1);
}

inline unsigned getImmediateBits(Type Ty) {
  return Ty == Type::V || Ty == Type::UV ? 32 : 8 * getSize(Ty);
}

/// The unit in which a subregister counts.
inline unsigned getElementBits(Type Ty) {
  return Ty == Type::U4 || Ty == Type::S4   ? 4
         : Ty == Type::U2 || Ty == Type::S2 ? 2
                                            : 8 * getSize(Ty);
}

/// Prints an instruction, with no indent and no newline.
void printInstruction(const MCInst &I, const Device &D, raw_ostream &OS);

/// Says what a send does, as in `load.ugm.d32.a64 r8:1 flat[r4:2+0x40]`.
void describeMessage(const MCInst &I, const Device &D, raw_ostream &OS);

/// Prints \p Text as a word of a directive, in quotes if it needs them.
void printWord(StringRef Text, raw_ostream &OS);

inline bool isWordChar(char C) {
  return isAlnum(C) || C == '_' || C == '.' || C == '$';
}

} // namespace llvm::Gen

#endif
