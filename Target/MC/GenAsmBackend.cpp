// Resolves branches, and tells LLVM's ELF writer about relocations.

#include "MC/Encoding.h"
#include "MC/GenMCTargetDesc.h"
#include "MC/GenTargetStreamer.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCELFObjectWriter.h"
#include "llvm/MC/MCValue.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
class GenELFWriter final : public MCELFObjectTargetWriter {
public:
  GenELFWriter()
      : MCELFObjectTargetWriter(/*Is64Bit=*/true, ELF::ELFOSABI_NONE,
                                ELF::EM_INTELGT, /*HasRelocationAddend=*/true,
                                /*ABIVersion=*/1) {}

  unsigned getRelocType(const MCFixup &Fixup, const MCValue &,
                        bool IsPCRel) const override {
    if (!IsPCRel)
      switch (Fixup.getKind()) {
      case FK_Data_8:
        return RelocAddress;
      case FK_Data_4:
      case FixupAddressLow:
        return RelocLow;
      case FixupAddressHigh:
        return RelocHigh;
      }
    reportError(Fixup.getLoc(), "a zebin has no relocation for this value");
    return 0;
  }

  // The driver looks symbols up by name, and ignores those of sections.
  bool needsRelocateWithSymbol(const MCValue &Target, unsigned) const override {
    return !Target.getAddSym()->getSection().isText();
  }
};

class GenAsmBackend final : public MCAsmBackend {
public:
  GenAsmBackend() : MCAsmBackend(endianness::little) {}

  std::unique_ptr<MCObjectTargetWriter>
  createObjectTargetWriter() const override {
    return std::make_unique<GenELFWriter>();
  }

  MCFixupKindInfo getFixupKindInfo(MCFixupKind Kind) const override {
    static constexpr MCFixupKindInfo Infos[] = {{"branch", 0, 32, 0},
                                                {"address_low", 0, 32, 0},
                                                {"address_high", 0, 32, 0}};
    return Kind < FirstTargetFixupKind ? MCAsmBackend::getFixupKindInfo(Kind)
                                       : Infos[Kind - FirstTargetFixupKind];
  }

  void applyFixup(const MCFragment &F, const MCFixup &Fixup,
                  const MCValue &Target, uint8_t *Data, uint64_t Value,
                  bool IsResolved) override {
    maybeAddReloc(F, Fixup, Target, Value, IsResolved);
    // A branch counts from its own start, which is 8-byte aligned. UIP is in
    // its third dword and JIP in its fourth.
    if (Fixup.getKind() == FixupBranch)
      Value += 8 + Fixup.getOffset() % 8;
    unsigned Bytes = getFixupKindInfo(Fixup.getKind()).TargetSize / 8;
    for (unsigned Byte = 0; Byte != Bytes; ++Byte)
      Data[Byte] |= Value >> 8 * Byte;
  }

  // Padding inside a kernel is made of instructions, so that -S shows it.
  bool writeNopData(raw_ostream &, uint64_t Count,
                    const MCSubtargetInfo *) const override {
    return Count == 0;
  }
};
} // namespace

MCAsmBackend *llvm::createGenAsmBackend(const Target &, const MCSubtargetInfo &,
                                        const MCRegisterInfo &,
                                        const MCTargetOptions &) {
  return new GenAsmBackend();
}
