// Writes printf records as Intel's driver decodes them. The buffer's first
// dword is the offset of its end. A record is the address of the format string,
// which the driver resolves on the host, and then each argument after a dword
// that gives its type.

#include "IR/Ops/Printf.h"
#include "Base/Kernel.h"
#include "IR/Ops/Atomics.h"
#include "IR/Ops/Elements.h"
#include "IR/Ops/HostStrings.h"
#include "IR/Ops/Memory.h"
#include "IR/Passes.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#define DEBUG_TYPE "gen-lower-printf"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumScanned, "Number of formats that are read at run time");

static constexpr unsigned BufferBytes = 4 << 20;
static constexpr StringLiteral ConversionLetters = "diouxXaAeEfFgGscp";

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
  IRBuilderBase &B;
  SmallVector<std::pair<unsigned, Value *>> Fields = {};
  unsigned Bytes = 0;

  void add(Value *V) {
    Fields.emplace_back(Bytes, V);
    // A narrow vector is packed, and padded to a dword for each element.
    llvm::Type *Ty = V->getType();
    Bytes += getLength(Ty) * std::max(4u, Ty->getScalarSizeInBits() / 8);
  }
  void add(Tag T) { add(B.getInt32(uint32_t(T))); }
  void addVector(Value *V);
  bool addArgument(Value *V, Value *IsString);
};
} // namespace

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

bool Record::addArgument(Value *V, Value *IsString) {
  llvm::Type *Ty = V->getType();
  unsigned Bits = Ty->getScalarSizeInBits();
  if (IsString == B.getTrue() || Ty->isPointerTy()) {
    Value *Text = IsString == B.getFalse() ? V : getHostString(B, V);
    if (!Text)
      return false;
    add(B.CreateSelect(IsString, B.getInt32(uint32_t(Tag::String)),
                       B.getInt32(uint32_t(Tag::Pointer))));
    llvm::Type *Address = B.getInt64Ty();
    Text = B.CreatePtrToInt(Text, Address);
    add(isa<Constant>(IsString)
            ? Text
            : B.CreateSelect(IsString, Text, B.CreatePtrToInt(V, Address)));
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
    Format = Format.substr(Format.find_first_of(ConversionLetters));
    Letters += Format.take_front();
  }
  return Letters;
}

/// Reads a format that is chosen at run time. Gives how many conversions it
/// has, and an i64 with a bit for each that is %s.
static std::pair<Value *, Value *> scanFormat(IRBuilderBase &B, Value *Format) {
  Instruction *Call = &*B.GetInsertPoint();
  BasicBlock *Before = Call->getParent();
  BasicBlock *Loop = Before->splitBasicBlock(Call);
  BasicBlock *After = Loop->splitBasicBlock(Call);
  Loop->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Loop);
  auto Carry = [&](Value *Start) {
    PHINode *Phi = B.CreatePHI(Start->getType(), 2);
    Phi->addIncoming(Start, Before);
    return Phi;
  };
  PHINode *At = Carry(Format), *IsOpen = Carry(B.getFalse());
  PHINode *Count = Carry(B.getInt64(0)), *Strings = Carry(B.getInt64(0));

  Value *Character = B.CreateLoad(B.getInt8Ty(), At);
  auto Is = [&](char C) { return B.CreateICmpEQ(Character, B.getInt8(C)); };
  Value *IsLetter = B.CreateOr(map_to_vector(ConversionLetters, Is));
  Value *Closes = B.CreateAnd(IsOpen, IsLetter);
  Value *Bit = B.CreateZExt(B.CreateAnd(IsOpen, Is('s')), B.getInt64Ty());
  Value *AllStrings =
      B.CreateOr(Strings, B.CreateShl(Bit, B.CreateAnd(Count, 63)));
  Value *Total = B.CreateAdd(Count, B.CreateZExt(Closes, B.getInt64Ty()));
  At->addIncoming(B.CreatePtrAdd(At, B.getInt64(1)), Loop);
  IsOpen->addIncoming(B.CreateXor(IsOpen, B.CreateOr(Closes, Is('%'))), Loop);
  Count->addIncoming(Total, Loop);
  Strings->addIncoming(AllStrings, Loop);
  B.CreateCondBr(Is(0), After, Loop);
  B.SetInsertPoint(Call);
  return {Total, AllStrings};
}

/// Adds the arguments of \p Call, and gives the size of the record, or null.
/// The driver reads one argument for each conversion. So those beyond are left
/// out, and one that a known format lacks is zero.
static Value *addArguments(Record &Data, CallInst &Call) {
  IRBuilderBase &B = Data.B;
  Value *Format = Call.getArgOperand(0);
  if (StringRef Text; getConstantStringInfo(Format, Text) ||
                      isa<ConstantPointerNull>(Format) ||
                      Call.arg_size() == 1) {
    for (auto [Index, Letter] : enumerate(getConversions(Text)))
      if (!Data.addArgument(Index + 1 < Call.arg_size()
                                ? Call.getArgOperand(Index + 1)
                                : B.getInt32(0),
                            B.getInt1(Letter == 's')))
        return nullptr;
    return B.getInt32(Data.Bytes);
  }

  ++NumScanned;
  auto [Count, Strings] = scanFormat(B, Format);
  Value *Bytes = B.getInt32(Data.Bytes);
  for (auto [Index, Arg] : enumerate(drop_begin(Call.args()))) {
    Value *IsString = B.getFalse();
    if (Arg->getType() == Format->getType())
      IsString = Index < 64 ? B.CreateTrunc(B.CreateLShr(Strings, Index),
                                            B.getInt1Ty())
                            : B.getTrue();
    if (!Data.addArgument(Arg, IsString))
      return nullptr;
    Bytes = B.CreateSelect(B.CreateICmpUGT(Count, B.getInt64(Index)),
                           B.getInt32(Data.Bytes), Bytes);
  }
  return Bytes;
}

static Value *getBuffer(IRBuilderBase &B, ArgKind Kind) {
  return B.CreateIntToPtr(createIntrinsic(B, G_GEN_ARGUMENT, B.getInt64Ty(),
                                          {B.getInt32(unsigned(Kind)),
                                           B.getInt32(0), B.getInt32(0)}),
                          B.getPtrTy(AddressSpace::Global));
}

/// Adds the first \p Bytes of \p Data to a buffer, and gives whether they fit.
/// \p End points to the offset of the buffer's end.
static Value *append(const Record &Data, Value *Bytes, Value *Buffer,
                     Value *End, unsigned Capacity) {
  IRBuilderBase &B = Data.B;
  Instruction *After = &*B.GetInsertPoint();
  Value *Offset = B.CreateAtomicRMW(
      AtomicRMWInst::Add, End, Bytes, Align(4), AtomicOrdering::Monotonic,
      getSyncScope(B.getContext(), Scope::Device));
  Value *Start = B.CreatePtrAdd(Buffer, B.CreateZExt(Offset, B.getInt64Ty()));
  Value *Fits =
      B.CreateICmpULE(Offset, B.CreateSub(B.getInt32(Capacity), Bytes));

  Instruction *Write = nullptr, *Overflow = nullptr;
  SplitBlockAndInsertIfThenElse(Fits, After, &Write, &Overflow);
  for (auto [Position, Field] : Data.Fields) {
    B.SetInsertPoint(Write);
    if (!isa<Constant>(Bytes))
      B.SetInsertPoint(SplitBlockAndInsertIfThen(
          B.CreateICmpUGT(Bytes, B.getInt32(Position)), Write, false));
    B.CreateAlignedStore(
        Field, B.CreateConstGEP1_32(B.getInt8Ty(), Start, Position), Align(4));
  }
  // The first record that does not fit leaves a mark at which the driver stops.
  B.SetInsertPoint(Overflow);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      B.CreateICmpULE(Offset, B.getInt32(Capacity - 8)), Overflow, false));
  B.CreateAlignedStore(B.getInt64(0xFFFFFFFF), Start, Align(4));
  B.SetInsertPoint(After);
  return Fits;
}

static Value *writeRecord(CallInst &Call) {
  if (Call.arg_empty() || !Call.getArgOperand(0)->getType()->isPointerTy())
    return nullptr;
  IRBuilder<> B(&Call);
  Record Data{B};
  Value *Format = getHostString(B, Call.getArgOperand(0));
  if (!Format)
    return nullptr;
  Data.add(B.CreatePtrToInt(Format, B.getInt64Ty()));
  Value *Bytes = addArguments(Data, Call);
  if (!Bytes)
    return nullptr;
  Value *Buffer = getBuffer(B, ArgKind::PrintfBuffer);
  Value *Fits = append(Data, Bytes, Buffer, Buffer, BufferBytes);
  return B.CreateSExt(B.CreateNot(Fits), B.getInt32Ty());
}

/// The message is that of Intel's compiler. Kernels have many assertions, so
/// what is constant goes into the format, which keeps the record short.
static Record describe(IRBuilderBase &B, const FailedAssertion &Failure) {
  std::string Format;
  SmallVector<std::pair<Value *, bool>, 10> Arguments;
  auto AddString = [&](Value *V, StringRef Following) {
    StringRef Text;
    if (!getConstantStringInfo(V, Text) ||
        Text.find_first_of("%\\") != StringRef::npos) {
      Text = getHostString(B, V) ? "%s" : "?";
      if (Text == "%s")
        Arguments.emplace_back(V, true);
    }
    Format += (Text + Following).str();
  };
  auto AddNumber = [&](Value *V, StringRef Following) {
    if (auto *Known = dyn_cast<ConstantInt>(V)) {
      Format += std::to_string(Known->getLimitedValue());
    } else {
      Format += "%lu";
      Arguments.emplace_back(B.CreateZExtOrTrunc(V, B.getInt64Ty()), false);
    }
    Format += Following;
  };
  AddString(Failure.File, ":");
  AddNumber(Failure.Line, ": ");
  AddString(Failure.Function, ": global id: [");
  static constexpr const char *Separators[] = {",", ",", "], local id: [",
                                               ",", ",", "] Assertion `"};
  for (auto [ID, Following] : zip_equal(Failure.IDs, Separators))
    AddNumber(ID, Following);
  AddString(Failure.Condition, "` failed.\n");

  Record Data{B};
  Data.add(B.CreatePtrToInt(createHostText(B, Format), B.getInt64Ty()));
  for (auto [V, IsString] : Arguments)
    Data.addArgument(V, B.getInt1(IsString));
  return Data;
}

// The buffer starts with its size, a flag and the offset of its end. The thread
// may not survive the exception, so a fence first brings those to the host.
void Gen::createAssertionFailure(IRBuilderBase &B,
                                 const FailedAssertion &Failure) {
  constexpr unsigned Capacity = 64 << 10;
  Instruction *After = &*B.GetInsertPoint();
  Value *Buffer = getBuffer(B, ArgKind::AssertBuffer);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(B.CreateIsNotNull(Buffer), After,
                                             /*Unreachable=*/false));
  Record Data = describe(B, Failure);
  append(Data, B.getInt32(Data.Bytes), Buffer,
         B.CreateConstGEP1_32(B.getInt32Ty(), Buffer, 2), Capacity);
  createAtomicStore(B, B.CreateConstGEP1_32(B.getInt32Ty(), Buffer, 1),
                    B.getInt32(1), {});
  createFence(B, FenceGlobal, Scope::System, AtomicOrdering::Release);
  B.SetInsertPoint(After);
  createIntrinsic(B, G_GEN_TRAP, B.getVoidTy(), {});
}

Value *Gen::lowerPrintf(CallInst &Call) {
  // Inlining may yet tell where another pointer leads.
  bool IsKnown = all_of(Call.args(), [](Value *Arg) {
    return !Arg->getType()->isPointerTy() || isa<Constant>(Arg);
  });
  return IsKnown ? writeRecord(Call) : nullptr;
}

PreservedAnalyses LowerPrintfPass::run(Module &M, ModuleAnalysisManager &) {
  Function *Printf = M.getFunction("printf");
  if (!Printf || !Printf->isDeclaration())
    return PreservedAnalyses::all();
  for (Use &U : make_early_inc_range(Printf->uses())) {
    auto *Call = dyn_cast<CallInst>(U.getUser());
    if (!Call || !Call->isCallee(&U) ||
        !(Call->use_empty() || Call->getType()->isIntegerTy(32)))
      continue;
    if (Value *Result = writeRecord(*Call)) {
      if (!Call->use_empty())
        Call->replaceAllUsesWith(Result);
      Call->eraseFromParent();
    }
  }
  if (Printf->use_empty())
    Printf->eraseFromParent();
  return PreservedAnalyses::none();
}
