// Mends the IR that the translator makes of some valid modules.

#ifndef GEN_COMPILER_SPIRV_REPAIRS_H
#define GEN_COMPILER_SPIRV_REPAIRS_H

namespace llvm {
class Module;

namespace Gen {

void repairTranslation(Module &M);

} // namespace Gen
} // namespace llvm

#endif
