// The resources that a shader uses, their registers, and the kernel arguments
// through which a host binds them.

#ifndef GEN_FRONTEND_HLSL_BINDINGS_H
#define GEN_FRONTEND_HLSL_BINDINGS_H

#include "Base/ShaderBinding.h"
#include "IR/Resources/Shader.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include <list>

namespace llvm {
class CallInst;

namespace Gen {

/// A resource, or an array of them.
struct Resource {
  std::string Name;
  ResourceType Type;
  /// The call that first named it.
  const CallInst *Origin;
  unsigned Space;
  /// Until a register is assigned, the position among implicit bindings.
  unsigned Register;
  unsigned Count;
  bool IsImplicit;
  bool IsUnbounded;
  /// A handle is lowered to FirstNumber plus its index in the array. One more
  /// number, FirstNumber + Count, stands for every index out of range.
  unsigned FirstNumber = 0;
};

using ResourceSet = SmallSetVector<const Resource *, 2>;

/// The type as which one access treats any of \p Resources, which are alike.
ResourceType getCommonType(const ResourceSet &Resources);

class Bindings {
  std::list<Resource> Resources;
  DenseMap<const CallInst *, Resource *> ByCall;
  bool IsVulkan;

  void add(const CallInst &Call);
  void assignRegisters();
  void assignVulkanBindings(const Module &M);

public:
  /// Reports an error if a binding is malformed or has no room.
  explicit Bindings(const Module &M);

  /// The resource whose handle \p Call creates.
  const Resource &get(const CallInst &Call) const { return *ByCall.at(&Call); }

  /// In the order of the kernel arguments.
  const std::list<Resource> &resources() const { return Resources; }

  /// The number after those of all handles.
  unsigned getEndNumber() const;

  /// What the host is told about element 0 of \p R.
  ShaderBinding describe(const Resource &R) const;
};

/// A kernel, with one argument for each element of its resources, followed by
/// their companions: a buffer's counter, or a sampler's description.
struct ShaderKernel {
  /// Gives the argument of element 0.
  using ArgumentMap = DenseMap<const Resource *, Argument *>;

  Function *F;
  ArgumentMap Data, Companions;

  /// Moves the body and the name of \p Entry to a new kernel.
  ShaderKernel(Function &Entry, const Bindings &All, const ResourceSet &Used,
               const ResourceSet &Accompanied);
};

} // namespace Gen
} // namespace llvm

#endif
