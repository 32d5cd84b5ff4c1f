// Makes and reads the calls that stand for operations on textures. All have the
// same operands, and a callee's name is gen.texture.OPERATION.TYPES.

#include "IR/Resources/TextureOps.h"
#include "IR/Ops/OpCall.h"
#include "IR/Ops/Quads.h"
#include "IR/Resources/Shader.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr StringLiteral Prefix = "gen.texture.";
static constexpr StringLiteral OpNames[] = {
    "load",   "sample_level", "sample_grad",     "sample",
    "gather", "size",         "level_of_detail", "texel"};
static_assert(std::size(OpNames) == unsigned(TextureOp::Texel) + 1);

/// The operands that follow the texture and the sampler, with their types.
static SmallVector<std::pair<Value **, Type *>, 8>
listNumbers(TextureAccess &A) {
  LLVMContext &Ctx = A.Texture->getContext();
  Type *Int = Type::getInt32Ty(Ctx), *Float = Type::getFloatTy(Ctx);
  Type *Position = A.hasSampler() ? Float : Int;
  return {{&A.Coords, FixedVectorType::get(Position, 4)},
          {&A.Offset, FixedVectorType::get(Int, 3)},
          {&A.Level, Position},
          {&A.Gradients[0], FixedVectorType::get(Float, 3)},
          {&A.Gradients[1], FixedVectorType::get(Float, 3)},
          {&A.Reference, Float},
          {&A.Clamp, Float},
          {&A.Channel, Int}};
}

std::optional<TextureAccess> TextureAccess::get(TextureOp Op,
                                                ArrayRef<Value *> Operands) {
  TextureAccess A = {Op};
  for (Value **Resource : {&A.Texture, &A.Sampler}) {
    if (Resource == &A.Sampler && !A.hasSampler())
      break;
    if (Operands.empty() || !Operands.front()->getType()->isPointerTy())
      return std::nullopt;
    *Resource = Operands.consume_front();
  }
  for (auto [Operand, Ty] : listNumbers(A)) {
    *Operand = Operands.empty() ? Constant::getNullValue(Ty)
                                : Operands.consume_front();
    if ((*Operand)->getType() != Ty)
      return std::nullopt;
  }
  return Operands.empty() ? std::optional(A) : std::nullopt;
}

std::optional<TextureAccess> TextureAccess::match(const Value *V) {
  auto *Call = dyn_cast<CallInst>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  StringRef Symbol = Callee ? Callee->getName() : "";
  if (!Symbol.consume_front(Prefix))
    return std::nullopt;
  const StringLiteral *Found = find(OpNames, Symbol.split('.').first);
  if (Found == std::end(OpNames))
    return std::nullopt;
  auto Op = TextureOp(Found - OpNames);
  auto *Channels = dyn_cast<FixedVectorType>(V->getType());
  if (Op == TextureOp::Texel ? !V->getType()->isPointerTy()
                             : !Channels || Channels->getNumElements() != 4 ||
                                   Channels->getScalarSizeInBits() != 32)
    return std::nullopt;
  return get(Op, SmallVector<Value *>(Call->args()));
}

Value *Gen::createTextureOp(IRBuilderBase &B, TextureAccess A, Type *Channel) {
  // With the types in its name, no optimiser merges calls on unlike resources.
  std::string Symbol = (Prefix + OpNames[unsigned(A.Op)]).str();
  raw_string_ostream OS(Symbol);
  OS << '.' << *Channel;
  SmallVector<Value *, 10> Operands;
  for (Value *Resource : {A.Texture, A.Sampler}) {
    if (!Resource)
      continue;
    OS << '.' << *Resource->getType();
    Operands.push_back(Resource->getType()->isPointerTy()
                           ? Resource
                           : createElementPointer(B, Resource, B.getInt32(0),
                                                  /*AddressSpace=*/0));
  }
  for (auto [Operand, Ty] : listNumbers(A))
    Operands.push_back(*Operand ? *Operand : Constant::getNullValue(Ty));

  Type *Result =
      A.Op == TextureOp::Texel ? Channel : FixedVectorType::get(Channel, 4);
  Function *Callee = declareCallee(B, Symbol, Result, Operands);
  // A texel is no plain memory: it does not keep all that is stored in it. So
  // its pointer depends on memory, and no store is forwarded to a later load.
  if (A.Op == TextureOp::Load || A.Op == TextureOp::Texel)
    Callee->setOnlyReadsMemory();
  else
    Callee->setDoesNotAccessMemory();
  if (A.Op == TextureOp::Sample || A.Op == TextureOp::LevelOfDetail) {
    Callee->setConvergent();
    markQuads(*B.GetInsertBlock()->getParent());
  }
  CallInst *Call = B.CreateCall(Callee, Operands);
  assert(TextureAccess::match(Call) && "an operand has the wrong type");
  return Call;
}
