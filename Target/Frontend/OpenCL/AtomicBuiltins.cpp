// The atomic functions of OpenCL 1.x and of C11.

#include "Frontend/OpenCL/Builtins.h"
#include "IR/Ops/Atomics.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace llvm::Gen;

static std::optional<AtomicRMWInst::BinOp> getOperation(BuiltinCall &C,
                                                        StringRef Name) {
  using RMW = AtomicRMWInst;
  StringSwitch<std::optional<RMW::BinOp>> Switch(Name);
  Switch.Cases({"xchg", "exchange"}, RMW::Xchg);
  if (C.isFloat(1))
    return Switch.Case("add", RMW::FAdd)
        .Case("sub", RMW::FSub)
        .Case("min", RMW::FMin)
        .Case("max", RMW::FMax)
        .Default(std::nullopt);
  return Switch.Cases({"add", "inc"}, RMW::Add)
      .Cases({"sub", "dec"}, RMW::Sub)
      .Case("min", C.isSigned() ? RMW::Min : RMW::UMin)
      .Case("max", C.isSigned() ? RMW::Max : RMW::UMax)
      .Case("and", RMW::And)
      .Case("or", RMW::Or)
      .Case("xor", RMW::Xor)
      .Default(std::nullopt);
}

static bool isScalar(llvm::Type *Ty) {
  return Ty->isIntegerTy() || Ty->isFloatingPointTy();
}

static Value *lowerLegacy(BuiltinCall &C) {
  llvm::Type *Ty = C.getResultType();
  if (!isScalar(Ty))
    return nullptr;
  if (C.Args.size() == 1 && Ty->isIntegerTy() &&
      (C.Suffix == "inc" || C.Suffix == "dec"))
    C.Args.push_back(ConstantInt::get(Ty, 1));
  if (C.Args.size() < 2 || C[1]->getType() != Ty)
    return nullptr;

  if (C.Suffix == "cmpxchg" && C.Args.size() == 3 && Ty->isIntegerTy())
    return C.CreateExtractValue(createCompareExchange(C, C[0], C[1], C[2]), 0);
  std::optional<AtomicRMWInst::BinOp> Op = getOperation(C, C.Suffix);
  if (!Op || C.Args.size() != 2)
    return nullptr;
  return createAtomicUpdate(C, *Op, C[0], C[1]);
}

AtomicOrdering Gen::getOrder(BuiltinCall &C, unsigned Index) {
  auto *Known = dyn_cast_or_null<ConstantInt>(C.getOptional(Index));
  if (!Known)
    return AtomicOrdering::SequentiallyConsistent;
  switch (static_cast<AtomicOrderingCABI>(Known->getLimitedValue(5))) {
  case AtomicOrderingCABI::relaxed:
    return AtomicOrdering::Monotonic;
  case AtomicOrderingCABI::acquire:
    return AtomicOrdering::Acquire;
  case AtomicOrderingCABI::release:
    return AtomicOrdering::Release;
  case AtomicOrderingCABI::acq_rel:
    return AtomicOrdering::AcquireRelease;
  default:
    return AtomicOrdering::SequentiallyConsistent;
  }
}

/// The order is argument \p Index, and the scope argument \p ScopeIndex.
static Atomicity getAtomicity(BuiltinCall &C, unsigned Index,
                              unsigned ScopeIndex) {
  Value *Reach = C.getOptional(ScopeIndex);
  return {getOrder(C, Index), Reach ? getScope(Reach) : Scope::Device};
}

/// Any other name is the program's own, and may be defined in another module.
static bool isPlainOrExplicit(StringRef Suffix) {
  return Suffix.empty() || Suffix == "_explicit";
}

static Value *lowerLoad(BuiltinCall &C) {
  if (!isPlainOrExplicit(C.Suffix) || !isScalar(C.getResultType()))
    return nullptr;
  return createAtomicLoad(C, C.getResultType(), C[0], getAtomicity(C, 1, 2));
}

static Value *lowerStore(BuiltinCall &C) {
  if (!isPlainOrExplicit(C.Suffix) || !isScalar(C[1]->getType()))
    return nullptr;
  createAtomicStore(C, C[0], C[1], getAtomicity(C, 2, 3));
  return C.done();
}

static Value *lowerUpdate(BuiltinCall &C, StringRef Name) {
  Name.consume_back("_explicit");
  std::optional<AtomicRMWInst::BinOp> Op = getOperation(C, Name);
  if (!Op || !isScalar(C[1]->getType()))
    return nullptr;
  return createAtomicUpdate(C, *Op, C[0], C[1], getAtomicity(C, 2, 3));
}

static Value *lowerCompareExchange(BuiltinCall &C) {
  if (!(C.Suffix.consume_front("weak") || C.Suffix.consume_front("strong")) ||
      !isPlainOrExplicit(C.Suffix) || !isScalar(C[2]->getType()))
    return nullptr;
  return createCompareExchangeInPlace(C, C[0], C[1], C[2],
                                      getAtomicity(C, 3, 5), getOrder(C, 4));
}

static BuiltinCall &withFlag(BuiltinCall &C, bool Set) {
  C.Args.insert(C.Args.begin() + 1, C.getInt32(Set));
  return C;
}

ArrayRef<Builtin> Gen::getAtomicBuiltins() {
  static constexpr Builtin Table[] = {
      GEN_BUILTIN("atomic_init", "pn", C.CreateStore(C[1], C[0])),
      {"atomic_load*", "p?ss", lowerLoad},
      {"atomic_store*", "pn?ss", lowerStore},
      GEN_BUILTIN("atomic_exchange*", "pn?ss",
                  isPlainOrExplicit(C.Suffix) ? lowerUpdate(C, "exchange")
                                              : nullptr),
      GEN_BUILTIN("atomic_fetch_*", "pn?ss", lowerUpdate(C, C.Suffix)),
      {"atomic_compare_exchange_*", "ppn?sss", lowerCompareExchange},
      GEN_BUILTIN(
          "atomic_flag_test_and_set*", "p?ss",
          isPlainOrExplicit(C.Suffix)
              ? C.CreateIsNotNull(lowerUpdate(withFlag(C, true), "exchange"))
              : nullptr),
      GEN_BUILTIN("atomic_flag_clear*", "p?ss", lowerStore(withFlag(C, false))),
      {"atomic_*", "p?nn", lowerLegacy},
      {"atom_*", "p?nn", lowerLegacy},
  };
  return Table;
}
