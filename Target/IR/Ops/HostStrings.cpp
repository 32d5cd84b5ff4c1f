// Finds the constants that a pointer may lead to, and picks at run time the
// host's copy of the one that it is in.

#include "IR/Ops/HostStrings.h"
#include "Base/Intrinsics.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr StringLiteral StringSection = ".data.const.string";

static GlobalVariable *createCopy(Module &M, Constant *Data,
                                  const Twine &Name) {
  auto *Copy = new GlobalVariable(
      M, Data->getType(), true, GlobalValue::PrivateLinkage, Data, Name,
      nullptr, GlobalValue::NotThreadLocal, AddressSpace::Constant);
  Copy->setSection(StringSection);
  Copy->setAlignment(Align(1));
  return Copy;
}

Constant *Gen::createHostText(IRBuilderBase &B, StringRef Text) {
  return createCopy(*B.GetInsertBlock()->getModule(),
                    ConstantDataArray::getString(B.getContext(), Text),
                    "printf.text");
}

/// The driver relocates nothing in the host's section.
static Constant *clearAddresses(Constant *Data) {
  if (!Data->needsRelocation())
    return Data;
  if (!isa<ConstantArray, ConstantStruct>(Data))
    return Constant::getNullValue(Data->getType());
  auto Members = map_to_vector(Data->operands(), [](Value *Member) {
    return clearAddresses(cast<Constant>(Member));
  });
  if (auto *Struct = dyn_cast<StructType>(Data->getType()))
    return ConstantStruct::get(Struct, Members);
  return ConstantArray::get(cast<ArrayType>(Data->getType()), Members);
}

/// All calls share the copy of a variable.
static Constant *copyVariable(GlobalVariable &Text) {
  if (!Text.hasName())
    Text.setName("text");
  std::string Name = ("printf.copy." + Text.getName()).str();
  Module &M = *Text.getParent();
  if (GlobalVariable *Copy = M.getNamedGlobal(Name))
    return Copy;
  return createCopy(M, clearAddresses(Text.getInitializer()), Name);
}

static GlobalVariable *getConstantVariable(const Value *V) {
  auto *Variable = dyn_cast<GlobalVariable>(const_cast<Value *>(V));
  return Variable && Variable->isConstant() &&
                 Variable->hasDefinitiveInitializer()
             ? Variable
             : nullptr;
}

static bool hasCharacters(llvm::Type *Ty) {
  return Ty->isIntegerTy(8) || any_of(Ty->subtypes(), hasCharacters);
}

using Texts = SmallSetVector<GlobalVariable *, 4>;

/// Whether a pointer from the host can have reached memory or an integer.
static bool leaksArgument(const Function &F, llvm::Type *Ty) {
  return any_of(F.args(), [&](const Argument &Arg) {
    return Arg.getType() == Ty &&
           PointerMayBeCaptured(&Arg, /*ReturnCaptures=*/true);
  });
}

/// Adds the constants whose addresses are in \p Data, and those in them.
static void addReachable(Constant *Data, Texts &Found) {
  SmallSetVector<Constant *, 16> Seen;
  Seen.insert(Data);
  for (size_t Next = 0; Next != Seen.size(); ++Next) {
    if (GlobalVariable *Text = getConstantVariable(Seen[Next]);
        Text && hasCharacters(Text->getValueType()))
      Found.insert(Text);
    for (Value *Operand : Seen[Next]->operands())
      if (isa<Constant>(Operand))
        Seen.insert(cast<Constant>(Operand));
  }
}

/// Finds all the constants that \p Pointer may point into. Fails if it may
/// point to anything else.
static bool findTexts(Value *Pointer, Function &F, Texts &Found) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  for (const Value *Object : Objects) {
    if (isa<ConstantPointerNull, UndefValue>(Object))
      continue;
    if (GlobalVariable *Text = getConstantVariable(Object)) {
      Found.insert(Text);
      continue;
    }
    if (auto *Load = dyn_cast<LoadInst>(Object))
      if (GlobalVariable *Table = getConstantVariable(
              getUnderlyingObject(Load->getPointerOperand(), 0))) {
        addReachable(Table->getInitializer(), Found);
        continue;
      }
    if (isa<Argument, GlobalValue>(Object) ||
        Object->getType()->getPointerAddressSpace() != AddressSpace::Constant ||
        leaksArgument(F, Object->getType()))
      return false;
    for (GlobalVariable &Text : F.getParent()->globals())
      if (getConstantVariable(&Text) && Text.getSection() != StringSection &&
          Text.getType() == Object->getType() &&
          hasCharacters(Text.getValueType()))
        Found.insert(&Text);
  }
  return true;
}

Value *Gen::getHostString(IRBuilderBase &B, Value *V) {
  if (isa<Constant>(V) && cast<Constant>(V)->isNullValue())
    return createHostText(B, "(null)");
  if (!V->getType()->isPointerTy())
    return nullptr;
  if (StringRef Text; getConstantStringInfo(V, Text))
    return createHostText(B, Text);
  Texts Found;
  if (!findTexts(V, *B.GetInsertBlock()->getParent(), Found))
    return nullptr;

  Value *Address = B.CreatePtrToInt(V, B.getInt64Ty());
  Value *Result = createHostText(B, "(null)");
  for (GlobalVariable *Text : Found) {
    Value *Offset =
        B.CreateSub(Address, B.CreatePtrToInt(Text, B.getInt64Ty()));
    Value *Size = B.getInt64(
        Text->getDataLayout().getTypeAllocSize(Text->getValueType()));
    Value *Copy = B.CreatePtrAdd(copyVariable(*Text), Offset);
    Result = B.CreateSelect(B.CreateICmpULT(Offset, Size), Copy, Result);
  }
  return Result;
}
