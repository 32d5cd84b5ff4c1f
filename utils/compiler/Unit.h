// The steps of a compilation. Each input becomes a unit, which a front end
// gives a module. The back end links the modules and compiles the result.

#ifndef GEN_COMPILER_UNIT_H
#define GEN_COMPILER_UNIT_H

#include "CommandLine.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/IR/Module.h"

namespace llvm::Gen {

struct Device;
class OptionList;

struct Unit {
  /// Holds the options, and the source for diagnostics.
  std::unique_ptr<clang::CompilerInstance> Clang;
  std::unique_ptr<Module> IR;
  /// Where each function is declared, by its name in the module.
  StringMap<clang::SourceLocation> Functions;
};

/// Has Clang's driver turn the arguments into an instance for \p In. Gives null
/// if the driver did all that was asked, as for -###.
CompileStatus createClang(const CompileRequest &Request,
                          const CommandLine &Line, const Input *In,
                          raw_ostream &Log,
                          std::unique_ptr<clang::CompilerInstance> &Clang);

/// Reports an error that has no place in the source.
void reportError(clang::CompilerInstance &Clang, const Twine &Message);

struct SourceSettings {
  StringRef Prefix;
  const Device &Target;
  /// Whether other modules may call what this one defines.
  bool MayBeLinked;
};

/// The front end for OpenCL C and HLSL. Leaves no module after an error, or an
/// action such as -E.
void readSource(Unit &U, const SourceSettings &Settings, LLVMContext &Ctx);

/// The front end for LLVM's bitcode and assembly.
std::unique_ptr<Module> readIR(clang::CompilerInstance &Clang,
                               MemoryBufferRef File, LLVMContext &Ctx);

/// The front end for SPIR-V, which runs a program that is under \p Prefix.
std::unique_ptr<Module> readSPIRV(clang::CompilerInstance &Clang,
                                  MemoryBufferRef File, StringRef Prefix,
                                  const CommandLine &Line, LLVMContext &Ctx);

/// The front end for the containers that DXC writes.
std::unique_ptr<Module> readContainer(clang::CompilerInstance &Clang,
                                      MemoryBufferRef File, LLVMContext &Ctx,
                                      bool OwnsProcess);

/// Whether the instance's action is one that emitOutput performs.
bool makesOutput(const clang::CompilerInstance &Clang);

/// Optimises \p M and writes it in the form that the options ask for.
void emitOutput(clang::CompilerInstance &Clang, Module &M,
                std::unique_ptr<raw_pwrite_stream> OS);

/// Writes bitcode in LLVM's wrapper, which tells a library from an object.
void emitLibrary(const Module &M, raw_ostream &OS);

/// Makes LLVM's diagnostics Clang's, at their place in the units' sources.
void forwardDiagnostics(LLVMContext &Ctx, const std::vector<Unit> &Units);

} // namespace llvm::Gen

#endif
