// Finds a shader's resources, assigns the registers that the source leaves
// open as Clang's own targets do, and builds the kernel's signature.

#include "Frontend/HLSL/Bindings.h"
#include "Base/Diagnostics.h"
#include "Base/Intrinsics.h"
#include "Base/Options.h"
#include "IR/Resources/ShaderResources.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Frontend/HLSL/HLSLBinding.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include <map>
#include <set>

using namespace llvm;
using namespace llvm::Gen;

/// A binding table index has eight bits. Promotion knows the exact limit.
static constexpr unsigned MaxArraySize = 256;

static dxil::ResourceClass getClass(const Resource &R) {
  if (R.Type.Kind == ResourceType::Constant)
    return dxil::ResourceClass::CBuffer;
  if (R.Type.Kind == ResourceType::Sampler)
    return dxil::ResourceClass::Sampler;
  return R.Type.IsWritable ? dxil::ResourceClass::UAV
                           : dxil::ResourceClass::SRV;
}

static char getRegisterClass(const Resource &R) {
  return "tubs"[unsigned(getClass(R))];
}

static std::optional<unsigned> getConstantArg(const CallInst &Call,
                                              unsigned N) {
  if (auto *Value = dyn_cast<ConstantInt>(Call.getArgOperand(N)))
    return Value->getZExtValue();
  return std::nullopt;
}

void Bindings::add(const CallInst &Call) {
  auto Type = ResourceType::get(Call.getType());
  if (!Type)
    return reportError(Call, "only buffers, samplers and textures of one "
                             "sample are supported as resources");
  bool IsImplicit = getShaderIntrinsic(&Call) ==
                    Intrinsic::dx_resource_handlefromimplicitbinding;
  auto Space = getConstantArg(Call, IsImplicit ? 1 : 0);
  auto Register = getConstantArg(Call, IsImplicit ? 0 : 1);
  auto Size = getConstantArg(Call, 2);
  if (!Space || !Register || !Size)
    return reportError(Call, "a resource's binding must be constant");

  StringRef Name;
  if (!getConstantStringInfo(Call.getArgOperand(4), Name) || Name.empty())
    Name = "resource";
  Type->IsCoherent = Type->IsWritable && isCoherent(*Call.getModule(), Name);
  bool IsUnbounded = int(*Size) <= 0;
  unsigned Count =
      IsUnbounded ? getOptions(*Call.getFunction()).UnboundedArraySize : *Size;
  if (!Count || Count > MaxArraySize)
    return reportError(Call, "array '" + Name + "' has " + Twine(Count) +
                                 " resources, which the binding table cannot "
                                 "hold");
  if (auto Index = getConstantArg(Call, 3); IsUnbounded && Index >= Count)
    return reportError(Call, "index " + Twine(*Index) + " is past the " +
                                 Twine(Count) + " elements of '" + Name +
                                 "'; raise -gen-unbounded-array-size");

  auto Found = find_if(Resources, [&](const Resource &R) {
    return R.Origin->getType() == Call.getType() && R.Name == Name &&
           R.IsImplicit == IsImplicit && R.Space == *Space &&
           R.Register == *Register && R.Count == Count;
  });
  if (Found == Resources.end())
    Found =
        Resources.insert(Found, {Name.str(), *Type, &Call, *Space, *Register,
                                 Count, IsImplicit, IsUnbounded});
  ByCall[&Call] = &*Found;
}

/// Each implicit binding takes the lowest run of registers that is long enough.
void Bindings::assignRegisters() {
  hlsl::BindingInfoBuilder Explicit;
  for (const Resource &R : Resources)
    if (!R.IsImplicit)
      Explicit.trackBinding(
          getClass(R), R.Space, R.Register,
          R.IsUnbounded ? UINT32_MAX : SaturatingAdd(R.Register, R.Count - 1),
          &R);
  hlsl::BindingInfo Free = Explicit.calculateBindingInfo(
      [](const hlsl::BindingInfoBuilder &All, const hlsl::Binding &Later) {
        const auto *R = static_cast<const Resource *>(Later.Cookie);
        const auto *Other =
            static_cast<const Resource *>(All.findOverlapping(Later).Cookie);
        reportError(*R->Origin, "the registers of '" + R->Name +
                                    "' overlap those of '" + Other->Name + "'");
      });

  for (Resource &R : Resources) {
    std::optional<uint32_t> Start = R.Register;
    if (R.IsImplicit)
      Start = Free.findAvailableBinding(getClass(R), R.Space,
                                        R.IsUnbounded ? -1 : int(R.Count));
    if (!Start || *Start > UINT32_MAX - (R.Count - 1))
      return reportError(*R.Origin, "space " + Twine(R.Space) +
                                        " has no register left for '" + R.Name +
                                        "'");
    R.Register = *Start;
  }
}

/// In Vulkan an array takes one binding, and so does its counter.
void Bindings::assignVulkanBindings(const Module &M) {
  std::set<std::pair<unsigned, unsigned>> Taken;
  // By position, the set of each implicit binding, and its resource if any.
  std::map<unsigned, std::pair<unsigned, SmallVector<Resource *, 1>>> Open;
  for (Resource &R : Resources) {
    if (!R.IsImplicit) {
      Taken.insert({R.Space, R.Register});
      continue;
    }
    Open[R.Register].first = R.Space;
    Open[R.Register].second.push_back(&R);
  }
  for (const Function &F : M)
    for (const Instruction &I : instructions(F)) {
      if (!isCounterBindingCall(&I))
        continue;
      unsigned First = getConstantArg(cast<CallInst>(I), 1).value_or(0);
      unsigned Second = getConstantArg(cast<CallInst>(I), 2).value_or(0);
      if (getShaderIntrinsic(&I) ==
          Intrinsic::spv_resource_counterhandlefromimplicitbinding)
        Open[First].first = Second;
      else
        Taken.insert({First, Second});
    }

  for (auto &[Set, Owners] : make_second_range(Open)) {
    unsigned Binding = 0;
    while (!Taken.insert({Set, Binding}).second)
      ++Binding;
    for (Resource *R : Owners)
      R->Register = Binding;
  }
}

Bindings::Bindings(const Module &M) : IsVulkan(M.getTargetTriple().isSPIRV()) {
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (isBindingCall(&I) && !hasErrors(M))
        add(cast<CallInst>(I));

  Resources.sort([](const Resource &A, const Resource &B) {
    return std::tie(A.IsImplicit, A.Register) <
           std::tie(B.IsImplicit, B.Register);
  });
  if (IsVulkan)
    assignVulkanBindings(M);
  else
    assignRegisters();

  auto GetOrder = [&](const Resource &R) {
    return std::tuple(R.Space, IsVulkan ? 0 : getRegisterClass(R), R.Register,
                      getRegisterClass(R));
  };
  Resources.sort([&](const Resource &A, const Resource &B) {
    return GetOrder(A) < GetOrder(B);
  });
  unsigned Number = 0;
  for (Resource &R : Resources) {
    R.FirstNumber = Number;
    Number += R.Count + 1;
  }
}

ResourceType Gen::getCommonType(const ResourceSet &Resources) {
  ResourceType Common = Resources.front()->Type;
  for (const Resource *R : Resources)
    Common.IsCoherent |= R->Type.IsCoherent;
  return Common;
}

unsigned Bindings::getEndNumber() const {
  if (Resources.empty())
    return 0;
  return Resources.back().FirstNumber + Resources.back().Count + 1;
}

ShaderBinding Bindings::describe(const Resource &R) const {
  ShaderBinding Binding;
  Binding.Kind = R.Type.getName();
  Binding.Class = IsVulkan ? 0 : getRegisterClass(R);
  Binding.Number = R.Register;
  Binding.Space = R.Space;
  Binding.Count = R.IsUnbounded ? 0 : R.Count;
  return Binding;
}

static Type *getArgumentType(LLVMContext &Ctx, const ResourceType &R,
                             bool IsCompanion) {
  if (R.Kind == ResourceType::Sampler && IsCompanion)
    return FixedVectorType::get(Type::getInt32Ty(Ctx),
                                sizeof(SamplerDescription) / sizeof(uint32_t));
  if (R.Kind == ResourceType::Sampler)
    return TargetExtType::get(Ctx, "spirv.Sampler");
  if (R.isMemory() || IsCompanion)
    return PointerType::get(Ctx, AddressSpace::Global);
  ImageType Image = R.getImageType();
  return TargetExtType::get(
      Ctx, "spirv.Image", Type::getVoidTy(Ctx),
      {Image.Dim, 0, Image.IsArray, 0, 0, 0, Image.Access});
}

ShaderKernel::ShaderKernel(Function &Entry, const Bindings &All,
                           const ResourceSet &Used,
                           const ResourceSet &Accompanied) {
  struct Parameter {
    const Resource *Owner;
    unsigned Element;
    bool IsCompanion;
  };
  LLVMContext &Ctx = Entry.getContext();
  SmallVector<Parameter> Parameters;
  SmallVector<Type *> Types;
  for (bool IsCompanion : {false, true})
    for (const Resource &R : All.resources()) {
      if (!(IsCompanion ? Accompanied : Used).contains(&R))
        continue;
      for (unsigned Element = 0; Element != R.Count; ++Element)
        Parameters.push_back({&R, Element, IsCompanion});
      Types.append(R.Count, getArgumentType(Ctx, R.Type, IsCompanion));
    }

  F = Function::Create(FunctionType::get(Type::getVoidTy(Ctx), Types, false),
                       GlobalValue::ExternalLinkage, "", Entry.getParent());
  F->takeName(&Entry);
  F->setCallingConv(CallingConv::SPIR_KERNEL);
  F->addFnAttrs(AttrBuilder(Ctx, Entry.getAttributes().getFnAttrs()));
  // What was inferred about memory holds no longer once there are arguments.
  F->removeFnAttr(Attribute::Memory);
  F->removeFnAttr(Attribute::NoSync);
  F->copyMetadata(&Entry, 0);
  Entry.clearMetadata();
  F->splice(F->begin(), &Entry);

  SmallVector<Metadata *> Names, TypeNames, Spaces, Accesses, Qualifiers;
  for (auto [P, Arg] : zip(Parameters, F->args())) {
    const Resource &R = *P.Owner;
    if (!P.Element)
      (P.IsCompanion ? Companions : Data)[&R] = &Arg;
    ShaderBinding Binding = All.describe(R);
    Binding.Element = P.Element;
    bool IsSampler = R.Type.Kind == ResourceType::Sampler;
    if (P.IsCompanion)
      Binding.Kind = IsSampler ? ShaderBinding::DescriptionKind
                               : ShaderBinding::CounterKind;
    std::string Name = Binding.getArgumentName(R.Name);
    Arg.setName(Name);

    StringRef Access = "none", Qualifier;
    if (Arg.getType()->isPointerTy()) {
      Arg.addAttr(Attribute::get(Ctx, SurfaceAttr));
      if (!R.Type.IsWritable) {
        Arg.addAttr(Attribute::ReadOnly);
        Qualifier = "const";
      }
    } else if (!IsSampler) {
      Access = R.Type.IsWritable ? "read_write" : "read_only";
      if (R.Type.isCube())
        Arg.addAttr(Attribute::get(Ctx, CubeAttr));
    }
    Names.push_back(MDString::get(Ctx, Name));
    TypeNames.push_back(MDString::get(Ctx, Binding.getTypeName()));
    Spaces.push_back(ConstantAsMetadata::get(ConstantInt::get(
        Type::getInt32Ty(Ctx),
        IsSampler ? AddressSpace::Private : AddressSpace::Global)));
    Accesses.push_back(MDString::get(Ctx, Access));
    Qualifiers.push_back(MDString::get(Ctx, Qualifier));
  }
  F->setMetadata("kernel_arg_name", MDNode::get(Ctx, Names));
  F->setMetadata("kernel_arg_type", MDNode::get(Ctx, TypeNames));
  F->setMetadata("kernel_arg_base_type", MDNode::get(Ctx, TypeNames));
  F->setMetadata("kernel_arg_addr_space", MDNode::get(Ctx, Spaces));
  F->setMetadata("kernel_arg_access_qual", MDNode::get(Ctx, Accesses));
  F->setMetadata("kernel_arg_type_qual", MDNode::get(Ctx, Qualifiers));
}
