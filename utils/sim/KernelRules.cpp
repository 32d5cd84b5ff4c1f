// The rules that depend on the kernel as a whole, and on how it is launched.

#include "KernelRules.h"
#include "Error.h"
#include <algorithm>
#include <cstdio>
#include <utility>

using namespace gensim;

KernelRules::KernelRules(Program &Code, const Dispatch &Launch)
    : Code(Code), Launch(Launch), GRFCount(Launch.GRFCount),
      AccCount(Code.Dev.getAccumulatorCount(GRFCount)),
      TokenCount(Code.Dev.getTokenCount(GRFCount)) {}

static bool writes(const Footprint &Touched, unsigned Row) {
  return std::any_of(Touched.Writes.begin(), Touched.Writes.end(),
                     [&](RowAccess Access) { return Access.Row == Row; });
}

static bool writesAddress(const Instruction &I) {
  return I.Dst.isDirect() && I.Dst.row() == AddressRow;
}

static bool isDoubleMadm(const Instruction &I) {
  return I.Op == Opcode::Madm && I.Dst.Ty == Type::DF;
}

static bool closesLoop(const Instruction &I) {
  return I.Op == Opcode::Goto
             ? I.Backward
             : I.Op == Opcode::Jmpi && !I.NumSources && I.JIP <= 0;
}

bool KernelRules::concern(const Instruction &I) {
  return I.Msg.EndsThread || I.Msg.Kind == MessageKind::Sample ||
         I.Dst.isIndirect() || writes(I.Touched, 0) || writes(I.Touched, 1) ||
         writesAddress(I) || isDoubleMadm(I) || closesLoop(I);
}

void KernelRules::reportResources(const Instruction &I) const {
  if (I.Needs.GRFs > GRFCount)
    fail("r%u is past the kernel's %u GRFs", I.Needs.GRFs - 1, GRFCount);
  if (I.Needs.Accs > AccCount)
    fail("acc%u is past the thread's %u accumulators", I.Needs.Accs - 1,
         AccCount);
  fail("$%u is past the thread's %u tokens", I.Needs.Tokens - 1, TokenCount);
}

const KernelSurvey &KernelRules::survey() {
  if (Code.Survey)
    return *Code.Survey;
  KernelSurvey &Found = Code.Survey.emplace();
  bool Waited = false, WroteAddress = false;
  Code.forEachInstruction([&](const Instruction &I) {
    Found.HasDoubleMadm |= isDoubleMadm(I);
    Waited |= I.Wait.Distance == 1 && I.Wait.Pipes >> FloatPipe & 1;
    // vISA goes by the layout, so another write may be the first to execute.
    if (I.PC >= Launch.KernelOffset && writesAddress(I) &&
        !std::exchange(WroteAddress, true) && !Waited)
      Found.HastyAddressWrite = I.PC;
    Waited &= I.Form == Format::Sync;
  });
  return Found;
}

/// What the routine that saves and restores a thread needs.
void KernelRules::checkPreemptible(const Instruction &I,
                                   const Footprint &Touched) const {
  auto Require = [](bool Holds, const char *Rule) {
    if (!Holds)
      fail("mid-thread preemption is enabled, so %s", Rule);
  };
  const Message &M = I.Msg;
  Require(!writes(Touched, 0), "r0 is never written");
  // After a stack call, Intel restores r1 with its neighbours.
  bool Restores = M.Kind == MessageKind::Load && M.Model == AddressModel::SS;
  Require(Code.Dev.Gen != Generation::Xe3 || !writes(Touched, 1) ||
              M.loadsPayload() || Restores,
          "only a load of the payload or from scratch writes r1");
  Require(!M.usesSamplerState() || M.HasHeader,
          "a sample or gather has a header");
  Require(!isDoubleMadm(I), "there is no madm on doubles");
}

void KernelRules::check(const Instruction &I, const Footprint &Touched) {
  constexpr unsigned EndGRFs = 16;
  Generation Gen = Code.Dev.Gen;
  if (I.Msg.EndsThread && Gen != Generation::Xe3 &&
      I.Src[0].row() < GRFCount - EndGRFs)
    fail("illegal operand: the payload of EOT lies in r%u or above",
         GRFCount - EndGRFs);
  if (Gen == Generation::XeHPC)
    return;
  if (writesAddress(I))
    require(survey().HastyAddressWrite != I.PC,
            "missing scoreboard wait F@1: the kernel's first write of a0 waits "
            "for the float pipe");
  if (Launch.Preemptible)
    return checkPreemptible(I, Touched);
  // Double division is the one reason to do this, but the results are right.
  if (closesLoop(I) && !survey().HasDoubleMadm &&
      !std::exchange(Code.Survey->WarnedOfLoop, true))
    std::fprintf(stderr,
                 "warning: kernel '%s' has a loop and disables mid-thread "
                 "preemption, so a GPU cannot interrupt it\n",
                 Launch.KernelName.c_str());
}
