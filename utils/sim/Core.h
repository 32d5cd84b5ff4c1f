// One Xe core, which runs a launch.

#ifndef GEN_SIM_CORE_H
#define GEN_SIM_CORE_H

#include "Engine.h"
#include "Error.h"
#include "KernelRules.h"
#include "MessageUnit.h"
#include "Program.h"
#include "Races.h"
#include <list>

namespace gensim {

/// What concerns no other thread is executed ahead of time, in bursts, which
/// the host runs much faster than one instruction of each thread in turn.
constexpr unsigned BurstLength = 128;

struct Slot;

struct Barrier {
  /// How many threads have signalled it since it last opened.
  unsigned Arrived = 0;
  /// It does not wait for threads that have ended.
  bool CountsRunningOnly = false;
};

struct Group {
  std::array<uint32_t, 3> ID;
  std::vector<uint8_t> SLM;
  std::vector<Slot *> Running;
  Barrier Barriers[NumBarriers];
  /// Null unless races are checked, like Slot::Races.
  std::unique_ptr<GroupOrder> Order;
};

/// The place of one hardware thread in an engine.
struct Slot {
  /// Null while no thread runs here.
  Group *Owner = nullptr;
  unsigned Engine = 0, IndexInEngine = 0, IndexInGroup = 0;
  /// Of the instructions that have become steps.
  PipeCounts Counts;
  const PassReads *LastRead = nullptr;
  const Step *EndOfSteps = nullptr;
  std::unique_ptr<RaceChecker> Races;
  HazardChecker Hazards;
  std::vector<uint8_t> Scratch;
  /// When a barrier that the thread signalled opens: Never while it is shut.
  std::array<std::optional<Cycle>, NumBarriers> BarrierOpens;

  Timeline Times;
  /// The engine looks at one more than a burst has.
  Step Steps[BurstLength + 1] = {};
  /// The instruction of each step.
  const Instruction *Sources[BurstLength];
  Thread State;

  const Instruction &getInstruction(const Step &Of) const {
    return *Sources[&Of - Steps];
  }
};

class Core {
public:
  Core(Program &Code, const Dispatch &Launch, const AddressSpace &Memory,
       const Options &Opts)
      : Code(Code), Dev(Code.Dev), Launch(Launch), Memory(Memory), Opts(Opts),
        Junk(Opts.Seed), Messages(Code, Launch, Memory, Junk, Opts.DRAM),
        Rules(Code, Launch) {}

  void run();
  Fault describe(const Violation &V) const;

  Statistics Stats;

private:
  // Simulator.cpp
  Fault describe(const Violation::Site &At) const;

  // Groups.cpp
  void configure();
  void generateLocalIDs();
  void startGroups(Cycle Now);
  void startThread(Slot &S, Cycle Now);
  void writePayload(Slot &S);
  void endThread(Slot &S, Cycle Now);
  void signalBarrier(Slot &S, Cycle Now);
  void tryOpenBarrier(Group &G, unsigned ID, Cycle Now);

  // Execute.cpp
  void runAhead(Slot &S);
  size_t runInLine(Slot &S, const Instruction &First, size_t Begin);
  bool execute(Slot &S, const Instruction &I, Cycle Now);
  void refreshSpecialRegisters(Thread &T, Cycle Now) const;
  const Footprint &gatherPayload(const Thread &T, const Instruction &I);
  void trace(const Slot &S, const Instruction &I, const Footprint &Touched,
             Cycle Now) const;

  // Issue.cpp
  void fetch(Slot &S, const Step *At, Cycle Earliest);
  void issue(Slot &S, Cycle Now);
  [[noreturn]] void reportDeadlock();

  Program &Code;
  const Device &Dev;
  const Dispatch &Launch;
  const AddressSpace &Memory;
  const Options &Opts;
  Garbage Junk;
  MessageUnit Messages;
  KernelRules Rules;

  unsigned ThreadsPerEngine = 0, ThreadsPerGroup = 0, ItemsPerGroup = 0;
  /// For each dimension, that of each item of a group.
  std::vector<uint16_t> LocalIDs[3];
  Engine Engines[EnginesPerCore];
  /// Made when first needed: most launches are small.
  std::unique_ptr<Slot> Slots[EnginesPerCore][MaxThreadsPerEngine];
  std::list<Group> Groups;
  std::array<uint32_t, 3> NextGroup = {};
  bool AllStarted = false;
  unsigned RunningThreads = 0;
  /// The instruction count at which the launch is taken for a runaway.
  uint64_t Deadline = 0;

  /// The instruction that a Violation is about.
  const Slot *Current = nullptr;
  uint32_t CurrentPC = 0;
  unsigned CurrentChannelOffset = 0;

  Footprint Dynamic;
  alignas(GRFBytes) uint8_t Payload[MaxPayloadLength * GRFBytes];
};

} // namespace gensim

#endif // GEN_SIM_CORE_H
