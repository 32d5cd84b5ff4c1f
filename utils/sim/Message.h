// The descriptors of a send, and what they mean.

#ifndef GEN_SIM_MESSAGE_H
#define GEN_SIM_MESSAGE_H

#include "Device.h"

namespace gensim {

struct Instruction;

/// The values are those of the encoding, here and in the next three.
enum class SharedFunction : uint8_t {
  UGML = 1,
  Sampler = 2,
  Gateway = 3,
  DataCache = 10,
  TGM = 13,
  SLM = 14,
  UGM = 15
};

enum class AddressModel : uint8_t { Flat, BSS, SS, BTI };

// clang-format off
enum class AtomicOp : uint8_t {
  Inc = 8, Dec, Load, Store, Add, Sub, SMin, SMax, UMin, UMax, CmpXchg,
  FAdd, FSub, FMin, FMax, FCmpXchg, And, Or, Xor
};
enum class SamplerOp : uint8_t {
  SampleL = 2, Load = 7, Gather = 8, Size = 10, GatherL = 13, SampleLZ = 24,
  LoadLZ = 26, LoadL = 27
};
// clang-format on

enum class MessageKind : uint8_t {
  Load,
  Store,
  Atomic,
  Load2D,
  Store2D,
  Fence,
  Sample,
  Barrier,
  EndOfThread,
  /// Xe-HPC's older way to spill whole registers.
  ScratchLoad,
  ScratchStore
};

/// The entry of the binding table through which a kernel loads its payload.
constexpr uint32_t StatelessIndex = 255;

struct Message {
  // From the instruction.
  SharedFunction Target = SharedFunction::UGM;
  bool EndsThread = false;
  bool DescInRegister = false;
  bool ExDescInRegister = false;
  /// The register holds a surface alone, and the instruction has Src1Length.
  bool ExDescIsSurface = false;
  /// Xe3: s0 lists the registers of the payload.
  bool Gathers = false;
  /// Counts dwords of a0.
  uint8_t ExDescRegister = 0;
  uint8_t Src1Length = 0;
  uint32_t Desc = 0;
  uint32_t ExDesc = 0;

  // Set by decodeMessage().
  MessageKind Kind = MessageKind::Fence;
  AddressModel Model = AddressModel::Flat;
  AtomicOp Atomic = AtomicOp::Load;
  SamplerOp Sample = SamplerOp::Load;
  /// In GRFs. DstLength is 0 for a prefetch.
  uint8_t Src0Length = 0, DstLength = 0;
  /// The size of an address, a coordinate or a sampler parameter.
  uint8_t AddressBytes = 0;
  /// The size of an element in memory and in a register.
  uint8_t MemoryBytes = 0, RegisterBytes = 0;
  /// Elements for each address, or operands of an atomic.
  uint8_t Components = 0;
  /// Which of four elements a quad message moves; 0 in other messages.
  uint8_t ChannelMask = 0;
  /// GRFs from one component to the next.
  uint8_t ComponentLength = 0;
  /// Where the data starts in the payload, in GRFs.
  uint8_t DataStart = 0;
  /// A 16-bit element lies in the upper half of its dword.
  bool HighHalf = false;
  bool Transposed = false;
  bool VNNI = false;
  bool HasHeader = false;
  bool BypassesL1 = false;
  /// Set by analyze().
  bool HasQuickForm = false;
  /// In bytes, or in elements and rows for a 2D block.
  int32_t Offset = 0, OffsetY = 0;

  bool isLSC() const {
    return Target >= SharedFunction::TGM || Target == SharedFunction::UGML;
  }
  /// Whether the lengths are unknown until the send executes.
  bool dependsOnRegisters() const {
    return DescInRegister || (ExDescInRegister && !ExDescIsSurface);
  }
  bool loadsPayload() const {
    return Kind == MessageKind::Load && Target == SharedFunction::UGM &&
           AddressBytes == 4 &&
           (Model == AddressModel::Flat ||
            (Model == AddressModel::BTI && ExDesc >> 24 == StatelessIndex));
  }
  bool stores() const {
    return Kind == MessageKind::Store || Kind == MessageKind::Store2D;
  }
  bool isGather4() const {
    return Sample == SamplerOp::Gather || Sample == SamplerOp::GatherL;
  }
  bool usesSamplerState() const {
    return isGather4() || Sample == SamplerOp::SampleL ||
           Sample == SamplerOp::SampleLZ;
  }
  /// Of each address of an untyped message.
  unsigned getAlignment() const {
    return Kind == MessageKind::Atomic    ? MemoryBytes
           : Transposed || Components > 1 ? 4
                                          : 1;
  }
  unsigned getPayloadLength() const { return Src0Length + Src1Length; }
};

constexpr unsigned MaxPayloadLength = 15 + 31;

constexpr unsigned countGRFs(unsigned Bytes) {
  return (Bytes + GRFBytes - 1) / GRFBytes;
}

const char *getTargetName(SharedFunction Target);

/// Fills in the rest of the send's Message, and fails if it is malformed.
void decodeMessage(Instruction &I, const Device &Dev);

} // namespace gensim

#endif // GEN_SIM_MESSAGE_H
