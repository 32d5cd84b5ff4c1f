// The target's entry in LLVM's registry, and the functions that fill it in.

#ifndef GEN_MC_GENTARGETINFO_H
#define GEN_MC_GENTARGETINFO_H

#include "llvm/Support/Compiler.h"

namespace llvm {
class Target;
Target &getTheGenTarget();
} // namespace llvm

// Inside LLVM, TargetSelect.h calls these.
extern "C" {
LLVM_EXTERNAL_VISIBILITY void LLVMInitializeGenTargetInfo();
LLVM_EXTERNAL_VISIBILITY void LLVMInitializeGenTargetMC();
LLVM_EXTERNAL_VISIBILITY void LLVMInitializeGenTarget();
LLVM_EXTERNAL_VISIBILITY void LLVMInitializeGenAsmPrinter();
LLVM_EXTERNAL_VISIBILITY void LLVMInitializeGenAsmParser();
LLVM_EXTERNAL_VISIBILITY void LLVMInitializeGenDisassembler();
}

#endif
