// A zebin loaded on a device: its data in device memory, its code linked.

#ifndef GEN_SIM_DRIVER_MODULE_H
#define GEN_SIM_DRIVER_MODULE_H

#include "Allocation.h"
#include "Zebin.h"
#include "sim/Simulator.h"

namespace gensim {

class Module {
public:
  /// Returns null and sets \p Error if the binary is not for \p Dev.
  static std::unique_ptr<Module> load(Zebin Binary, const Device &Dev,
                                      AddressSpace &Memory, std::string &Error);

  const Device &getDevice() const { return Dev; }
  AddressSpace &getMemory() const { return Memory; }
  const std::vector<KernelInfo> &getKernels() const { return Binary.Kernels; }
  const KernelInfo *findKernel(std::string_view Name) const;
  /// Whether the options that the binary records allow such groups.
  bool allowsNonUniformGroups() const;

  /// Returns an empty surface if the program has no such data.
  Surface getData(SegmentKind Kind) const;
  /// Finds a variable by the name that hosts know it by, or else by its symbol.
  std::optional<Mapping> findVariable(const std::string &Name) const;
  /// The code of one of getKernels(), after the functions that all share. The
  /// first call warns if not every driver would run the kernel.
  Code &getCode(const KernelInfo &Kernel);
  uint32_t getKernelOffset() const;
  /// Returns the fault as text, after its source line if the binary has one.
  std::string describe(const KernelInfo &Kernel, const Fault &Error) const;

private:
  Module(Zebin Binary, const Device &Dev, AddressSpace &Memory)
      : Binary(std::move(Binary)), Dev(Dev), Memory(Memory) {}
  uint64_t getAddress(SegmentKind Kind) const;
  void link(const Segment &From, uint8_t *To) const;

  Zebin Binary;
  const Device &Dev;
  AddressSpace &Memory;
  std::map<SegmentKind, std::unique_ptr<Allocation>> Data;
  std::map<const KernelInfo *, std::unique_ptr<Code>> Linked;
};

} // namespace gensim

#endif // GEN_SIM_DRIVER_MODULE_H
