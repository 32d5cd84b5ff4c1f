// Decodes the 128-bit form, which Xe-HPC, Xe2 and Xe3 have in common.

#include "Decoder.h"
#include "Error.h"

using namespace gensim;

namespace {

class Decoder {
public:
  Decoder(const Encoding &Bits, Generation Gen) : Bits(Bits), Gen(Gen) {}

  Instruction run();

private:
  void decodeWaits();
  void decodeCondition(unsigned Code);
  void decodeRegister(Operand &Op, unsigned Low, unsigned Byte) const;
  void decodeDirect(Operand &Op, unsigned Low, bool OddByte = false) const;
  void decodeIndirect(Operand &Op, unsigned Low, bool OddByte) const;
  void decodeImmediate(Operand &Op, unsigned TypeCode) const;
  void decodeBasicSource(Operand &Op, unsigned Low, bool OddByte) const;
  void decodeBasic();
  void decodeTernaryTypes();
  void decodeTernary();
  void decodeDpas();
  void decodeSync();
  void decodeSend();
  void decodeBranch();

  const Encoding &Bits;
  Generation Gen;
  Instruction I;
};

} // namespace

static void requireKnown(bool Known, const char *What) {
  if (!Known)
    fail("unknown encoding: %s", What);
}

static Type decodeType(unsigned Code) {
  requireKnown(Code != 8 && Code != 12 && Code != 15, "data type");
  return Type(Code);
}

static uint8_t decodeStride(unsigned Code) { return (1 << Code) >> 1; }

/// Works out whether the region steps evenly from each lane to the next.
static void setStride(Operand &Op, unsigned ExecSize) {
  if (Op.AddressPerRow)
    Op.Stride = -1;
  else if (ExecSize == 1)
    Op.Stride = 0;
  else if (Op.Width == 1)
    Op.Stride = Op.VStride;
  else if (Op.Width >= ExecSize || Op.VStride == Op.Width * Op.HStride)
    Op.Stride = Op.HStride;
  else
    Op.Stride = -1;
}

void Decoder::decodeWaits() {
  constexpr uint8_t All = (1 << NumOrderedPipes) - 1;
  Waits &W = I.Wait;
  unsigned Field = Bits.get(17, 8);
  unsigned Token = Field & 31;
  enum { None, Dst, Src, Set } Use = None;
  if (unsigned Mode = Field >> 8) {
    W.Distance = Field >> 5 & 7;
    if (I.Form == Format::Send) {
      Use = Set;
      W.Pipes = Mode == 1 ? All : 1 << (Mode == 2 ? FloatPipe : IntPipe);
    } else if (I.Form == Format::Dpas) {
      Use = Mode == 1 ? Set : Mode == 2 ? Src : Dst;
    } else {
      Use = Mode == 2 ? Src : Dst;
      W.Pipes = Mode == 3 ? All : 0;
    }
  } else if (Field >= 0x80) {
    requireKnown(Field < 0xE0, "scoreboard field");
    Use = Field < 0xA0 ? Dst : Field < 0xC0 ? Src : Set;
  } else {
    static const uint8_t Pipes[] = {0,
                                    All,
                                    1 << FloatPipe,
                                    1 << IntPipe,
                                    1 << LongPipe,
                                    1 << MathPipe,
                                    1 << ScalarPipe};
    requireKnown(Field < (Gen == Generation::Xe3 ? 0x38 : 0x30),
                 "scoreboard field");
    W.Distance = Field & 7;
    W.Pipes = Pipes[Field >> 3];
  }
  if (!W.Distance)
    W.Pipes = 0;
  W.InferredPipe = W.Distance && !W.Pipes;
  if (Use == Set)
    W.SetToken = Token;
  else if (Use != None)
    (Use == Src ? W.SrcTokens : W.DstTokens) = 1u << Token;
  if (Use != None)
    I.Needs.Tokens = Token + 1;
}

void Decoder::decodeCondition(unsigned Code) {
  requireKnown(Code != 7 && Code <= 9, "condition");
  I.Cond = Condition(Code);
}

/// An operand's 14 bits start at \p Low: the file, the subregister, the number.
void Decoder::decodeRegister(Operand &Op, unsigned Low, unsigned Byte) const {
  unsigned Number = Bits.get(Low + 13, Low + 6);
  unsigned Row = Number;
  Op.Kind = OperandKind::Direct;
  if (!Bits.get(Low)) {
    if (Number >> 4 == 0) {
      Op.Kind = OperandKind::Null;
      Row = NullRow;
    } else if (Number >= 0x20 && Number < 0x28) {
      Row = AccRow + (Number & 7);
    } else if (Number >= 0x30 && Number < 0x34) {
      requireKnown(Byte < 4, "flag subregister");
      Row = FlagRow;
      Byte += (Number & 3) * 4;
    } else if (Number == 0x10) {
      Row = AddressRow;
    } else if (Number == 0x40) {
      Row = ChannelEnableRow;
    } else if (Number == 0x50) {
      Row = MessageControlRow;
    } else if (Number == 0x60 && Gen == Generation::Xe3) {
      Row = ScalarRow;
    } else if (Number == 0x70) {
      Row = StateRow;
    } else if (Number == 0x80) {
      Row = ControlRow;
    } else {
      requireKnown(Number == 0xC0, "architecture register");
      Row = TimestampRow;
    }
  }
  Op.Offset = Row * GRFBytes + Byte;
}

void Decoder::decodeDirect(Operand &Op, unsigned Low, bool OddByte) const {
  unsigned Subregister = Bits.get(Low + 5, Low + 1);
  if (!I.isMacro())
    return decodeRegister(Op, Low, Subregister * 2 + OddByte);
  requireKnown(Subregister <= NoMacroRegister, "mme register");
  Op.MacroRegister = Subregister;
  decodeRegister(Op, Low, 0);
}

void Decoder::decodeIndirect(Operand &Op, unsigned Low, bool OddByte) const {
  Op.Kind = OperandKind::Indirect;
  Op.AddressRegister = Bits.get(Low + 13, Low + 10);
  Op.AddressOffset = (int32_t(Bits.get(Low + 9, Low) << 22) >> 21) + OddByte;
}

void Decoder::decodeImmediate(Operand &Op, unsigned TypeCode) const {
  Op.Kind = OperandKind::Immediate;
  if (TypeCode == 0 || TypeCode == 4)
    Op.Ty = TypeCode ? Type::V : Type::UV;
  else if (TypeCode == 8 && Gen == Generation::XeHPC)
    Op.Ty = Type::VF;
  else
    Op.Ty = decodeType(TypeCode);
  Op.Imm = Bits.get(127, 96);
  if (Op.size() == 8)
    Op.Imm |= uint64_t(Bits.get(95, 64)) << 32;
  else if (Op.size() == 2 && !isVectorImmediate(Op.Ty))
    Op.Imm &= 0xFFFF;
}

/// The two register sources have one layout, from bit 64 and from bit 96.
void Decoder::decodeBasicSource(Operand &Op, unsigned Low, bool OddByte) const {
  if (Bits.get(Low + 16))
    decodeIndirect(Op, Low + 2, OddByte);
  else
    decodeDirect(Op, Low + 2, OddByte);
  unsigned Width = Bits.get(Low + 19, Low + 17);
  unsigned VStride = Bits.get(Low + 22, Low + 20);
  requireKnown(Width <= 4 && (VStride != 7 || Op.isIndirect()), "region");
  Op.HStride = decodeStride(Bits.get(Low + 1, Low));
  Op.Width = 1 << Width;
  Op.AddressPerRow = VStride == 7;
  Op.VStride = Op.AddressPerRow ? 0 : decodeStride(VStride);
}

void Decoder::decodeBasic() {
  if (I.Op == Opcode::Math) {
    I.Function = Bits.get(95, 92);
    requireKnown((I.Function >= 1 && I.Function <= 7) || I.Function >= 14,
                 "math function");
    I.NumSources = I.is(MathFunction::InvM) ? 2 : 1;
  }
  I.Saturate = Bits.get(34);
  I.Dst.Ty = decodeType(Bits.get(39, 36));
  I.Dst.VStride = decodeStride(Bits.get(49, 48));
  if (Bits.get(35))
    decodeIndirect(I.Dst, 50, Bits.get(33));
  else
    decodeDirect(I.Dst, 50, Bits.get(33));

  Operand &Src0 = I.Src[0], &Src1 = I.Src[1];
  if (Bits.get(46)) {
    requireKnown(I.NumSources == 1, "an immediate src0 beside a src1");
    decodeImmediate(Src0, Bits.get(43, 40));
  } else {
    Src0.Ty = decodeType(Bits.get(43, 40));
    Src0.Absolute = Bits.get(44);
    Src0.Negate = Bits.get(45);
    decodeBasicSource(Src0, 64, Bits.get(87));
  }
  if (I.NumSources == 2 && Bits.get(47)) {
    decodeImmediate(Src1, Bits.get(91, 88));
    requireKnown(Src1.size() != 8, "a 64-bit immediate in src1");
  } else if (I.NumSources == 2) {
    Src1.Ty = decodeType(Bits.get(91, 88));
    Src1.Absolute = Bits.get(120);
    Src1.Negate = Bits.get(121);
    decodeBasicSource(Src1, 96, false);
  }
  // A 64-bit immediate takes the bits of the condition.
  if (I.Op != Opcode::Math && !(Src0.isImm() && Src0.size() == 8))
    decodeCondition(Bits.get(95, 92));
}

void Decoder::decodeTernaryTypes() {
  unsigned Float = Bits.get(39) << 3;
  I.Saturate = Bits.get(34);
  I.Dst.Ty = decodeType(Float | Bits.get(38, 36));
  I.Src[0].Ty = decodeType(Float | Bits.get(42, 40));
  I.Src[1].Ty = decodeType(Float | Bits.get(90, 88));
  I.Src[2].Ty = decodeType(Float | Bits.get(82, 80));
}

void Decoder::decodeTernary() {
  static const struct {
    unsigned Low, IsImm, VStrideHigh, VStrideLow, Absolute;
  } Layout[] = {{64, 46, 43, 35, 44}, {96, 0, 91, 83, 86}, {112, 47, 0, 0, 84}};
  static const uint8_t VStrides[] = {0, 1, 4, 8};
  decodeTernaryTypes();
  decodeDirect(I.Dst, 50);
  I.Dst.VStride = I.isMacro() ? 1 : 1 + Bits.get(48);
  for (unsigned N = 0; N != 3; ++N) {
    Operand &Op = I.Src[N];
    const auto &At = Layout[N];
    if (At.IsImm && Bits.get(At.IsImm)) {
      requireKnown(Op.size() == 2, "a ternary immediate that is not 16 bits");
      Op.Kind = OperandKind::Immediate;
      Op.Imm = Bits.get(At.Low + 15, At.Low);
      continue;
    }
    decodeDirect(Op, At.Low + 2);
    if (I.Op != Opcode::Bfn) {
      Op.Absolute = Bits.get(At.Absolute);
      Op.Negate = Bits.get(At.Absolute + 1);
    }
    uint8_t HStride = decodeStride(Bits.get(At.Low + 1, At.Low));
    if (N == 2 || I.isMacro()) {
      Op.VStride = I.isMacro() ? 1 : HStride;
      continue;
    }
    Op.VStride =
        VStrides[Bits.get(At.VStrideHigh) * 2 + Bits.get(At.VStrideLow)];
    Op.HStride = HStride;
    requireKnown(Op.VStride >= HStride, "region");
    Op.Width = HStride ? Op.VStride / HStride : 1;
  }
  if (I.Op != Opcode::Bfn)
    return decodeCondition(Bits.get(95, 92));
  static const Condition Conditions[] = {Condition::None, Condition::EQ,
                                         Condition::GT, Condition::LT};
  I.Cond = Conditions[Bits.get(45, 44)];
  I.Function = Bits.get(95, 92) << 4 | Bits.get(87, 84);
}

void Decoder::decodeDpas() {
  requireKnown(Bits.get(49, 48) == 3, "a systolic depth other than 8");
  I.Function = Bits.get(45, 43) + 1;
  decodeTernaryTypes();
  decodeDirect(I.Dst, 50);
  decodeDirect(I.Src[0], 66);
  decodeDirect(I.Src[1], 98);
  decodeDirect(I.Src[2], 114);
  for (unsigned N : {1, 2}) {
    unsigned SubByte = N == 1 ? Bits.get(87, 86) : Bits.get(85, 84);
    requireKnown(SubByte == 0 || (SubByte != 3 && I.Src[N].size() == 1),
                 "dpas precision");
    I.Src[N].ElementBits = I.Src[N].size() * 8 >> SubByte;
  }
}

void Decoder::decodeSync() {
  I.Function = Bits.get(95, 92);
  I.NumSources = 0;
  if (Bits.get(46))
    decodeImmediate(I.Src[0], Bits.get(43, 40));
  uint32_t Tokens = I.Src[0].isImm() ? I.Src[0].Imm : ~0u;
  if (I.is(SyncFunction::AllRead))
    I.Wait.SrcTokens |= Tokens;
  else if (I.is(SyncFunction::AllWrite))
    I.Wait.DstTokens |= Tokens;
  else
    requireKnown(I.is(SyncFunction::Nop) || I.is(SyncFunction::Barrier),
                 "sync function");
}

void Decoder::decodeSend() {
  Message &M = I.Msg;
  M.EndsThread = Bits.get(34);
  M.Target = SharedFunction(Bits.get(95, 92));
  M.DescInRegister = Bits.get(48);
  M.ExDescInRegister = Bits.get(49);
  decodeRegister(I.Dst, 50, 0);
  decodeRegister(I.Src[0], 66, 0);
  M.Gathers = I.Src[0].row() == ScalarRow;
  if (M.Gathers) {
    I.Src[0].Offset += Bits.get(103, 99) * 2;
  } else {
    decodeRegister(I.Src[1], 98, 0);
    M.Src1Length = Bits.get(103, 99);
  }
  if (!M.DescInRegister)
    M.Desc = Bits.get(123, 122) << 30 | Bits.get(71, 67) << 25 |
             Bits.get(55, 51) << 20 | Bits.get(121, 113) << 11 |
             Bits.get(91, 81);

  uint32_t Top = Bits.get(127, 124) << 28 | Bits.get(97, 96) << 26 |
                 Bits.get(65, 64) << 24;
  if (!M.ExDescInRegister) {
    M.ExDesc = Top | Bits.get(47, 35) << 11;
    return;
  }
  M.ExDescRegister = Bits.get(42, 40);
  bool HasOffset = Gen != Generation::XeHPC && M.Target == SharedFunction::UGM;
  M.ExDescIsSurface = HasOffset || Bits.get(39);
  if (HasOffset)
    M.ExDesc = Top | Bits.get(47, 43) << 19 | Bits.get(39, 36) << 12;
}

void Decoder::decodeBranch() {
  I.Backward = Bits.get(33);
  if (I.Op == Opcode::Call || I.Op == Opcode::Calla)
    decodeDirect(I.Dst, 50);
  if (Bits.get(46)) {
    requireKnown(I.Op != Opcode::Ret, "ret with an immediate");
    I.JIP = Bits.get(127, 96);
    I.UIP = Bits.get(95, 64);
    return;
  }
  requireKnown(I.Op != Opcode::Goto && I.Op != Opcode::Join,
               "a target that is no immediate");
  I.NumSources = 1;
  decodeDirect(I.Src[0], 66);
}

Instruction Decoder::run() {
  I.Op = Opcode(Bits.get(6, 0));
  const OpcodeInfo &Info = getOpcodeInfo(I.Op);
  require(I.Op != Opcode::Illegal, "illegal instruction");
  requireKnown(Info.Form != Format::Unknown, "opcode");
  I.Form = Info.Form;
  I.NumSources = Info.NumSources;
  decodeWaits();
  if (I.Form == Format::Nop)
    return I;

  requireKnown(Bits.get(20, 18) <= 5, "execution size");
  I.ExecSize = 1 << Bits.get(20, 18);
  I.Flag = Bits.get(23, 21);
  I.ChannelOffset = Bits.get(25, 24) * 8;
  I.Pred = Predicate(Bits.get(27, 26));
  I.InvertPredicate = Bits.get(28);
  I.NoMask = Bits.get(31);
  I.Atomic = Bits.get(32);
  if (I.Form == Format::Sync)
    decodeSync();
  else if (I.Form == Format::Send)
    decodeSend();
  else if (I.Form == Format::Branch)
    decodeBranch();
  else if (I.Form == Format::Dpas)
    decodeDpas();
  else if (I.NumSources == 3)
    decodeTernary();
  else
    decodeBasic();

  setStride(I.Dst, I.ExecSize);
  for (Operand &Op : I.Src)
    setStride(Op, I.ExecSize);
  return I;
}

Instruction gensim::decode(const Encoding &Bits, Generation Gen) {
  return Decoder(Bits, Gen).run();
}
