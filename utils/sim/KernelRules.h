// The rules that depend on the kernel as a whole, and on how it is launched.

#ifndef GEN_SIM_KERNELRULES_H
#define GEN_SIM_KERNELRULES_H

#include "Program.h"
#include "Simulator.h"

namespace gensim {

class KernelRules {
public:
  KernelRules(Program &Code, const Dispatch &Launch);

  bool allows(Resources Needs) const {
    return Needs.GRFs <= GRFCount && Needs.Accs <= AccCount &&
           Needs.Tokens <= TokenCount;
  }
  /// Fails if \p I names a register or token that a thread does not have.
  void checkResources(const Instruction &I) const {
    if (!allows(I.Needs))
      reportResources(I);
  }

  /// Fails if \p I breaks one of the other rules.
  void check(const Instruction &I, const Footprint &Touched);
  /// Whether check() could fail, or warn, for \p I.
  static bool concern(const Instruction &I);

private:
  [[noreturn]] void reportResources(const Instruction &I) const;
  void checkPreemptible(const Instruction &I, const Footprint &Touched) const;
  const KernelSurvey &survey();

  Program &Code;
  const Dispatch &Launch;
  const unsigned GRFCount, AccCount, TokenCount;
};

} // namespace gensim

#endif // GEN_SIM_KERNELRULES_H
