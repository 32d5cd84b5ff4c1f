// Memory that hosts know by its address: OpenCL's coarse-grained shared virtual
// memory, and Intel's unified shared memory.

#include "Objects.h"
#include <sys/mman.h>

using namespace gensim;
using namespace gensim::opencl;

const PointerMemory *Context::findPointer(const void *Pointer) const {
  const Region *Home = Addresses.find(toAddress(Pointer));
  auto Found = Home ? Pointers.find(Home->Address) : Pointers.end();
  return Found == Pointers.end() ? nullptr : &Found->second;
}

/// Whether \p Address, whose nearest region is \p Near, is no allocation's and
/// has not strayed from one.
static bool isHostsOwn(uint64_t Address, const Region *Near) {
  if (Address >= DeviceZoneStart)
    return false;
  if (!Near || Near->Name.empty())
    return true;
  if (!Near->IsFreed && Near->getDistance(Address) <= Allocation::MarginBytes)
    return false;
  // This only asks whether the page is mapped.
  return !msync(reinterpret_cast<void *>(Address & -PageBytes), 1, MS_ASYNC);
}

uint8_t *Context::reach(const char *Access, const void *Pointer, size_t Size,
                        cl_int Code) const {
  uint64_t Address = toAddress(Pointer);
  const Region *Near = Addresses.findNearest(Address);
  if (isHostsOwn(Address, Near))
    return static_cast<uint8_t *>(const_cast<void *>(Pointer));
  if (!Near || Near->IsFreed || !Near->contains(Address, Size))
    refuse(Addresses.explainMiss(Access, Address, Size), Code);
  return Near->Data + (Address - Near->Address);
}

static const char *getTypeName(cl_unified_shared_memory_type_intel Type) {
  switch (Type) {
  case CL_MEM_TYPE_HOST_INTEL:
    return "host";
  case CL_MEM_TYPE_DEVICE_INTEL:
    return "device";
  case CL_MEM_TYPE_SHARED_INTEL:
    return "shared";
  default:
    return "SVM";
  }
}

static void *allocate(Context &C, PointerMemory New, size_t Size,
                      cl_uint Alignment) {
  require(Size && Size <= MaxAllocationBytes, CL_INVALID_BUFFER_SIZE);
  require(__builtin_popcount(Alignment) <= 1);
  auto Create = New.Type == CL_MEM_TYPE_DEVICE_INTEL
                    ? Allocation::createOnDevice
                    : Allocation::createShared;
  New.Storage = Create(C.Addresses,
                       std::string(getTypeName(New.Type)) + " allocation " +
                           std::to_string(++C.AllocationCount),
                       Size, Alignment);
  require(bool(New.Storage), CL_OUT_OF_HOST_MEMORY);
  uint64_t Address = New.Storage->address();
  C.Pointers[Address] = std::move(New);
  return reinterpret_cast<void *>(Address);
}

static void release(Context &C, const void *Pointer) {
  uint64_t Address = toAddress(Pointer);
  if (!Pointer || C.Pointers.erase(Address))
    return;
  const Region *Near = C.Addresses.findNearest(Address);
  if (Near && Near->IsFreed)
    C.refuse("cannot free " + Near->Name + " again");
  if (!Near || !C.Pointers.count(Near->Address))
    C.refuse("cannot free memory that this context did not allocate");
  C.refuse("cannot free " + Near->Name + " through a pointer to its byte " +
           std::to_string(int64_t(Address - Near->Address)));
}

static void *allocateVirtual(cl_context Owner, cl_svm_mem_flags Flags,
                             size_t Size, cl_uint Alignment) {
  require(!Flags || Flags == CL_MEM_READ_WRITE || Flags == CL_MEM_WRITE_ONLY ||
          Flags == CL_MEM_READ_ONLY);
  return allocate(Context::from(Owner), {}, Size, Alignment);
}

static void releasePointer(cl_context Owner, void *Pointer) {
  release(Context::from(Owner), Pointer);
}

/// Any kernel may use the memory, through a pointer that it finds elsewhere.
static void releaseWhenIdle(cl_context Owner, void *Pointer) {
  Ref C = Context::from(Owner);
  waitUntil([&] { return !Pointer || !C->WaitingCommands; });
  release(*C, Pointer);
}

static void
enqueueRelease(cl_command_queue Handle, cl_uint PointerCount, void **List,
               void (*Callback)(cl_command_queue, cl_uint, void **, void *),
               void *Data, cl_uint Count, const cl_event *Waits,
               cl_event *Out) {
  Queue &Q = Queue::from(Handle);
  require(!PointerCount == !List);
  std::vector<void *> Pointers(List, List + PointerCount);
  enqueue(Q, CL_COMMAND_SVM_FREE, {Count, Waits, Out}, [=, &Q]() mutable {
    if (Callback)
      defer([=]() mutable {
        Callback(Handle, PointerCount, Pointers.data(), Data);
      });
    else
      for (void *Pointer : Pointers)
        release(*Q.Owner, Pointer);
    return 0;
  });
}

static cl_mem_alloc_flags_intel
readFlags(const cl_mem_properties_intel *List,
          cl_unified_shared_memory_type_intel Type) {
  std::vector<cl_mem_properties_intel> Properties = copyProperties(List);
  if (Properties.size() <= 1)
    return 0;
  require(Properties.size() == 3 && Properties[0] == CL_MEM_ALLOC_FLAGS_INTEL,
          CL_INVALID_PROPERTY);
  cl_mem_alloc_flags_intel Placement =
      Properties[1] & ~CL_MEM_ALLOC_WRITE_COMBINED_INTEL;
  require(!Placement ||
              (Type == CL_MEM_TYPE_SHARED_INTEL &&
               (Placement == CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL ||
                Placement == CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL)),
          CL_INVALID_PROPERTY);
  return Properties[1];
}

template <cl_unified_shared_memory_type_intel Type>
static void *allocateUnified(cl_context Owner, cl_device_id Dev,
                             const cl_mem_properties_intel *List, size_t Size,
                             cl_uint Alignment) {
  Context &C = Context::from(Owner);
  if (Dev || Type == CL_MEM_TYPE_DEVICE_INTEL)
    checkDevice(Dev);
  return allocate(C, {Type, readFlags(List, Type), Dev, nullptr}, Size,
                  Alignment);
}

static void *allocateOnHost(cl_context Owner,
                            const cl_mem_properties_intel *List, size_t Size,
                            cl_uint Alignment) {
  return allocateUnified<CL_MEM_TYPE_HOST_INTEL>(Owner, nullptr, List, Size,
                                                 Alignment);
}

static void getAllocationInfo(cl_context Owner, const void *Pointer,
                              cl_mem_info_intel Name, size_t Capacity,
                              void *Out, size_t *SizeOut) {
  const PointerMemory *Found = Context::from(Owner).findPointer(Pointer);
  PointerMemory M = Found && !Found->isVirtual() ? *Found : PointerMemory();
  Reply R = {Capacity, Out, SizeOut};
  switch (Name) {
  case CL_MEM_ALLOC_TYPE_INTEL:
    return R.value(M.Type);
  case CL_MEM_ALLOC_FLAGS_INTEL:
    return R.value(M.Flags);
  case CL_MEM_ALLOC_DEVICE_INTEL:
    return R.value(M.Dev);
  case CL_MEM_ALLOC_BASE_PTR_INTEL:
    return R.value<uintptr_t>(M.Storage ? M.Storage->address() : 0);
  case CL_MEM_ALLOC_SIZE_INTEL:
    return R.value<size_t>(M.Storage ? M.Storage->size() : 0);
  default:
    throw Failure{CL_INVALID_VALUE};
  }
}

/// Device memory is host memory, so mapping and migrating only check the range.
/// A size of zero stands for the rest of the allocation.
static void checkRange(const Queue &Q, const char *Access, const void *Pointer,
                       size_t Size) {
  Q.Owner->reach(Access, Pointer, Size);
  require(Q.Owner->findPointer(Pointer));
}

static void mapVirtual(cl_command_queue Handle, cl_bool Blocking,
                       cl_map_flags Flags, void *Pointer, size_t Size,
                       cl_uint Count, const cl_event *Waits, cl_event *Out) {
  Queue &Q = Queue::from(Handle);
  require(Size && Flags <= CL_MAP_WRITE_INVALIDATE_REGION);
  checkRange(Q, "mapping", Pointer, Size);
  enqueue(Q, CL_COMMAND_SVM_MAP, {Count, Waits, Out}, nullptr, Blocking);
}

static void unmapVirtual(cl_command_queue Handle, void *Pointer, cl_uint Count,
                         const cl_event *Waits, cl_event *Out) {
  Queue &Q = Queue::from(Handle);
  checkRange(Q, "mapping", Pointer, 0);
  enqueue(Q, CL_COMMAND_SVM_UNMAP, {Count, Waits, Out}, nullptr);
}

static void migrateVirtual(cl_command_queue Handle, cl_uint PointerCount,
                           const void **List, const size_t *Sizes,
                           cl_mem_migration_flags Flags, cl_uint Count,
                           const cl_event *Waits, cl_event *Out) {
  Queue &Q = Queue::from(Handle);
  require(PointerCount && List && Flags <= AllMigrationFlags);
  for (cl_uint I = 0; I != PointerCount; ++I)
    checkRange(Q, "migration", List[I], Sizes ? Sizes[I] : 0);
  enqueue(Q, CL_COMMAND_SVM_MIGRATE_MEM, {Count, Waits, Out}, nullptr);
}

static void migrateUnified(cl_command_queue Handle, const void *Pointer,
                           size_t Size, cl_mem_migration_flags Flags,
                           cl_uint Count, const cl_event *Waits,
                           cl_event *Out) {
  Queue &Q = Queue::from(Handle);
  require(Flags <= AllMigrationFlags);
  checkRange(Q, "migration", Pointer, Size);
  enqueue(Q, CL_COMMAND_MIGRATEMEM_INTEL, {Count, Waits, Out}, nullptr);
}

/// The extension defines no advice but the default, zero.
static void advise(cl_command_queue Handle, const void *Pointer, size_t Size,
                   cl_mem_advice_intel Advice, cl_uint Count,
                   const cl_event *Waits, cl_event *Out) {
  Queue &Q = Queue::from(Handle);
  require(!Advice);
  checkRange(Q, "range of advice", Pointer, Size);
  enqueue(Q, CL_COMMAND_MEMADVISE_INTEL, {Count, Waits, Out}, nullptr);
}

void opencl::addPointerEntries(EntryTable &T) {
  T.clSVMAlloc = [](auto... Values) {
    return Entry<allocateVirtual>::call(Values..., nullptr);
  };
  T.clSVMFree = [](cl_context Owner, void *Pointer) {
    Entry<releasePointer>::call(Owner, Pointer);
  };
  T.clEnqueueSVMFree = Entry<enqueueRelease>::call;
  T.clEnqueueSVMMap = Entry<mapVirtual>::call;
  T.clEnqueueSVMUnmap = Entry<unmapVirtual>::call;
  T.clEnqueueSVMMigrateMem = Entry<migrateVirtual>::call;

  T.add<allocateOnHost>("clHostMemAllocINTEL");
  T.add<allocateUnified<CL_MEM_TYPE_DEVICE_INTEL>>("clDeviceMemAllocINTEL");
  T.add<allocateUnified<CL_MEM_TYPE_SHARED_INTEL>>("clSharedMemAllocINTEL");
  T.add<releasePointer>("clMemFreeINTEL");
  T.add<releaseWhenIdle>("clMemBlockingFreeINTEL");
  T.add<getAllocationInfo>("clGetMemAllocInfoINTEL");
  T.add<migrateUnified>("clEnqueueMigrateMemINTEL");
  T.add<advise>("clEnqueueMemAdviseINTEL");
}
