// Executes branches. A goto parks lanes at the address of a join, and the join
// wakes them; the thread itself follows the lanes that stay active.

#include "Error.h"
#include "Thread.h"
#include "Vectors.h"

using namespace gensim;

GEN_SIM_HELPER static void park(Thread &T, uint32_t Lanes, uint32_t PC) {
  for (unsigned First = 0; First != MaxLanes; First += VectorLanes) {
    uint32_t *PCs = T.ResumePC + First;
    storeVector(PCs, toMask<int32_t>(Lanes >> First)
                         ? broadcast(PC)
                         : loadVector<uint32_t>(PCs));
  }
  T.Waiting |= Lanes;
  T.Active &= ~Lanes;
}

/// Returns the lanes that wait for one of the \p Bytes of code at \p PC.
GEN_SIM_HELPER static uint32_t getWaiting(const Thread &T, uint32_t PC,
                                          uint32_t Bytes) {
  uint32_t Lanes = 0;
  for (unsigned First = 0; First != MaxLanes; First += VectorLanes)
    Lanes |= toBits(loadVector<uint32_t>(T.ResumePC + First) - PC < Bytes)
             << First;
  return Lanes & T.Waiting;
}

GEN_SIM_HELPER static void jump(Thread &T, const Instruction &I,
                                int32_t Distance) {
  T.PC = I.PC + Distance;
  if (Distance <= 0)
    return;
  for (unsigned Lane : setBits(getWaiting(T, I.PC + 1, Distance - 1)))
    failInLane(Lane - I.ChannelOffset,
               "the branch skips the join at %+d, where this lane waits",
               int32_t(T.ResumePC[Lane] - I.PC));
}

static uint32_t getCovered(const Instruction &I) {
  return maskOfLanes(I.ExecSize) << I.ChannelOffset;
}

GEN_SIM_QUICK static void executeGoto(Thread &T, const Instruction &I) {
  require(!(T.Active & ~getCovered(I)),
          "goto does not cover every active lane");
  require(I.Backward == (I.UIP <= 0), "a goto has .b if it goes backward");
  uint32_t Taken = T.getPredicate(I) << I.ChannelOffset & T.Active;
  if (I.Backward) {
    if (!Taken)
      return;
    park(T, T.Active & ~Taken, T.PC);
    return jump(T, I, I.UIP);
  }
  if (Taken != T.Active || I.JIP != I.UIP)
    park(T, Taken, I.PC + I.UIP);
  else
    return jump(T, I, I.JIP);
  if (!T.Active)
    jump(T, I, I.JIP);
}

GEN_SIM_QUICK static void executeJoin(Thread &T, const Instruction &I) {
  uint32_t Woken = getWaiting(T, I.PC, 1) & getCovered(I);
  T.Waiting &= ~Woken;
  T.Active |= Woken;
  if (!T.Active)
    jump(T, I, I.JIP);
}

/// Returns the lanes that a call or ret applies to. At SIMD1, all go together.
static uint32_t getCallers(const Thread &T, const Instruction &I) {
  uint32_t Lanes = T.getPredicate(I);
  if (I.ExecSize == 1)
    return Lanes ? T.Active : 0;
  return Lanes << I.ChannelOffset & T.Active;
}

static void executeCall(Thread &T, const Instruction &I, uint32_t Target,
                        uint32_t CodeAddress) {
  constexpr size_t MaxDepth = 1 << 16;
  uint32_t Lanes = getCallers(T, I);
  if (!Lanes)
    return;
  require(T.Calls.size() < MaxDepth, "runaway recursion");
  writeAs<uint32_t>(T.Registers + I.Dst.Offset, CodeAddress + T.PC);
  writeAs<uint32_t>(T.Registers + I.Dst.Offset + 4, T.Active);
  // A call of the next instruction only fetches its address.
  if (Target == T.PC)
    return;
  T.Calls.push_back({T.Active, Lanes});
  T.Active = Lanes;
  T.PC = Target;
}

static void executeReturn(Thread &T, const Instruction &I, uint32_t Target) {
  require(!T.Calls.empty(), "ret without a call");
  uint32_t Lanes = getCallers(T, I);
  T.Active &= ~Lanes;
  if (T.Calls.back().Called &= ~Lanes)
    return;
  T.Active = T.Calls.back().Active;
  T.Calls.pop_back();
  T.PC = Target;
}

void gensim::executeBranch(Thread &T, const Instruction &I,
                           uint32_t CodeAddress) {
  uint32_t Value =
      I.NumSources ? readAs<uint32_t>(T.Registers + I.Src[0].Offset) : I.JIP;
  switch (I.Op) {
  case Opcode::Goto:
    return executeGoto(T, I);
  case Opcode::Join:
    return executeJoin(T, I);
  case Opcode::Call:
    return executeCall(T, I, I.PC + Value, CodeAddress);
  case Opcode::Calla:
    return executeCall(T, I, Value - CodeAddress, CodeAddress);
  case Opcode::Ret:
    return executeReturn(T, I, Value - CodeAddress);
  default:
    require(I.NoMask && I.ExecSize == 1, "jmpi is NoMask and SIMD1");
    if (T.getPredicate(I))
      jump(T, I, Value);
  }
}
