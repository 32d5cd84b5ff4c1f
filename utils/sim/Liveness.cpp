// Finds what the code goes on to do with the result of a load.

#include "Liveness.h"
#include "Error.h"
#include <algorithm>

using namespace gensim;

static constexpr uint64_t AllBytes = ~uint64_t(0);

static uint64_t getBytes(const std::vector<RowAccess> &Accesses, unsigned Row) {
  uint64_t Bytes = 0;
  for (RowAccess Access : Accesses)
    Bytes |= Access.Row == Row ? Access.Bytes : 0;
  return Bytes;
}

/// Whether what \p I reads, or where it leads, shows only when it executes.
static bool isOpaque(const Instruction &I) {
  return I.HasIndirectOperand || I.Msg.Gathers || I.Msg.dependsOnRegisters() ||
         (I.Op >= Opcode::Calla && I.Op <= Opcode::Ret) ||
         (I.Op == Opcode::Jmpi && I.NumSources);
}

/// Follows each way that a lane can take from \p Start.
static uint64_t findUses(Program &Code, uint32_t Start, unsigned Row) {
  uint64_t Used = 0;
  std::map<uint32_t, uint64_t> Visited;
  std::vector<std::pair<uint32_t, uint64_t>> Work = {{Start, AllBytes}};
  while (!Work.empty()) {
    auto [PC, Live] = Work.back();
    Work.pop_back();
    uint64_t &Seen = Visited[PC];
    Live &= ~Used & ~Seen;
    if (!Live)
      continue;
    Seen |= Live;
    const Instruction &I = Code.fetch(PC);
    if (isOpaque(I))
      Used |= Live;
    else if (!I.onlyWaits())
      Used |= Live & getBytes(I.Touched.Reads, Row);
    bool Always = I.Pred == Predicate::None || I.Op == Opcode::Sel;
    if (Always)
      Live &= ~getBytes(I.Touched.Writes, Row);
    if (I.Op == Opcode::Goto || I.Op == Opcode::Jmpi)
      Work.emplace_back(PC + (I.Op == Opcode::Goto ? I.UIP : I.JIP), Live);
    if (!I.Msg.EndsThread && !(I.Op == Opcode::Jmpi && Always))
      Work.emplace_back(PC + I.Size, Live);
  }
  return Used;
}

std::vector<uint64_t> gensim::findUsedBytes(Program &Code,
                                            const Instruction &Load) {
  std::vector<uint64_t> All(Load.Msg.DstLength, AllBytes), Used;
  try {
    for (unsigned N = 0; N != All.size(); ++N)
      Used.push_back(findUses(Code, Load.PC + Load.Size, Load.Dst.row() + N));
  } catch (const Violation &) {
    // A bad instruction stops the launch only if a thread reaches it.
    return All;
  }
  return Used == std::vector<uint64_t>(All.size()) ? All : Used;
}

bool gensim::feedsExchange(Program &Code, const Instruction &Load) {
  constexpr unsigned Reach = 64;
  // The bytes that depend on the result.
  uint64_t Derived[NumRows] = {};
  std::fill_n(Derived + Load.Dst.row(), Load.Msg.DstLength, AllBytes);
  const Instruction *I = &Load;
  for (unsigned N = 0; N != Reach && !I->Msg.EndsThread; ++N) {
    try {
      I = &Code.fetch(I->PC + I->Size);
    } catch (const Violation &) {
      return false;
    }
    const Message &M = I->Msg;
    if (M.Kind == MessageKind::Atomic && M.Components == 2 &&
        M.Target == Load.Msg.Target && (M.Gathers || Derived[I->Src[1].row()]))
      return true;
    bool Depends = false;
    for (RowAccess Access : I->Touched.Reads)
      Depends |= Access.Row < FlagRow && Derived[Access.Row] & Access.Bytes;
    for (auto [Row, Bytes] : I->Touched.Writes)
      Derived[Row] = Depends && I->Form == Format::ALU ? Derived[Row] | Bytes
                                                       : Derived[Row] & ~Bytes;
  }
  return false;
}
