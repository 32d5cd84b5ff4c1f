// A readable MIR form of packed regions, controls and scoreboard bits.

#ifndef GEN_CORE_GENMIRFORMATTER_H
#define GEN_CORE_GENMIRFORMATTER_H

#include "llvm/CodeGen/MIRFormatter.h"

namespace llvm {

/// Each is a list of words that start with a dot. Defaults are left out.
///
///   Region   .TYPE [.sSTRIDE] [.wWIDTH] [.hSTRIDE] [.oBYTES] [.neg] [.abs]
///   Control  .xSIZE [.mLANE] [.nomask] [.FUNCTION] [.COND] [.sat] [.not] ...
///   SWSB     [.A1 | .F1 | .I1 | ...] [.setTOKEN | .srcTOKEN | .dstTOKEN], or 0
class GenMIRFormatter final : public MIRFormatter {
public:
  void printImm(raw_ostream &OS, const MachineInstr &MI,
                std::optional<unsigned> OpIdx, int64_t Imm) const override;
  bool parseImmMnemonic(unsigned Opcode, unsigned OpIdx, StringRef Src,
                        int64_t &Imm, ErrorCallbackType Error) const override;
};

} // namespace llvm

#endif
