// Recognises what Clang emits for HLSL, in its DirectX and its Vulkan form, so
// that the passes need not tell the two apart.

#ifndef GEN_IR_RESOURCES_SHADER_H
#define GEN_IR_RESOURCES_SHADER_H

#include "Base/Resources.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/IntrinsicsDirectX.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "llvm/Support/DXILABI.h"
#include "llvm/TargetParser/Triple.h"
#include <optional>

namespace llvm {
class IRBuilderBase;

namespace Gen {

inline bool isShaderTriple(const Triple &TT) {
  return TT.isDXIL() || TT.isSPIRVLogical();
}

/// gen-dxc names Intel as the vendor of the IR that it has repaired.
inline Triple getRepairedTriple(Triple TT) {
  TT.setVendor(Triple::Intel);
  return TT;
}

std::string getShaderDataLayout(const Triple &TT);

/// Has every access to the resource named \p Name go past the L1 cache.
void markCoherent(Module &M, StringRef Name);
bool isCoherent(const Module &M, StringRef Name);

/// Lanes reconverge as early as they can, which is all that a token can ask.
void dropConvergenceTokens(Function &F);

inline bool isShaderEntry(const Function &F) {
  return !F.isDeclaration() && F.hasFnAttribute("hlsl.shader");
}

/// The llvm.dx.* or llvm.spv.* intrinsic that \p V calls, if any. One that both
/// forms have comes as its llvm.dx.* twin.
Intrinsic::ID getShaderIntrinsic(const Value *V);

/// Whether \p V creates the handle of a resource from its binding.
bool isBindingCall(const Value *V);
/// The same for the handle of a buffer's counter, in the Vulkan form.
bool isCounterBindingCall(const Value *V);

inline bool isElementPointer(const Value *V) {
  return getShaderIntrinsic(V) == Intrinsic::dx_resource_getpointer;
}

Value *createElementPointer(IRBuilderBase &B, Value *Handle, Value *Index,
                            unsigned AddressSpace);

/// What the type of a handle says.
struct ResourceType {
  enum KindType { Constant, Structured, ByteAddress, Typed, Texture, Sampler };
  KindType Kind;
  /// For a cbuffer, the struct that lays it out. For a typed buffer in the
  /// Vulkan form, a vector that is at least as long as the declared one.
  llvm::Type *Element;
  bool IsWritable;
  /// Whether the elements of a typed buffer or a texture are signed integers.
  bool IsSigned = false;
  /// Of a texture.
  dxil::ResourceKind Shape = dxil::ResourceKind::Invalid;
  /// Of a sampler.
  bool Compares = false;
  /// Whether it is globallycoherent, which a handle's type does not say.
  bool IsCoherent = false;

  /// Fails unless \p Ty is the handle of a resource that Gen supports.
  static std::optional<ResourceType> get(llvm::Type *Ty);

  /// Whether it is plain bytes, as opposed to an image or a sampler.
  bool isMemory() const { return Kind < Typed; }
  bool isCube() const {
    return Shape == dxil::ResourceKind::TextureCube ||
           Shape == dxil::ResourceKind::TextureCubeArray;
  }
  /// What the host binds to a typed buffer or a texture.
  ImageType getImageType() const;

  /// The name of the HLSL type, without its template argument.
  std::string getName() const;
};

/// Whether \p Ty is the explicit padding in a cbuffer's layout.
bool isPadding(llvm::Type *Ty);

} // namespace Gen
} // namespace llvm

#endif
