// Machine code, decoded, checked and analyzed when it is first executed.

#ifndef GEN_SIM_PROGRAM_H
#define GEN_SIM_PROGRAM_H

#include "CheckedRuns.h"
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <tuple>

namespace gensim {

/// What KernelRules has found in the whole of the code.
struct KernelSurvey {
  /// The kernel's first write of a0, if it lacks its wait.
  std::optional<uint32_t> HastyAddressWrite;
  bool HasDoubleMadm = false;
  bool WarnedOfLoop = false;
};

class Program {
public:
  Program(const Device &Dev, std::vector<uint8_t> Bytes, uint64_t Address)
      : Dev(Dev), Address(Address), Bytes(std::move(Bytes)),
        Index(this->Bytes.size() / Granule) {}

  /// Fails if there is no valid instruction at \p PC.
  const Instruction &fetch(uint32_t PC) {
    if (PC % Granule == 0 && PC / Granule < Index.size() && Index[PC / Granule])
      return *Index[PC / Granule];
    return prepare(PC);
  }

  /// Returns the send \p I with the descriptors that it found in a0.
  const Instruction &resolve(const Instruction &I, uint32_t Desc,
                             uint32_t ExDesc);

  /// Returns the text of what lies at \p PC, valid or not.
  std::string describe(uint32_t PC) const;

  /// Visits all that can be decoded, in order, neither checked nor analyzed.
  void forEachInstruction(
      const std::function<void(const Instruction &)> &Visit) const;

  const Device &Dev;
  const uint64_t Address;
  std::optional<KernelSurvey> Survey;
  CheckedRuns Runs;
  /// Of all the instructions that have been reached.
  Resources MostNeeds;

private:
  static constexpr unsigned Granule = 8;

  Instruction decodeAt(uint32_t PC) const;
  const Instruction &prepare(uint32_t PC);
  Instruction &finish(Instruction I);
  void link(Instruction &I);

  std::vector<uint8_t> Bytes;
  std::vector<Instruction *> Index;
  std::deque<Instruction> Storage;
  std::map<std::tuple<uint32_t, uint32_t, uint8_t>, const Instruction *>
      ResolvedSends;
};

/// Fills in what follows from an instruction that has passed its rules.
void analyze(Instruction &I, const Device &Dev);

/// Adds \p Size bytes at \p Offset in the register array to \p Accesses.
void addAccess(std::vector<RowAccess> &Accesses, unsigned Offset,
               unsigned Size);

} // namespace gensim

#endif // GEN_SIM_PROGRAM_H
