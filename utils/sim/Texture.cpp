// Executes typed messages and sampler messages. The Image does the rest.

#include "Error.h"
#include "MessageUnit.h"
#include "Numerics.h"

using namespace gensim;

Image &MessageUnit::findImage(const Send &S, bool Bindless,
                              uint32_t Index) const {
  Image *Texels = findSurface(S, Bindless, Index).Texels;
  require(Texels, "a typed or sampler message addresses a plain buffer");
  return *Texels;
}

void MessageUnit::executeTyped(const Send &S) {
  const Message &M = S.M;
  require(M.Model != AddressModel::SS, "a typed message addresses scratch");
  Image &Texels = findImage(S, M.Model == AddressModel::BSS, S.ExDesc >> 24);
  unsigned Step = countGRFs(S.I.ExecSize * 4);
  for (unsigned Lane : setBits(S.Enabled)) {
    auto Get = [&](unsigned N) -> int32_t {
      if (N * Step >= M.DataStart)
        return 0;
      return readAs<int32_t>(S.Payload + N * Step * GRFBytes + Lane * 4);
    };
    TexelCoords Coords = {Get(0), Get(1), Get(2)};
    int32_t LOD = Get(3);
    unsigned Next = 0;
    if (M.Kind != MessageKind::Load || M.DstLength)
      watchTexel(S, Texels, Coords, LOD, Lane);
    if (M.Kind == MessageKind::Atomic) {
      executeAtomic(S, Lane, Texels.getTexelMemory(Coords, LOD, M.MemoryBytes));
    } else if (M.Kind == MessageKind::Store) {
      Texel Value = {};
      for (unsigned Channel : setBits(M.ChannelMask))
        Value[Channel] = readAs<uint32_t>(S.Data + S.getSlot(Lane, Next++));
      Texels.store(Coords, LOD, Value, M.ChannelMask);
    } else if (M.DstLength) {
      Texel Value = Texels.load(Coords, LOD);
      for (unsigned Channel : setBits(M.ChannelMask))
        writeAs(S.Dst + S.getSlot(Lane, Next++), Value[Channel]);
    }
  }
}

const Sampler &MessageUnit::findSampler(const Send &S) const {
  constexpr uint32_t StateBytes = 16, HeapBytes = 4096;
  uint32_t Pointer = S.M.HasHeader ? readAs<uint32_t>(S.Payload + 12) & ~31u
                                   : SamplerHeapOffset;
  uint32_t Index = S.M.Desc >> 8 & 15;
  bool Bindless = Pointer - SamplerHeapOffset >= HeapBytes;
  require(Bindless || !S.M.HasHeader || !(S.Payload[12] & 1),
          "illegal message: a sampler's header has bit 0 of dword 3 clear, "
          "unless the sampler is bindless");
  const auto &Samplers = Bindless ? Launch.BindlessSamplers : Launch.Samplers;
  uint32_t Key = Bindless ? Pointer + Index * StateBytes
                          : (Pointer - SamplerHeapOffset) / StateBytes + Index;
  auto It = Samplers.find(Key);
  if (It == Samplers.end())
    fail(Bindless ? "no sampler has the bindless handle 0x%x"
                  : "there is no sampler %u",
         Key);
  return It->second;
}

void MessageUnit::executeSample(const Send &S) {
  constexpr uint32_t BindlessIndex = 252;
  const Message &M = S.M;
  uint32_t Index = M.Desc & 255;
  Image &Texels = findImage(S, Index == BindlessIndex, Index);
  uint32_t Header = M.HasHeader ? readAs<uint32_t>(S.Payload + 8) : 0;
  uint32_t Channels = ~Header >> 12 & 15;
  require(!M.HasHeader || M.isGather4() ||
              M.DstLength == __builtin_popcount(Channels) * M.ComponentLength,
          "illegal message: a sampler's header turns off just the channels "
          "that the destination leaves out");
  TexelCoords Offset;
  for (unsigned N = 0; N != 3; ++N)
    Offset[N] = signExtend(Header >> (8 - 4 * N), 4);
  unsigned Step = countGRFs(M.Components * M.AddressBytes);
  unsigned NumParameters = (M.getPayloadLength() - M.DataStart) / Step;

  for (unsigned Lane : setBits(S.Enabled)) {
    // A parameter that the payload leaves out is 0.
    auto GetInteger = [&](unsigned N) -> int32_t {
      if (N >= NumParameters)
        return 0;
      const uint8_t *At = S.Data + N * Step * GRFBytes + Lane * M.AddressBytes;
      return signExtend(readSized(At, M.AddressBytes), 8 * M.AddressBytes);
    };
    auto GetFloat = [&](unsigned N) -> float {
      return decodeFloat(GetInteger(N),
                         M.AddressBytes == 2 ? Type::HF : Type::F);
    };
    auto Load = [&](unsigned R, int32_t LOD) {
      auto Add = [&](unsigned N, unsigned Axis) -> int32_t {
        return uint32_t(GetInteger(N)) + Offset[Axis];
      };
      TexelCoords Coords = {Add(0, 0), Add(1, 1), Add(R, 2)};
      watchTexel(S, Texels, Coords, LOD, Lane);
      return Texels.load(Coords, LOD);
    };
    auto GetRequest = [&](bool HasLOD) -> SampleRequest {
      unsigned U = HasLOD;
      return {{GetFloat(U), GetFloat(U + 1), GetFloat(U + 2), GetFloat(U + 3)},
              HasLOD ? GetFloat(0) : 0,
              Offset};
    };

    Texel Value;
    switch (M.Sample) {
    case SamplerOp::Load:
      Value = Load(3, GetInteger(2));
      break;
    case SamplerOp::LoadLZ:
    case SamplerOp::LoadL:
      Value = Load(2, M.Sample == SamplerOp::LoadL ? GetInteger(3) : 0);
      break;
    case SamplerOp::SampleL:
    case SamplerOp::SampleLZ:
      Value = Texels.sample(findSampler(S),
                            GetRequest(M.Sample == SamplerOp::SampleL));
      break;
    case SamplerOp::Gather:
    case SamplerOp::GatherL:
      Value = Texels.gather(findSampler(S),
                            GetRequest(M.Sample == SamplerOp::GatherL),
                            Header >> 16 & 3);
      break;
    case SamplerOp::Size:
      Value = Texels.getSize(GetInteger(0));
      break;
    default:
      fail("unknown encoding: sampler operation %u", unsigned(M.Sample));
    }

    // Without a header, the destination length selects the channels.
    bool ToHalf = M.RegisterBytes == 2 && M.Sample != SamplerOp::Size &&
                  Texels.hasFloatTexels();
    unsigned Next = 0;
    for (unsigned Channel : setBits(Channels)) {
      if (Next * M.ComponentLength == M.DstLength)
        break;
      uint32_t Bits = Value[Channel];
      writeSized(S.Dst + S.getSlot(Lane, Next++), M.RegisterBytes,
                 ToHalf ? encodeFloat(bitCast<float>(Bits), Type::HF) : Bits);
    }
  }
}
