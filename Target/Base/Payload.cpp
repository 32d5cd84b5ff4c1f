// Lays out a kernel's cross-thread data.

#include "Base/Payload.h"
#include "Base/Intrinsics.h"
#include "Base/Resources.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include <map>

using namespace llvm;
using namespace llvm::Gen;

/// A size or an offset of the launch has only the dimensions up to the one at
/// \p LastByte.
static unsigned getImplicitSize(ArgKind Kind, unsigned LastByte) {
  if (Kind <= ArgKind::GroupCount)
    return std::min<unsigned>(alignTo(LastByte + 1, 4), 12);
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
  // With the offset of the last byte that is read.
  std::map<std::pair<ArgKind, unsigned>, unsigned> Read;
  for (const Instruction &I : instructions(F)) {
    auto GetArg = [&](unsigned N) -> unsigned {
      return cast<ConstantInt>(I.getOperand(N))->getZExtValue();
    };
    unsigned Opcode = getIntrinsicOpcode(&I);
    if (Opcode == G_GEN_LOCAL_ID)
      NumReadLocalIDs = std::max(NumReadLocalIDs, GetArg(0) + 1);
    if (Opcode != G_GEN_ARGUMENT)
      continue;
    unsigned &Last = Read[{ArgKind(GetArg(0)), GetArg(1)}];
    Last = std::max<unsigned>(
        Last, GetArg(2) + F.getDataLayout().getTypeStoreSize(I.getType()) - 1);
  }
  NumLocalIDs = NumReadLocalIDs ? 3 : 0;

  // What the kernel reads goes first, and of that the implicit arguments: they
  // start most address computations, and the first bytes need no load.
  unsigned End = 0;
  std::optional<unsigned> Hole;
  auto Place = [&](ArgKind Kind, unsigned Index, unsigned Size) {
    if (!Size)
      return;
    // No scalar may straddle a GRF or the end of the inline data.
    End = alignTo(End, 4);
    unsigned Offset = alignTo(End, Size % 8 ? 4 : 8);
    if (Offset != End)
      Hole = End;
    if (Size == 4 && Hole)
      Offset = *std::exchange(Hole, std::nullopt);
    Arguments.push_back({Kind, Index, Offset, Size});
    End = std::max(End, Offset + Size);
    if (Read.count({Kind, Index}))
      ReadBytes = alignTo(End, 32);
  };
  for (auto [Which, LastByte] : Read)
    if (auto [Kind, Index] = Which; Kind != ArgKind::Explicit)
      Place(Kind, Index, getImplicitSize(Kind, LastByte));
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
