// Executes 2D block loads, stores and prefetches, of memory and of images.

#include "Error.h"
#include "MessageUnit.h"
#include <algorithm>

using namespace gensim;

namespace {

/// The address register of the message.
struct Block {
  uint64_t Base;
  /// The surface: bytes, rows and bytes.
  int64_t SurfaceWidth, SurfaceHeight, Pitch;
  /// In elements and rows.
  int64_t X, Y;
  unsigned Width, Height, Count;

  Block(const uint8_t *Payload, const Message &M) {
    auto Get = [&](unsigned N) { return readAs<uint32_t>(Payload + N * 4); };
    Base = readAs<uint64_t>(Payload);
    SurfaceWidth = int64_t(Get(2)) + 1;
    SurfaceHeight = int64_t(Get(3)) + 1;
    Pitch = int64_t(Get(4)) + 1;
    X = int64_t(int32_t(Get(5))) + M.Offset;
    Y = int64_t(int32_t(Get(6))) + M.OffsetY;
    Width = (Get(7) & 255) + 1;
    Height = (Get(7) >> 8 & 255) + 1;
    Count = (Get(7) >> 16 & 15) + 1;
  }
};

} // namespace

static void requireBlock(bool Holds, const char *Rule) {
  if (!Holds)
    fail("illegal 2D block: %s", Rule);
}

static unsigned roundUpToPowerOfTwo(unsigned X) {
  return X <= 1 ? 1 : 1u << (32 - __builtin_clz(X - 1));
}

static void checkSurface(const Block &B, unsigned Bytes) {
  constexpr int64_t Limit = 1 << 24;
  requireBlock(B.Base % 64 == 0, "the base is 64-byte aligned");
  requireBlock(B.SurfaceWidth >= 64 && B.SurfaceWidth <= Limit &&
                   B.SurfaceWidth % 4 == 0,
               "the surface width is a multiple of 4 from 64 to 2^24 bytes");
  requireBlock(B.SurfaceHeight <= Limit, "the surface has at most 2^24 rows");
  requireBlock(B.Pitch >= B.SurfaceWidth && B.Pitch <= Limit &&
                   B.Pitch % 16 == 0,
               "the pitch is a multiple of 16 and at least the width");
  requireBlock(B.X * Bytes % 4 == 0, "X is a multiple of 4 bytes");
}

static void checkShape(const Block &B, const Message &M, const Device &Dev) {
  unsigned Bytes = M.MemoryBytes, RowBytes = B.Width * Bytes;
  requireBlock(
      RowBytes % 4 == 0 && RowBytes * B.Count <= 64,
      "a row is a multiple of 4 bytes, and the blocks span at most 64");
  requireBlock(B.Height <= (M.Kind == MessageKind::Store2D ? 8u : 32u),
               "a load has at most 32 rows and a store 8");
  bool Single = M.Kind == MessageKind::Store2D || M.Transposed || Bytes == 8;
  requireBlock(B.Count != 3 && B.Count <= (Single       ? 1u
                                           : Bytes == 4 ? 2u
                                                        : 4u),
               "too many blocks");
  if (M.VNNI)
    requireBlock(B.Height % (4 / Bytes) == 0 &&
                     (Dev.Gen != Generation::XeHPC || B.Width <= 16),
                 "VNNI needs whole dwords of rows, and on Xe-HPC at most 16 "
                 "columns");
  if (M.Transposed)
    requireBlock(RowBytes <= 32 && B.Width == roundUpToPowerOfTwo(B.Width) &&
                     (Bytes == 4 || (B.Width != 1 && B.Height == 8)),
                 "a transposed block has 1, 2, 4 or 8 columns of d32, or 2 or "
                 "4 columns and 8 rows of d64");
}

/// Copies \p Count neighbouring elements to places that are \p Step apart.
static void spread(uint8_t *To, size_t Step, const uint8_t *From,
                   unsigned Bytes, size_t Count) {
  auto Copy = [&](size_t Size) GEN_SIM_INLINE {
    for (size_t N = 0; N != Count; ++N)
      std::memcpy(To + N * Step, From + N * Size, Size);
  };
  if (Step == Bytes)
    std::memcpy(To, From, Count * Bytes);
  else
    Bytes == 1   ? Copy(1)
    : Bytes == 2 ? Copy(2)
    : Bytes == 4 ? Copy(4)
                 : Copy(8);
}

void MessageUnit::executeBlock2D(const Send &S) {
  const Message &M = S.M;
  Block B(S.Payload, M);
  unsigned Bytes = M.MemoryBytes;
  checkSurface(B, Bytes);
  checkShape(B, M, Dev);

  // In registers, rows are padded to a power of two and blocks to whole GRFs.
  unsigned RowLength = roundUpToPowerOfTwo(M.Transposed ? B.Height : B.Width);
  unsigned BlockLength =
      countGRFs(RowLength * (M.Transposed ? B.Width : B.Height) * Bytes);
  unsigned Length = BlockLength * B.Count;
  bool Stores = M.Kind == MessageKind::Store2D;
  bool Prefetches = !Stores && !M.DstLength;
  unsigned Stated = Stores ? M.getPayloadLength() - M.DataStart : M.DstLength;
  if (!Prefetches && Stated != Length && (Stated != 32 || Length != 31))
    fail("illegal 2D block: it has %u GRFs, but the message says %u", Length,
         Stated);
  if (!Stores && !Prefetches)
    std::memset(S.Dst, 0, Length * GRFBytes);

  unsigned Packed = M.VNNI ? 4 / Bytes : 1;
  // In registers, from one element of a row to the next.
  size_t Step = (M.Transposed ? RowLength : Packed) * Bytes;
  int64_t Begin = std::max<int64_t>(B.X, 0);
  int64_t End = std::min(B.X + B.Width * B.Count, B.SurfaceWidth / Bytes);
  for (unsigned Row = 0; Row != B.Height && Begin < End; ++Row) {
    if (B.Y + Row < 0 || B.Y + Row >= B.SurfaceHeight)
      continue;
    uint64_t Address = B.Base + (B.Y + Row) * B.Pitch + Begin * Bytes;
    if (Prefetches) {
      Timing.touchMemory(Address, (End - Begin) * Bytes);
      continue;
    }
    uint8_t *Memory = translate(Address, (End - Begin) * Bytes, Stores, 0);
    watch(S, Memory, (End - Begin) * Bytes, Address, 0);
    unsigned Index =
        M.Transposed ? Row : (Row & -Packed) * RowLength + (Row & (Packed - 1));
    for (int64_t N = 0, Left = B.X; N != B.Count; ++N, Left += B.Width) {
      int64_t From = std::max(Left, Begin), To = std::min(Left + B.Width, End);
      if (From >= To)
        continue;
      size_t Slot =
          N * BlockLength * GRFBytes + Index * Bytes + (From - Left) * Step;
      uint8_t *Elements = Memory + (From - Begin) * Bytes;
      if (Stores)
        std::memcpy(Elements, S.Data + Slot, (To - From) * Bytes);
      else
        spread(S.Dst + Slot, Step, Elements, Bytes, To - From);
    }
  }
}

/// The limits are vISA's, and what happens at the edges is as
/// cl_intel_subgroups says: texels of four bytes are clamped, and smaller ones
/// not checked.
void MessageUnit::executeImageBlock(const Send &S) {
  const Message &M = S.M;
  bool Stores = M.Kind == MessageKind::Store2D;
  std::optional<ImageRows> Rows =
      findImage(S, M.Model == AddressModel::BSS, S.ExDesc >> 24).getRows();
  requireBlock(Rows && Rows->TexelBytes <= 4,
               "the image is 2D, with texels of at most 4 bytes");
  int64_t X = readAs<int32_t>(S.Payload + 20),
          Y = readAs<int32_t>(S.Payload + 24);
  unsigned Width = S.Payload[28] + 1, Height = S.Payload[29] + 1;
  unsigned Pitch = std::max(4u, roundUpToPowerOfTwo(Width));
  requireBlock(Width <= 64 && Pitch * Height <= 256,
               "a block of an image is at most 64 bytes wide, and 256 in all");
  requireBlock(!Stores || X % 4 == 0, "X is a multiple of 4 bytes");
  requireBlock((Stores ? M.getPayloadLength() - M.DataStart : M.DstLength) ==
                   countGRFs(Pitch * Height),
               "the message's length fits the block");
  if (!Stores)
    Junk.fill(S.Dst, M.DstLength * GRFBytes);

  int64_t RowBytes = int64_t(Rows->Width) * Rows->TexelBytes;
  for (unsigned Row = 0; Row != Height; ++Row)
    for (unsigned Byte = 0; Byte != Width; ++Byte) {
      int64_t AtX = X + Byte;
      int64_t AtY = std::clamp<int64_t>(Y + Row, 0, Rows->Height - 1);
      bool InRow = AtX >= 0 && AtX < RowBytes;
      if (!InRow && Rows->TexelBytes != 4) {
        requireBlock(!Stores, "a store of small texels stays in their row");
        continue;
      }
      if (!InRow)
        AtX = (AtX < 0 ? 0 : RowBytes - 4) + (AtX & 3);
      uint8_t *At = Rows->Data ? Rows->Data + AtY * Rows->Pitch + AtX : nullptr;
      if (Stores && (!InRow || AtY != Y + Row))
        continue;
      if (At)
        watch(S, At, 1, At - Rows->Data, 0);
      if (!Stores)
        S.Dst[Row * Pitch + Byte] = At ? *At : 0;
      else if (At)
        *At = S.Data[Row * Pitch + Byte];
    }
}
