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
  const uint32_t Desc;
  const LSCOp Op;
  const bool HasOffset;

  uint32_t getImm(unsigned Index) const { return I.getOperand(Index).getImm(); }
  bool isBlock2D() const {
    return Op == LSCOp::LoadBlock2D || Op == LSCOp::StoreBlock2D;
  }
  void printPayload(unsigned Index, unsigned Length);
  void printShape();
  void printAddress();

public:
  LSCMessage(const MCInst &I, const Device &D, raw_ostream &OS)
      : I(I), OS(OS), Unit(SFID(getControl(I).Function)),
        Desc(getImm(SendOperand::Desc)), Op(getLSCOp(Desc)),
        HasOffset(D.hasMessageOffsets() && Unit != SFID::TGM) {}

  void print();
};
} // namespace

void LSCMessage::printPayload(unsigned Index, unsigned Length) {
  OS << getRegisterName(I.getOperand(Index).getReg()) << ':' << Length;
}

void LSCMessage::printShape() {
  static constexpr const char *DataSizes[] = {
      "d8", "d16", "d32", "d64", "d8u32", "d16u32", "d16u32h", "d?"};
  static constexpr unsigned Lengths[] = {1, 2, 3, 4, 8, 16, 32, 64};
  // A block of an image is raw bytes.
  if (isBlock2D() && Unit == SFID::TGM)
    return;
  OS << '.' << DataSizes[Desc >> 9 & 7];
  bool IsTransposed = Desc >> 15 & 1;
  if (isBlock2D()) {
    OS << (IsTransposed ? "t" : "") << (Desc >> 7 & 1 ? "v" : "") << ".a64";
    return;
  }
  if (Op == LSCOp::LoadQuad || Op == LSCOp::StoreQuad) {
    OS << '.';
    for (unsigned Channel = 0; Channel != 4; ++Channel)
      if (Desc >> (12 + Channel) & 1)
        OS << "xyzw"[Channel];
  } else if (Desc >> 12 & 15) {
    OS << 'x' << Lengths[Desc >> 12 & 7] << (IsTransposed ? "t" : "");
  }
  OS << ".a" << (8 << (Desc >> 7 & 3));
}

void LSCMessage::printAddress() {
  static constexpr const char *Models[] = {"flat", "bss", "ss", "bti"};
  AddressModel Model = getAddressModel(Desc);
  bool InRegister = I.getOperand(SendOperand::ExDesc).isReg();
  uint32_t ExDesc =
      getImm(InRegister ? SendOperand::ExDescImm : SendOperand::ExDesc);
  OS << Models[unsigned(Model)];
  if (InRegister)
    OS << "[a0." << getImm(SendOperand::ExDescSub) / 4 << ']';
  else if (Model == AddressModel::BTI)
    OS << '[' << (ExDesc >> 24) << ']';
  else if (Model != AddressModel::Flat)
    OS << "[0x" << utohexstr(ExDesc) << ']';

  OS << '[';
  printPayload(SendOperand::Address, getAddressLength(Desc));
  bool IsState = Model == AddressModel::BSS || Model == AddressModel::SS;
  if (HasOffset && ExDesc && IsState == InRegister) {
    uint32_t Field =
        IsState ? ExDesc >> 19 << 4 | (ExDesc >> 12 & 15) : ExDesc >> 12;
    if (isBlock2D())
      OS << "+(" << formatSigned(SignExtend32<10>(Field)) << ','
         << formatSigned(SignExtend32<10>(Field >> 10)) << ')';
    else if (int32_t Offset = SignExtend32(Field, getOffsetBits(Model)))
      OS << (Offset > 0 ? "+" : "") << formatSigned(Offset);
  }
  OS << ']';
}

void LSCMessage::print() {
  if (Op == LSCOp::Fence) {
    static constexpr const char *Actions[] = {
        "none", "evict", "invalidate", "discard", "clean", "flushl3", "?", "?"};
    static constexpr const char *Scopes[] = {"group", "local",  "tile",   "gpu",
                                             "gpus",  "sysrel", "sysacq", "?"};
    OS << "fence." << getName(Unit) << '.' << Actions[Desc >> 12 & 7] << '.'
       << Scopes[Desc >> 9 & 7];
    return;
  }
  const char *Name = getOperationName(Op);
  if (!Name)
    return;
  bool IsLoad = Op < LSCOp::Store;
  OS << Name << '.' << getName(Unit);
  printShape();
  OS << getCachePolicyName(Desc >> 16 & 15, IsLoad) << ' ';
  if (IsLoad || Op >= LSCOp::AtomicInc) {
    printPayload(SendOperand::Dst, getDstLength(Desc));
    OS << ' ';
  }
  printAddress();
  if (!IsLoad) {
    OS << ' ';
    printPayload(SendOperand::Data, getImm(SendOperand::DataLength));
  }
}

static void describeSampler(uint32_t Desc, raw_ostream &OS) {
  switch (unsigned Kind = Desc >> 12 & 31) {
  case 0x02:
    OS << "sample_l";
    break;
  case 0x07:
    OS << "ld";
    break;
  case 0x0A:
    OS << "resinfo";
    break;
  case 0x18:
    OS << "sample_lz";
    break;
  case 0x1A:
    OS << "ld_lz";
    break;
  default:
    OS << "sampler message " << Kind;
  }
  OS << " bti[" << (Desc & 255) << "] sampler[" << (Desc >> 8 & 15) << ']';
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
    return describeSampler(Desc.getImm(), OS);
  case SFID::Gateway:
    OS << (C.EndOfThread                  ? "end of thread"
           : Desc.getImm() == BarrierDesc ? "signal barrier"
                                          : "");
    return;
  default:
    return;
  }
}
