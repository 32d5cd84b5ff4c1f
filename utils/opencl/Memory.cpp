// Creates and describes buffers, images and samplers.

#include "Objects.h"
#include <algorithm>
#include <cstring>

using namespace gensim;
using namespace gensim::opencl;

constexpr cl_mem_flags KernelAccess =
    CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags HostAccess =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags HostPointerUse =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

static void checkFlags(cl_mem_flags Flags) {
  auto AtMostOne = [&](cl_mem_flags Group) {
    return __builtin_popcountll(Flags & Group) <= 1;
  };
  require(!(Flags & ~(KernelAccess | HostAccess | HostPointerUse)) &&
          AtMostOne(KernelAccess) && AtMostOne(HostAccess) &&
          (!(Flags & CL_MEM_USE_HOST_PTR) || AtMostOne(HostPointerUse)));
}

static Ref<Memory> newMemory(cl_context Owner, const cl_mem_properties *List,
                             cl_mem_flags Flags) {
  Ref Result = *new Memory;
  Result->Owner = Context::from(Owner);
  require(!List || !*List, CL_INVALID_PROPERTY);
  Result->Properties = copyProperties(List);
  checkFlags(Flags);
  Result->Flags = Flags ? Flags : CL_MEM_READ_WRITE;
  return Result;
}

static void checkHostPointer(cl_mem_flags Flags, const void *Host) {
  require(!Host == !(Flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)),
          CL_INVALID_HOST_PTR);
}

static void allocate(Memory &M, size_t Size, void *Host) {
  M.Size = Size;
  Host = M.Flags & CL_MEM_USE_HOST_PTR ? Host : nullptr;
  // Over an allocation, a buffer has the addresses that its pointers have.
  if (const PointerMemory *Home = M.Owner->findPointer(Host)) {
    M.Storage = Home->Storage;
    M.Offset = toAddress(Host) - M.Storage->address();
    M.UsesVirtualPointer = Home->isVirtual();
    return;
  }
  M.Storage = Allocation::create(M.Owner->Addresses, Size, Host);
  require(bool(M.Storage), CL_MEM_OBJECT_ALLOCATION_FAILURE);
}

/// A view may narrow the access that its parent allows, and inherits the rest.
static void makeView(Memory &View, cl_mem_flags Flags, Memory &Parent,
                     size_t Offset, size_t Size) {
  require(!(Flags & HostPointerUse));
  for (auto [Group, Narrowest] :
       {std::pair<cl_mem_flags, cl_mem_flags>(KernelAccess, 0),
        {HostAccess, CL_MEM_HOST_NO_ACCESS}}) {
    cl_mem_flags Limit = Parent.Flags & Group, Own = Flags & Group;
    require(!Own || !Limit || Limit == CL_MEM_READ_WRITE || Own == Limit ||
            Own == Narrowest);
    Flags |= Own ? 0 : Limit;
  }
  View.Flags = Flags | (Parent.Flags & HostPointerUse);
  View.Parent = Parent;
  View.Storage = Parent.Storage;
  View.Offset = Parent.Offset + Offset;
  View.Size = Size;
  View.UsesVirtualPointer = Parent.UsesVirtualPointer;
}

static cl_mem createBufferWithProperties(cl_context Owner,
                                         const cl_mem_properties *List,
                                         cl_mem_flags Flags, size_t Size,
                                         void *Host) {
  Ref Result = newMemory(Owner, List, Flags);
  require(Size && Size <= MaxAllocationBytes, CL_INVALID_BUFFER_SIZE);
  checkHostPointer(Flags, Host);
  const uint8_t *Initial =
      Result->Owner->reach("new buffer", Host, Size, CL_INVALID_BUFFER_SIZE);
  allocate(*Result, Size, Host);
  if (Flags & CL_MEM_COPY_HOST_PTR)
    std::memcpy(Result->data(), Initial, Size);
  return Result.giveToHost();
}

static cl_mem createBuffer(cl_context Owner, cl_mem_flags Flags, size_t Size,
                           void *Host) {
  return createBufferWithProperties(Owner, nullptr, Flags, Size, Host);
}

static cl_mem createSubBuffer(cl_mem Handle, cl_mem_flags Flags,
                              cl_buffer_create_type Type, const void *Info) {
  Memory &Parent = Memory::from(Handle);
  require(!Parent.isImage() && !Parent.Parent, CL_INVALID_MEM_OBJECT);
  Ref Result = newMemory(Parent.Owner.handle(), nullptr, Flags);
  require(Type == CL_BUFFER_CREATE_TYPE_REGION && Info);
  auto [Origin, Size] = *static_cast<const cl_buffer_region *>(Info);
  require(Size, CL_INVALID_BUFFER_SIZE);
  require(Origin <= Parent.Size && Size <= Parent.Size - Origin);
  require(Origin % BaseAlignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET);
  makeView(*Result, Flags, Parent, Origin, Size);
  return Result.giveToHost();
}

/// OpenCL C has types for depth images only in two dimensions.
static bool suitsType(ImageFormat Format, cl_mem_object_type Type) {
  return Format.Order != ChannelOrder::Depth || Type == CL_MEM_OBJECT_IMAGE2D ||
         Type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

static ImageFormat convertFormat(const cl_image_format *Format) {
  require(Format && Format->image_channel_order >= CL_R &&
              Format->image_channel_order <= CL_ABGR &&
              Format->image_channel_data_type >= CL_SNORM_INT8 &&
              Format->image_channel_data_type <= CL_UNORM_INT_101010_2,
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  ImageFormat Result = {ChannelOrder(Format->image_channel_order),
                        ChannelType(Format->image_channel_data_type)};
  const std::vector<ImageFormat> &All = ImageFormat::supported();
  require(std::count(All.begin(), All.end(), Result),
          CL_IMAGE_FORMAT_NOT_SUPPORTED);
  return Result;
}

static void setShape(Texture &Texels, const cl_image_desc &Desc) {
  auto Set = [&](ImageType Type, size_t Limit, size_t V = 1, size_t R = 1) {
    Texels.Type = Type;
    size_t Sizes[] = {Desc.image_width, V, R};
    for (unsigned Axis = 0; Axis != 3; ++Axis) {
      require(Sizes[Axis] &&
                  Sizes[Axis] <=
                      (Axis < Texels.dimensions() ? Limit : MaxImageLayers),
              CL_INVALID_IMAGE_SIZE);
      Texels.Size[Axis] = Sizes[Axis];
    }
  };
  switch (Desc.image_type) {
  case CL_MEM_OBJECT_IMAGE1D_BUFFER:
    return Set(ImageType::Buffer, MaxBufferImageSize);
  case CL_MEM_OBJECT_IMAGE1D:
    return Set(ImageType::Image1D, MaxImageSize);
  case CL_MEM_OBJECT_IMAGE1D_ARRAY:
    return Set(ImageType::Image1DArray, MaxImageSize, Desc.image_array_size);
  case CL_MEM_OBJECT_IMAGE2D:
    return Set(ImageType::Image2D, MaxImageSize, Desc.image_height);
  case CL_MEM_OBJECT_IMAGE2D_ARRAY:
    return Set(ImageType::Image2DArray, MaxImageSize, Desc.image_height,
               Desc.image_array_size);
  case CL_MEM_OBJECT_IMAGE3D:
    return Set(ImageType::Image3D, MaxImage3DSize, Desc.image_height,
               Desc.image_depth);
  default:
    throw Failure{CL_INVALID_IMAGE_DESCRIPTOR};
  }
}

/// Returns the image as it lies at the host's pointer.
static Texture getHostLayout(Texture Texels, const cl_image_desc &Desc,
                             void *Host) {
  size_t Row = Desc.image_row_pitch, Slice = Desc.image_slice_pitch;
  require((Host || (!Row && !Slice)) && Row <= MaxAllocationBytes &&
              Slice <= MaxAllocationBytes,
          CL_INVALID_IMAGE_DESCRIPTOR);
  ImageLevel Packed = Texels.level(0);
  Texels.RowPitch =
      Texels.Type == ImageType::Image1DArray && Slice ? Slice : Row;
  Texels.SlicePitch = Texels.dimensions() + Texels.isArray() == 3 ? Slice : 0;
  ImageLevel Given = Texels.level(0);
  require(Given.Pitch[1] >= Packed.Pitch[1] &&
              Given.Pitch[1] % Given.Pitch[0] == 0 &&
              Given.Pitch[2] >= Given.Pitch[1] * Given.Size[1],
          CL_INVALID_IMAGE_DESCRIPTOR);
  return Texels;
}

static void allocateImage(Memory &M, const cl_image_desc &Desc, void *Host) {
  Texture Source = getHostLayout(M.Texels, Desc, Host);
  Source.Data = M.Owner->reach("new image", Host, Source.sizeInBytes(),
                               CL_INVALID_IMAGE_SIZE);
  if (M.Flags & CL_MEM_USE_HOST_PTR)
    M.Texels = Source;
  require(M.Texels.sizeInBytes() <= MaxAllocationBytes, CL_INVALID_IMAGE_SIZE);
  allocate(M, M.Texels.sizeInBytes(), Host);
  if (!(M.Flags & CL_MEM_COPY_HOST_PTR))
    return;
  ImageLevel From = Source.level(0), To = M.Texels.level(0);
  for (size_t R = 0; R != To.Size[2]; ++R)
    for (size_t V = 0; V != To.Size[1]; ++V)
      std::memcpy(M.data() + V * To.Pitch[1] + R * To.Pitch[2],
                  Source.Data + V * From.Pitch[1] + R * From.Pitch[2],
                  To.Pitch[1]);
}

static cl_mem createImageWithProperties(cl_context Owner,
                                        const cl_mem_properties *List,
                                        cl_mem_flags Flags,
                                        const cl_image_format *Format,
                                        const cl_image_desc *Desc, void *Host) {
  Ref Result = newMemory(Owner, List, Flags);
  require(getDevice().hasSampler(), CL_INVALID_OPERATION);
  Texture &Texels = Result->Texels;
  Texels.Format = convertFormat(Format);
  require(Desc && !Desc->num_samples, CL_INVALID_IMAGE_DESCRIPTOR);
  setShape(Texels, *Desc);
  require(suitsType(Texels.Format, Desc->image_type),
          CL_IMAGE_FORMAT_NOT_SUPPORTED);
  checkHostPointer(Flags, Host);
  Result->Type = Desc->image_type;

  bool IsView = Texels.Type == ImageType::Buffer;
  uint32_t Longest = *std::max_element(
      Texels.Size.begin(), Texels.Size.begin() + Texels.dimensions());
  Texels.MipLevels = std::clamp(Desc->num_mip_levels, 1u, 32u);
  require(!Desc->buffer || Desc->image_type != CL_MEM_OBJECT_IMAGE2D,
          CL_INVALID_OPERATION);
  require(IsView == bool(Desc->buffer) && Longest >> (Texels.MipLevels - 1) &&
              (Texels.MipLevels == 1 || (!Host && !IsView)),
          CL_INVALID_IMAGE_DESCRIPTOR);
  if (IsView) {
    Memory &Parent = Memory::from(Desc->buffer, CL_INVALID_IMAGE_DESCRIPTOR);
    require(!Parent.isImage() && Parent.Owner == Result->Owner &&
                Texels.sizeInBytes() <= Parent.Size,
            CL_INVALID_IMAGE_DESCRIPTOR);
    makeView(*Result, Flags, Parent, 0, Texels.sizeInBytes());
  } else {
    allocateImage(*Result, *Desc, Host);
  }
  Texels.Data = Result->data();
  return Result.giveToHost();
}

static cl_mem createImage(cl_context Owner, cl_mem_flags Flags,
                          const cl_image_format *Format,
                          const cl_image_desc *Desc, void *Host) {
  return createImageWithProperties(Owner, nullptr, Flags, Format, Desc, Host);
}

static cl_mem createImage2D(cl_context Owner, cl_mem_flags Flags,
                            const cl_image_format *Format, size_t Width,
                            size_t Height, size_t RowPitch, void *Host) {
  cl_image_desc Desc = {
      CL_MEM_OBJECT_IMAGE2D, Width, Height, 1, 1, RowPitch, 0, 0, 0, {}};
  return createImage(Owner, Flags, Format, &Desc, Host);
}

static cl_mem createImage3D(cl_context Owner, cl_mem_flags Flags,
                            const cl_image_format *Format, size_t Width,
                            size_t Height, size_t Depth, size_t RowPitch,
                            size_t SlicePitch, void *Host) {
  cl_image_desc Desc = {CL_MEM_OBJECT_IMAGE3D,
                        Width,
                        Height,
                        Depth,
                        1,
                        RowPitch,
                        SlicePitch,
                        0,
                        0,
                        {}};
  return createImage(Owner, Flags, Format, &Desc, Host);
}

static cl_image_format toHostFormat(ImageFormat Format) {
  return {cl_channel_order(Format.Order), cl_channel_type(Format.Type)};
}

static void getSupportedFormats(cl_context Owner, cl_mem_flags Flags,
                                cl_mem_object_type Type, cl_uint Capacity,
                                cl_image_format *Out, cl_uint *Count) {
  Context::from(Owner);
  checkFlags(Flags & ~CL_MEM_KERNEL_READ_AND_WRITE);
  require(Type >= CL_MEM_OBJECT_IMAGE2D &&
          Type <= CL_MEM_OBJECT_IMAGE1D_BUFFER && (Capacity || !Out));
  std::vector<cl_image_format> Formats;
  for (ImageFormat Format : ImageFormat::supported())
    if (getDevice().hasSampler() && suitsType(Format, Type))
      Formats.push_back(toHostFormat(Format));
  if (Out)
    std::copy_n(Formats.begin(), std::min<size_t>(Formats.size(), Capacity),
                Out);
  if (Count)
    *Count = Formats.size();
}

static void getMemoryInfo(cl_mem Handle, cl_mem_info Name, size_t Capacity,
                          void *Out, size_t *SizeOut) {
  Memory &M = Memory::from(Handle);
  Reply R = {Capacity, Out, SizeOut};
  switch (Name) {
  case CL_MEM_TYPE:
    return R.value(M.Type);
  case CL_MEM_FLAGS:
    return R.value(M.Flags);
  case CL_MEM_SIZE:
    return R.value(M.Size);
  case CL_MEM_HOST_PTR:
    return R.value(M.Flags & CL_MEM_USE_HOST_PTR ? M.data() : nullptr);
  case CL_MEM_MAP_COUNT:
    return R.value<cl_uint>(M.Mapped.size());
  case CL_MEM_REFERENCE_COUNT:
    return R.value(M.getReferences());
  case CL_MEM_CONTEXT:
    return R.value(M.Owner.handle());
  case CL_MEM_ASSOCIATED_MEMOBJECT:
    return R.value(M.Parent.handle());
  case CL_MEM_OFFSET:
    return R.value<size_t>(
        M.isImage() || !M.Parent ? 0 : M.Offset - M.Parent->Offset);
  case CL_MEM_USES_SVM_POINTER:
    return R.value<cl_bool>(M.UsesVirtualPointer);
  case CL_MEM_PROPERTIES:
    return R.list(M.Properties);
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

static void getImageInfo(cl_mem Handle, cl_image_info Name, size_t Capacity,
                         void *Out, size_t *SizeOut) {
  Memory &M = Memory::from(Handle);
  require(M.isImage(), CL_INVALID_MEM_OBJECT);
  const Texture &Texels = M.Texels;
  std::array<size_t, 3> Pitch = Texels.level(0).Pitch;
  Reply R = {Capacity, Out, SizeOut};
  switch (Name) {
  case CL_IMAGE_FORMAT:
    return R.value(toHostFormat(Texels.Format));
  case CL_IMAGE_ELEMENT_SIZE:
    return R.value<size_t>(Texels.Format.texelBytes());
  case CL_IMAGE_ROW_PITCH:
    return R.value(Pitch[1]);
  case CL_IMAGE_SLICE_PITCH:
    return R.value(M.selectSlicePitch(Pitch[1], Pitch[2]));
  case CL_IMAGE_WIDTH:
  case CL_IMAGE_HEIGHT:
  case CL_IMAGE_DEPTH:
    return R.value<size_t>(Texels.getExtent(Name - CL_IMAGE_WIDTH));
  case CL_IMAGE_ARRAY_SIZE:
    return R.value<size_t>(Texels.getLayers());
  case CL_IMAGE_BUFFER:
    return R.value(M.Parent.handle());
  case CL_IMAGE_NUM_MIP_LEVELS:
    return R.value<cl_uint>(Texels.MipLevels > 1 ? Texels.MipLevels : 0);
  case CL_IMAGE_NUM_SAMPLES:
    return R.value<cl_uint>(0);
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

static void setDestructorCallback(cl_mem Handle,
                                  void (*Callback)(cl_mem, void *),
                                  void *Data) {
  Memory &M = Memory::from(Handle);
  require(Callback);
  M.OnDestroy.push_back([=] { Callback(Handle, Data); });
}

/// In the order of SamplerInfo::Addressing and of FilterMode.
constexpr cl_uint AddressingModes[] = {
    CL_ADDRESS_NONE, CL_ADDRESS_CLAMP, CL_ADDRESS_CLAMP_TO_EDGE,
    CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT};
constexpr cl_uint FilterModes[] = {CL_FILTER_NEAREST, CL_FILTER_LINEAR};

template <typename Enum, size_t N>
static Enum findMode(const cl_uint (&Modes)[N], cl_sampler_properties Value) {
  size_t Index = std::find(Modes, Modes + N, Value) - Modes;
  require(Index != N);
  return Enum(Index);
}

static cl_sampler
createSamplerWithProperties(cl_context Owner,
                            const cl_sampler_properties *List) {
  Ref Result = *new SamplerObject;
  Result->Owner = Context::from(Owner);
  require(getDevice().hasSampler(), CL_INVALID_OPERATION);
  Result->Properties = copyProperties(List);
  SamplerInfo &State = Result->State;
  State.Address = SamplerInfo::Addressing::ClampToBorder;
  State.Normalized = true;
  for (; List && *List; List += 2) {
    if (*List == CL_SAMPLER_ADDRESSING_MODE) {
      State.Address =
          findMode<SamplerInfo::Addressing>(AddressingModes, List[1]);
    } else if (*List == CL_SAMPLER_FILTER_MODE) {
      State.Filter = findMode<FilterMode>(FilterModes, List[1]);
    } else if (*List == CL_SAMPLER_MIP_FILTER_MODE_KHR) {
      State.MipFilter = findMode<FilterMode>(FilterModes, List[1]);
    } else {
      require(*List == CL_SAMPLER_NORMALIZED_COORDS && List[1] <= CL_TRUE);
      State.Normalized = List[1];
    }
  }
  return Result.giveToHost();
}

static cl_sampler createSampler(cl_context Owner, cl_bool Normalized,
                                cl_addressing_mode Address,
                                cl_filter_mode Filter) {
  const cl_sampler_properties List[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                        Normalized,
                                        CL_SAMPLER_ADDRESSING_MODE,
                                        Address,
                                        CL_SAMPLER_FILTER_MODE,
                                        Filter,
                                        0};
  cl_sampler Result = createSamplerWithProperties(Owner, List);
  SamplerObject::from(Result).Properties.clear();
  return Result;
}

static void getSamplerInfo(cl_sampler Handle, cl_sampler_info Name,
                           size_t Capacity, void *Out, size_t *SizeOut) {
  SamplerObject &S = SamplerObject::from(Handle);
  Reply R = {Capacity, Out, SizeOut};
  switch (Name) {
  case CL_SAMPLER_REFERENCE_COUNT:
    return R.value(S.getReferences());
  case CL_SAMPLER_CONTEXT:
    return R.value(S.Owner.handle());
  case CL_SAMPLER_NORMALIZED_COORDS:
    return R.value<cl_bool>(S.State.Normalized);
  case CL_SAMPLER_ADDRESSING_MODE:
    return R.value(AddressingModes[unsigned(S.State.Address)]);
  case CL_SAMPLER_FILTER_MODE:
    return R.value(FilterModes[unsigned(S.State.Filter)]);
  case CL_SAMPLER_MIP_FILTER_MODE_KHR:
    return R.value(FilterModes[unsigned(S.State.MipFilter)]);
  case CL_SAMPLER_PROPERTIES:
    return R.list(S.Properties);
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

void opencl::addMemoryEntries(EntryTable &T) {
  T.clCreateBuffer = Entry<createBuffer>::call;
  T.clCreateBufferWithProperties = Entry<createBufferWithProperties>::call;
  T.clCreateSubBuffer = Entry<createSubBuffer>::call;
  T.clCreateImage = Entry<createImage>::call;
  T.clCreateImageWithProperties = Entry<createImageWithProperties>::call;
  T.clCreateImage2D = Entry<createImage2D>::call;
  T.clCreateImage3D = Entry<createImage3D>::call;
  T.clGetSupportedImageFormats = Entry<getSupportedFormats>::call;
  T.clRetainMemObject = Entry<Memory::retainHandle>::call;
  T.clReleaseMemObject = Entry<Memory::releaseHandle>::call;
  T.clGetMemObjectInfo = Entry<getMemoryInfo>::call;
  T.clGetImageInfo = Entry<getImageInfo>::call;
  T.clSetMemObjectDestructorCallback = Entry<setDestructorCallback>::call;
  T.clCreateSampler = Entry<createSampler>::call;
  T.clCreateSamplerWithProperties = Entry<createSamplerWithProperties>::call;
  T.clRetainSampler = Entry<SamplerObject::retainHandle>::call;
  T.clReleaseSampler = Entry<SamplerObject::releaseHandle>::call;
  T.clGetSamplerInfo = Entry<getSamplerInfo>::call;
}
