// Reads, writes, copies, fills and mappings. Each side of a transfer is a Box,
// whether it lies in a buffer, in an image or at a pointer of the host.

#include "Objects.h"
#include <algorithm>
#include <cstring>

using namespace gensim;
using namespace gensim::opencl;

namespace {

/// Bytes in a row, rows in a slice, and slices.
using Extent = std::array<size_t, 3>;

struct Box {
  /// Null at a pointer.
  Ref<Memory> Owner;
  uint8_t *Start;
  size_t RowPitch, SlicePitch;
  Extent Size;

  size_t countRows() const { return Size[1] * Size[2]; }
  uint8_t *getRow(size_t Index) const {
    return Start + Index % Size[1] * RowPitch + Index / Size[1] * SlicePitch;
  }
  /// A pointer may be one of the device. It is checked as the command runs.
  Box resolve(const Context &C, const char *Access) const {
    Box Result = *this;
    if (!Owner)
      Result.Start =
          C.reach(Access, Start, getRow(countRows() - 1) + Size[0] - Start);
    return Result;
  }
};

/// The memory object of a command, checked against its queue.
struct Target {
  Queue &Q;
  Memory &M;

  Target(cl_command_queue QueueHandle, cl_mem Handle)
      : Q(Queue::from(QueueHandle)), M(Memory::from(Handle)) {
    require(M.Owner == Q.Owner, CL_INVALID_CONTEXT);
  }

  void allowHost(bool Reads, bool Writes) const {
    require(!(M.Flags & CL_MEM_HOST_NO_ACCESS) &&
                !(Reads && M.Flags & CL_MEM_HOST_WRITE_ONLY) &&
                !(Writes && M.Flags & CL_MEM_HOST_READ_ONLY),
            CL_INVALID_OPERATION);
  }
  Box range(size_t Offset, Extent Size) const;
  Box rectangle(const size_t *Origin, const size_t *Region, size_t RowPitch,
                size_t SlicePitch) const;
  Box texels(const size_t *Origin, const size_t *Region) const;
};

} // namespace

/// Returns A * B + C, which must not wrap.
static size_t multiplyAdd(size_t A, size_t B, size_t C) {
  size_t Result;
  require(!__builtin_mul_overflow(A, B, &Result) &&
          !__builtin_add_overflow(Result, C, &Result));
  return Result;
}

/// A pitch of zero means that the rows or slices are packed.
static Box makeBox(const void *Base, size_t Limit, const size_t *Origin,
                   const size_t *Region, size_t RowPitch, size_t SlicePitch) {
  require(Base && Origin && Region && Region[0] && Region[1] && Region[2]);
  RowPitch = RowPitch ? RowPitch : Region[0];
  size_t SliceBytes = multiplyAdd(RowPitch, Region[1], 0);
  SlicePitch = SlicePitch ? SlicePitch : SliceBytes;
  require(RowPitch >= Region[0] && SlicePitch >= SliceBytes);
  auto OffsetOf = [&](size_t X, size_t Y, size_t Z) {
    return multiplyAdd(Z, SlicePitch, multiplyAdd(Y, RowPitch, X));
  };
  size_t First = OffsetOf(Origin[0], Origin[1], Origin[2]);
  require(First <= Limit &&
          OffsetOf(Region[0], Region[1] - 1, Region[2] - 1) <= Limit - First);
  return {{},
          static_cast<uint8_t *>(const_cast<void *>(Base)) + First,
          RowPitch,
          SlicePitch,
          {Region[0], Region[1], Region[2]}};
}

static Box hostBox(const void *Host, Extent Size, size_t RowPitch = 0,
                   size_t SlicePitch = 0) {
  return makeBox(Host, SIZE_MAX, Extent().data(), Size.data(), RowPitch,
                 SlicePitch);
}

Box Target::rectangle(const size_t *Origin, const size_t *Region,
                      size_t RowPitch, size_t SlicePitch) const {
  require(!M.isImage(), CL_INVALID_MEM_OBJECT);
  Box Result = makeBox(M.data(), M.Size, Origin, Region, RowPitch, SlicePitch);
  Result.Owner = M;
  return Result;
}

Box Target::range(size_t Offset, Extent Size) const {
  return rectangle(Extent{Offset}.data(), Size.data(), 0, 0);
}

Box Target::texels(const size_t *Origin, const size_t *Region) const {
  require(M.isImage(), CL_INVALID_MEM_OBJECT);
  require(Origin && Region);
  // The mip level follows the coordinates that the image uses.
  unsigned Axes = M.Texels.dimensions() + M.Texels.isArray();
  bool HasLevels = M.Texels.MipLevels > 1;
  size_t Index = HasLevels ? Origin[Axes] : 0;
  require(Index < M.Texels.MipLevels, CL_INVALID_MIP_LEVEL);
  ImageLevel Level = M.Texels.level(Index);
  size_t Offset = Level.Offset;
  for (unsigned I = 0; I != 3; ++I) {
    size_t At = HasLevels && I == Axes ? 0 : Origin[I];
    require(Region[I] && At < Level.Size[I] && Region[I] <= Level.Size[I] - At);
    Offset += At * Level.Pitch[I];
  }
  return {M,
          M.data() + Offset,
          Level.Pitch[1],
          Level.Pitch[2],
          {Region[0] * Level.Pitch[0], Region[1], Region[2]}};
}

/// Rows rise through memory, so one merge of the two lists decides.
static bool overlap(const Box &A, const Box &B) {
  if (!A.Owner || !B.Owner || A.Owner->Storage != B.Owner->Storage)
    return false;
  for (size_t I = 0, J = 0; I != A.countRows() && J != B.countRows();) {
    if (A.getRow(I) + A.Size[0] <= B.getRow(J))
      ++I;
    else if (B.getRow(J) + B.Size[0] <= A.getRow(I))
      ++J;
    else
      return true;
  }
  return false;
}

static void enqueueCopy(Queue &Q, cl_command_type Type, const Box &From,
                        const Box &To, Events Sync, bool Blocking = false) {
  require(!overlap(From, To), CL_MEM_COPY_OVERLAP);
  Action Copy = [&Q, From, To] {
    Box Read = From.resolve(*Q.Owner, "source of a copy");
    Box Written = To.resolve(*Q.Owner, "destination of a copy");
    for (size_t I = 0; I != To.countRows(); ++I)
      std::memmove(Written.getRow(I), Read.getRow(I), To.Size[0]);
    return 0;
  };
  enqueue(Q, Type, Sync, Copy, Blocking);
}

static void enqueueFill(Queue &Q, cl_command_type Type, const Box &To,
                        std::string Pattern, Events Sync) {
  enqueue(Q, Type, Sync, [&Q, To, Pattern] {
    Box Written = To.resolve(*Q.Owner, "fill");
    for (size_t I = 0; I != To.countRows(); ++I)
      for (size_t At = 0; At != To.Size[0]; At += Pattern.size())
        std::memcpy(Written.getRow(I) + At, Pattern.data(), Pattern.size());
    return 0;
  });
}

/// A transfer writes to the device exactly when its host pointer is const.
template <cl_command_type Type, typename Void>
static void enqueueHostCopy(const Target &T, const Box &OnDevice,
                            const Box &OnHost, Events Sync, bool Blocking) {
  constexpr bool Writes = std::is_const_v<Void>;
  T.allowHost(!Writes, Writes);
  enqueueCopy(T.Q, Type, Writes ? OnHost : OnDevice, Writes ? OnDevice : OnHost,
              Sync, Blocking);
}

template <cl_command_type Type, typename Void>
static void transferBuffer(cl_command_queue Q, cl_mem Buffer, cl_bool Blocking,
                           size_t Offset, size_t Size, Void *Host,
                           cl_uint Count, const cl_event *Waits,
                           cl_event *Out) {
  Target T(Q, Buffer);
  Box OnDevice = T.range(Offset, {Size, 1, 1});
  enqueueHostCopy<Type, Void>(T, OnDevice, hostBox(Host, OnDevice.Size),
                              {Count, Waits, Out}, Blocking);
}

template <cl_command_type Type, typename Void>
static void transferRectangle(cl_command_queue Q, cl_mem Buffer,
                              cl_bool Blocking, const size_t *Origin,
                              const size_t *HostOrigin, const size_t *Region,
                              size_t Row, size_t Slice, size_t HostRow,
                              size_t HostSlice, Void *Host, cl_uint Count,
                              const cl_event *Waits, cl_event *Out) {
  Target T(Q, Buffer);
  enqueueHostCopy<Type, Void>(
      T, T.rectangle(Origin, Region, Row, Slice),
      makeBox(Host, SIZE_MAX, HostOrigin, Region, HostRow, HostSlice),
      {Count, Waits, Out}, Blocking);
}

template <cl_command_type Type, typename Void>
static void transferImage(cl_command_queue Q, cl_mem Img, cl_bool Blocking,
                          const size_t *Origin, const size_t *Region,
                          size_t Row, size_t Slice, Void *Host, cl_uint Count,
                          const cl_event *Waits, cl_event *Out) {
  Target T(Q, Img);
  Box OnDevice = T.texels(Origin, Region);
  if (T.M.Texels.Type == ImageType::Image1DArray && Slice)
    Row = std::exchange(Slice, 0);
  enqueueHostCopy<Type, Void>(T, OnDevice,
                              hostBox(Host, OnDevice.Size, Row, Slice),
                              {Count, Waits, Out}, Blocking);
}

static void copyBuffer(cl_command_queue Q, cl_mem Source, cl_mem Dest,
                       size_t SourceOffset, size_t DestOffset, size_t Size,
                       cl_uint Count, const cl_event *Waits, cl_event *Out) {
  Target From(Q, Source), To(Q, Dest);
  enqueueCopy(To.Q, CL_COMMAND_COPY_BUFFER,
              From.range(SourceOffset, {Size, 1, 1}),
              To.range(DestOffset, {Size, 1, 1}), {Count, Waits, Out});
}

static void copyRectangle(cl_command_queue Q, cl_mem Source, cl_mem Dest,
                          const size_t *SourceOrigin, const size_t *DestOrigin,
                          const size_t *Region, size_t SourceRow,
                          size_t SourceSlice, size_t DestRow, size_t DestSlice,
                          cl_uint Count, const cl_event *Waits, cl_event *Out) {
  Target From(Q, Source), To(Q, Dest);
  enqueueCopy(To.Q, CL_COMMAND_COPY_BUFFER_RECT,
              From.rectangle(SourceOrigin, Region, SourceRow, SourceSlice),
              To.rectangle(DestOrigin, Region, DestRow, DestSlice),
              {Count, Waits, Out});
}

static void copyImage(cl_command_queue Q, cl_mem Source, cl_mem Dest,
                      const size_t *SourceOrigin, const size_t *DestOrigin,
                      const size_t *Region, cl_uint Count,
                      const cl_event *Waits, cl_event *Out) {
  Target From(Q, Source), To(Q, Dest);
  Box Read = From.texels(SourceOrigin, Region);
  Box Written = To.texels(DestOrigin, Region);
  require(From.M.Texels.Format == To.M.Texels.Format, CL_IMAGE_FORMAT_MISMATCH);
  enqueueCopy(To.Q, CL_COMMAND_COPY_IMAGE, Read, Written, {Count, Waits, Out});
}

static void copyImageToBuffer(cl_command_queue Q, cl_mem Source, cl_mem Dest,
                              const size_t *Origin, const size_t *Region,
                              size_t Offset, cl_uint Count,
                              const cl_event *Waits, cl_event *Out) {
  Target From(Q, Source), To(Q, Dest);
  Box Read = From.texels(Origin, Region);
  enqueueCopy(To.Q, CL_COMMAND_COPY_IMAGE_TO_BUFFER, Read,
              To.range(Offset, Read.Size), {Count, Waits, Out});
}

static void copyBufferToImage(cl_command_queue Q, cl_mem Source, cl_mem Dest,
                              size_t Offset, const size_t *Origin,
                              const size_t *Region, cl_uint Count,
                              const cl_event *Waits, cl_event *Out) {
  Target From(Q, Source), To(Q, Dest);
  Box Written = To.texels(Origin, Region);
  enqueueCopy(To.Q, CL_COMMAND_COPY_BUFFER_TO_IMAGE,
              From.range(Offset, Written.Size), Written, {Count, Waits, Out});
}

static std::string readPattern(const void *Pattern, size_t PatternSize,
                               size_t Offset, size_t Size) {
  require(Pattern && __builtin_popcountll(PatternSize) == 1 &&
          PatternSize <= sizeof(cl_long16) &&
          (Offset | Size) % PatternSize == 0);
  return {static_cast<const char *>(Pattern), PatternSize};
}

static void fillBuffer(cl_command_queue Q, cl_mem Buffer, const void *Pattern,
                       size_t PatternSize, size_t Offset, size_t Size,
                       cl_uint Count, const cl_event *Waits, cl_event *Out) {
  Target T(Q, Buffer);
  std::string Bytes = readPattern(Pattern, PatternSize, Offset, Size);
  if (!Size)
    return enqueue(T.Q, CL_COMMAND_FILL_BUFFER, {Count, Waits, Out}, nullptr);
  enqueueFill(T.Q, CL_COMMAND_FILL_BUFFER, T.range(Offset, {Size, 1, 1}), Bytes,
              {Count, Waits, Out});
}

static void fillImage(cl_command_queue Q, cl_mem Img, const void *Colour,
                      const size_t *Origin, const size_t *Region, cl_uint Count,
                      const cl_event *Waits, cl_event *Out) {
  Target T(Q, Img);
  Box Written = T.texels(Origin, Region);
  require(Colour);
  Texel Value;
  std::memcpy(Value.data(), Colour, sizeof(Value));
  const ImageFormat &Format = T.M.Texels.Format;
  std::string Pattern(Format.texelBytes(), '\0');
  Format.encode(Value, reinterpret_cast<uint8_t *>(Pattern.data()));
  enqueueFill(T.Q, CL_COMMAND_FILL_IMAGE, Written, Pattern,
              {Count, Waits, Out});
}

template <cl_command_type Type>
static void copyPointer(cl_command_queue Handle, cl_bool Blocking, void *Dest,
                        const void *Source, size_t Size, cl_uint Count,
                        const cl_event *Waits, cl_event *Out) {
  Queue &Q = Queue::from(Handle);
  if (!Size)
    return enqueue(Q, Type, {Count, Waits, Out}, nullptr, Blocking);
  Box From = hostBox(Source, {Size, 1, 1}), To = hostBox(Dest, From.Size);
  auto [Low, High] = std::minmax({toAddress(Source), toAddress(Dest)});
  if (High - Low < Size) {
    // So large a size is more likely an overrun, which has the better message.
    From.resolve(*Q.Owner, "source of a copy");
    To.resolve(*Q.Owner, "destination of a copy");
    Q.Owner->refuse("the source and the destination of a copy overlap",
                    CL_MEM_COPY_OVERLAP);
  }
  enqueueCopy(Q, Type, From, To, {Count, Waits, Out}, Blocking);
}

template <cl_command_type Type>
static void fillPointer(cl_command_queue Handle, void *Dest,
                        const void *Pattern, size_t PatternSize, size_t Size,
                        cl_uint Count, const cl_event *Waits, cl_event *Out) {
  Queue &Q = Queue::from(Handle);
  std::string Bytes = readPattern(Pattern, PatternSize, toAddress(Dest), Size);
  if (!Size)
    return enqueue(Q, Type, {Count, Waits, Out}, nullptr);
  enqueueFill(Q, Type, hostBox(Dest, {Size, 1, 1}), Bytes, {Count, Waits, Out});
}

static void setBytes(cl_command_queue Q, void *Dest, cl_int Value, size_t Size,
                     cl_uint Count, const cl_event *Waits, cl_event *Out) {
  fillPointer<CL_COMMAND_MEMFILL_INTEL>(Q, Dest, &Value, 1, Size, Count, Waits,
                                        Out);
}

template <typename Void>
static void transferVariable(cl_command_queue Handle, cl_program ProgramHandle,
                             const char *Name, cl_bool Blocking, size_t Size,
                             size_t Offset, Void *Host, cl_uint Count,
                             const cl_event *Waits, cl_event *Out) {
  constexpr bool Writes = std::is_const_v<Void>;
  Queue &Q = Queue::from(Handle);
  ProgramObject &P = ProgramObject::from(ProgramHandle);
  require(P.Owner == Q.Owner, CL_INVALID_CONTEXT);
  Mapping Variable = P.getVariable(Name);
  require(Host && Offset <= Variable.Size && Size <= Variable.Size - Offset);
  require(!Writes || Variable.Writable, CL_INVALID_OPERATION);
  uint8_t *Data = Variable.Data + Offset;
  Action Copy = [Use = ProgramUse(P), Data, Host, Size] {
    uint8_t *Other = Use->Owner->reach("copy", Host, Size);
    std::memmove(Writes ? Data : Other, Writes ? Other : Data, Size);
    return 0;
  };
  enqueue(Q, CL_COMMAND_MEMCPY_INTEL, {Count, Waits, Out}, Copy, Blocking);
}

/// Device memory is host memory, so a mapping copies nothing.
static void *enqueueMap(const Target &T, cl_command_type Type, const Box &Area,
                        cl_map_flags Flags, Events Sync, bool Blocking) {
  require(Flags <= CL_MAP_WRITE_INVALIDATE_REGION);
  T.allowHost(Flags & CL_MAP_READ, Flags & ~CL_MAP_READ);
  enqueue(T.Q, Type, Sync, nullptr, Blocking);
  T.M.Mapped.push_back(Area.Start);
  return Area.Start;
}

static void *mapBuffer(cl_command_queue Q, cl_mem Buffer, cl_bool Blocking,
                       cl_map_flags Flags, size_t Offset, size_t Size,
                       cl_uint Count, const cl_event *Waits, cl_event *Out) {
  Target T(Q, Buffer);
  return enqueueMap(T, CL_COMMAND_MAP_BUFFER, T.range(Offset, {Size, 1, 1}),
                    Flags, {Count, Waits, Out}, Blocking);
}

static void *mapImage(cl_command_queue Q, cl_mem Img, cl_bool Blocking,
                      cl_map_flags Flags, const size_t *Origin,
                      const size_t *Region, size_t *Row, size_t *Slice,
                      cl_uint Count, const cl_event *Waits, cl_event *Out) {
  Target T(Q, Img);
  Box Area = T.texels(Origin, Region);
  size_t SlicePitch = T.M.selectSlicePitch(Area.RowPitch, Area.SlicePitch);
  require(Row && (Slice || !SlicePitch));
  *Row = Area.RowPitch;
  if (Slice)
    *Slice = SlicePitch;
  return enqueueMap(T, CL_COMMAND_MAP_IMAGE, Area, Flags, {Count, Waits, Out},
                    Blocking);
}

static void unmap(cl_command_queue Q, cl_mem Handle, void *Pointer,
                  cl_uint Count, const cl_event *Waits, cl_event *Out) {
  Target T(Q, Handle);
  auto Found = std::find(T.M.Mapped.begin(), T.M.Mapped.end(), Pointer);
  require(Found != T.M.Mapped.end());
  enqueue(T.Q, CL_COMMAND_UNMAP_MEM_OBJECT, {Count, Waits, Out}, nullptr);
  T.M.Mapped.erase(Found);
}

static void migrate(cl_command_queue Q, cl_uint MemoryCount, const cl_mem *List,
                    cl_mem_migration_flags Flags, cl_uint Count,
                    const cl_event *Waits, cl_event *Out) {
  Queue &Into = Queue::from(Q);
  require(MemoryCount && List && Flags <= AllMigrationFlags);
  for (cl_uint I = 0; I != MemoryCount; ++I)
    require(Memory::from(List[I]).Owner == Into.Owner, CL_INVALID_CONTEXT);
  enqueue(Into, CL_COMMAND_MIGRATE_MEM_OBJECTS, {Count, Waits, Out}, nullptr);
}

void opencl::addTransferEntries(EntryTable &T) {
  T.clEnqueueReadBuffer =
      Entry<transferBuffer<CL_COMMAND_READ_BUFFER, void>>::call;
  T.clEnqueueWriteBuffer =
      Entry<transferBuffer<CL_COMMAND_WRITE_BUFFER, const void>>::call;
  T.clEnqueueReadBufferRect =
      Entry<transferRectangle<CL_COMMAND_READ_BUFFER_RECT, void>>::call;
  T.clEnqueueWriteBufferRect =
      Entry<transferRectangle<CL_COMMAND_WRITE_BUFFER_RECT, const void>>::call;
  T.clEnqueueReadImage =
      Entry<transferImage<CL_COMMAND_READ_IMAGE, void>>::call;
  T.clEnqueueWriteImage =
      Entry<transferImage<CL_COMMAND_WRITE_IMAGE, const void>>::call;
  T.clEnqueueCopyBuffer = Entry<copyBuffer>::call;
  T.clEnqueueCopyBufferRect = Entry<copyRectangle>::call;
  T.clEnqueueCopyImage = Entry<copyImage>::call;
  T.clEnqueueCopyImageToBuffer = Entry<copyImageToBuffer>::call;
  T.clEnqueueCopyBufferToImage = Entry<copyBufferToImage>::call;
  T.clEnqueueFillBuffer = Entry<fillBuffer>::call;
  T.clEnqueueFillImage = Entry<fillImage>::call;
  T.clEnqueueMapBuffer = Entry<mapBuffer>::call;
  T.clEnqueueMapImage = Entry<mapImage>::call;
  T.clEnqueueUnmapMemObject = Entry<unmap>::call;
  T.clEnqueueMigrateMemObjects = Entry<migrate>::call;
  T.clEnqueueSVMMemcpy = Entry<copyPointer<CL_COMMAND_SVM_MEMCPY>>::call;
  T.clEnqueueSVMMemFill = Entry<fillPointer<CL_COMMAND_SVM_MEMFILL>>::call;
  T.add<copyPointer<CL_COMMAND_MEMCPY_INTEL>>("clEnqueueMemcpyINTEL");
  T.add<fillPointer<CL_COMMAND_MEMFILL_INTEL>>("clEnqueueMemFillINTEL");
  T.add<setBytes>("clEnqueueMemsetINTEL");
  T.add<transferVariable<void>>("clEnqueueReadGlobalVariableINTEL");
  T.add<transferVariable<const void>>("clEnqueueWriteGlobalVariableINTEL");
}
