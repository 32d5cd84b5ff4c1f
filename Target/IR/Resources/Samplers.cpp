// Reads the properties of samplers.

#include "IR/Resources/Samplers.h"
#include "IR/Resources/Tracing.h"

using namespace llvm;
using namespace llvm::Gen;

SamplerState Gen::getSamplerState(const Value *Root) {
  return {unsigned(cast<ConstantInt>(Root)->getLimitedValue(UINT32_MAX))};
}

Value *Gen::needsSnap(IRBuilderBase &B, Value *Root) {
  if (auto *Arg = dyn_cast<Argument>(Root))
    return B.CreateIsNotNull(readProperty(B, ArgKind::SamplerSnap, *Arg));
  SamplerState State = getSamplerState(Root);
  return B.getInt1(!State.isLinear() &&
                   State.getAddressMode() == SamplerState::Clamp);
}

Value *Gen::hasBorder(IRBuilderBase &B, Value *Root) {
  // The driver numbers the modes in its own way.
  constexpr unsigned DriverClamp = 1;
  if (auto *Arg = dyn_cast<Argument>(Root))
    return B.CreateICmpEQ(readProperty(B, ArgKind::SamplerAddress, *Arg),
                          B.getInt32(DriverClamp));
  return B.getInt1(getSamplerState(Root).getAddressMode() ==
                   SamplerState::Clamp);
}

Value *Gen::isNormalized(IRBuilderBase &B, Value *Root) {
  if (auto *Arg = dyn_cast<Argument>(Root))
    return B.CreateIsNotNull(readProperty(B, ArgKind::SamplerNormalized, *Arg));
  return B.getInt1(getSamplerState(Root).isNormalized());
}
