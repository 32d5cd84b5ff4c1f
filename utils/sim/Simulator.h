// The simulator's entry point: runs one launch, described as the command
// streamer sees it.

#ifndef GEN_SIM_SIMULATOR_H
#define GEN_SIM_SIMULATOR_H

#include "AddressSpace.h"
#include "Device.h"
#include "Surface.h"
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gensim {

class Program;
struct LaunchOrder;

/// Machine code with its relocations applied. Instructions are decoded and
/// checked when a launch first reaches them, and kept for later launches.
class Code {
public:
  /// \p Address is where the bytes lie in the instruction heap, which only an
  /// absolute call sees. Kernels and the functions they call share one Code.
  Code(const Device &Dev, std::vector<uint8_t> Bytes, uint64_t Address = 0);
  ~Code();

  Program &getProgram() { return *Decoded; }

private:
  std::unique_ptr<Program> Decoded;
};

struct Dispatch {
  /// For messages only.
  std::string KernelName;
  /// Where the kernel lies in its Code. Offsets in a Fault count from there.
  uint32_t KernelOffset = 0;
  /// Where threads start, from KernelOffset.
  uint32_t EntryOffset = 0;
  unsigned SIMDWidth = 16;
  unsigned GRFCount = 128;

  /// A group has one thread for each SIMDWidth items, and its last thread may
  /// have idle lanes. Group IDs run from GroupStart.
  std::array<uint32_t, 3> GroupSize = {1, 1, 1};
  std::array<uint32_t, 3> GroupCount = {1, 1, 1};
  std::array<uint32_t, 3> GroupStart = {0, 0, 0};

  /// What r0.0 points to: the cross-thread data, then any per-thread data.
  std::vector<uint8_t> Payload;
  /// Up to a GRF of data, which arrives after r0 and the generated IDs.
  std::vector<uint8_t> InlineData;
  /// How many local IDs the hardware puts in r1 and up, one GRF each.
  unsigned GeneratedLocalIDs = 0;
  /// The dimensions of generated IDs, the fastest first.
  std::array<uint8_t, 3> WalkOrder = {0, 1, 2};

  uint32_t SLMBytes = 0;
  /// For each thread.
  uint32_t ScratchBytes = 0;
  unsigned BarrierCount = 0;
  /// Xe2 and later may stop a thread in mid-run, unless this is off.
  bool Preemptible = true;
  /// Global memory in which each thread has a part to itself.
  Mapping PrivateMemory;

  std::map<uint32_t, Surface> BindingTable;
  /// By the handle that the kernel puts in a0, a multiple of 64.
  std::map<uint32_t, Surface> BindlessSurfaces;
  /// By the index in a message descriptor.
  std::map<uint32_t, Sampler> Samplers;
  /// By the handle that the kernel puts in a message header, a multiple of 32.
  std::map<uint32_t, Sampler> BindlessSamplers;
};

struct Options {
  /// Chooses the garbage in registers, local memory and scratch.
  uint64_t Seed = 0;
  /// How the math unit errs: GEN_SIM_MATH.
  std::string MathError;
  /// More instructions with no thread ending are taken for a runaway loop.
  uint64_t InstructionLimit = 200'000'000;
  /// The first use of each cache line costs the time of DRAM.
  bool DRAM = false;
  /// Prints each executed instruction and its result to stderr.
  bool Trace = false;
  /// If set, a data race stops the launch. The dispatches of one launch share
  /// it, and the next launch needs a new one.
  std::shared_ptr<LaunchOrder> Races;

  /// Reads the GEN_SIM_ variables that docs/simulator.md lists.
  static Options fromEnvironment();
};

struct Statistics {
  uint64_t Cycles = 0;
  uint64_t Instructions = 0;
  uint64_t Messages = 0;
  uint64_t Threads = 0;
};

/// Why a launch stopped.
struct Fault {
  std::string Kernel;
  std::string Message;
  /// Empty if the Dispatch itself is at fault; the fields below are unset then.
  std::string Instruction;
  /// From Dispatch::KernelOffset; negative in a function before the kernel.
  int64_t Offset = 0;
  std::array<uint32_t, 3> Group = {};
  unsigned Thread = 0;
  std::optional<unsigned> Lane;
  /// Other instructions that have a part in it.
  std::vector<Fault> Notes;

  /// Returns all but the notes as text, with no newline at the end.
  std::string str() const;
};

struct Result {
  Statistics Stats;
  std::optional<Fault> Error;
};

Result run(Code &Kernel, const Dispatch &Launch, const AddressSpace &Memory,
           const Options &Opts = Options::fromEnvironment());

} // namespace gensim

#endif // GEN_SIM_SIMULATOR_H
