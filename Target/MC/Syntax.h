// The names in IGA's syntax, and its rules that several formats share.

#ifndef GEN_MC_SYNTAX_H
#define GEN_MC_SYNTAX_H

#include "MC/Encoding.h"
#include "llvm/ADT/StringExtras.h"

namespace llvm::Gen {

// The name of each value, which is empty if it has none.
ArrayRef<StringLiteral> getNames(Type);
ArrayRef<StringLiteral> getNames(Condition);
ArrayRef<StringLiteral> getNames(MathFunction);
ArrayRef<StringLiteral> getNames(SyncFunction);
ArrayRef<StringLiteral> getNames(SFID);
ArrayRef<StringLiteral> getNames(Pipe);
ArrayRef<StringLiteral> getNames(PredicateMode);
ArrayRef<StringLiteral> getNames(TokenUse);

template <class EnumT> StringRef getName(EnumT Value) {
  ArrayRef<StringLiteral> Names = getNames(Value);
  return size_t(Value) < Names.size() ? Names[size_t(Value)] : "";
}

template <class EnumT> std::optional<EnumT> findNamed(StringRef Name) {
  ArrayRef<StringLiteral> Names = getNames(EnumT());
  const StringLiteral *Found = find(Names, Name);
  if (Name.empty() || Found == Names.end())
    return std::nullopt;
  return EnumT(Found - Names.begin());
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
