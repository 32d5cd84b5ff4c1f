// The functions on scalars and vectors.

// clang-format off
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
template <typename A, typename B> A modf(A x, out B whole) {
  A part = trunc(x);
  whole = part;
  return x - part;
}

__GEN_UNARY(__bools<T>, isinf, __single,
            __builtin_hlsl_elementwise_isinf((__packed<T>)x))
__GEN_UNARY(__bools<T>, isnan, __single,
            __builtin_hlsl_elementwise_isnan((__packed<T>)x))
__GEN_UNARY(__bools<T>, isfinite, __single, !or(isinf(x), isnan(x)))
__GEN_UNARY(__bools<T>, isnormal, __single,
            and(isfinite(x), abs(x) >= (T)(sizeof(__scalar<T>) == 2 ? 0x1p-14f : 0x1p-126f)))

__GEN_TERNARY(T, lerp, __single, x + z * (y - x))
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
template <typename A, typename B, typename C>
void sincos(A x, out B sine, out C cosine) {
  sine = sin(x);
  cosine = cos(x);
}

//===-- Geometry ----------------------------------------------------------===//

template <typename T> T __dot(T x, T y) { return x * y; }
template <typename T, int N> T __dot(vector<T, N> x, vector<T, N> y) {
  T sum = x[0] * y[0];
  __GEN_REST(i, N, sum += x[i] * y[i])
  if (N > 4)
    for (int i = 4; i < N; ++i)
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

__GEN_PURE uint __gen_half_bits(float x);
inline uint f32tof16(float x) { return __gen_half_bits(x); }
template <typename T, int N> vector<uint, N> f32tof16(vector<T, N> x) {
  vector<uint, N> result = 0;
  __GEN_FOR(i, N) result[i] = __gen_half_bits(x[i]);
  return result;
}
__GEN_UNARY(__floats<T>, f16tof32, __uints, __builtin_hlsl_elementwise_f16tof32(x))

// As in DXC, the mantissa has no sign.
template <typename T> T __exponent(T x) {
  return select(x != 0, (T)(asint(x) >> 23 & 255) - 126, 0);
}
template <typename T> T __mantissa(T x) {
  return select(x != 0, asfloat(asuint(x) & 0x7fffff | 0x3f000000), 0);
}
template <typename A, typename B, typename T = __floats<A> >
T frexp(A x, out B exponent) {
  exponent = __exponent((T)x);
  return __mantissa((T)x);
}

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
