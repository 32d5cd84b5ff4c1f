// A place in one line of assembly.

#ifndef GEN_MC_READER_CURSOR_H
#define GEN_MC_READER_CURSOR_H

#include "MC/Reader/Reader.h"
#include "llvm/MC/MCContext.h"

namespace llvm::Gen {

/// Only a line's first error is reported. After it, the line is at its end.
/// Every method skips the space that follows what it reads.
class Cursor {
  StringRef Rest;
  MCContext &Ctx;
  bool Failed = false;

  void skipSpace();

public:
  Cursor(StringRef Line, MCContext &Ctx) : Rest(Line), Ctx(Ctx) { skipSpace(); }

  MCContext &getContext() const { return Ctx; }
  SMLoc getLoc() const { return SMLoc::getFromPointer(Rest.data()); }
  StringRef rest() const { return Rest; }
  bool hasFailed() const { return Failed; }
  /// Whether only a comment, if that, is left.
  bool atEnd() const { return Rest.empty() || Rest.starts_with("//"); }
  bool atDigit() const;

  void fail(const Twine &Message, SMLoc Loc = SMLoc());
  void skip(size_t Characters);
  bool consume(StringRef Text);
  void expect(StringRef Text);

  /// Letters, digits and underscores; perhaps none.
  StringRef readName();
  /// What printWord prints.
  std::string readWord();
  /// Decimal, or hexadecimal after 0x.
  uint64_t readUnsigned(uint64_t Max = UINT64_MAX);
  int64_t readSigned(unsigned Bits);
};

/// Reads an instruction up to its comment.
std::optional<MCInst>
parseInstruction(Cursor &In, const Device &D,
                 function_ref<MCSymbol *(StringRef Label)> GetLabel);

} // namespace llvm::Gen

#endif
