// Lays out a kernel's cross-thread data.

#include "Base/Payload.h"
#include "Base/Intrinsics.h"
#include "Base/Resources.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include <set>

using namespace llvm;
using namespace llvm::Gen;

static unsigned getImplicitSize(ArgKind Kind) {
  if (Kind <= ArgKind::GroupCount)
    return 12;
  bool IsWide = is_contained({ArgKind::PrintfBuffer, ArgKind::BufferSize,
                              ArgKind::PrivateBase, ArgKind::AssertBuffer},
                             Kind);
  return IsWide ? 8 : 4;
}

/// 0 for images and samplers, which the tables hold.
static unsigned getExplicitSize(const Argument &Arg) {
  llvm::Type *Ty = Arg.getPointeeInMemoryValueType();
  if (!Ty)
    Ty = Arg.getType();
  if (Ty->isTargetExtTy() || !Ty->isSized())
    return 0;
  if (Ty->isPointerTy() && Ty->getPointerAddressSpace() == AddressSpace::Local)
    return 4;
  return Arg.getParent()->getDataLayout().getTypeAllocSize(Ty);
}

Payload::Payload(const Function &F, const Device &D) : GRFBytes(D.GRFBytes) {
  std::set<std::pair<ArgKind, unsigned>> Read;
  for (const Instruction &I : instructions(F)) {
    auto GetArg = [&](unsigned N) -> unsigned {
      return cast<ConstantInt>(I.getOperand(N))->getZExtValue();
    };
    unsigned Opcode = getIntrinsicOpcode(&I);
    if (Opcode == G_GEN_LOCAL_ID)
      NumReadLocalIDs = std::max(NumReadLocalIDs, GetArg(0) + 1);
    else if (Opcode == G_GEN_ARGUMENT)
      Read.insert({ArgKind(GetArg(0)), GetArg(1)});
  }
  NumLocalIDs = NumReadLocalIDs ? 3 : 0;

  // What the kernel reads goes first, and of that the implicit arguments: they
  // start most address computations, and the first bytes need no load.
  unsigned End = 0;
  auto Place = [&](ArgKind Kind, unsigned Index, unsigned Size) {
    if (!Size)
      return;
    // No scalar may straddle a GRF or the end of the inline data.
    End = alignTo(End, Size % 8 ? 4 : 8);
    Arguments.push_back({Kind, Index, End, Size});
    End += Size;
    if (Read.count({Kind, Index}))
      ReadBytes = alignTo(End, 32);
  };
  for (auto [Kind, Index] : Read)
    if (Kind != ArgKind::Explicit)
      Place(Kind, Index, getImplicitSize(Kind));
  for (bool IsRead : {true, false})
    for (const Argument &Arg : F.args())
      if (Read.count({ArgKind::Explicit, Arg.getArgNo()}) == IsRead &&
          (IsRead || !getSlot(Arg)))
        Place(ArgKind::Explicit, Arg.getArgNo(), getExplicitSize(Arg));

  CrossThreadBytes = alignTo(End, 32);
  if (CrossThreadBytes && D.has(Feature::InlineData))
    InlineBytes = 32;
}

const PayloadArgument *Payload::find(ArgKind Kind, unsigned Index) const {
  for (const PayloadArgument &Arg : Arguments)
    if (Arg.Kind == Kind && Arg.Index == Index)
      return &Arg;
  return nullptr;
}
