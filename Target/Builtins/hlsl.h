// The type names and the intrinsic functions of HLSL. Clang includes this file
// in every shader, and itself declares vector, matrix and the resources.
//
// The functions are templates that first bring their arguments to one type, by
// the rules of HLSL's operators, so that max(v, 0) and pow(v, 2) need no casts.
//
// gen-dxc defines __GEN_NO_PART if the shader names nothing of that part.
// HLSLBuiltins.cpp has the names.

#ifndef GEN_HLSL_H
#define GEN_HLSL_H

#pragma clang system_header

namespace hlsl {

//===-- Types -------------------------------------------------------------===//

typedef unsigned int uint;
typedef unsigned int dword;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
typedef float float32_t;
typedef double float64_t;

#ifdef __GEN_NO_MATRIX_TYPES
#define __GEN_ROWS(T, R) typedef vector<T, R> T##R;
#else
#define __GEN_ROWS(T, R)                                                       \
  typedef vector<T, R> T##R;                                                   \
  typedef matrix<T, R, 1> T##R##x1;                                            \
  typedef matrix<T, R, 2> T##R##x2;                                            \
  typedef matrix<T, R, 3> T##R##x3;                                            \
  typedef matrix<T, R, 4> T##R##x4;
#endif
#define __GEN_SHAPES(T)                                                        \
  __GEN_ROWS(T, 1) __GEN_ROWS(T, 2) __GEN_ROWS(T, 3) __GEN_ROWS(T, 4)

// clang-format off
__GEN_SHAPES(bool)
__GEN_SHAPES(int)
__GEN_SHAPES(uint)
__GEN_SHAPES(half)
__GEN_SHAPES(float)
__GEN_SHAPES(double)
__GEN_SHAPES(int32_t)
__GEN_SHAPES(uint32_t)
__GEN_SHAPES(int64_t)
__GEN_SHAPES(uint64_t)
__GEN_SHAPES(float32_t)
__GEN_SHAPES(float64_t)

#ifdef __HLSL_ENABLE_16_BIT
typedef short int16_t;
typedef unsigned short uint16_t;
typedef half float16_t;
__GEN_SHAPES(int16_t)
__GEN_SHAPES(uint16_t)
__GEN_SHAPES(float16_t)
#endif

//===-- The types of arguments --------------------------------------------===//

template <bool C, typename A, typename B> struct __choose { typedef A type; };
template <typename A, typename B> struct __choose<false, A, B> { typedef B type; };

// A scalar has size 0.
template <typename T> struct __shape {
  typedef T scalar;
  static const int size = 0, bytes = sizeof(T);
  template <typename U> using with = U;
};
template <typename T, int N> struct __shape<vector<T, N> > {
  typedef T scalar;
  static const int size = N, bytes = N * sizeof(T);
  template <typename U> using with = vector<U, N>;
};
template <typename T> using __scalar = typename __shape<T>::scalar;
// The shape of T, with components of type U.
template <typename T, typename U>
using __like = typename __shape<T>::template with<U>;

// Some built-ins are variadic and would promote a scalar float to double.
template <typename T>
using __packed = vector<__scalar<T>, __shape<T>::size + !__shape<T>::size>;

// A scalar is repeated, and the longer of two vectors is cut.
template <typename A, typename B> struct __join {
  static const int a = __shape<A>::size, b = __shape<B>::size;
  typedef typename __choose<(a <= 1 || b <= 1) == (b < a), A, B>::type shape;
  typedef __like<shape, __decltype((__scalar<A>)0 + (__scalar<B>)0)> type;
};
template <typename A> struct __join<A, A> { typedef A type; };
template <typename A, typename B = A, typename C = B>
using __common = typename __join<typename __join<A, B>::type, C>::type;

// The type in which a function works: any number, any floating-point number,
// or half or float alone.
template <typename T>
using __number = typename __choose<__is_same(__scalar<T>, bool), __like<T, int>, T>::type;
template <typename T>
using __floating = typename __choose<__is_floating_point(__scalar<T>), T, __like<T, float> >::type;
template <typename T>
using __single = typename __choose<__is_same(__scalar<T>, half), T, __like<T, float> >::type;

// Each defines a function whose parameters x, y and z have type T, which is
// KIND of what the arguments have in common. The rest is the returned value.
#define __GEN_UNARY(RESULT, NAME, KIND, ...)                                   \
  template <typename A, typename T = KIND<A> > RESULT NAME(A a) {              \
    T x = (T)a;                                                                \
    return __VA_ARGS__;                                                        \
  }
#define __GEN_BINARY(RESULT, NAME, KIND, ...)                                  \
  template <typename A, typename B, typename T = KIND<__common<A, B> > >       \
  RESULT NAME(A a, B b) {                                                      \
    T x = (T)a, y = (T)b;                                                      \
    return __VA_ARGS__;                                                        \
  }
#define __GEN_TERNARY(RESULT, NAME, KIND, ...)                                 \
  template <typename A, typename B, typename C,                                \
            typename T = KIND<__common<A, B, C> > >                            \
  RESULT NAME(A a, B b, C c) {                                                 \
    T x = (T)a, y = (T)b, z = (T)c;                                            \
    return __VA_ARGS__;                                                        \
  }
template <typename T> using __bools = __like<T, bool>;
template <typename T> using __ints = __like<T, int>;
template <typename T> using __uints = __like<T, uint>;
template <typename T> using __floats = __like<T, float>;
template <typename T> using __doubles = __like<T, double>;

//===-- Logic -------------------------------------------------------------===//

template <typename T> bool all(T x) { return __builtin_hlsl_all((__packed<T>)x); }
template <typename T> bool any(T x) { return __builtin_hlsl_any((__packed<T>)x); }
__GEN_BINARY(T, and, __bools, __builtin_hlsl_and(x, y))
__GEN_BINARY(T, or, __bools, __builtin_hlsl_or(x, y))

template <typename C, typename A, typename B, typename T = __common<A, B> >
T select(C condition, A a, B b) {
  if (condition)
    return a;
  return b;
}
template <typename C, int N, typename A, typename B,
          typename T = vector<__scalar<__common<A, B> >, N> >
T select(vector<C, N> condition, A a, B b) {
  return __builtin_hlsl_select((vector<bool, N>)condition, (T)a, (T)b);
}

//===-- Arithmetic --------------------------------------------------------===//

template <typename T, bool IsUnsigned = __is_unsigned(__scalar<T>)> struct __abs {
  static T of(T x) { return __builtin_elementwise_abs(x); }
};
template <typename T> struct __abs<T, true> {
  static T of(T x) { return x; }
};

__GEN_UNARY(T, abs, __number, __abs<T>::of(x))
__GEN_UNARY(__ints<T>, sign, __number,
            __builtin_hlsl_elementwise_sign((__packed<T>)x))
__GEN_BINARY(T, min, __number, __builtin_elementwise_min(x, y))
__GEN_BINARY(T, max, __number, __builtin_elementwise_max(x, y))
__GEN_TERNARY(T, clamp, __number, __builtin_hlsl_elementwise_clamp(x, y, z))
__GEN_TERNARY(T, mad, __number, __builtin_hlsl_mad(x, y, z))
__GEN_TERNARY(T, fma, __floating, __builtin_elementwise_fma(x, y, z))
__GEN_UNARY(T, rcp, __floating, __builtin_hlsl_elementwise_rcp(x))
__GEN_UNARY(T, saturate, __floating, __builtin_hlsl_elementwise_saturate(x))

__GEN_UNARY(T, ceil, __single, __builtin_elementwise_ceil(x))
__GEN_UNARY(T, floor, __single, __builtin_elementwise_floor(x))
__GEN_UNARY(T, round, __single, __builtin_elementwise_roundeven(x))
__GEN_UNARY(T, trunc, __single, __builtin_elementwise_trunc(x))
__GEN_UNARY(T, frac, __single, __builtin_hlsl_elementwise_frac(x))
__GEN_BINARY(T, fmod, __single, __builtin_elementwise_fmod(x, y))
template <typename T> T modf(T x, out T whole) {
  whole = trunc(x);
  return x - whole;
}

__GEN_UNARY(__bools<T>, isinf, __single,
            __builtin_hlsl_elementwise_isinf((__packed<T>)x))
__GEN_UNARY(__bools<T>, isnan, __single,
            __builtin_hlsl_elementwise_isnan((__packed<T>)x))
__GEN_UNARY(__bools<T>, isfinite, __single, !or(isinf(x), isnan(x)))

__GEN_TERNARY(T, lerp, __single, __builtin_hlsl_lerp(x, y, z))
__GEN_BINARY(T, step, __single,
             __builtin_hlsl_step((__packed<T>)x, (__packed<T>)y))
template <typename T> T __hermite(T t) { return t * t * ((T)3 - (T)2 * t); }
__GEN_TERNARY(T, smoothstep, __single, __hermite(saturate((z - x) / (y - x))))

//===-- Powers and angles -------------------------------------------------===//

__GEN_UNARY(T, sqrt, __single, __builtin_elementwise_sqrt(x))
__GEN_UNARY(T, rsqrt, __single, __builtin_hlsl_elementwise_rsqrt(x))
__GEN_UNARY(T, exp, __single, __builtin_elementwise_exp(x))
__GEN_UNARY(T, exp2, __single, __builtin_elementwise_exp2(x))
__GEN_UNARY(T, log, __single, __builtin_elementwise_log(x))
__GEN_UNARY(T, log2, __single, __builtin_elementwise_log2(x))
__GEN_UNARY(T, log10, __single, __builtin_elementwise_log10(x))
__GEN_BINARY(T, pow, __single, __builtin_elementwise_pow(x, y))
__GEN_BINARY(T, ldexp, __single, x * exp2(y))

__GEN_UNARY(T, degrees, __single, __builtin_hlsl_elementwise_degrees(x))
__GEN_UNARY(T, radians, __single, __builtin_hlsl_elementwise_radians(x))
__GEN_UNARY(T, sin, __single, __builtin_elementwise_sin(x))
__GEN_UNARY(T, cos, __single, __builtin_elementwise_cos(x))
__GEN_UNARY(T, tan, __single, __builtin_elementwise_tan(x))
__GEN_UNARY(T, asin, __single, __builtin_elementwise_asin(x))
__GEN_UNARY(T, acos, __single, __builtin_elementwise_acos(x))
__GEN_UNARY(T, atan, __single, __builtin_elementwise_atan(x))
__GEN_BINARY(T, atan2, __single, __builtin_elementwise_atan2(x, y))
__GEN_UNARY(T, sinh, __single, __builtin_elementwise_sinh(x))
__GEN_UNARY(T, cosh, __single, __builtin_elementwise_cosh(x))
__GEN_UNARY(T, tanh, __single, __builtin_elementwise_tanh(x))
template <typename A, typename T> void sincos(A x, out T sine, out T cosine) {
  sine = sin(x);
  cosine = cos(x);
}

//===-- Geometry ----------------------------------------------------------===//

template <typename T> T __dot(T x, T y) { return x * y; }
template <typename T, int N> T __dot(vector<T, N> x, vector<T, N> y) {
  T sum = x[0] * y[0];
  [unroll] for (int i = 1; i < N; ++i)
    sum += x[i] * y[i];
  return sum;
}
__GEN_BINARY(__scalar<T>, dot, __number, __dot(x, y))

__GEN_UNARY(__scalar<T>, length, __single,
            __shape<T>::size > 1 ? sqrt(dot(x, x)) : (__scalar<T>)abs(x))
__GEN_BINARY(__scalar<T>, distance, __single, length(x - y))
__GEN_UNARY(T, normalize, __single, __builtin_hlsl_normalize(x))
template <typename T> using __triple = vector<__scalar<__single<T> >, 3>;
__GEN_BINARY(T, cross, __triple, x.yzx * y.zxy - x.zxy * y.yzx)
__GEN_BINARY(T, reflect, __single, x - (T)2 * y * dot(x, y))
__GEN_TERNARY(T, faceforward, __single, select(dot(y, z) < 0, x, -x))
__GEN_BINARY(T, dst, __floating, T(1, x.y * y.y, x.z, y.w))

template <typename A, typename B, typename C,
          typename T = __single<__common<A, B> > >
T refract(A ray, B normal, C ratio) {
  __scalar<T> eta = ratio, cosine = dot((T)ray, (T)normal), one = 1;
  __scalar<T> k = one - eta * eta * (one - cosine * cosine);
  return select(k < 0, (T)0, eta * (T)ray - (eta * cosine + sqrt(k)) * (T)normal);
}

// The ambient, diffuse and specular coefficients, and 1.
template <typename A, typename B, typename C,
          typename T = __single<__common<A, B, C> > >
vector<T, 4> lit(A light, B halfway, C exponent) {
  bool dark = light < 0 || halfway < 0;
  return vector<T, 4>(1, max((T)light, (T)0),
                      dark ? (T)0 : pow((T)halfway, (T)exponent), 1);
}

inline float dot2add(half2 x, half2 y, float sum) {
  return sum + dot((float2)x, (float2)y);
}
inline int dot4add_i8packed(uint x, uint y, int sum) {
  return __builtin_hlsl_dot4add_i8packed(x, y, sum);
}
inline uint dot4add_u8packed(uint x, uint y, uint sum) {
  return __builtin_hlsl_dot4add_u8packed(x, y, sum);
}

//===-- Matrices ----------------------------------------------------------===//

#define __GEN_FOR(I, N) [unroll] for (int I = 0; I < N; ++I)

template <typename T, int R, int C> matrix<T, C, R> transpose(matrix<T, R, C> m) {
  matrix<T, C, R> result = (T)0;
  __GEN_FOR(r, R) __GEN_FOR(c, C) result[c][r] = m[r][c];
  return result;
}

// With a scalar, mul works by component. A vector is a row on the left and a
// column on the right.
template <typename A, typename B> __decltype((A)0 * (B)0) mul(A a, B b) {
  return a * b;
}
template <typename A, typename B, int N>
__common<A, B> mul(vector<A, N> a, vector<B, N> b) {
  return dot(a, b);
}
template <typename A, typename B, int R, int C, typename T = __common<A, B> >
vector<T, R> mul(matrix<A, R, C> m, vector<B, C> v) {
  vector<T, R> result = 0;
  __GEN_FOR(r, R) __GEN_FOR(c, C) result[r] += m[r][c] * v[c];
  return result;
}
template <typename A, typename B, int R, int C, typename T = __common<A, B> >
vector<T, C> mul(vector<A, R> v, matrix<B, R, C> m) {
  return mul(transpose(m), v);
}
template <typename A, typename B, int R, int K, int C, typename T = __common<A, B> >
matrix<T, R, C> mul(matrix<A, R, K> a, matrix<B, K, C> b) {
  matrix<T, R, C> result = (T)0;
  __GEN_FOR(r, R) __GEN_FOR(c, C) {
    T sum = 0;
    __GEN_FOR(k, K) sum += a[r][k] * b[k][c];
    result[r][c] = sum;
  }
  return result;
}

template <typename T> T determinant(matrix<T, 1, 1> m) { return m[0][0]; }
template <typename T, int N> T determinant(matrix<T, N, N> m) {
  T sum = 0;
  __GEN_FOR(skipped, N) {
    matrix<T, N - 1, N - 1> minor = (T)0;
    __GEN_FOR(r, N - 1) __GEN_FOR(c, N - 1)
      minor[r][c] = m[r + 1][c < skipped ? c : c + 1];
    T term = m[0][skipped] * determinant(minor);
    sum += skipped % 2 ? -term : term;
  }
  return sum;
}

//===-- Bits --------------------------------------------------------------===//

#define __GEN_REINTERPRET(NAME, TYPE)                                          \
  template <typename T> __like<T, TYPE> NAME(T x) {                            \
    static_assert(sizeof(__scalar<T>) == sizeof(TYPE),                         \
                  #NAME " takes components of the same size as " #TYPE);       \
    return __builtin_bit_cast(__like<T, TYPE>, x);                             \
  }
__GEN_REINTERPRET(asfloat, float)
__GEN_REINTERPRET(asint, int)
__GEN_REINTERPRET(asuint, uint)
#ifdef __HLSL_ENABLE_16_BIT
__GEN_REINTERPRET(asfloat16, half)
__GEN_REINTERPRET(asint16, int16_t)
__GEN_REINTERPRET(asuint16, uint16_t)
#endif

__GEN_BINARY(__doubles<T>, asdouble, __uints, __builtin_hlsl_asdouble(x, y))
template <typename T>
void asuint(T x, out __uints<T> low, out __uints<T> high) {
  __like<T, uint64_t> bits = __builtin_bit_cast(__like<T, uint64_t>, (__doubles<T>)x);
  low = (__uints<T>)bits;
  high = (__uints<T>)(bits >> 32);
}

uint __gen_half_bits(float x);
inline uint f32tof16(float x) { return __gen_half_bits(x); }
template <typename T, int N> vector<uint, N> f32tof16(vector<T, N> x) {
  vector<uint, N> result = 0;
  __GEN_FOR(i, N) result[i] = __gen_half_bits(x[i]);
  return result;
}
__GEN_UNARY(__floats<T>, f16tof32, __uints, __builtin_hlsl_elementwise_f16tof32(x))

__GEN_UNARY(__uints<T>, countbits, __number,
            (__uints<T>)__builtin_elementwise_popcount(x))
__GEN_UNARY(T, reversebits, __number,
            (T)__builtin_elementwise_bitreverse((__like<T, __make_unsigned(__scalar<T>)>)x))
__GEN_UNARY(__uints<T>, firstbitlow, __number,
            __builtin_hlsl_elementwise_firstbitlow(x))
template <typename T> __uints<T> firstbithigh(T x) {
  __uints<T> bit = __builtin_hlsl_elementwise_firstbithigh(x);
#ifdef __DIRECTX__
  // In this form the built-in counts from the top.
  bit = select(bit == ~0u, bit, uint(8 * sizeof(__scalar<T>) - 1) - bit);
#endif
  return bit;
}

inline uint2 AddUint64(uint2 x, uint2 y) { return __builtin_hlsl_adduint64(x, y); }
inline uint4 AddUint64(uint4 x, uint4 y) { return __builtin_hlsl_adduint64(x, y); }
inline int4 D3DCOLORtoUBYTE4(float4 color) { return (int4)(color.zyxw * 255.001953f); }

//===-- Resources ---------------------------------------------------------===//

inline uint NonUniformResourceIndex(uint index) {
  return __builtin_hlsl_resource_nonuniformindex(index);
}
inline bool CheckAccessFullyMapped(uint status) { return status != 0; }

// HLSL has no syntax for pointers or references, but expressions have them.
template <typename T> struct __some { static T object; };
template <typename T> T __value();
template <typename T>
using __pointer = __decltype(__builtin_addressof(__some<T>::object));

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
#define __GEN_ATOMICS_ON(T)                                                    \
  extern groupshared T __shared_##T;                                           \
  __GEN_ATOMICS(, T, __decltype((__shared_##T)) x, __builtin_addressof(x))     \
  __GEN_ATOMICS(, T, __decltype(__value<RWStructuredBuffer<T> >()[0]) x,       \
                __builtin_addressof(x))
#ifndef __GEN_NO_ATOMICS
__GEN_ATOMICS_ON(int)
__GEN_ATOMICS_ON(uint)
__GEN_ATOMICS_ON(int64_t)
__GEN_ATOMICS_ON(uint64_t)
#endif

template <typename T, typename H> __pointer<T> __at(H handle, uint address) {
  uint alignment = sizeof(__scalar<T>) % 4 ? 2 : 4;
  return (__pointer<T>)__builtin_hlsl_resource_getpointer(handle, address & -alignment);
}
// These copy bytes, as one type may be stored and another loaded.
template <typename T, typename H> T __load(H handle, uint address) {
  T x;
  __builtin_memcpy(__builtin_addressof(x), __at<T>(handle, address), __shape<T>::bytes);
  return x;
}
template <typename T, typename H> void __store(H handle, uint address, T x) {
  __builtin_memcpy(__at<T>(handle, address), __builtin_addressof(x), __shape<T>::bytes);
}

// Clang's byte-address buffers can only report their size, so these definitions
// take their place. It binds a resource by calling one of the __create methods.
#define __GEN_CREATE(NAME, METHOD, BUILTIN)                                    \
  static NAME METHOD(uint first, uint second, int size, uint index,            \
                     __decltype(+"") name    ) {                               \
    NAME made;                                                                 \
    made.__handle = BUILTIN(made.__handle, first, second, size, index, name);  \
    return made;                                                               \
  }
#define __GEN_LOAD(NAME, T)                                                    \
  T NAME(uint address) { return __load<T>(__handle, address); }                \
  T NAME(uint address, out uint status) {                                      \
    status = 1;                                                                \
    return NAME(address);                                                      \
  }
#define __GEN_BYTE_ADDRESS_BUFFER(NAME, CLASS)                                 \
  __hlsl_resource_t [[hlsl::resource_class(CLASS)]] [[hlsl::raw_buffer]]       \
      [[hlsl::contained_type(char)]] __handle;                                 \
  __GEN_CREATE(NAME, __createFromBinding,                                      \
               __builtin_hlsl_resource_handlefrombinding)                      \
  __GEN_CREATE(NAME, __createFromImplicitBinding,                              \
               __builtin_hlsl_resource_handlefromimplicitbinding)              \
  void GetDimensions(out uint bytes) {                                         \
    __builtin_hlsl_resource_getdimensions_x(__handle, bytes);                  \
  }                                                                            \
  template <typename T> T Load(uint address) { return __load<T>(__handle, address); } \
  __GEN_LOAD(Load, uint) __GEN_LOAD(Load2, uint2)                              \
  __GEN_LOAD(Load3, uint3) __GEN_LOAD(Load4, uint4)

#ifndef __GEN_NO_BYTE_ADDRESS_BUFFERS
struct ByteAddressBuffer {
  __GEN_BYTE_ADDRESS_BUFFER(ByteAddressBuffer, SRV)
};
struct RWByteAddressBuffer {
  __GEN_BYTE_ADDRESS_BUFFER(RWByteAddressBuffer, UAV)
  template <typename T> void Store(uint address, T x) { __store(__handle, address, x); }
  void Store2(uint address, uint2 x) { Store(address, x); }
  void Store3(uint address, uint3 x) { Store(address, x); }
  void Store4(uint address, uint4 x) { Store(address, x); }
#ifndef __GEN_NO_ATOMICS
  __GEN_ATOMICS(, uint, uint x, __at<uint>(__handle, x))
  __GEN_ATOMICS(64, uint64_t, uint x, __at<uint64_t>(__handle, x))
  __GEN_ATOMIC(InterlockedMin, __atomic_fetch_min, int, uint x, __at<int>(__handle, x))
  __GEN_ATOMIC(InterlockedMax, __atomic_fetch_max, int, uint x, __at<int>(__handle, x))
  __GEN_ATOMIC(InterlockedMin64, __atomic_fetch_min, int64_t, uint x, __at<int64_t>(__handle, x))
  __GEN_ATOMIC(InterlockedMax64, __atomic_fetch_max, int64_t, uint x, __at<int64_t>(__handle, x))
#endif
};
#endif

//===-- Barriers ----------------------------------------------------------===//

// gen-lower-shader-intrinsics implements the functions named __gen_*.
void __gen_fence_group();
void __gen_fence_device();
void __gen_sync_group();

inline void GroupMemoryBarrier() { __gen_fence_group(); }
inline void DeviceMemoryBarrier() { __gen_fence_device(); }
inline void AllMemoryBarrier() {
  __gen_fence_device();
  __gen_fence_group();
}
inline void GroupMemoryBarrierWithGroupSync() {
  __builtin_hlsl_group_memory_barrier_with_group_sync();
}
inline void DeviceMemoryBarrierWithGroupSync() {
  __gen_fence_device();
  __gen_sync_group();
}
inline void AllMemoryBarrierWithGroupSync() {
  AllMemoryBarrier();
  __gen_sync_group();
}

//===-- Waves -------------------------------------------------------------===//

template <typename T> T __gen_read_first(T x);
template <typename T> T __gen_reduce_mul(T x);
template <typename T> T __gen_reduce_umin(T x);
template <typename T> T __gen_reduce_umax(T x);
template <typename T> T __gen_reduce_and(T x);
template <typename T> T __gen_reduce_or(T x);
template <typename T> T __gen_reduce_xor(T x);
template <typename T> T __gen_prefix_add(T x);
template <typename T> T __gen_prefix_mul(T x);

#ifndef __GEN_NO_WAVES
inline uint WaveGetLaneCount() { return __builtin_hlsl_wave_get_lane_count(); }
inline uint WaveGetLaneIndex() { return __builtin_hlsl_wave_get_lane_index(); }
inline bool WaveIsFirstLane() { return __builtin_hlsl_wave_is_first_lane(); }
inline bool WaveActiveAllTrue(bool x) { return __builtin_hlsl_wave_active_all_true(x); }
inline bool WaveActiveAnyTrue(bool x) { return __builtin_hlsl_wave_active_any_true(x); }
inline uint4 WaveActiveBallot(bool x) { return __builtin_hlsl_wave_active_ballot(x); }
inline uint WaveActiveCountBits(bool x) { return __builtin_hlsl_wave_active_count_bits(x); }
inline uint WavePrefixCountBits(bool x) {
  return countbits(WaveActiveBallot(x).x & ((1u << WaveGetLaneIndex()) - 1));
}

template <typename T> T WaveReadLaneAt(T x, uint lane) {
  return __builtin_hlsl_wave_read_lane_at((__packed<T>)x, lane);
}
template <typename T> T WaveReadLaneFirst(T x) { return __gen_read_first(x); }
template <typename T> __bools<T> WaveActiveAllEqual(T x) {
  return __gen_reduce_and((__uints<T>)(x == WaveReadLaneFirst(x))) != 0;
}

__GEN_UNARY(T, WaveActiveSum, __number,
            __builtin_hlsl_wave_active_sum((__packed<T>)x))
// These two built-ins take the components of every vector to be signed.
__GEN_UNARY(T, WaveActiveMin, __number,
            __is_unsigned(__scalar<T>) ? __gen_reduce_umin(x)
            : (T)__builtin_hlsl_wave_active_min((__packed<T>)x))
__GEN_UNARY(T, WaveActiveMax, __number,
            __is_unsigned(__scalar<T>) ? __gen_reduce_umax(x)
            : (T)__builtin_hlsl_wave_active_max((__packed<T>)x))
__GEN_UNARY(T, WaveActiveProduct, __number, __gen_reduce_mul(x))
__GEN_UNARY(T, WaveActiveBitAnd, __number, __gen_reduce_and(x | (T)0))
__GEN_UNARY(T, WaveActiveBitOr, __number, __gen_reduce_or(x | (T)0))
__GEN_UNARY(T, WaveActiveBitXor, __number, __gen_reduce_xor(x | (T)0))
__GEN_UNARY(T, WavePrefixSum, __number, __gen_prefix_add(x))
__GEN_UNARY(T, WavePrefixProduct, __number, __gen_prefix_mul(x))
#endif
// clang-format on

} // namespace hlsl

#endif
