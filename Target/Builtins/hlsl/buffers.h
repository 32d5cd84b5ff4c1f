// ConstantBuffer and the byte-address buffers. gen-dxc lays out what __contents
// and __at point to.

// clang-format off
// gen-dxc puts DXC's size here.
template <typename T> struct __size_of { enum : uint { value = sizeof(T) }; };

// Clang binds a resource by calling one of the __create methods. A plain copy
// would turn the handle into an integer.
#define __GEN_CREATE(NAME, METHOD, BUILTIN)                                    \
  static NAME METHOD(uint first, uint second, int size, uint index,            \
                     __decltype(+"") name) {                                   \
    NAME made;                                                                 \
    made.__handle = BUILTIN(made.__handle, first, second, size, index, name);  \
    return made;                                                               \
  }
#define __GEN_BUFFER(NAME)                                                     \
  NAME() {}                                                                    \
  NAME(__decltype((__some<const NAME>::object)) other) { __handle = other.__handle; } \
  void operator=(__decltype((__some<const NAME>::object)) other) { __handle = other.__handle; } \
  __GEN_CREATE(NAME, __createFromBinding,                                      \
               __builtin_hlsl_resource_handlefrombinding)                      \
  __GEN_CREATE(NAME, __createFromImplicitBinding,                              \
               __builtin_hlsl_resource_handlefromimplicitbinding)

#if defined(__GEN_DXC) && !defined(__GEN_NO_CONSTANT_BUFFERS)
struct __constants { uint first; };
// gen-dxc replaces each use of the base by *__contents().
template <typename T> struct ConstantBuffer : T {
  __hlsl_resource_t [[hlsl::resource_class(CBuffer)]]
      [[hlsl::contained_type(__constants)]] __handle;
  __GEN_BUFFER(ConstantBuffer)
  __pointer<T> __contents() const {
    return (__pointer<T>)__builtin_hlsl_resource_getpointer(__handle, 0u);
  }
};
#endif

#ifndef __GEN_NO_BYTE_ADDRESS_BUFFERS
template <typename T, typename H> __pointer<T> __at(H buffer, uint address) {
  uint alignment = __alignof(__scalar<T>) % 4 ? 2 : 4;
  return (__pointer<T>)__builtin_hlsl_resource_getpointer(buffer.__handle, address & -alignment);
}
// These copy bytes, as one type may be stored and another loaded.
template <typename T, typename H> T __load(H buffer, uint address) {
  T x;
  __builtin_memcpy(__builtin_addressof(x), __at<T>(buffer, address), __shape<T>::bytes);
  return x;
}
template <typename T, typename H> void __store(H buffer, uint address, T x) {
  __builtin_memcpy(__at<T>(buffer, address), __builtin_addressof(x), __shape<T>::bytes);
}

// Clang's byte-address buffers can only report their size, so these definitions
// take their place.
#define __GEN_LOAD(NAME, T)                                                    \
  T NAME(uint address) { return __load<T>(this, address); }                \
  T NAME(uint address, out uint status) {                                      \
    status = 1;                                                                \
    return NAME(address);                                                      \
  }
#define __GEN_BYTE_ADDRESS_BUFFER(NAME, CLASS)                                 \
  __hlsl_resource_t [[hlsl::resource_class(CLASS)]] [[hlsl::raw_buffer]]       \
      [[hlsl::contained_type(char)]] __handle;                                 \
  __GEN_BUFFER(NAME)                                                           \
  void GetDimensions(out uint bytes) {                                         \
    __builtin_hlsl_resource_getdimensions_x(__handle, bytes);                  \
  }                                                                            \
  template <typename T> T Load(uint address) { return __load<T>(this, address); } \
  template <typename T> T Load(uint address, out uint status) {                \
    status = 1;                                                                \
    return __load<T>(this, address);                                           \
  }                                                                            \
  __GEN_LOAD(Load, uint) __GEN_LOAD(Load2, uint2)                              \
  __GEN_LOAD(Load3, uint3) __GEN_LOAD(Load4, uint4)

struct ByteAddressBuffer {
  __GEN_BYTE_ADDRESS_BUFFER(ByteAddressBuffer, SRV)
};
struct RWByteAddressBuffer {
  __GEN_BYTE_ADDRESS_BUFFER(RWByteAddressBuffer, UAV)
  template <typename T> void Store(uint address, T x) { __store(this, address, x); }
  void Store2(uint address, uint2 x) { Store(address, x); }
  void Store3(uint address, uint3 x) { Store(address, x); }
  void Store4(uint address, uint4 x) { Store(address, x); }
#ifndef __GEN_NO_ATOMICS
  __GEN_ATOMICS(, uint, uint x, __at<uint>(this, x))
  __GEN_ATOMICS(64, uint64_t, uint x, __at<uint64_t>(this, x))
  __GEN_FLOAT_ATOMICS(InterlockedExchangeFloat, uint x, __at<uint>(this, x))
  __GEN_ATOMIC(InterlockedMin, __atomic_fetch_min, int, uint x, __at<int>(this, x))
  __GEN_ATOMIC(InterlockedMax, __atomic_fetch_max, int, uint x, __at<int>(this, x))
  __GEN_ATOMIC(InterlockedMin64, __atomic_fetch_min, int64_t, uint x, __at<int64_t>(this, x))
  __GEN_ATOMIC(InterlockedMax64, __atomic_fetch_max, int64_t, uint x, __at<int64_t>(this, x))
#endif
};
#endif
