// What a program has besides instructions, labels and data. One subclass prints
// directives, and another builds the sections of a zebin.

#ifndef GEN_MC_GENTARGETSTREAMER_H
#define GEN_MC_GENTARGETSTREAMER_H

#include "Base/Device.h"
#include "MC/KernelInfo.h"
#include "llvm/MC/MCStreamer.h"

namespace llvm {
namespace Gen {

enum class Segment : uint8_t {
  Constant,
  Global,
  String,
  ZeroConstant,
  ZeroGlobal
};

struct SegmentNames {
  Segment Kind;
  StringLiteral Directive;
  StringLiteral Section;
  /// If this has only zeros, which the file leaves out: the segment that the
  /// driver appends them to.
  std::optional<Segment> Follows = std::nullopt;
};
constexpr SegmentNames Segments[] = {
    {Segment::Constant, "const", ".data.const"},
    {Segment::Global, "global", ".data.global"},
    {Segment::String, "string", ".data.const.string"},
    {Segment::ZeroConstant, "zero_const", ".bss.const", Segment::Constant},
    {Segment::ZeroGlobal, "zero_global", ".bss.global", Segment::Global}};

constexpr uint64_t MaxObjectBytes = 1 << 30;

constexpr StringLiteral KernelSectionPrefix = ".text.";
constexpr StringLiteral ZeInfoSection = ".ze_info";
constexpr StringLiteral OptionsSection = ".misc.buildOptions";
constexpr StringLiteral NoteSection = ".note.intelgt.compat";

enum NoteType : unsigned { NoteProduct = 1, NoteCore, NoteConfig = 6 };
enum RelocType : unsigned { RelocAddress = 1, RelocLow, RelocHigh };

} // namespace Gen

class GenTargetStreamer : public MCTargetStreamer {
public:
  explicit GenTargetStreamer(MCStreamer &S) : MCTargetStreamer(S) {}

  static GenTargetStreamer &get(MCStreamer &S) {
    return static_cast<GenTargetStreamer &>(*S.getTargetStreamer());
  }

  virtual void beginProgram(const Gen::Device &D) {}
  /// The driver builds with these when the host gives it no options.
  virtual void emitBuildOptions(StringRef Options) {}
  virtual void beginKernel(const Gen::KernelInfo &Kernel);
  virtual void endKernel() {}
  /// The host can look up an object that \p IsExported.
  virtual void beginObject(MCSymbol *Symbol, Gen::Segment Where,
                           Align Alignment, bool IsExported);
  virtual void endObject() {}
  virtual void emitHostName(const Gen::HostName &Entry) {}
  /// Says where in the source the next instructions come from.
  virtual void emitLocation(StringRef File, unsigned Line, unsigned Column) {}
};

} // namespace llvm

#endif
