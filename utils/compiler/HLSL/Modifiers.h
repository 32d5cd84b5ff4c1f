// What the source says of memory in words that Clang lacks or misjudges.

#ifndef GEN_COMPILER_HLSL_MODIFIERS_H
#define GEN_COMPILER_HLSL_MODIFIERS_H

#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm::Gen {

class Shader;

/// The words are gone before the parser starts. Each is noted under the
/// locations of the identifiers beside it, which a declaration remembers.
struct Modifiers {
  using Location = clang::SourceLocation;

  /// What -Zpr and -Zpc say.
  bool IsRowMajorByDefault = false;
  /// Whether each pack_matrix pragma says row_major.
  SmallVector<std::pair<Location, bool>> Pragmas;
  DenseMap<Location, bool> IsRowMajor;
  /// In bytes, from packoffset and from register(c#).
  DenseMap<Location, uint64_t> PackOffsets, Registers;
  /// The first identifier beside each globallycoherent.
  DenseSet<Location> Coherent;
};

/// The order of the matrices in a declarator that is written as \p Type
/// \p Name.
bool isRowMajor(Shader &S, clang::TypeLoc Type,
                clang::SourceLocation Name = {});

} // namespace llvm::Gen

#endif
