// Where the parts of a type lie in a buffer, by DXC's rules, and where Clang
// takes them to lie.

#ifndef GEN_COMPILER_HLSL_LAYOUT_H
#define GEN_COMPILER_HLSL_LAYOUT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Alignment.h"

namespace clang {
class QualType;
class VarDecl;
} // namespace clang

namespace llvm::Gen {

class Shader;

/// A scalar, a struct or an array. A vector is an array of scalars, and a
/// matrix an array of columns, whose scalars are far apart if it is row-major.
struct Layout {
  struct Member {
    const Layout *Type;
    uint64_t Offset, ClangOffset;
  };

  /// Those of a struct that hold data, in order.
  SmallVector<Member, 0> Members;
  const Layout *Element = nullptr;
  uint64_t Count = 0, Stride = 0;
  bool IsVector = false, IsMatrix = false;

  uint64_t Size = 0, ClangSize = 0;
  Align Alignment;
  /// If not zero, the data are just this many first bytes in both layouts.
  uint64_t DenseSize = 0;

  bool isScalar() const { return Size && !Element && Members.empty(); }
  /// The distance between the elements of an array or a structured buffer.
  uint64_t getPaddedSize() const { return alignTo(Size, Alignment); }
};

enum class BufferKind { Constant, Structured, ByteAddress };

/// The layout of a template's argument. It lives as long as \p S.
const Layout &getLayout(Shader &S, clang::QualType T, BufferKind Kind);

uint64_t getSizeOf(Shader &S, clang::QualType T);
/// That of the largest scalar in \p T.
Align getScalarAlignment(Shader &S, clang::QualType T);

/// The variables of a cbuffer, with their offsets.
SmallVector<Layout::Member>
layOutConstants(Shader &S, ArrayRef<clang::VarDecl *> Vars, bool IsGlobals);

} // namespace llvm::Gen

#endif
