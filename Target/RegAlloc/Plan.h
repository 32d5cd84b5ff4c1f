// Where every value is at every time, before any instruction changes. A plan
// that does not fit is simply dropped.

#ifndef GEN_REGALLOC_PLAN_H
#define GEN_REGALLOC_PLAN_H

#include "RegAlloc/Webs.h"

namespace llvm::Gen {

/// A byte of one of the plan's webs. It may lie before the web's first.
struct Spot {
  static constexpr unsigned Nowhere = ~0u;

  unsigned Web = Nowhere;
  int Offset = 0;

  explicit operator bool() const { return Web != Nowhere; }
  Spot operator+(int Bytes) const { return {Web, Offset + Bytes}; }
};

/// The most that one transposed message of dwords moves.
constexpr unsigned MaxTransferBytes = 256;

/// A store after an instruction, or a load before it.
struct Transfer {
  unsigned Index;
  bool IsStore;
  Spot Value;
  unsigned Bytes;
  /// In bytes from the first spill.
  unsigned Slot;
  /// The register for the message's address, if the offset from the plan's base
  /// cannot be an immediate.
  Spot Address;
  /// The GRF that a value goes through if it does not start one.
  Spot Staging;
};

/// A copy of \p Recipe before an instruction.
struct Recomputation {
  unsigned Index;
  const MachineInstr *Recipe;
  Spot Dst;
};

/// Where a part is when a block starts.
struct Whereabouts {
  Spot InRegister;
  std::optional<unsigned> Slot;
  bool IsRecomputed = false;
};

struct Plan {
  /// Each stays at one address for as long as it is live.
  std::vector<Web> Webs;
  /// The first byte of the register of each access, by the access's number.
  /// Nowhere if there is nothing to read or write, as in a coalesced copy.
  std::vector<Spot> Accesses;
  /// The first byte of each register that never leaves its web.
  std::vector<Spot> Homes;

  /// In the order of the instructions, and then of the slots.
  std::vector<Transfer> Transfers;
  std::vector<Recomputation> Recomputations;
  /// The register that holds the address of the first spill.
  Spot Base;
  unsigned SpillBytes = 0;

  /// What holds for some columns in the blocks that start before slot End.
  struct Period {
    unsigned End;
    Whereabouts Where;
  };
  std::vector<SmallVector<Period, 0>> Histories;
  /// For a part with no home: its history, and its offset in those columns.
  DenseMap<unsigned, std::pair<unsigned, unsigned>> Travellers;

  /// Keeps all of \p Webs in registers.
  Plan(const Code &C, std::vector<Web> Webs);

  Whereabouts locate(const Code &C, Register Reg, unsigned Part,
                     unsigned Block) const;
};

/// The address of each web of a plan, in bytes from r0.
struct Assignment {
  std::vector<unsigned> Addresses;

  unsigned operator[](Spot S) const { return Addresses[S.Web] + S.Offset; }
};

} // namespace llvm::Gen

#endif
