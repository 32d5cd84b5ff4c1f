// Spells out a send's descriptors, after the manner of IGA's load and store
// syntax, for the comment beside the instruction.

#include "MC/Syntax.h"

using namespace llvm;
using namespace llvm::Gen;

static std::string formatSigned(int32_t Value) {
  return (Value < 0 ? "-0x" : "0x") + utohexstr(std::abs(Value));
}

static const char *getOperationName(LSCOp Op) {
  static constexpr const char *Names[] = {
      "load",        nullptr,       "load_quad",   "load_block2d",
      "store",       nullptr,       "store_quad",  "store_block2d",
      "atomic_iinc", "atomic_idec", "atomic_load", "atomic_store",
      "atomic_iadd", "atomic_isub", "atomic_smin", "atomic_smax",
      "atomic_umin", "atomic_umax", "atomic_icas", "atomic_fadd",
      "atomic_fsub", "atomic_fmin", "atomic_fmax", "atomic_fcas",
      "atomic_and",  "atomic_or",   "atomic_xor"};
  return size_t(Op) < std::size(Names) ? Names[size_t(Op)] : nullptr;
}

static const char *getCachePolicyName(unsigned Policy, bool IsLoad) {
  static constexpr const char *Loads[] = {
      "", ".uc.uc", ".uc.ca", ".ca.uc", ".ca.ca", ".st.uc", ".st.ca", ".ri.ca"};
  static constexpr const char *Stores[] = {
      "", ".uc.uc", ".uc.wb", ".wt.uc", ".wt.wb", ".st.uc", ".st.wb", ".wb.wb"};
  if (IsLoad && (Policy == 5 || Policy == 9))
    return Policy == 5 ? ".uc.cc" : ".ca.cc";
  return (IsLoad ? Loads : Stores)[Policy >> 1];
}

namespace {
class LSCMessage {
  const MCInst &I;
  raw_ostream &OS;
  const SFID Unit;
  const LSCDescriptor Desc;
  const bool HasOffset;

  uint32_t getImm(unsigned Index) const { return I.getOperand(Index).getImm(); }
  void printPayload(unsigned Index, unsigned Length);
  void printShape();
  void printAddress();

public:
  LSCMessage(const MCInst &I, const Device &D, raw_ostream &OS)
      : I(I), OS(OS), Unit(SFID(getControl(I).Function)),
        Desc(LSCDescriptor::decode(getImm(SendOperand::Desc))),
        HasOffset(D.has(Feature::MessageOffsets) && Unit != SFID::TGM) {}

  void print();
};
} // namespace

void LSCMessage::printPayload(unsigned Index, unsigned Length) {
  OS << getRegisterName(I.getOperand(Index).getReg()) << ':' << Length;
}

void LSCMessage::printShape() {
  static constexpr const char *DataSizes[] = {
      "d8", "d16", "d32", "d64", "d8u32", "d16u32", "d16u32h", "d?"};
  // A block of an image is raw bytes.
  if (Desc.isBlock2D() && Unit == SFID::TGM)
    return;
  OS << '.' << DataSizes[unsigned(Desc.Data)];
  const char *Transposed = Desc.Transposed ? "t" : "";
  if (Desc.isBlock2D()) {
    OS << Transposed << (Desc.VNNI ? "v" : "") << ".a64";
    return;
  }
  if (Desc.isQuad()) {
    OS << '.';
    for (unsigned Channel = 0; Channel != 4; ++Channel)
      if (Desc.VectorLength >> Channel & 1)
        OS << "xyzw"[Channel];
  } else if (Desc.VectorLength > 1 || Desc.Transposed) {
    OS << 'x' << Desc.VectorLength << Transposed;
  }
  OS << ".a" << (8 << unsigned(Desc.Address));
}

void LSCMessage::printAddress() {
  static constexpr const char *Models[] = {"flat", "bss", "ss", "bti"};
  AddressModel Model = Desc.Model;
  bool InRegister = I.getOperand(SendOperand::ExDesc).isReg();
  uint32_t ExDesc =
      getImm(InRegister ? SendOperand::ExDescImm : SendOperand::ExDesc);
  auto Fields = ExtendedDescriptor::decode(Desc, ExDesc);
  OS << Models[unsigned(Model)];
  if (InRegister)
    OS << "[a0." << getImm(SendOperand::ExDescSub) / 4 << ']';
  else if (Model == AddressModel::BTI)
    OS << '[' << Fields.Slot << ']';
  else if (Model != AddressModel::Flat)
    OS << "[0x" << utohexstr(ExDesc) << ']';

  OS << '[';
  printPayload(SendOperand::Address, Desc.AddressLength);
  bool IsState = Model == AddressModel::BSS || Model == AddressModel::SS;
  if (HasOffset && ExDesc && IsState == InRegister) {
    if (Desc.isBlock2D())
      OS << "+(" << formatSigned(Fields.X) << ',' << formatSigned(Fields.Y)
         << ')';
    else if (int32_t Offset = Fields.Offset)
      OS << (Offset > 0 ? "+" : "") << formatSigned(Offset);
  }
  OS << ']';
}

void LSCMessage::print() {
  LSCOp Op = Desc.Op;
  if (Op == LSCOp::Fence) {
    auto Fence = FenceDescriptor::decode(getImm(SendOperand::Desc));
    static constexpr const char *Actions[] = {
        "none", "evict", "invalidate", "discard", "clean", "flushl3", "?", "?"};
    static constexpr const char *Scopes[] = {"group", "local",  "tile",   "gpu",
                                             "gpus",  "sysrel", "sysacq", "?"};
    OS << "fence." << getName(Unit) << '.' << Actions[unsigned(Fence.Action)]
       << '.' << Scopes[unsigned(Fence.Scope)];
    return;
  }
  const char *Name = getOperationName(Op);
  if (!Name)
    return;
  bool IsLoad = Op < LSCOp::Store;
  OS << Name << '.' << getName(Unit);
  printShape();
  OS << getCachePolicyName(unsigned(Desc.Cache), IsLoad) << ' ';
  if (IsLoad || Op >= LSCOp::AtomicInc) {
    printPayload(SendOperand::Dst, Desc.DstLength);
    OS << ' ';
  }
  printAddress();
  if (!IsLoad) {
    OS << ' ';
    printPayload(SendOperand::Data, getImm(SendOperand::DataLength));
  }
}

static void describeSampler(const SamplerDescriptor &Desc, raw_ostream &OS) {
  switch (Desc.Op) {
  case SamplerOp::SampleLevel:
    OS << "sample_l";
    break;
  case SamplerOp::Load:
    OS << "ld";
    break;
  case SamplerOp::Gather:
    OS << "gather4";
    break;
  case SamplerOp::GatherLevel:
    OS << "gather4_l";
    break;
  case SamplerOp::Size:
    OS << "resinfo";
    break;
  case SamplerOp::SampleLevel0:
    OS << "sample_lz";
    break;
  case SamplerOp::LoadLevel0:
    OS << "ld_lz";
    break;
  default:
    OS << "sampler message " << unsigned(Desc.Op);
  }
  OS << " bti[" << Desc.Surface << "] sampler[" << Desc.Sampler << ']';
}

void Gen::describeMessage(const MCInst &I, const Device &D, raw_ostream &OS) {
  const MCOperand &Desc = I.getOperand(SendOperand::Desc);
  if (!Desc.isImm())
    return;
  Control C = getControl(I);
  switch (SFID(C.Function)) {
  case SFID::UGML:
  case SFID::TGM:
  case SFID::SLM:
  case SFID::UGM:
    return LSCMessage(I, D, OS).print();
  case SFID::Sampler:
    return describeSampler(SamplerDescriptor::decode(Desc.getImm()), OS);
  case SFID::Gateway:
    OS << (C.EndOfThread                  ? "end of thread"
           : Desc.getImm() == BarrierDesc ? "signal barrier"
                                          : "");
    return;
  default:
    return;
  }
}
