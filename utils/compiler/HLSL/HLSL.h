// What Gen adds to Clang's reading of HLSL.

#ifndef GEN_COMPILER_HLSL_HLSL_H
#define GEN_COMPILER_HLSL_HLSL_H

#include <memory>
#include <string>

namespace clang {
class ASTConsumer;
class CodeGenerator;
class CompilerInstance;
} // namespace clang

namespace llvm::Gen {

/// Defines the macros that leave out the parts of hlsl.h that the source never
/// names. Reading all of it would take longer than compiling a small shader.
std::string skipUnusedBuiltins(clang::CompilerInstance &Clang);

/// Runs the repairs that must come before the preprocessor is made.
void repairTarget(clang::CompilerInstance &Clang);

/// Runs the table of repairs, and gives \p Next the repaired declarations.
/// \p Generator is the part of \p Next that makes IR, if any does.
std::unique_ptr<clang::ASTConsumer>
createRepairer(clang::CompilerInstance &Clang,
               std::unique_ptr<clang::ASTConsumer> Next,
               clang::CodeGenerator *Generator);

} // namespace llvm::Gen

#endif
