// Images and samplers in the IR, and the table slots of a kernel's arguments.

#ifndef GEN_BASE_RESOURCES_H
#define GEN_BASE_RESOURCES_H

#include "Base/Kernel.h"
#include "Base/Message.h"

namespace llvm::Gen {

/// The binding table ends where the indices with a special meaning begin.
constexpr unsigned NumSurfaceSlots = 240;
constexpr unsigned NumSamplerSlots = 16;

/// The rows of one block of an image, which a message must hold at either
/// width: it moves 256 bytes, in rows of at most 64.
constexpr unsigned getMaxImageBlockRows(unsigned ElementBits) {
  return ElementBits == 8 ? 8 : 4;
}

/// What Clang's type target("spirv.Image", ...) says.
struct ImageType {
  // These have SPIR-V's values.
  enum Dimension { D1, D2, D3, Buffer = 5 };
  enum AccessMode { ReadOnly, WriteOnly, ReadWrite };

  Dimension Dim;
  bool IsDepth;
  bool IsArray;
  bool IsMultisampled;
  AccessMode Access;

  static std::optional<ImageType> get(const llvm::Type *Ty) {
    auto *Ext = dyn_cast<TargetExtType>(Ty);
    if (!Ext || Ext->getName() != "spirv.Image" ||
        Ext->getNumIntParameters() < 7)
      return std::nullopt;
    ArrayRef<unsigned> P = Ext->int_params();
    if ((P[0] > D3 && P[0] != Buffer) || P[6] > ReadWrite)
      return std::nullopt;
    return ImageType{Dimension(P[0]), P[1] == 1, P[2] != 0, P[3] != 0,
                     AccessMode(P[6])};
  }

  /// The layer of an array is not counted.
  unsigned getNumDimensions() const { return Dim == Buffer ? 1 : Dim + 1; }
};

inline bool isSampler(const llvm::Type *Ty) {
  auto *Ext = dyn_cast<TargetExtType>(Ty);
  return Ext && Ext->getName() == "spirv.Sampler";
}

/// The function that Clang calls to make a sampler from its CLK_* bits.
constexpr StringLiteral SamplerInitializerName =
    "__translate_sampler_initializer";

/// An inline sampler, from the CLK_* bits that initialise it.
struct SamplerState {
  enum AddressMode { None, ClampToEdge, Clamp, Repeat, MirroredRepeat };

  unsigned Bits;

  bool isNormalized() const { return Bits & 1; }
  AddressMode getAddressMode() const { return AddressMode(Bits >> 1 & 7); }
  bool isLinear() const { return Bits & 0x20; }
};

/// The parameter attribute that gives an argument's index in the binding table
/// or, for a sampler, in the sampler table.
constexpr StringLiteral SlotAttr = "gen-slot";

/// Function metadata: the slot and then the bits of each inline sampler.
constexpr StringLiteral InlineSamplersMD = "gen.inline.samplers";

inline std::optional<unsigned> getSlot(const Argument &Arg) {
  Attribute Slot =
      Arg.getParent()->getAttributes().getParamAttr(Arg.getArgNo(), SlotAttr);
  unsigned Index;
  if (!Slot.isValid() || Slot.getValueAsString().getAsInteger(10, Index))
    return std::nullopt;
  return Index;
}

/// The entry for \p Arg in kernel_arg_type or the like, or an empty string.
inline StringRef getArgumentMetadata(const Argument &Arg, StringRef Kind) {
  const MDNode *Node = Arg.getParent()->getMetadata(Kind);
  if (!Node || Arg.getArgNo() >= Node->getNumOperands())
    return "";
  auto *Text = dyn_cast_or_null<MDString>(Node->getOperand(Arg.getArgNo()));
  return Text ? Text->getString() : "";
}

/// The name by which the host knows an argument.
inline std::string getArgumentName(const Argument &Arg) {
  StringRef Name = getArgumentMetadata(Arg, "kernel_arg_name");
  if (Name.empty())
    Name = Arg.getName();
  return Name.empty() ? "arg" + std::to_string(Arg.getArgNo()) : Name.str();
}

} // namespace llvm::Gen

#endif
