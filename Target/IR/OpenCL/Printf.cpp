// Writes printf records as Intel's driver decodes them. The buffer's first
// dword is the offset of its end. A record is the address of the format string,
// which the driver resolves on the host, and then each argument after a dword
// that gives its type.

#include "Base/Kernel.h"
#include "IR/Legalize/Expansion.h"
#include "IR/OpenCL/Builtins.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::Gen;

static constexpr unsigned BufferBytes = 4 << 20;
static constexpr StringLiteral StringSection = ".data.const.string";

namespace {
enum class Tag : uint32_t {
  Int = 3,
  String = 5,
  Long,
  Pointer,
  Double,
  ByteVector,
  ShortVector,
  IntVector,
  LongVector,
  FloatVector,
  DoubleVector
};

/// The fields of one record, with their offsets.
struct Record {
  IRBuilder<> &B;
  SmallVector<std::pair<unsigned, Value *>> Fields = {};
  unsigned Bytes = 0;

  void add(Value *V) {
    Fields.emplace_back(Bytes, V);
    // A narrow vector is packed, and padded to a dword for each element.
    llvm::Type *Ty = V->getType();
    Bytes += getLength(Ty) * std::max(4u, Ty->getScalarSizeInBits() / 8);
  }
  void add(Tag T) { add(B.getInt32(uint32_t(T))); }
  void addAddress(Value *V) { add(B.CreatePtrToInt(V, B.getInt64Ty())); }
  void addVector(Value *V);
  bool addArgument(Value *V, bool IsString);
};
} // namespace

/// A copy of \p Data in the section that the host reads.
static Constant *copyForHost(IRBuilder<> &B, Constant *Data) {
  auto *Copy = new GlobalVariable(
      *B.GetInsertBlock()->getModule(), Data->getType(), true,
      GlobalValue::PrivateLinkage, Data, "printf.text", nullptr,
      GlobalValue::NotThreadLocal, AddressSpace::Constant);
  Copy->setSection(StringSection);
  Copy->setAlignment(Align(1));
  return Copy;
}

static Constant *copyForHost(IRBuilder<> &B, StringRef Text) {
  return copyForHost(B, ConstantDataArray::getString(B.getContext(), Text));
}

static Constant *getConstantContents(const Value *V) {
  auto *Global = dyn_cast<GlobalVariable>(V);
  return Global && Global->isConstant() && Global->hasDefinitiveInitializer()
             ? const_cast<Constant *>(Global->getInitializer())
             : nullptr;
}

using Texts = SmallSetVector<GlobalVariable *, 4>;

/// Adds the texts that the pointers in \p Table lead to.
static void addTexts(Constant *Table, Texts &Found) {
  if (!Table->getType()->isPointerTy()) {
    for (Value *Entry : Table->operands())
      addTexts(cast<Constant>(Entry), Found);
    return;
  }
  Value *Object = getUnderlyingObject(Table, 0);
  if (Constant *Data = getConstantContents(Object);
      Data && !Data->needsRelocation())
    Found.insert(cast<GlobalVariable>(Object));
}

/// Finds all the constants that \p Pointer may point into, directly or by way
/// of a constant table.
static bool findTexts(Value *Pointer, Texts &Found) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  for (const Value *Object : Objects) {
    auto *Load = dyn_cast<LoadInst>(Object);
    Constant *Data = getConstantContents(
        Load ? getUnderlyingObject(Load->getPointerOperand(), 0) : Object);
    if (!Data && !isa<ConstantPointerNull, UndefValue>(Object))
      return false;
    if (Data)
      addTexts(Load ? Data : cast<Constant>(const_cast<Value *>(Object)),
               Found);
  }
  return true;
}

/// Where the host finds the string that \p V points to; null unless that is
/// among the program's constants.
static Value *getHostString(IRBuilder<> &B, Value *V) {
  if (isa<Constant>(V) && cast<Constant>(V)->isNullValue())
    return copyForHost(B, "(null)");
  if (!V->getType()->isPointerTy())
    return nullptr;
  if (StringRef Text; getConstantStringInfo(V, Text))
    return copyForHost(B, Text);
  Texts Found;
  if (!findTexts(V, Found))
    return nullptr;

  Value *Address = B.CreatePtrToInt(V, B.getInt64Ty());
  Value *Result = copyForHost(B, "(null)");
  for (GlobalVariable *Text : Found) {
    Value *Offset =
        B.CreateSub(Address, B.CreatePtrToInt(Text, B.getInt64Ty()));
    Value *Size = B.getInt64(
        Text->getDataLayout().getTypeAllocSize(Text->getValueType()));
    Value *Copy =
        B.CreatePtrAdd(copyForHost(B, Text->getInitializer()), Offset);
    Result = B.CreateSelect(B.CreateICmpULT(Offset, Size), Copy, Result);
  }
  return Result;
}

void Record::addVector(Value *V) {
  llvm::Type *Ty = V->getType();
  unsigned Bits = Ty->getScalarSizeInBits();
  if (Ty->isIntOrIntVectorTy())
    add(Tag(unsigned(Tag::ByteVector) + Log2_32(Bits / 8)));
  else
    add(Bits == 64 ? Tag::DoubleVector : Tag::FloatVector);
  add(B.getInt32(getLength(Ty)));
  add(Ty->getScalarType()->isHalfTy()
          ? B.CreateFPExt(V, Ty->getWithNewType(B.getFloatTy()))
          : V);
}

bool Record::addArgument(Value *V, bool IsString) {
  llvm::Type *Ty = V->getType();
  unsigned Bits = Ty->getScalarSizeInBits();
  if (IsString || Ty->isPointerTy()) {
    Value *Address = IsString ? getHostString(B, V) : V;
    if (!Address)
      return false;
    add(IsString ? Tag::String : Tag::Pointer);
    addAddress(Address);
  } else if (Bits < 8 || Bits > 64 || !isPowerOf2_32(Bits) ||
             Ty->isScalableTy()) {
    return false;
  } else if (Ty->isVectorTy()) {
    addVector(V);
  } else if (Ty->isIntegerTy()) {
    add(Bits == 64 ? Tag::Long : Tag::Int);
    add(Bits < 32 ? B.CreateSExt(V, B.getInt32Ty()) : V);
  } else {
    add(Tag::Double);
    add(B.CreateFPExt(V, B.getDoubleTy()));
  }
  return true;
}

/// The conversion letter of each specification in \p Format.
static SmallString<16> getConversions(StringRef Format) {
  SmallString<16> Letters;
  while (Format.contains('%')) {
    Format = Format.split('%').second;
    if (Format.consume_front("%"))
      continue;
    Format = Format.substr(Format.find_first_of("diouxXaAeEfFgGscp"));
    Letters += Format.take_front();
  }
  return Letters;
}

Value *Gen::lowerPrintf(CallInst &Call) {
  if (Call.arg_empty() || !Call.getArgOperand(0)->getType()->isPointerTy())
    return nullptr;
  IRBuilder<> B(&Call);
  Record Data{B};
  Value *Format = getHostString(B, Call.getArgOperand(0));
  if (!Format)
    return nullptr;
  Data.addAddress(Format);

  // The driver reads one argument for each conversion, so a missing one is
  // zero.
  StringRef Text;
  bool Known = getConstantStringInfo(Format, Text);
  SmallString<16> Letters = getConversions(Text);
  unsigned Count = Known ? Letters.size() : Call.arg_size() - 1;
  for (unsigned Index = 0; Index != Count; ++Index) {
    Value *Arg = Index + 1 < Call.arg_size() ? Call.getArgOperand(Index + 1)
                                             : B.getInt32(0);
    if (!Data.addArgument(Arg, Known ? Letters[Index] == 's'
                                     : Arg->getType() == Format->getType()))
      return nullptr;
  }

  Value *Buffer = B.CreateIntToPtr(
      createIntrinsic(B, G_GEN_ARGUMENT, B.getInt64Ty(),
                      {B.getInt32(unsigned(ArgKind::PrintfBuffer)),
                       B.getInt32(0), B.getInt32(0)}),
      B.getPtrTy(AddressSpace::Global));
  Value *Offset = B.CreateAtomicRMW(
      AtomicRMWInst::Add, Buffer, B.getInt32(Data.Bytes), Align(4),
      AtomicOrdering::Monotonic, getSyncScope(B.getContext(), Scope::Device));
  Value *Start = B.CreatePtrAdd(Buffer, B.CreateZExt(Offset, B.getInt64Ty()));
  Value *Fits = B.CreateICmpULE(Offset, B.getInt32(BufferBytes - Data.Bytes));
  Value *Result = B.CreateSExt(B.CreateNot(Fits), B.getInt32Ty());

  Instruction *Write = nullptr, *Overflow = nullptr;
  SplitBlockAndInsertIfThenElse(Fits, &Call, &Write, &Overflow);
  B.SetInsertPoint(Write);
  for (auto [Position, Field] : Data.Fields)
    B.CreateAlignedStore(
        Field, B.CreateConstGEP1_32(B.getInt8Ty(), Start, Position), Align(4));
  // The first record that does not fit leaves a mark at which the driver stops.
  B.SetInsertPoint(Overflow);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      B.CreateICmpULE(Offset, B.getInt32(BufferBytes - 8)), Overflow, false));
  B.CreateAlignedStore(B.getInt64(0xFFFFFFFF), Start, Align(4));
  return Result;
}
