// The last step of code generation.

#ifndef GEN_EMIT_GENASMPRINTER_H
#define GEN_EMIT_GENASMPRINTER_H

namespace llvm {
class MachineFunction;

namespace Gen {
struct KernelInfo;

/// What .ze_info says about a kernel whose second entry is at \p SecondEntry.
KernelInfo describeKernel(const MachineFunction &MF, unsigned SecondEntry);

} // namespace Gen
} // namespace llvm

#endif
