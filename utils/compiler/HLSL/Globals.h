// The global variables that a host provides.

#ifndef GEN_COMPILER_HLSL_GLOBALS_H
#define GEN_COMPILER_HLSL_GLOBALS_H

#include "Layout.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace clang {
class CXXRecordDecl;
class Decl;
class HLSLBufferDecl;
} // namespace clang

namespace llvm::Gen {

struct Globals {
  /// The variables of each cbuffer. To Clang they are plain globals.
  MapVector<clang::HLSLBufferDecl *, SmallVector<clang::VarDecl *, 0>> CBuffers;
  DenseSet<const clang::Decl *> Constants;
  /// The cbuffer named $Globals.
  clang::HLSLBufferDecl *Default = nullptr;
  SmallVector<clang::VarDecl *> Resources;
};

bool isStructuredBuffer(const clang::CXXRecordDecl *Record);

/// Gives each resource in the struct \p Var a global of its own, and makes
/// \p Var a static variable that starts with copies of those. Returns the
/// variable that stands for its other members in their cbuffer.
clang::VarDecl *splitResources(Shader &S, clang::VarDecl &Var);

} // namespace llvm::Gen

#endif
