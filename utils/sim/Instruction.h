// A decoded instruction, with what the simulator works out about it once.

#ifndef GEN_SIM_INSTRUCTION_H
#define GEN_SIM_INSTRUCTION_H

#include "Device.h"
#include "Message.h"
#include <algorithm>
#include <string>
#include <vector>

namespace gensim {

constexpr unsigned MaxLanes = 32;

constexpr uint32_t maskOfLanes(unsigned Count) {
  return uint32_t((uint64_t(1) << Count) - 1);
}

/// The values are those of the encoding.
// clang-format off
enum class Opcode : uint8_t {
  Illegal = 0, Sync = 1, Jmpi = 32, Calla = 43, Call, Ret, Goto, Join,
  Send = 49, Sendc, Math = 56, Add = 64, Mul, Avg, Frc, Rndu, Rndd, Rnde, Rndz,
  Mac, Mach, Lzd, Fbh, Fbl, Cbit, Addc, Subb, Add3 = 82, Macl, Dp4a = 88, Dpas,
  Mad = 91, Madm = 93, Nop = 96, Mov, Sel, Not = 100, And, Or, Xor, Shr, Shl,
  Bfn = 107, Asr, Ror = 110, Rol, Cmp, Cmpn, Csel, Bfrev = 119, Bfe, Bfi1, Bfi2
};
enum class Type : uint8_t {
  UB, UW, UD, UQ, B, W, D, Q, HF = 9, F, DF, BF = 13, TF32,
  UV = 16, V, VF // Vector immediates, which reuse the codes of the byte types.
};
enum class Condition : uint8_t { None, EQ, NE, GT, GE, LT, LE, OV = 8, UN };
enum class Predicate : uint8_t { None, Normal, Any, All };
enum class MathFunction : uint8_t {
  Inv = 1, Log, Exp, Sqrt, Rsqrt, Sin, Cos, InvM = 14, RsqrtM
};
enum class SyncFunction : uint8_t { Nop, AllRead = 2, AllWrite, Barrier = 14 };
// clang-format on

enum class Format : uint8_t { Unknown, Nop, Sync, ALU, Dpas, Send, Branch };

struct OpcodeInfo {
  const char *Name = nullptr;
  Format Form = Format::Unknown;
  uint8_t NumSources = 0;
  bool TakesIntegers = false;
  bool TakesFloats = false;
};

const OpcodeInfo &getOpcodeInfo(Opcode Op);

constexpr unsigned sizeOf(Type Ty) {
  if (Ty == Type::UV || Ty == Type::V)
    return 2;
  return Ty == Type::VF ? 4 : 1u << (unsigned(Ty) & 3);
}
constexpr bool isFloat(Type Ty) {
  return (Ty >= Type::HF && Ty <= Type::TF32) || Ty == Type::VF;
}
constexpr bool isSigned(Type Ty) {
  return (Ty >= Type::B && Ty <= Type::Q) || Ty == Type::V;
}
constexpr bool isVectorImmediate(Type Ty) { return Ty >= Type::UV; }

/// A thread's registers are one array of GRF-sized rows: first the GRFs, then
/// the architecture registers.
enum Row : uint16_t {
  AccRow = MaxGRFs,
  FlagRow = AccRow + 8,
  AddressRow,
  ScalarRow,
  ControlRow,
  StateRow,
  ChannelEnableRow,
  TimestampRow,
  MessageControlRow,
  NullRow,
  NumRows = NullRow + 2
};

enum class OperandKind : uint8_t { Null, Direct, Indirect, Immediate };

constexpr uint8_t NoMacroRegister = 8;

struct Operand {
  OperandKind Kind = OperandKind::Null;
  Type Ty = Type::UD;
  bool Negate = false;
  bool Absolute = false;
  /// The region <VStride;Width,HStride>. A destination is <stride;1,0>, and
  /// a width is a power of two.
  uint8_t VStride = 0, Width = 1, HStride = 0;
  /// The distance between all neighbouring lanes in elements, or -1.
  int8_t Stride = 0;
  /// Each row of an indirect operand has an address register of its own.
  bool AddressPerRow = false;
  uint8_t AddressRegister = 0;
  int16_t AddressOffset = 0;
  /// The mme register that extends the exponent in an IEEE macro.
  uint8_t MacroRegister = NoMacroRegister;
  /// The width of a dpas element.
  uint8_t ElementBits = 0;
  /// In bytes from the start of r0.
  uint16_t Offset = NullRow * GRFBytes;
  uint64_t Imm = 0;

  unsigned size() const { return sizeOf(Ty); }
  unsigned row() const { return Offset / GRFBytes; }
  unsigned byteInRow() const { return Offset % GRFBytes; }
  bool isNull() const { return Kind == OperandKind::Null; }
  bool isImm() const { return Kind == OperandKind::Immediate; }
  bool isDirect() const { return Kind == OperandKind::Direct; }
  bool isIndirect() const { return Kind == OperandKind::Indirect; }
  bool isGRF() const { return isDirect() && row() < MaxGRFs; }
  bool isAcc() const { return row() >= AccRow && row() < FlagRow; }
  bool hasModifier() const { return Negate || Absolute; }

  /// Returns the distance in bytes from the first element to that of \p Lane.
  unsigned getLaneOffset(unsigned Lane) const {
    unsigned InRow = Lane & (Width - 1), Row = Lane >> __builtin_ctz(Width);
    return (Row * VStride + InRow * HStride) * size();
  }
};

/// The first five are in order and counted by distance.
enum Pipe : uint8_t {
  IntPipe,
  FloatPipe,
  LongPipe,
  MathPipe,
  ScalarPipe,
  SendPipe,
  DpasPipe,
  NoPipe,
  NumPipes
};
constexpr unsigned NumOrderedPipes = SendPipe;

/// What the software scoreboard field and a sync's operand ask for.
struct Waits {
  uint8_t Distance = 0;
  /// One bit for each pipe that Distance applies to.
  uint8_t Pipes = 0;
  /// A bare @d, whose pipe follows from the source types.
  bool InferredPipe = false;
  int8_t SetToken = -1;
  uint32_t SrcTokens = 0;
  uint32_t DstTokens = 0;

  /// Setting a token waits for its last owner, as .dst does.
  uint32_t getCompletedTokens() const {
    return DstTokens | (SetToken >= 0 ? 1u << SetToken : 0);
  }
};

struct RowAccess {
  uint16_t Row;
  /// One bit for each byte.
  uint64_t Bytes;
};

struct Footprint {
  std::vector<RowAccess> Reads;
  std::vector<RowAccess> Writes;
};

/// The GRF that each source names in one pass of an instruction.
using PassReads = std::array<uint16_t, 3>;
constexpr uint16_t NoGRF = 0xFFFF;
constexpr PassReads NoReads = {NoGRF, NoGRF, NoGRF};

/// How an instruction, which has one or two passes, uses the GRF banks.
struct BankReads {
  PassReads First = NoReads, Last = NoReads;
  /// The passes that conflict. The index has a bit for each source that still
  /// holds its GRF from the previous instruction.
  std::array<uint8_t, 8> Conflicts = {};
};

struct Instruction;
struct Thread;

/// An operand whose lanes are evenly spaced.
struct QuickOperand {
  uint16_t Offset;
  /// The bytes from lane to lane: 0, 1, 2, 4 or 8.
  uint8_t Pitch;
  uint8_t Size;
  Type Ty;
  bool IsConstant : 1;
  /// Its bits are those of a lane of the host's vector, with no modifier.
  bool IsPlain : 1;
  bool Negate : 1, Absolute : 1;
};

/// How an instruction is executed with the host's vectors. See QuickForms.h.
struct QuickForm {
  /// Returns the lanes that it leaves to the general form. Null if there is no
  /// quick form.
  uint32_t (*Execute)(Thread &T, const Instruction &I,
                      uint32_t Lanes) = nullptr;
  /// The bits of cr0 that keep the denormals of its types.
  uint16_t DenormalBits = 0;
  bool ComparesUnsigned = false;
  /// It is a mov between an integer and a float.
  bool Converts = false;
  /// The result only has to be written to the destination.
  bool EndsPlainly = false;
  QuickOperand Dst = {}, Src[3] = {};
  /// The immediates, extended as their types say.
  uint64_t Constants[3] = {};
};

/// For each pipe, four bits that count a thread's instructions modulo 8.
class PipeCounts {
public:
  /// The bits above the low three are arbitrary.
  unsigned get(unsigned Unit) const { return Bits >> 4 * Unit; }
  void add(Pipe Unit) { Bits = (Bits + (1u << 4 * Unit)) & 0x77777777; }

private:
  uint32_t Bits = 0;
};

/// An instruction that is yet to issue, with all that is usually needed for
/// that.
struct Step {
  Pipe Unit = NoPipe;
  /// From its start, with bank conflicts.
  uint8_t Occupancy = 1, Latency = 0;
  /// From its start until the thread's next instruction can start.
  uint8_t Gap = 1;
  /// Its entries in a Timeline. One that it does not need is a spare.
  uint8_t WaitPipe = SendPipe, Distance = 0;
  uint8_t Awaited[2] = {}, Signalled[2] = {};
  /// Those say all that it waits for, and all that waits for it.
  bool HasAllWaits : 1, HasAllSignals : 1;
  /// It is executed before it is known when it issues.
  bool Executed : 1;
  /// Of the instructions before it.
  PipeCounts Earlier;
};

/// One more than the highest GRF, accumulator and token that are named.
struct Resources {
  uint16_t GRFs = 0;
  uint8_t Accs = 0, Tokens = 0;
};

/// What every execution needs comes first, to fill few of the host's cache
/// lines.
struct alignas(64) Instruction {
  Opcode Op = Opcode::Illegal;
  Format Form = Format::Unknown;
  uint8_t NumSources = 0;
  uint8_t ExecSize = 1;
  uint8_t ChannelOffset = 0;
  /// Counts 16-bit flag registers: f1.0 is 2.
  uint8_t Flag = 0;
  Predicate Pred = Predicate::None;
  Condition Cond = Condition::None;
  /// A MathFunction, a SyncFunction, bfn's truth table or dpas's row count.
  uint8_t Function = 0;
  bool InvertPredicate = false;
  bool NoMask = false;
  bool Saturate = false;
  bool Atomic = false;
  bool Backward = false;
  /// The instruction's length and its offset in the Code, in bytes.
  uint8_t Size = 0;
  uint32_t PC = 0;

  // Set by analyze().
  Step AsStep = {};
  BankReads Banks;
  /// The next in the code, if it has been reached and OnlyComputes.
  const Instruction *Following = nullptr;
  QuickForm Quick;
  /// It touches only registers, and has no check but those of its Needs and
  /// of the scoreboard.
  bool OnlyComputes = false;
  Resources Needs;
  Pipe Unit = NoPipe;
  /// The lanes are copied bit by bit, even if they are floats.
  bool IsRawMove = false;
  bool HasIndirectOperand = false;
  /// Touches a register such as cr0, so that every pipe has to drain.
  bool Serializes = false;
  /// KernelRules has a check for it.
  bool DependsOnKernel = false;
  /// One bit for each InterlockedRegister that is read or written.
  uint16_t InterlockedReads = 0, InterlockedWrites = 0;
  /// Leaves out indirect operands.
  Footprint Touched;

  // Set by the decoder, like the first part.
  int32_t JIP = 0, UIP = 0;
  Waits Wait;
  Operand Dst;
  Operand Src[3];
  Message Msg;

  bool is(MathFunction Fn) const {
    return Op == Opcode::Math && MathFunction(Function) == Fn;
  }
  bool is(SyncFunction Fn) const {
    return Op == Opcode::Sync && SyncFunction(Function) == Fn;
  }
  bool isMacro() const {
    return Op == Opcode::Madm || is(MathFunction::InvM) ||
           is(MathFunction::RsqrtM);
  }
  bool isLogic() const { return Op >= Opcode::Not && Op <= Opcode::Xor; }
  bool readsImplicitAcc() const {
    return Op == Opcode::Mac || Op == Opcode::Mach || Op == Opcode::Macl;
  }
  bool writesImplicitAcc() const {
    return Op == Opcode::Mach || Op == Opcode::Addc || Op == Opcode::Subb;
  }
  bool writesFlag() const {
    return Cond != Condition::None ? Op != Opcode::Sel && Op != Opcode::Csel
                                   : Op == Opcode::Math && isMacro();
  }
  /// Returns the barrier that a sync.bar waits for.
  unsigned getBarrier() const { return Src[0].Imm; }
  /// A move to null, to which the value of its source does not matter.
  bool onlyWaits() const {
    return Op == Opcode::Mov && Dst.isNull() && !writesFlag();
  }
  /// Returns the position of the first lane's bit among all flag bits.
  unsigned getFlagBit() const { return Flag * 16 + ChannelOffset; }
  /// Returns the accumulator region of mac, addc and their kind, which lies
  /// in acc0 as the destination does in its GRF.
  Operand getImplicitAcc() const;

  /// Returns text close to IGA's syntax.
  std::string str() const;
};

template <typename Test> bool allSources(const Instruction &I, Test Holds) {
  return std::all_of(I.Src, I.Src + I.NumSources, Holds);
}
template <typename Test> bool anySource(const Instruction &I, Test Holds) {
  return std::any_of(I.Src, I.Src + I.NumSources, Holds);
}
template <typename Test> bool anyOperand(const Instruction &I, Test Holds) {
  return Holds(I.Dst) || anySource(I, Holds);
}

/// The hardware itself makes a reader of these registers wait for the writer.
enum InterlockedRegister : uint8_t {
  FirstInterlockedAcc = 0,
  FirstInterlockedFlag = 8,
  InterlockedAddress = 12,
  NumInterlockedRegisters
};

std::string getRowName(unsigned Row);

/// Returns the number of products in each sum of a dpas.
unsigned getDpasDepth(const Instruction &I);
/// Returns the size of the matrix in an operand of \p I.
unsigned getDpasBytes(const Instruction &I, const Operand &Op);

} // namespace gensim

#endif // GEN_SIM_INSTRUCTION_H
