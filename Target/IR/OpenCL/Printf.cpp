// Writes printf records as Intel's driver decodes them. The buffer's first
// dword is the offset of its end. A record is the address of the format string,
// which the driver resolves on the host, and then each argument after a dword
// that gives its type.

#include "Base/Kernel.h"
#include "IR/Legalize/Expansion.h"
#include "IR/OpenCL/Builtins.h"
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

/// The address of a copy, in the section that the host reads, of the literal
/// that \p V points into; null unless it is a literal or a choice of them.
static Value *getHostString(Value *V, unsigned Depth = 0) {
  auto *Ty = PointerType::get(V->getContext(), AddressSpace::Constant);
  if (StringRef Text; getConstantStringInfo(V, Text)) {
    Constant *Data = ConstantDataArray::getString(V->getContext(), Text);
    auto *Copy = new GlobalVariable(
        *cast<GlobalValue>(getUnderlyingObject(V, 0))->getParent(),
        Data->getType(), true, GlobalValue::PrivateLinkage, Data, "printf.text",
        nullptr, GlobalValue::NotThreadLocal, AddressSpace::Constant);
    Copy->setSection(StringSection);
    Copy->setAlignment(Align(1));
    return Copy;
  }
  if (!isa<SelectInst, PHINode>(V) || Depth == 8 || V->getType() != Ty)
    return nullptr;
  Instruction *Choice = cast<Instruction>(V)->clone();
  Choice->insertBefore(cast<Instruction>(V)->getIterator());
  for (Use &Operand : drop_begin(Choice->operands(), isa<SelectInst>(V))) {
    Value *String = getHostString(Operand, Depth + 1);
    if (!String) {
      Choice->eraseFromParent();
      return nullptr;
    }
    Operand = String;
  }
  return Choice;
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
  if (Ty->isPointerTy()) {
    Value *Address = IsString ? getHostString(V) : V;
    if (!Address)
      return false;
    add(IsString ? Tag::String : Tag::Pointer);
    addAddress(Address);
  } else if (IsString || Bits < 8 || Bits > 64 || !isPowerOf2_32(Bits) ||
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
  Value *Format = getHostString(Call.getArgOperand(0));
  if (!Format)
    return nullptr;
  Data.addAddress(Format);

  // The driver reads one argument for each conversion, so the counts must
  // agree.
  StringRef Text;
  bool Known = getConstantStringInfo(Format, Text);
  SmallString<16> Letters = getConversions(Text);
  unsigned Count = Known ? Letters.size() : Call.arg_size() - 1;
  if (Count >= Call.arg_size())
    return nullptr;
  for (unsigned Index = 0; Index != Count; ++Index) {
    Value *Arg = Call.getArgOperand(Index + 1);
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
