// Decodes and checks message descriptors.

#include "Error.h"
#include "Instruction.h"
#include <algorithm>

using namespace gensim;

static uint32_t getField(uint32_t Word, unsigned High, unsigned Low) {
  return Word >> Low & maskOfLanes(High - Low + 1);
}

static int32_t getSignedField(uint32_t Word, unsigned High, unsigned Low) {
  return int32_t(Word << (31 - High)) >> (31 - High + Low);
}

static void requireValid(bool Holds, const char *Rule) {
  if (!Holds)
    fail("illegal message: %s", Rule);
}

const char *gensim::getTargetName(SharedFunction Target) {
  switch (Target) {
  case SharedFunction::UGML:
    return "ugml";
  case SharedFunction::Sampler:
    return "smpl";
  case SharedFunction::Gateway:
    return "gtwy";
  case SharedFunction::DataCache:
    return "dc0";
  case SharedFunction::TGM:
    return "tgm";
  case SharedFunction::SLM:
    return "slm";
  case SharedFunction::UGM:
    return "ugm";
  }
  return "unknown";
}

static void decodeFence(Message &M, const Device &Dev) {
  constexpr unsigned Evict = 1, Discard = 3, GPUScope = 3;
  unsigned Scope = getField(M.Desc, 11, 9), Flush = getField(M.Desc, 14, 12);
  M.Kind = MessageKind::Fence;
  requireValid(Scope <= 6 && Flush <= 6, "reserved fence scope or operation");
  requireValid(M.Target != SharedFunction::SLM || (!Scope && !Flush),
               "an SLM fence has group scope and no cache operation");
  requireValid(M.Target != SharedFunction::TGM || !Dev.hasSampler() ||
                   (Flush == Evict && Scope >= GPUScope),
               "an image fence evicts, at gpu scope or wider");
  requireValid(M.getPayloadLength() == 1 && M.DstLength == 1,
               "a fence takes one GRF and returns one");
  require(Flush != Discard || Dev.Gen == Generation::XeHPC,
          "Wa_22017182272: a fence must not discard");
}

static void decodeOffset(Message &M, const Device &Dev) {
  if (M.Target != SharedFunction::TGM &&
      (M.Kind == MessageKind::Load2D || M.Kind == MessageKind::Store2D)) {
    M.Offset = getSignedField(M.ExDesc, 21, 12);
    M.OffsetY = getSignedField(M.ExDesc, 31, 22);
    requireValid(M.Offset * M.MemoryBytes % 4 == 0 &&
                     M.OffsetY * M.MemoryBytes % 4 == 0,
                 "a 2D offset times the element size is a multiple of 4");
  } else {
    if (M.ExDescInRegister && M.Model != AddressModel::Flat)
      M.Offset = getSignedField(M.ExDesc, 31, 19) * 16 +
                 int32_t(getField(M.ExDesc, 15, 12));
    else if (M.Model == AddressModel::Flat)
      M.Offset = getSignedField(M.ExDesc, 31, 12);
    else if (M.Model == AddressModel::BTI)
      M.Offset = getSignedField(M.ExDesc, 23, 12);
    requireValid(M.Offset % 4 == 0, "an offset is a multiple of 4");
  }
  if (!M.Offset && !M.OffsetY)
    return;
  requireValid(Dev.Gen != Generation::XeHPC, "Xe-HPC has no immediate offsets");
  requireValid(M.Target != SharedFunction::TGM,
               "a typed message has no immediate offset");
  requireValid(M.Model != AddressModel::BTI || !M.ExDescInRegister,
               "a binding table index in a0 excludes an offset");
  require(Dev.Gen != Generation::Xe2 || getField(M.ExDesc, 15, 12) != 0xB,
          "Wa_14020375314: ExDesc[15:12] must not be 0xB");
}

static void decodeBlock2D(const Instruction &I, Message &M) {
  M.VNNI = getField(M.Desc, 7, 7);
  M.Transposed = getField(M.Desc, 15, 15);
  M.DataStart = 1;
  if (M.Target == SharedFunction::TGM)
    requireValid(M.Model != AddressModel::Flat && M.Model != AddressModel::SS &&
                     I.ExecSize == 1 && !getField(M.Desc, 15, 7),
                 "a typed 2D block message is SIMD1, names an image and moves "
                 "plain bytes");
  else
    requireValid(M.Target == SharedFunction::UGM &&
                     M.Model == AddressModel::Flat && I.ExecSize == 1,
                 "a 2D block message is flat, SIMD1 and goes to ugm");
  requireValid(M.MemoryBytes == M.RegisterBytes,
               "a 2D block has d8, d16, d32 or d64 elements");
  requireValid(M.Gathers || M.Src0Length == 1,
               "a 2D block message has one address register");
  requireValid(M.Kind == MessageKind::Load2D || (!M.VNNI && !M.Transposed),
               "a 2D block store is neither transposed nor VNNI");
  requireValid(!M.VNNI || M.MemoryBytes <= 2, "VNNI needs d8 or d16");
  requireValid(!M.Transposed || M.MemoryBytes >= 4,
               "a transposed 2D block needs d32 or d64");
  // The length field has five bits.
  if (M.DstLength == 31)
    M.DstLength = 32;
}

static void decodeAtomic(Message &M, unsigned Op) {
  M.Kind = MessageKind::Atomic;
  M.Atomic = AtomicOp(Op);
  requireValid(M.Components == 1 && !M.Transposed,
               "an atomic is neither a vector nor transposed");
  requireValid(M.MemoryBytes >= 2 && M.RegisterBytes >= 4 && !M.HighHalf,
               "an atomic is d16u32, d32 or d64");
  if (M.Target == SharedFunction::SLM) {
    requireValid(M.Atomic != AtomicOp::FAdd && M.Atomic != AtomicOp::FSub,
                 "SLM has no floating-point add");
    requireValid(M.MemoryBytes != 8 || M.Atomic == AtomicOp::CmpXchg,
                 "the only 64-bit atomic in SLM is compare and exchange");
  }
  bool Compares =
      M.Atomic == AtomicOp::CmpXchg || M.Atomic == AtomicOp::FCmpXchg;
  M.Components = M.Atomic <= AtomicOp::Load ? 0 : Compares ? 2 : 1;
  M.BypassesL1 = true;
}

/// Checks the lengths of a load, store or atomic against its shape. Unless it
/// is transposed, they are those of at least 16 lanes.
static void layOutPayload(const Instruction &I, Message &M) {
  unsigned Lanes = M.Transposed ? 1 : std::max<unsigned>(I.ExecSize, 16);
  unsigned Parts = M.Transposed ? 1 : M.Components;
  unsigned DataParts = M.Kind == MessageKind::Load ? 0 : Parts;
  unsigned DstParts = M.Kind == MessageKind::Load ? Parts : 1;

  auto RequireLength = [&](bool Holds, const char *Rule) {
    if (!Holds)
      fail("illegal message: %s%s", Rule,
           I.ExecSize < Lanes ? " of 16 lanes, the least that a payload has"
                              : "");
  };

  M.ComponentLength =
      countGRFs((M.Transposed ? M.Components : Lanes) * M.RegisterBytes);
  unsigned DataLength = M.ComponentLength * DataParts;
  RequireLength(!M.DstLength || (M.Kind != MessageKind::Store &&
                                 M.DstLength == M.ComponentLength * DstParts),
                "the destination length does not fit the data");
  RequireLength(M.Gathers ? M.Src0Length > DataLength
                          : M.Src1Length == DataLength,
                "the length of src1 does not fit the data");
  M.DataStart = M.getPayloadLength() - DataLength;

  unsigned AddressLength = countGRFs(Lanes * M.AddressBytes);
  if (M.Target == SharedFunction::TGM)
    requireValid(M.DataStart % AddressLength == 0 &&
                     M.DataStart <= 4 * AddressLength,
                 "the address length does not fit one to four coordinates");
  else
    RequireLength(M.DataStart == AddressLength,
                  "the address length does not fit the addresses");
}

static void checkAccess(const Instruction &I, const Device &Dev) {
  const Message &M = I.Msg;
  if (M.Transposed) {
    requireValid(I.ExecSize == 1, "a transposed message is SIMD1");
    requireValid(M.MemoryBytes >= 4, "a transposed message is d32 or d64");
  } else {
    requireValid(M.RegisterBytes >= 4,
                 "per-lane bytes and words are d8u32 and d16u32");
    requireValid(M.Kind == MessageKind::Atomic || M.Components == 1 ||
                     (M.MemoryBytes >= 4 && M.Components <= 8),
                 "a per-lane vector has at most 8 elements of d32 or d64");
  }
  requireValid(M.AddressBytes != 8 || M.Model == AddressModel::Flat,
               "a 64-bit address is flat");
  if (M.Target == SharedFunction::SLM)
    requireValid(M.Model == AddressModel::Flat && M.AddressBytes != 8,
                 "an SLM address is flat and has at most 32 bits");
  if (M.Target != SharedFunction::TGM)
    return;
  requireValid(M.Model != AddressModel::Flat && M.AddressBytes == 4,
               "a typed message has a surface and 32-bit coordinates");
  requireValid(M.Kind == MessageKind::Atomic ||
                   (M.ChannelMask && M.MemoryBytes == 4),
               "a typed load or store is a d32 quad");
  requireValid(M.Kind != MessageKind::Store ||
                   !(M.ChannelMask & (M.ChannelMask + 1)),
               "a typed store writes x, xy, xyz or xyzw");
  requireValid(Dev.Gen != Generation::XeHPC || I.ExecSize <= 16,
               "a typed message is at most SIMD16 on Xe-HPC");
}

static void decodeLSC(Instruction &I, const Device &Dev) {
  enum {
    Load,
    LoadQuad = 2,
    Load2D,
    Store,
    StoreQuad = 6,
    Store2D,
    Fence = 31
  };
  static const uint8_t MemoryBytes[] = {1, 2, 4, 8, 1, 2, 2};
  static const uint8_t VectorLengths[] = {1, 2, 3, 4, 8, 16, 32, 64};
  Message &M = I.Msg;
  unsigned Op = getField(M.Desc, 5, 0);
  if (Op == Fence)
    return decodeFence(M, Dev);

  unsigned Data = getField(M.Desc, 11, 9);
  requireValid(Data != 7, "reserved data size");
  M.MemoryBytes = MemoryBytes[Data];
  M.RegisterBytes = Data < 4 ? M.MemoryBytes : 4;
  M.HighHalf = Data == 6;
  M.Model = AddressModel(getField(M.Desc, 30, 29));
  // On Xe2 and later ugm has no such bit.
  requireValid(
      M.Model != AddressModel::BTI || !M.ExDescIsSurface ||
          (M.Target == SharedFunction::UGM && Dev.Gen != Generation::XeHPC),
      "a binding table index in a0 excludes ExBSO");
  unsigned Policy = getField(M.Desc, 19, 17);
  M.BypassesL1 = Policy == 1 || Policy == 2;
  requireValid(M.Target != SharedFunction::SLM || !Policy,
               "SLM takes only the default cache policy");

  if (Op == Load2D || Op == Store2D) {
    M.Kind = Op == Load2D ? MessageKind::Load2D : MessageKind::Store2D;
    decodeBlock2D(I, M);
    return decodeOffset(M, Dev);
  }
  requireValid(getField(M.Desc, 8, 7), "reserved address size");
  M.AddressBytes = 1 << getField(M.Desc, 8, 7);
  if (Op == LoadQuad || Op == StoreQuad) {
    M.ChannelMask = getField(M.Desc, 15, 12);
    M.Components = __builtin_popcount(M.ChannelMask);
    requireValid(M.ChannelMask, "a quad message has an empty channel mask");
  } else {
    M.Components = VectorLengths[getField(M.Desc, 14, 12)];
    M.Transposed = getField(M.Desc, 15, 15);
  }
  if (Op == Load || Op == LoadQuad)
    M.Kind = MessageKind::Load;
  else if (Op == Store || Op == StoreQuad)
    M.Kind = MessageKind::Store;
  else if (Op >= unsigned(AtomicOp::Inc) && Op <= unsigned(AtomicOp::Xor))
    decodeAtomic(M, Op);
  else
    fail("unknown encoding: LSC operation 0x%x", Op);
  checkAccess(I, Dev);
  layOutPayload(I, M);
  decodeOffset(M, Dev);
}

static void decodeSampler(Instruction &I, const Device &Dev) {
  Message &M = I.Msg;
  requireValid(Dev.hasSampler(), "this device has no sampler");
  M.Kind = MessageKind::Sample;
  M.Sample =
      SamplerOp(getField(M.Desc, 16, 12) | getField(M.Desc, 31, 31) << 5);
  M.HasHeader = getField(M.Desc, 19, 19);
  M.AddressBytes = getField(M.Desc, 29, 29) ? 2 : 4;
  M.RegisterBytes = getField(M.Desc, 30, 30) ? 2 : 4;
  unsigned Mode = getField(M.Desc, 18, 17), Lanes = Mode * 16;
  requireValid((Mode == 1 || Mode == 2) && I.ExecSize <= Lanes,
               "the sampler's SIMD mode does not fit the execution size");
  M.Components = Lanes;
  M.ComponentLength = countGRFs(Lanes * M.RegisterBytes);
  M.DataStart = M.HasHeader;
  requireValid(M.DstLength % M.ComponentLength == 0 &&
                   M.DstLength <= 4 * M.ComponentLength,
               "the destination length does not fit one to four channels");
  requireValid((M.getPayloadLength() - M.DataStart) %
                       countGRFs(Lanes * M.AddressBytes) ==
                   0,
               "the payload length does not fit whole parameters");
}

static void decodeGateway(Message &M) {
  constexpr unsigned EndOfThread = 0, Barrier = 4;
  unsigned Op = getField(M.Desc, 2, 0);
  if (Op != EndOfThread && Op != Barrier)
    fail("unknown encoding: gateway operation %u", Op);
  M.Kind = Op == Barrier ? MessageKind::Barrier : MessageKind::EndOfThread;
  requireValid(M.EndsThread == (Op == EndOfThread) && !M.DstLength,
               "a gateway message returns nothing, and only the end of a "
               "thread has EOT");
}

static void decodeScratchBlock(Message &M) {
  constexpr unsigned UnitBytes = 32;
  require(getField(M.Desc, 19, 18) == 3 && !getField(M.Desc, 14, 14),
          "unknown encoding: data cache operation");
  bool Stores = getField(M.Desc, 17, 17);
  M.Kind = Stores ? MessageKind::ScratchStore : MessageKind::ScratchLoad;
  M.Offset = getField(M.Desc, 11, 0) * UnitBytes;
  M.ComponentLength = (UnitBytes << getField(M.Desc, 13, 12)) / GRFBytes;
  M.DataStart = 1;
  requireValid(M.getPayloadLength() == 1u + (Stores ? M.ComponentLength : 0) &&
                   M.DstLength == (Stores ? 0 : M.ComponentLength),
               "the lengths do not fit the scratch block");
}

void gensim::decodeMessage(Instruction &I, const Device &Dev) {
  Message &M = I.Msg;
  bool IsXeHPC = Dev.Gen == Generation::XeHPC;
  M.Src0Length = getField(M.Desc, 28, 25);
  M.DstLength = getField(M.Desc, 24, 20);
  requireValid(M.Src0Length, "the payload is empty");
  requireValid(!I.Src[1].isNull() || !M.Src1Length,
               "src1 is null but has a length");
  requireValid(!I.Dst.isNull() || !M.DstLength,
               "the destination is null but has a length");
  if (M.isLSC() && (IsXeHPC || M.Target != SharedFunction::UGML))
    decodeLSC(I, Dev);
  else if (M.Target == SharedFunction::Sampler)
    decodeSampler(I, Dev);
  else if (M.Target == SharedFunction::Gateway)
    decodeGateway(M);
  else if (M.Target == SharedFunction::DataCache && IsXeHPC)
    decodeScratchBlock(M);
  else
    fail("unknown encoding: shared function %u", unsigned(M.Target));
}
