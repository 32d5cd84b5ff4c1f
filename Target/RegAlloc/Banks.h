// What the choice of a GRF costs in conflicts between register banks.

#ifndef GEN_REGALLOC_BANKS_H
#define GEN_REGALLOC_BANKS_H

#include "RegAlloc/Plan.h"

namespace llvm::Gen {

/// The expected cycles that a web loses, by the GRF at which it starts.
class BankCosts {
public:
  explicit BankCosts(unsigned Period) : Period(Period) {}

  float operator[](unsigned GRF) const { return Costs[GRF & (Period - 1)]; }
  float getLeast() const {
    return *min_element(ArrayRef(Costs).take_front(Period));
  }
  /// \p Starts has a bit for each GRF of the period.
  void add(uint32_t Starts, float Cost) {
    for (; Starts; Starts &= Starts - 1)
      Costs[countr_zero(Starts)] += Cost;
  }

private:
  unsigned Period;
  std::array<float, 32> Costs = {};
};

class Banks {
public:
  static constexpr unsigned Unplaced = ~0u;

  Banks(const Code &C, const Plan &P);

  /// The costs for web \p Number, given the addresses of the others.
  BankCosts getCosts(unsigned Number, const Assignment &Others) const;

private:
  /// The GRFs that an instruction reads at once.
  struct Pass {
    std::array<Spot, 3> Sources;
    unsigned NumSources = 0;
    float Frequency;
  };

  void addPasses(const Code &C, const Plan &P, unsigned Index, float Frequency);

  unsigned GRFBytes, Period;
  std::vector<Pass> Passes;
  /// By web.
  std::vector<SmallVector<unsigned, 4>> Readers;
};

} // namespace llvm::Gen

#endif
