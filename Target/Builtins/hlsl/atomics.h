// The Interlocked functions, on groupshared memory and structured buffers.

// clang-format off
// Defines the atomic functions on a T. TARGET declares their first parameter,
// x, and ADDRESS is where that is.
#define __GEN_ATOMIC(NAME, BUILTIN, T, TARGET, ADDRESS)                        \
  inline void NAME(TARGET, T value) { BUILTIN(ADDRESS, value, __ATOMIC_RELAXED); } \
  inline void NAME(TARGET, T value, out T original) {                          \
    original = BUILTIN(ADDRESS, value, __ATOMIC_RELAXED);                      \
  }
#define __GEN_ATOMICS(SUFFIX, T, TARGET, ADDRESS)                              \
  __GEN_ATOMIC(InterlockedAdd##SUFFIX, __atomic_fetch_add, T, TARGET, ADDRESS) \
  __GEN_ATOMIC(InterlockedAnd##SUFFIX, __atomic_fetch_and, T, TARGET, ADDRESS) \
  __GEN_ATOMIC(InterlockedOr##SUFFIX, __atomic_fetch_or, T, TARGET, ADDRESS)   \
  __GEN_ATOMIC(InterlockedXor##SUFFIX, __atomic_fetch_xor, T, TARGET, ADDRESS) \
  __GEN_ATOMIC(InterlockedMin##SUFFIX, __atomic_fetch_min, T, TARGET, ADDRESS) \
  __GEN_ATOMIC(InterlockedMax##SUFFIX, __atomic_fetch_max, T, TARGET, ADDRESS) \
  __GEN_ATOMIC(InterlockedExchange##SUFFIX, __atomic_exchange_n, T, TARGET, ADDRESS) \
  inline void InterlockedCompareExchange##SUFFIX(TARGET, T expected, T value,  \
                                                 out T original) {             \
    __atomic_compare_exchange_n(ADDRESS, __builtin_addressof(expected), value, \
                                false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);    \
    original = expected;                                                       \
  }                                                                            \
  inline void InterlockedCompareStore##SUFFIX(TARGET, T expected, T value) {   \
    InterlockedCompareExchange##SUFFIX(x, expected, value, expected);          \
  }
// A method sees the members of its object without their address space.
#define __GEN_ATOMICS_ON(T)                                                    \
  extern groupshared T __shared_##T;                                           \
  __GEN_ATOMICS(, T, __decltype((__shared_##T)) x, __builtin_addressof(x))     \
  __GEN_ATOMICS(, T, __decltype((__some<T>::object)) x, __builtin_addressof(x)) \
  __GEN_ATOMICS(, T, __decltype(__value<RWStructuredBuffer<T> >()[0]) x,       \
                __builtin_addressof(x))
__GEN_ATOMICS_ON(int)
__GEN_ATOMICS_ON(uint)
__GEN_ATOMICS_ON(int64_t)
__GEN_ATOMICS_ON(uint64_t)

// A float is exchanged and compared by its bits. AT is a pointer to those.
#define __GEN_FLOAT_ATOMICS(EXCHANGE, TARGET, AT)                              \
  inline void EXCHANGE(TARGET, float value, out float original) {              \
    original = asfloat(__atomic_exchange_n(AT, asuint(value), __ATOMIC_RELAXED)); \
  }                                                                            \
  inline void InterlockedCompareExchangeFloatBitwise(                          \
      TARGET, float expected, float value, out float original) {               \
    uint bits = asuint(expected);                                              \
    __atomic_compare_exchange_n(AT, __builtin_addressof(bits), asuint(value),  \
                                false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);    \
    original = asfloat(bits);                                                  \
  }                                                                            \
  inline void InterlockedCompareStoreFloatBitwise(TARGET, float expected, float value) { \
    InterlockedCompareExchangeFloatBitwise(x, expected, value, expected);      \
  }
#define __GEN_FLOAT_ATOMICS_ON(FLOAT, UINT)                                    \
  __GEN_FLOAT_ATOMICS(InterlockedExchange, __decltype(FLOAT) x,                \
                      (__decltype(__builtin_addressof(UINT)))__builtin_addressof(x))
extern groupshared float __shared_float;
__GEN_FLOAT_ATOMICS_ON((__shared_float), __shared_uint)
__GEN_FLOAT_ATOMICS_ON(__value<RWStructuredBuffer<float> >()[0],
                       __value<RWStructuredBuffer<uint> >()[0])
