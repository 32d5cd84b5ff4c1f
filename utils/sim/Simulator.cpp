// The simulator's entry point: runs a launch on a Core, and describes a fault.

#include "Simulator.h"
#include "Core.h"
#include <cfenv>
#include <cstdlib>

using namespace gensim;

Fault Core::describe(const Violation::Site &At) const {
  Fault F;
  F.Kernel = Launch.KernelName;
  F.Message = At.Message;
  F.Instruction = Code.describe(At.PC);
  F.Offset = int64_t(At.PC) - Launch.KernelOffset;
  F.Group = At.Group;
  F.Thread = At.Thread;
  return F;
}

Fault Core::describe(const Violation &V) const {
  Fault F;
  F.Kernel = Launch.KernelName;
  F.Message = V.Message;
  if (!Current)
    return F;
  F = describe(Violation::Site{CurrentPC, Current->Owner->ID,
                               Current->IndexInGroup, V.Message});
  if (V.Lane)
    F.Lane = *V.Lane + CurrentChannelOffset;
  if (V.Other)
    F.Notes.push_back(describe(*V.Other));
  return F;
}

Code::Code(const Device &Dev, std::vector<uint8_t> Bytes, uint64_t Address)
    : Decoded(std::make_unique<Program>(Dev, std::move(Bytes), Address)) {}

Code::~Code() = default;

Options Options::fromEnvironment() {
  Options Opts;
  auto Read = [](const char *Name, uint64_t Default) -> uint64_t {
    const char *Text = std::getenv(Name);
    return Text && *Text ? std::strtoull(Text, nullptr, 0) : Default;
  };
  Opts.Seed = Read("GEN_SIM_SEED", Opts.Seed);
  if (const char *Name = std::getenv("GEN_SIM_MATH"))
    Opts.MathError = Name;
  Opts.InstructionLimit = Read("GEN_SIM_LIMIT", Opts.InstructionLimit);
  Opts.DRAM = Read("GEN_SIM_DRAM", Opts.DRAM);
  Opts.Trace = Read("GEN_SIM_TRACE", Opts.Trace);
  if (const char *Text = std::getenv("GEN_SIM_RACES");
      Text && *Text && std::strcmp(Text, "0"))
    Opts.Races = std::make_shared<LaunchOrder>();
  return Opts;
}

Result gensim::run(Code &Kernel, const Dispatch &Launch,
                   const AddressSpace &Memory, const Options &Opts) {
  // The host program may have set its own rounding or denormal mode.
  std::fenv_t Environment;
  std::fegetenv(&Environment);
  std::fesetenv(FE_DFL_ENV);
  auto Machine =
      std::make_unique<Core>(Kernel.getProgram(), Launch, Memory, Opts);
  Result Outcome;
  try {
    Machine->run();
  } catch (const Violation &V) {
    Outcome.Error = Machine->describe(V);
  }
  Outcome.Stats = Machine->Stats;
  std::fesetenv(&Environment);
  return Outcome;
}
