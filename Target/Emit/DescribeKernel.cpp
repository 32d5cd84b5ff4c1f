// Collects what the driver must know in order to launch a kernel.

#include "Base/Arguments.h"
#include "Base/Intrinsics.h"
#include "Base/Resources.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "Emit/GenAsmPrinter.h"
#include "MC/KernelInfo.h"

using namespace llvm;
using namespace llvm::Gen;

static void setGroupSize(KernelInfo &Kernel, InfoKind Kind, StringRef Key,
                         const Function &F, StringRef Metadata) {
  if (!getKernelMetadata(F, Metadata))
    return;
  InfoRecord::Entry Sizes = {Key.str(), {}};
  for (unsigned Dim = 0; Dim != 3; ++Dim)
    Sizes.Values.push_back(std::to_string(
        std::max<uint64_t>(1, getKernelMetadata(F, Metadata, Dim))));
  Kernel.add(Kind).set(std::move(Sizes));
}

/// The OpenCL C name of a scalar or vector type, or an empty string.
static std::string getTypeName(llvm::Type *Ty, bool Signed) {
  static constexpr const char *Integers[] = {"char", "short", "int", "long"};
  static constexpr const char *Floats[] = {"", "half", "float", "double"};
  unsigned Bits = Ty->getScalarSizeInBits();
  if (!isPowerOf2_32(Bits) || Bits < 8 || Bits > 64)
    return "";
  bool IsFloat = Ty->isFPOrFPVectorTy();
  std::string Name = IsFloat || Signed ? "" : "u";
  Name += (IsFloat ? Floats : Integers)[Log2_32(Bits / 8)];
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
    Name += std::to_string(Vector->getNumElements());
  return Name;
}

static void describeAttributes(KernelInfo &Kernel, const Function &F) {
  // Otherwise the driver may give a thread its work-items along Y first.
  Kernel.add(InfoKind::Attributes)
      .set({"intel_reqd_workgroup_walk_order", {"0", "1", "2"}});
  for (StringRef Key : {"reqd_work_group_size", "work_group_size_hint"})
    setGroupSize(Kernel, InfoKind::Attributes, Key, F, Key);
  if (uint64_t Width = getRequiredSIMDWidth(F))
    Kernel.add(InfoKind::Attributes).set("intel_reqd_sub_group_size", Width);

  const MDNode *Hint = F.getMetadata("vec_type_hint");
  if (!Hint || !Hint->getNumOperands())
    return;
  if (auto *Example = dyn_cast_or_null<ValueAsMetadata>(Hint->getOperand(0))) {
    std::string Name = getTypeName(Example->getType(),
                                   getKernelMetadata(F, "vec_type_hint", 1));
    if (!Name.empty())
      Kernel.add(InfoKind::Attributes).set("vec_type_hint", Name);
  }
}

static StringRef getSpaceName(const Argument &Arg) {
  if (ImageType::get(Arg.getType()))
    return "global";
  if (!isPointerArgument(Arg))
    return "private";
  unsigned Space = Arg.getType()->getPointerAddressSpace();
  return Space == AddressSpace::Local      ? "local"
         : Space == AddressSpace::Constant ? "constant"
                                           : "global";
}

static bool branchesBack(const MachineFunction &MF) {
  SmallPtrSet<const MachineBasicBlock *, 16> Passed;
  for (const MachineBasicBlock &MBB : MF) {
    Passed.insert(&MBB);
    for (const MachineInstr &MI : MBB)
      for (const MachineOperand &MO : MI.operands())
        if (MO.isMBB() && Passed.contains(MO.getMBB()))
          return true;
  }
  return false;
}

static void describeEnvironment(KernelInfo &Kernel, const MachineFunction &MF,
                                unsigned SecondEntry) {
  const GenMachineFunctionInfo &Info = getInfo(MF);
  const Function &F = MF.getFunction();
  uint64_t GlobalPrivateBytes =
      F.getFnAttributeAsParsedInteger(LaneGlobalPrivateBytesAttr);
  InfoRecord &Env = Kernel.add(InfoKind::Environment);
  Env.set("simd_size", Info.SIMDWidth)
      .set("grf_count", Info.GRFCount)
      .set("eu_thread_count", getDevice(MF).getThreadsPerEngine(Info.GRFCount));
  // A kernel without a loop ends soon anyway. Code for Xe-HPC is not made to
  // survive preemption.
  if (!getDevice(MF).has(Feature::Preemption) || !branchesBack(MF))
    Env.set("disable_mid_thread_preemption", "true");
  for (auto [Key, Value] :
       {std::pair<StringRef, uint64_t>{"inline_data_payload_size",
                                       Info.Payload.InlineBytes},
        {"offset_to_skip_per_thread_data_load", SecondEntry},
        {"slm_size", F.getFnAttributeAsParsedInteger(LocalBytesAttr)},
        {"private_size",
         Info.PrivateBytes + GlobalPrivateBytes * Info.SIMDWidth},
        {"spill_size", Info.SpillBytes}})
    if (Value)
      Env.set(Key, Value);

  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB) {
      unsigned Opcode = MI.getOpcode();
      if (Opcode == DPAS)
        Env.set("has_dpas", "true");
      else if (Opcode == SYNC &&
               SyncFunction(getControl(MI).Function) == SyncFunction::Barrier)
        Env.set("barrier_count", 1);
      else if (Opcode == SEND && SFID(getControl(MI).Function) == SFID::Sampler)
        Env.set("has_sample", "true");
    }
  setGroupSize(Kernel, InfoKind::Environment, "required_work_group_size", F,
               "reqd_work_group_size");

  if (unsigned Dimensions = Info.Payload.NumLocalIDs)
    Kernel.add(InfoKind::ThreadArgument)
        .set("arg_type", "local_id")
        .set("offset", uint64_t(0))
        .set("size", Dimensions * getDevice(MF).GRFBytes);
  if (unsigned Bytes = Info.PrivateBytes + Info.SpillBytes)
    Kernel.add(InfoKind::ThreadMemory)
        .set("type", "scratch")
        .set("usage", "single_space")
        .set("size", Bytes);
  if (GlobalPrivateBytes)
    Kernel.add(InfoKind::ThreadMemory)
        .set("type", "global")
        .set("usage", "private_space")
        .set("size", GlobalPrivateBytes)
        .set("is_simt_thread", "true");
}

static void describeIndirectAccesses(KernelInfo &Kernel, const Function &F) {
  uint64_t Loads = F.getFnAttributeAsParsedInteger(IndirectLoadsAttr);
  uint64_t Stores = F.getFnAttributeAsParsedInteger(IndirectStoresAttr);
  uint64_t Atomics = F.getFnAttributeAsParsedInteger(IndirectAtomicsAttr);
  if (!Loads && !Stores && !Atomics)
    return;
  Kernel.add(InfoKind::Environment)
      .set("indirect_stateless_count", Loads + Stores + Atomics);
  Kernel.add(InfoKind::Properties)
      .set("has_non_kernel_arg_load", Loads != 0)
      .set("has_non_kernel_arg_store", Stores != 0)
      .set("has_non_kernel_arg_atomic", Atomics != 0);
}

static StringRef getImplicitName(ArgKind Kind) {
  switch (Kind) {
  case ArgKind::Explicit:
    break;
  case ArgKind::GlobalIdOffset:
    return "global_id_offset";
  case ArgKind::LocalSize:
    return "local_size";
  case ArgKind::EnqueuedLocalSize:
    return "enqueued_local_size";
  case ArgKind::GlobalSize:
    return "global_size";
  case ArgKind::GroupCount:
    return "group_count";
  case ArgKind::WorkDimensions:
    return "work_dimensions";
  case ArgKind::PrintfBuffer:
    return "printf_buffer";
  case ArgKind::AssertBuffer:
    return "assert_buffer";
  case ArgKind::PrivateBase:
    return "private_base_stateless";
  case ArgKind::BufferOffset:
    return "buffer_offset";
  case ArgKind::BufferSize:
    return "buffer_size";
  case ArgKind::ImageWidth:
    return "image_width";
  case ArgKind::ImageHeight:
    return "image_height";
  case ArgKind::ImageDepth:
    return "image_depth";
  case ArgKind::ImageArraySize:
    return "image_array_size";
  case ArgKind::ImageChannelOrder:
    return "image_channel_order";
  case ArgKind::ImageChannelType:
    return "image_channel_data_type";
  case ArgKind::ImageMipLevels:
    return "image_num_mip_levels";
  case ArgKind::SamplerAddress:
    return "sampler_address";
  case ArgKind::SamplerNormalized:
    return "sampler_normalized";
  case ArgKind::SamplerSnap:
    return "sampler_snap_wa";
  }
  llvm_unreachable("not an implicit argument");
}

/// An argument that only a table holds has no \p Place.
static InfoRecord &addArgument(KernelInfo &Kernel, StringRef Kind,
                               const PayloadArgument *Place) {
  return Kernel.add(InfoKind::Argument)
      .set("arg_type", Kind)
      .set("offset", Place ? Place->Offset : 0)
      .set("size", Place ? Place->Size : 0);
}

static InfoRecord &addPointer(KernelInfo &Kernel, const Argument &Arg,
                              const PayloadArgument *Place, StringRef Mode,
                              StringRef Space, StringRef Access) {
  return addArgument(Kernel, "arg_bypointer", Place)
      .set("arg_index", Arg.getArgNo())
      .set("addrmode", Mode)
      .set("addrspace", Space)
      .set("access_type", Access);
}

static std::string getImageTypeName(const ImageType &Image) {
  if (Image.Dim == ImageType::Buffer)
    return "image_buffer";
  return "image_" + std::to_string(Image.getNumDimensions()) + "d" +
         (Image.IsArray ? "_array" : "") + (Image.IsDepth ? "_depth" : "");
}

static void describeArgument(KernelInfo &Kernel, const Argument &Arg,
                             const PayloadArgument *Place) {
  std::optional<unsigned> Slot = getSlot(Arg);
  if (isSampler(Arg.getType())) {
    addPointer(Kernel, Arg, nullptr, "stateful", "sampler", "readwrite")
        .set("sampler_index", Slot.value_or(0))
        .set("sampler_type", "texture");
    return;
  }

  StringRef Space = getSpaceName(Arg);
  if (std::optional<ImageType> Image = ImageType::get(Arg.getType())) {
    static constexpr const char *Modes[] = {"readonly", "writeonly",
                                            "readwrite"};
    addPointer(Kernel, Arg, nullptr, "stateful", "image", Modes[Image->Access])
        .set("image_type", getImageTypeName(*Image));
  } else if (!isPointerArgument(Arg)) {
    InfoRecord &Record = addArgument(Kernel, "arg_byvalue", Place);
    Record.set("arg_index", Arg.getArgNo());
    if (Arg.hasAttribute(HoldsAddressAttr))
      Record.set("is_ptr", "true");
  } else if (Space == "local") {
    addPointer(Kernel, Arg, Place, "slm", Space, "readwrite")
        .set("slm_alignment", getLocalOffsetAlignment(Arg).value());
  } else {
    StringRef Access = Space == "constant" ? "readonly" : "readwrite";
    if (Slot)
      addPointer(Kernel, Arg, nullptr, "stateful", Space, Access);
    if (Place)
      addPointer(Kernel, Arg, Place, "stateless", Space, Access);
  }
  if (Slot)
    Kernel.add(InfoKind::Binding)
        .set("bti_value", *Slot)
        .set("arg_index", Arg.getArgNo());
}

/// What clGetKernelArgInfo returns.
static void describeName(KernelInfo &Kernel, const Argument &Arg,
                         const PayloadArgument *Place) {
  std::string Type = getArgumentMetadata(Arg, "kernel_arg_type").str();
  if (Type.empty())
    Type = isPointerArgument(Arg) ? "void*" : getTypeName(Arg.getType(), true);
  StringRef Access = getArgumentMetadata(Arg, "kernel_arg_access_qual");
  StringRef Qualifiers = getArgumentMetadata(Arg, "kernel_arg_type_qual");
  unsigned Size = Place && !isPointerArgument(Arg) ? Place->Size : 8;
  Kernel.add(InfoKind::ArgumentName)
      .set("index", Arg.getArgNo())
      .set("name", getArgumentName(Arg))
      .set("address_qualifier", "__" + getSpaceName(Arg))
      .set("access_qualifier",
           Access.empty() || Access == "none" ? "NONE" : "__" + Access.str())
      .set("type_name", Type + ";" + Twine(Size))
      .set("type_qualifiers", Qualifiers.empty() ? "NONE" : Qualifiers);
}

static void describeInlineSamplers(KernelInfo &Kernel, const Function &F) {
  static constexpr const char *Modes[] = {"none", "clamp_edge", "clamp_border",
                                          "repeat", "mirror"};
  const MDNode *Node = F.getMetadata(InlineSamplersMD);
  for (unsigned I = 0; Node && I + 1 < Node->getNumOperands(); I += 2) {
    SamplerState State = {
        unsigned(getKernelMetadata(F, InlineSamplersMD, I + 1))};
    Kernel.add(InfoKind::InlineSampler)
        .set("sampler_index", getKernelMetadata(F, InlineSamplersMD, I))
        .set("addrmode", Modes[State.getAddressMode() % std::size(Modes)])
        .set("filtermode", State.isLinear() ? "linear" : "nearest")
        .set("normalized", State.isNormalized() ? "true" : "false");
  }
}

KernelInfo Gen::describeKernel(const MachineFunction &MF,
                               unsigned SecondEntry) {
  const Function &F = MF.getFunction();
  const Payload &Layout = getInfo(MF).Payload;
  KernelInfo Kernel = {GlobalValue::dropLLVMManglingEscape(F.getName()).str(),
                       {}};
  describeAttributes(Kernel, F);
  describeEnvironment(Kernel, MF, SecondEntry);
  describeIndirectAccesses(Kernel, F);
  for (const Argument &Arg : F.args()) {
    const PayloadArgument *Place =
        Layout.find(ArgKind::Explicit, Arg.getArgNo());
    describeArgument(Kernel, Arg, Place);
    describeName(Kernel, Arg, Place);
  }
  for (const PayloadArgument &Arg : Layout.Arguments) {
    if (Arg.Kind == ArgKind::Explicit)
      continue;
    InfoRecord &Record = addArgument(Kernel, getImplicitName(Arg.Kind), &Arg);
    if (describesArgument(Arg.Kind))
      Record.set("arg_index", Arg.Index);
  }
  describeInlineSamplers(Kernel, F);
  return Kernel;
}
