// Before HLSL 202x, a literal without a suffix has no type of its own: it takes
// that of the operand beside it, and otherwise has 64 bits. So has an
// expression of such literals.

#ifndef GEN_COMPILER_HLSL_LITERALS_H
#define GEN_COMPILER_HLSL_LITERALS_H

#include "Builder.h"

namespace llvm::Gen {

bool isUntyped(const Shader &S, const clang::Expr *E);

/// The type of the components when an operator combines \p Numbers.
clang::QualType getCommonElement(const Shader &S,
                                 ArrayRef<clang::Expr *> Numbers);

} // namespace llvm::Gen

#endif
