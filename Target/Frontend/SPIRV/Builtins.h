// The tables that say which operation each __spirv_* function is. A row's name
// is the instruction's, and a call's suffix is whatever follows that, such as
// "_Rint_sat". OpenCL.std is OpenCL C's library, so many rows lead there.

#ifndef GEN_FRONTEND_SPIRV_BUILTINS_H
#define GEN_FRONTEND_SPIRV_BUILTINS_H

#include "Frontend/OpenCL/Builtins.h"

namespace llvm::Gen::SPIRV {

ArrayRef<Builtin> getArithmeticBuiltins();
ArrayRef<Builtin> getBlockBuiltins();
ArrayRef<Builtin> getGroupBuiltins();
ArrayRef<Builtin> getImageBuiltins();
ArrayRef<Builtin> getLaunchBuiltins();
ArrayRef<Builtin> getMemoryBuiltins();

/// What DPC++ and Triton call when an assertion fails.
constexpr StringLiteral AssertionName = "__devicelib_assert_fail";

/// The name of a function or variable without its mangling, and without
/// "__spirv_". Empty for the names that no table could have.
StringRef getBuiltinName(const Value &V);

/// Replaces the loads from a built-in variable by calls of its function.
void replaceByCalls(GlobalVariable &Variable);

/// OpenCL C's built-in \p Name on the arguments from \p First on.
Value *lowerAs(BuiltinCall &C, const Twine &Name, unsigned First = 0,
               bool IsSigned = true);

/// Converts a scalar or vector to the call's result type, which has its bits or
/// is an integer of another width. Passes on null.
Value *fitResult(BuiltinCall &C, Value *V);

/// Nothing unless \p V is a constant integer.
inline std::optional<uint64_t> getLiteral(const Value *V) {
  auto *Known = dyn_cast_or_null<ConstantInt>(V);
  return Known ? std::optional(Known->getLimitedValue()) : std::nullopt;
}

enum ScopeID { CrossDevice, WholeDevice, Workgroup, Subgroup, Invocation };

} // namespace llvm::Gen::SPIRV

#endif
