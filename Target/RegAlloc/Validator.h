// Checks that allocated code does what the code before it did.

#ifndef GEN_REGALLOC_VALIDATOR_H
#define GEN_REGALLOC_VALIDATOR_H

#include "RegAlloc/Model.h"
#include "RegAlloc/Steps.h"
#include "llvm/ADT/SparseBitVector.h"

namespace llvm::Gen {

class Validator {
public:
  /// Takes down the function while it still has virtual registers.
  explicit Validator(const Code &C);

  /// Returns what is wrong with the function as it is now, or an empty string.
  /// Of the plan it takes only where values are between blocks. Those that are
  /// \p Dropped are nowhere.
  std::string check(const Plan &P, const Assignment &Addresses,
                    ArrayRef<Register> Dropped) const;

private:
  class Run;

  /// An instruction that is more than arithmetic on GRFs. Allocation neither
  /// moves nor removes it.
  struct Anchor {
    const MachineInstr *MI;
    ArrayRef<Access> Accesses;
    /// What comes before it, and what stands for its result.
    std::vector<Step> Before, Result;
  };

  struct Block {
    /// The last has no instruction.
    std::vector<Anchor> Anchors;
    SparseBitVector<> LiveIn, Written;
  };

  Place getPlace(const MachineOperand &MO, Region R) const;
  void decode(const MachineInstr &MI, std::vector<Step> &Steps) const;
  void decodeResult(Anchor &A, unsigned Index) const;
  void findLiveIns();

  const Code &C;
  std::vector<Block> Blocks;
  /// Where each virtual register lies in the model, after the physical ones.
  std::vector<unsigned> Homes;
  /// The registers of which some write keeps a part, or the disabled lanes.
  BitVector IsUpdated;
  unsigned ModelBytes;
};

} // namespace llvm::Gen

#endif
