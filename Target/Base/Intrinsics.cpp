// Looks up and declares the llvm.gen.* functions.

#include "Base/Intrinsics.h"
#include "Base/Resources.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace llvm::Gen {
#define GET_IntrinsicTable_IMPL
#include "GenGenSearchableTables.inc"
} // namespace llvm::Gen

static constexpr StringLiteral Prefix = "llvm.gen.";

const Gen::IntrinsicInfo *Gen::findIntrinsic(const Function &F) {
  StringRef Name = F.getName();
  if (!Name.consume_front(Prefix))
    return nullptr;
  static const StringMap<const IntrinsicInfo *> ByName = [] {
    StringMap<const IntrinsicInfo *> Map;
    for (const IntrinsicInfo &Info : IntrinsicTable)
      Map[Info.Name] = &Info;
    return Map;
  }();
  // Drop one type suffix after another.
  for (;; Name = Name.rsplit('.').first)
    if (const IntrinsicInfo *Info = ByName.lookup(Name);
        Info || !Name.contains('.'))
      return Info;
}

unsigned Gen::getIntrinsicOpcode(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  const IntrinsicInfo *Info = Callee ? findIntrinsic(*Callee) : nullptr;
  return Info ? Info->Opcode : 0;
}

static unsigned getKind(const Type *Ty) {
  using Rule = Gen::OperandRule;
  static constexpr std::pair<unsigned, unsigned> Integers[] = {{1, Rule::I1},
                                                               {8, Rule::I8},
                                                               {16, Rule::I16},
                                                               {32, Rule::I32},
                                                               {64, Rule::I64}};
  for (auto [Bits, Kind] : Integers)
    if (Ty->isIntegerTy(Bits))
      return Kind;
  return Ty->isHalfTy()     ? Rule::F16
         : Ty->isFloatTy()  ? Rule::F32
         : Ty->isDoubleTy() ? Rule::F64
                            : 0;
}

static bool obeys(const Value *V, Gen::OperandRule Rule, const Type *Result) {
  using Kind = Gen::OperandRule;
  if (!Rule.Kinds || Rule.Kinds & Kind::Any)
    return true;
  if (Rule.Kinds & Kind::LikeResult)
    return V->getType() == Result;
  auto IsWithin = [&](uint64_t N) { return Rule.Min <= N && N <= Rule.Max; };
  if (Rule.Kinds & Kind::Constant)
    return IsWithin(cast<ConstantInt>(V)->getLimitedValue());
  auto *Vector = dyn_cast<FixedVectorType>(V->getType());
  unsigned Length = Vector ? Vector->getNumElements() : 1;
  return (!Vector || Rule.Max > 1) && IsWithin(Length) &&
         (isPowerOf2_32(Length) || !(Rule.Kinds & Kind::PowerOfTwo)) &&
         Rule.Kinds & getKind(Vector ? Vector->getElementType() : V->getType());
}

bool Gen::isWellFormed(const CallInst &Call, const IntrinsicInfo &Info) {
  llvm::Type *Ty = Call.getType();
  if (Call.arg_size() != Info.NumArgs || Ty->isVoidTy() == Info.HasResult)
    return false;
  for (const Use &Arg : Call.args())
    if (Info.ConstantArgs >> Arg.getOperandNo() & 1 && !isa<ConstantInt>(Arg))
      return false;
  auto Fits = [&](ArrayRef<OperandRule> Rules) {
    return Rules[0].Kinds && obeys(&Call, Rules[0], Ty) &&
           all_of(zip(Call.args(), Rules.drop_front()), [&](auto Pair) {
             return obeys(std::get<0>(Pair), std::get<1>(Pair), Ty);
           });
  };
  return !Info.Signatures[0][0].Kinds || any_of(Info.Signatures, Fits);
}

void Gen::setIntrinsicAttributes(Function &F, const IntrinsicInfo &Info) {
  F.setDoesNotThrow();
  F.setWillReturn();
  F.addFnAttr(Attribute::NoCallback);
  F.setDoesNotFreeMemory();
  if (Info.IsConvergent)
    F.setConvergent();
  else
    F.setNotConvergent();

  if (Info.MayStore || Info.HasSideEffects) {
    F.setMemoryEffects(MemoryEffects::unknown());
  } else if (Info.MayLoad) {
    F.setMemoryEffects(MemoryEffects::readOnly());
  } else {
    F.setMemoryEffects(MemoryEffects::none());
    if (!Info.IsConvergent)
      F.setSpeculatable();
  }
  for (Argument &Arg : F.args())
    if (Arg.getArgNo() < 32 && Info.ConstantArgs >> Arg.getArgNo() & 1)
      Arg.addAttr(Attribute::ImmArg);
}

static void appendSuffix(raw_ostream &OS, Type *Ty) {
  OS << '.';
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
    OS << 'v' << Vector->getNumElements();
  if (Ty->isPtrOrPtrVectorTy())
    OS << 'p' << Ty->getPointerAddressSpace();
  else
    OS << (Ty->isFPOrFPVectorTy() ? 'f' : 'i') << Ty->getScalarSizeInBits();
}

CallInst *Gen::createIntrinsic(IRBuilderBase &B, unsigned Opcode,
                               llvm::Type *Result, ArrayRef<Value *> Args) {
  const IntrinsicInfo &Info = *getIntrinsicInfo(Opcode);
  SmallString<64> Name(Prefix);
  raw_svector_ostream OS(Name);
  OS << Info.Name;
  if (!Result->isVoidTy())
    appendSuffix(OS, Result);
  SmallVector<llvm::Type *> Params;
  for (auto [Index, Arg] : enumerate(Args)) {
    Params.push_back(Arg->getType());
    if (!(Info.ConstantArgs >> Index & 1))
      appendSuffix(OS, Arg->getType());
  }

  Module &M = *B.GetInsertBlock()->getModule();
  Function *F = M.getFunction(Name);
  if (!F) {
    F = Function::Create(FunctionType::get(Result, Params, /*isVarArg=*/false),
                         GlobalValue::ExternalLinkage, Name, M);
    setIntrinsicAttributes(*F, Info);
  }
  return B.CreateCall(F, Args);
}
