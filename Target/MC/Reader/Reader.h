// Reads assembly and machine code. The compiler needs none of this, so it is a
// library of its own.

#ifndef GEN_MC_READER_READER_H
#define GEN_MC_READER_READER_H

#include "MC/Encoding.h"

namespace llvm {
class MCStreamer;
class MCSubtargetInfo;
class SourceMgr;

namespace Gen {

struct TranslateOptions {
  enum InputKind { Assembly, Zebin, RawCode };
  InputKind Input = Assembly;
  /// Machine code is always printed.
  bool PrintAssembly = false;
  bool ShowEncoding = false;
  /// Compacts what can be, not only what is marked {Compacted}.
  bool Compact = false;
  /// For input that names no device.
  const Device *Target = nullptr;
};

/// Assembles or disassembles the main buffer of \p Input, through which errors
/// are reported. Returns whether there were none. The target and its MC
/// components must be registered.
bool translate(SourceMgr &Input, const TranslateOptions &Options,
               raw_pwrite_stream &OS);

/// Reads the first instruction of \p Code. Its branch targets are immediates.
Expected<MCInst> decode(ArrayRef<uint8_t> Code, const Device &D);

/// The size of the first instruction of \p Code, be it valid or not.
unsigned getEncodedSize(ArrayRef<uint8_t> Code);

/// The operands of \p I that may hold a distance from it.
SmallVector<unsigned, 2> getTargetOperands(const MCInst &I);

// The steps of translate(). They report errors to the streamer's context.

/// The word after `//.device`, or an empty string.
StringRef findDeviceDirective(StringRef Text);
void parseProgram(StringRef Text, MCStreamer &Out, const MCSubtargetInfo &STI,
                  bool Compact);

/// Null if the notes name none of the devices.
Expected<const Device *> findZebinDevice(StringRef Zebin);
void disassembleZebin(StringRef Zebin, MCStreamer &Out);
void disassembleCode(StringRef Code, MCStreamer &Out);

/// Collects an instruction's parts in any order.
struct InstructionParts {
  const OpcodeInfo *Info = nullptr;
  /// All that precede the control operand.
  SmallVector<MCOperand, 12> Operands;
  Control C;
  MCRegister Predicate, CondFlag;
  SWSB Wait;

  void add(MCOperand Op, Region R) {
    Operands.append({Op, MCOperand::createImm(R.pack())});
  }
  void addImm(int64_t Value) {
    Operands.push_back(MCOperand::createImm(Value));
  }

  /// Fails unless the hardware has this instruction.
  Expected<MCInst> build(const Device &D) const;
};

} // namespace Gen
} // namespace llvm

#endif
