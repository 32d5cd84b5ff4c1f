// Machine code, decoded, checked and analyzed when it is first executed.

#include "Program.h"
#include "Decoder.h"
#include "Error.h"
#include "KernelRules.h"
#include "QuickForms.h"
#include "Rules.h"
#include "Support.h"
#include "Timing.h"
#include <algorithm>
#include <cstring>

using namespace gensim;

void gensim::addAccess(std::vector<RowAccess> &Accesses, unsigned Offset,
                       unsigned Size) {
  while (Size) {
    uint16_t Row = Offset / GRFBytes;
    unsigned Count = std::min(Size, GRFBytes - Offset % GRFBytes);
    uint64_t Bytes = ~uint64_t(0) >> (64 - Count) << Offset % GRFBytes;
    if (!Accesses.empty() && Accesses.back().Row == Row)
      Accesses.back().Bytes |= Bytes;
    else
      Accesses.push_back({Row, Bytes});
    Offset += Count;
    Size -= Count;
  }
}

static void addOperand(Instruction &I, const Operand &Op,
                       std::vector<RowAccess> &Accesses) {
  if (Op.isIndirect()) {
    I.HasIndirectOperand = true;
    addAccess(I.Touched.Reads, AddressRow * GRFBytes + Op.AddressRegister * 2,
              Op.AddressPerRow ? I.ExecSize / Op.Width * 2 : 2);
  }
  if (!Op.isDirect())
    return;
  if (I.Form != Format::ALU) {
    unsigned Size = 8;
    if (I.Form == Format::Dpas)
      Size = getDpasBytes(I, Op);
    else if (I.Form == Format::Branch && &Op != &I.Dst && I.Op != Opcode::Ret)
      Size = 4;
    else if (I.Form == Format::Send)
      Size = &Op == &I.Dst      ? I.Msg.DstLength * GRFBytes
             : &Op == &I.Src[1] ? I.Msg.Src1Length * GRFBytes
             : I.Msg.Gathers    ? I.Msg.Src0Length
                                : I.Msg.Src0Length * GRFBytes;
    addAccess(Accesses, Op.Offset, Size);
  } else if (Op.Stride == 0 || Op.Stride == 1) {
    addAccess(Accesses, Op.Offset, (Op.Stride ? I.ExecSize : 1) * Op.size());
  } else {
    for (unsigned Lane = 0; Lane != I.ExecSize; ++Lane)
      addAccess(Accesses, Op.Offset + Op.getLaneOffset(Lane), Op.size());
  }
  if (Accesses.empty())
    return;
  unsigned End = Accesses.back().Row + 1;
  if (Op.isGRF())
    I.Needs.GRFs = std::max<unsigned>(I.Needs.GRFs, End);
  else if (Op.isAcc())
    I.Needs.Accs = std::max<unsigned>(I.Needs.Accs, End - AccRow);
  I.Serializes |= Op.row() >= ControlRow && Op.row() <= TimestampRow;
}

static uint16_t getInterlocked(const std::vector<RowAccess> &Accesses) {
  uint16_t Registers = 0;
  for (const RowAccess &A : Accesses) {
    if (A.Row >= AccRow && A.Row < FlagRow)
      Registers |= 1 << (FirstInterlockedAcc + A.Row - AccRow);
    else if (A.Row == AddressRow)
      Registers |= 1 << InterlockedAddress;
    for (unsigned Flag = 0; A.Row == FlagRow && Flag != 4; ++Flag)
      if (A.Bytes >> Flag * 4 & 15)
        Registers |= 1 << (FirstInterlockedFlag + Flag);
  }
  return Registers;
}

static void computeFootprint(Instruction &I, const Device &Dev) {
  std::vector<RowAccess> &Reads = I.Touched.Reads, &Writes = I.Touched.Writes;
  for (unsigned N = 0; N != I.NumSources; ++N)
    addOperand(I, I.Src[N], Reads);
  addOperand(I, I.Dst, Writes);
  if (I.readsImplicitAcc())
    addOperand(I, I.getImplicitAcc(), Reads);
  if (I.writesImplicitAcc())
    addOperand(I, I.getImplicitAcc(), Writes);

  unsigned FlagOffset = FlagRow * GRFBytes + I.getFlagBit() / 8;
  std::vector<RowAccess> PredicateBits;
  if (I.Pred != Predicate::None)
    addAccess(PredicateBits, FlagOffset, (I.ExecSize + 7) / 8);
  // Xe3 needs no wait to overwrite a predicate (vISA's needPredicateWAR).
  if (Dev.Gen != Generation::Xe3)
    Reads.insert(Reads.end(), PredicateBits.begin(), PredicateBits.end());
  if (I.writesFlag())
    addAccess(Writes, FlagOffset, (I.ExecSize + 7) / 8);
  if (I.Msg.DescInRegister)
    addAccess(Reads, AddressRow * GRFBytes, 4);
  if (I.Msg.ExDescInRegister)
    addAccess(Reads, AddressRow * GRFBytes + I.Msg.ExDescRegister * 4, 4);
  I.InterlockedReads = getInterlocked(Reads) | getInterlocked(PredicateBits);
  I.InterlockedWrites = getInterlocked(Writes);
}

static Pipe getPipeOfType(Type Ty) {
  return Ty == Type::DF ? LongPipe : isFloat(Ty) ? FloatPipe : IntPipe;
}

static Pipe getPipe(const Instruction &I) {
  switch (I.Form) {
  case Format::ALU:
    if (I.Op == Opcode::Math)
      return MathPipe;
    if (I.Dst.row() == ScalarRow && I.Src[0].isImm())
      return ScalarPipe;
    return getPipeOfType(I.Dst.Ty);
  case Format::Branch:
    return IntPipe;
  case Format::Send:
    return SendPipe;
  case Format::Dpas:
    return DpasPipe;
  default:
    return NoPipe;
  }
}

static bool isRawMove(const Instruction &I) {
  if ((I.Op != Opcode::Mov && I.Op != Opcode::Sel) || I.Saturate ||
      I.Cond != Condition::None)
    return false;
  return std::all_of(I.Src, I.Src + I.NumSources, [&](const Operand &Op) {
    return Op.Ty == I.Dst.Ty && !Op.hasModifier();
  });
}

void gensim::analyze(Instruction &I, const Device &Dev) {
  I.Unit = getPipe(I);
  I.IsRawMove = isRawMove(I);
  computeFootprint(I, Dev);
  I.DependsOnKernel = KernelRules::concern(I);
  I.Banks = getBankReads(I, Dev);
  I.Quick = getQuickForm(I);
  I.Msg.HasQuickForm = I.Form == Format::Send && hasQuickForm(I.Msg);
  // On Xe-HPC the pipe of a bare distance cannot be relied on, so it waits for
  // nothing there.
  if (I.Wait.InferredPipe && Dev.Gen != Generation::XeHPC &&
      (I.Form == Format::ALU || I.Form == Format::Dpas))
    I.Wait.Pipes = 1 << getPipeOfType(I.Src[0].Ty);
  Step &S = I.AsStep;
  S.Unit = I.Unit;
  S.Occupancy = getOccupancy(I, Dev);
  S.Latency = getLatency(I, Dev);
  S.Executed =
      I.Form != Format::Send && !I.is(SyncFunction::Barrier) && !I.Serializes;
  Timeline::findEntries(I);
  I.OnlyComputes = S.Executed && I.Form != Format::Branch &&
                   !I.HasIndirectOperand && !I.DependsOnKernel;
}

Instruction Program::decodeAt(uint32_t PC) const {
  uint64_t Words[2] = {};
  require(PC % Granule == 0 && PC / Granule < Index.size(),
          "execution leaves the code");
  std::memcpy(Words, &Bytes[PC], std::min<size_t>(16, Bytes.size() - PC));
  bool Compacted = Words[0] >> CompactionBit & 1;
  require(Compacted || Bytes.size() - PC >= 16, "execution leaves the code");
  Instruction I = decode(Compacted ? expandCompacted(Words[0], Dev.Gen)
                                   : Encoding(Words[0], Words[1]),
                         Dev.Gen);
  I.PC = PC;
  I.Size = Compacted ? 8 : 16;
  return I;
}

Instruction &Program::finish(Instruction I) {
  if (I.Form == Format::Send)
    decodeMessage(I, Dev);
  checkRules(I, Dev);
  analyze(I, Dev);
  if (I.Op == Opcode::Goto && !I.Backward) {
    uint32_t Target = I.PC + I.UIP;
    require(Target < Bytes.size() &&
                Opcode(Bytes[Target] & 127) == Opcode::Join,
            "a forward goto sends its lanes to a join");
  }
  if (I.Msg.EndsThread && Dev.Gen == Generation::XeHPC) {
    uint32_t Next = I.PC + I.Size;
    require(Next < Bytes.size() && Opcode(Bytes[Next] & 127) != Opcode::Illegal,
            "Wa_16013338947: a valid instruction follows EOT");
  }
  MostNeeds = {std::max(MostNeeds.GRFs, I.Needs.GRFs),
               std::max(MostNeeds.Accs, I.Needs.Accs),
               std::max(MostNeeds.Tokens, I.Needs.Tokens)};
  return Storage.emplace_back(std::move(I));
}

/// Enters \p I in the Index, and sets the Following that lead to and from it.
void Program::link(Instruction &I) {
  size_t At = I.PC / Granule;
  Index[At] = &I;
  auto Link = [&](size_t From, size_t To) {
    if (From < To && To < Index.size() && Index[From] && Index[To] &&
        Index[To]->OnlyComputes && Index[From]->Size == (To - From) * Granule)
      Index[From]->Following = Index[To];
  };
  for (size_t Granules : {1, 2}) {
    Link(At - Granules, At);
    Link(At, At + Granules);
  }
}

const Instruction &Program::prepare(uint32_t PC) {
  Instruction I = decodeAt(PC);
  if (I.Msg.dependsOnRegisters()) {
    I.AsStep.Unit = I.Unit = SendPipe;
    I.InterlockedReads = 1 << InterlockedAddress;
    return *(Index[PC / Granule] = &Storage.emplace_back(std::move(I)));
  }
  Instruction &Finished = finish(std::move(I));
  link(Finished);
  return Finished;
}

const Instruction &Program::resolve(const Instruction &I, uint32_t Desc,
                                    uint32_t ExDesc) {
  Instruction Resolved = I;
  Message &M = Resolved.Msg;
  if (M.DescInRegister)
    M.Desc = Desc;
  if (M.ExDescInRegister && !M.ExDescIsSurface && !M.Gathers)
    M.Src1Length = ExDesc >> 6 & 31;
  const Instruction *&Known = ResolvedSends[{I.PC, M.Desc, M.Src1Length}];
  if (!Known)
    Known = &finish(std::move(Resolved));
  return *Known;
}

void Program::forEachInstruction(
    const std::function<void(const Instruction &)> &Visit) const {
  for (uint32_t PC = 0; PC / Granule < Index.size();) {
    auto Low = readAs<uint64_t>(&Bytes[PC]);
    try {
      // Zeros are padding.
      if (Low)
        Visit(decodeAt(PC));
    } catch (const Violation &) {
      // A bad instruction stops the launch only if a thread reaches it.
    }
    PC += !Low || Low >> CompactionBit & 1 ? Granule : 2 * Granule;
  }
}

std::string Program::describe(uint32_t PC) const {
  try {
    return decodeAt(PC).str();
  } catch (const Violation &) {
    std::string Text = "bytes:";
    for (size_t At = PC; At < Bytes.size() && At - PC < 16; ++At)
      Text += format(" %02x", Bytes[At]);
    return PC < Bytes.size() ? Text : "(no instruction)";
  }
}
