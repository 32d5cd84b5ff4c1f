// Runs steps on the model of the register file.

#include "RegAlloc/Model.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::Gen;
using namespace llvm::support::endian;

static uint64_t mix(uint64_t Hash, uint64_t Value) {
  Hash = (Hash ^ Value) * 0x9E3779B97F4A7C15;
  return Hash ^ Hash >> 29;
}

std::vector<uint8_t> Model::makeNoise(size_t Size) {
  std::vector<uint8_t> Noise(alignTo(Size, 8));
  for (size_t At = 0; At != Noise.size(); At += 8)
    write64le(&Noise[At], mix(mix(1, At), 1));
  return Noise;
}

void Model::fill(ArrayRef<uint8_t> Values) {
  copy(Values, Bytes.begin());
  std::fill_n(Known.begin(), Values.size(), 0xFF);
}

static void store(uint8_t *To, unsigned Size, uint64_t Value) {
  if (Size == 4)
    write32le(To, Value);
  else if (Size == 8)
    write64le(To, Value);
  else if (Size == 2)
    write16le(To, Value);
  else
    *To = Value;
}

void Model::run(const Step &S, unsigned Parity) {
  unsigned First = S.Lanes.NoMask ? 0 : Parity, Stride = S.Lanes.NoMask ? 1 : 2;
  auto ForEachLane = [&](auto Visit) {
    for (unsigned Lane = First; Lane < S.Lanes.ExecSize; Lane += Stride)
      Visit(Lane);
  };
  auto Locate = [](const Place &P, unsigned Lane, unsigned Size) {
    return P.Begin + (P.Rgn.Width == 1
                          ? P.Rgn.Offset + Lane * P.Rgn.VStride * Size
                          : P.Rgn.getLaneOffset(Lane));
  };

  uint64_t Values[32], Defined[32];
  ForEachLane([&](unsigned Lane) {
    Values[Lane] = S.Operation == Step::Invent ? mix(S.Seed, Lane) : S.Seed;
    Defined[Lane] = ~uint64_t(0);
  });
  for (const Place &From : S.Sources) {
    unsigned Size = getSize(From.Rgn.Ty);
    uint64_t Mask = maskTrailingOnes<uint64_t>(8 * Size);
    ForEachLane([&](unsigned Lane) {
      uint64_t Value = From.Constant.value_or(0), Valid = ~uint64_t(0);
      if (!From.Constant) {
        unsigned At = Locate(From, Lane, Size);
        bool IsInside = At + Size <= From.End;
        Value = IsInside ? read64le(&Bytes[At]) & Mask : 0;
        Valid = IsInside ? read64le(&Known[At]) | ~Mask : 0;
      }
      if (S.Operation == Step::Move) {
        Values[Lane] = Value;
        Defined[Lane] = Valid;
      } else {
        Values[Lane] = mix(Values[Lane], Value);
        Defined[Lane] = ~Valid ? 0 : Defined[Lane];
      }
    });
  }

  unsigned Size = getSize(S.Dst.Rgn.Ty);
  ForEachLane([&](unsigned Lane) {
    unsigned At = Locate(S.Dst, Lane, Size);
    if (At + Size > S.Dst.End)
      return;
    store(&Bytes[At], Size, Values[Lane]);
    store(&Known[At], Size, Defined[Lane]);
    if (S.Lanes.NoMask && S.Dst.LaneBytes)
      for (unsigned Byte = At; Byte != At + Size; ++Byte)
        if ((Byte - S.Dst.Begin) / S.Dst.LaneBytes % 2 != Parity)
          Known[Byte] = 0;
  });
}
