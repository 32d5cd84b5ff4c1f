// Spares threads the scoreboard checks that another thread has passed.

#include "CheckedRuns.h"
#include "Program.h"

using namespace gensim;

/// Bounds the memory of a program whose paths leave ever new states.
static constexpr size_t MaxRuns = 1 << 16;

CheckedRun *HazardChecker::findRun(uint32_t PC, Scoreboard::Summary State) {
  if (Code->Runs.size() >= MaxRuns)
    return nullptr;
  auto [It, IsNew] = Code->Runs.try_emplace({PC, std::move(State)});
  if (IsNew) {
    It->second.OnArrival = &It->first.second;
    It->second.Start = It->second.End = PC;
  }
  return &It->second;
}

void HazardChecker::enter(CheckedRun *Next) {
  Run = Next;
  // To wake the board costs more than to keep it awake for part of a run.
  BoardRests = Run && (BoardRests || !Run->EndVaries);
  SafeEnd = BoardRests ? Run->End : 0;
}

void HazardChecker::resetBoard(const Scoreboard::Summary &State) {
  if (!Board)
    Board = std::make_unique<Scoreboard>();
  Board->reset(Code->Dev.Gen, Origin, State);
}

void HazardChecker::start(Program &NewCode, uint32_t NewOrigin, uint32_t PC) {
  Code = &NewCode;
  Origin = NewOrigin;
  BoardRests = true;
  enter(findRun(PC, {}));
  if (!Run)
    resetBoard({});
}

/// Brings the board to the state that the run has at \p PC.
void HazardChecker::wakeBoard(uint32_t PC) {
  resetBoard(*Run->OnArrival);
  for (uint32_t At = Run->Start; At != PC;) {
    const Instruction &I = Code->fetch(At);
    Board->check(I, I.Touched);
    Board->record(I, I.Touched);
    At += I.Size;
  }
  BoardRests = false;
  SafeEnd = 0;
}

void HazardChecker::check(const Instruction &I, const Footprint &Touched) {
  if (BoardRests) {
    // Other threads may have got further since this one entered the run.
    SafeEnd = Run->End;
    if (isKnownSafe(I))
      return;
    wakeBoard(I.PC);
  }
  Board->check(I, Touched);
}

void HazardChecker::record(const Instruction &I, const Footprint &Touched) {
  if (BoardRests)
    return;
  Board->record(I, Touched);
  if (!Run)
    return;
  if (&Touched != &I.Touched || I.Msg.dependsOnRegisters()) {
    Run->EndVaries = true;
    Run = nullptr;
  } else {
    Run->End = std::max(Run->End, I.PC + I.Size);
  }
}

void HazardChecker::noteTakenBranch(const Instruction &I, uint32_t Target) {
  if (!BoardRests)
    Board->noteTakenBranch();
  if (Run)
    for (const CheckedRun::Exit &Known : Run->Exits)
      if (Known.From == I.PC && Known.To == Target)
        return enter(Known.Next);
  if (BoardRests) {
    wakeBoard(I.PC + I.Size);
    Board->noteTakenBranch();
  }
  std::optional<Scoreboard::Summary> State = Board->summarize();
  CheckedRun *Next = State ? findRun(Target, std::move(*State)) : nullptr;
  if (Run && Next)
    Run->Exits.push_back({I.PC, Target, Next});
  enter(Next);
}
