// What Gen adds to Clang's reading of HLSL.

#ifndef GEN_COMPILER_HLSL_H
#define GEN_COMPILER_HLSL_H

#include <string>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace llvm::Gen {

/// Defines the macros that leave out the parts of hlsl.h that the source never
/// names. Reading all of it would take longer than compiling a small shader.
std::string skipUnusedBuiltins(clang::CompilerInstance &Clang);

} // namespace llvm::Gen

#endif
