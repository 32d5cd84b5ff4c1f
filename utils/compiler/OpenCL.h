// What Gen adds to Clang's reading of OpenCL C.

#ifndef GEN_COMPILER_OPENCL_H
#define GEN_COMPILER_OPENCL_H

#include <memory>

namespace clang {
class ASTConsumer;
class LangOptions;
} // namespace clang

namespace llvm::Gen {

/// Declares each built-in function when it is called: those of gen-opencl.h,
/// and those of Clang's table.
std::unique_ptr<clang::ASTConsumer>
createBuiltinDeclarer(clang::LangOptions &Options);

} // namespace llvm::Gen

#endif
