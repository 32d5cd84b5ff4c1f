// Lets LLVM's disassemblers, as in llvm-objdump, read Gen's machine code.

#include "MC/GenMCTargetDesc.h"
#include "MC/Reader/Reader.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
class GenDisassembler final : public MCDisassembler {
public:
  using MCDisassembler::MCDisassembler;

  DecodeStatus getInstruction(MCInst &I, uint64_t &Size, ArrayRef<uint8_t> Code,
                              uint64_t, raw_ostream &Comments) const override {
    Size = std::min<uint64_t>(getEncodedSize(Code), Code.size());
    if (Error E = decode(Code, getDevice(STI)).moveInto(I)) {
      Comments << toString(std::move(E));
      return Fail;
    }
    return Success;
  }
};

class GenInstrAnalysis final : public MCInstrAnalysis {
public:
  using MCInstrAnalysis::MCInstrAnalysis;

  bool evaluateBranch(const MCInst &I, uint64_t Address, uint64_t,
                      uint64_t &Destination) const override {
    SmallVector<unsigned, 2> Targets = getTargetOperands(I);
    if (Targets.empty() || !I.getOperand(Targets.front()).isImm())
      return false;
    Destination = Address + I.getOperand(Targets.front()).getImm();
    return true;
  }
};
} // namespace

void LLVMInitializeGenDisassembler() {
  TargetRegistry::RegisterMCDisassembler(
      getTheGenTarget(),
      [](const Target &, const MCSubtargetInfo &STI, MCContext &Ctx)
          -> MCDisassembler * { return new GenDisassembler(STI, Ctx); });
  RegisterMCInstrAnalysis<GenInstrAnalysis> Analysis(getTheGenTarget());
}
