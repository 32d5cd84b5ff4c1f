// The textures and the samplers.

// clang-format off
// Clang's handles know no textures, so each is that of a structured buffer of
// this type. KIND is a dxil::ResourceKind, and FLAG marks signed integers or a
// comparison sampler.
template <typename T, int KIND, bool FLAG = __is_signed(__scalar<T>) && __is_integral(__scalar<T>)>
struct __gen_texture {
  __scalar<T> __texels[KIND][1 + FLAG][__shape<__packed<T> >::size];
};
#define __GEN_HANDLE(CLASS, ...)                                               \
  __hlsl_resource_t [[hlsl::resource_class(CLASS)]] [[hlsl::raw_buffer]]       \
      [[hlsl::contained_type(__VA_ARGS__)]]
#define __GEN_FIRST(HANDLE) __builtin_hlsl_resource_getpointer(HANDLE, 0u)
typedef __pointer<char> __id;
#define __GEN_ID(HANDLE) (__id)__GEN_FIRST(HANDLE)

// These take the operands of a TextureAccess, and give its result as an R. They
// name the types of the texture and the sampler so that the optimiser does not
// merge calls on unlike ones.
#define __GEN_SAMPLING(NAME)                                                   \
  template <typename TEXTURE, typename STATE, typename R>                      \
  R __gen_texture_##NAME(__id, __id, float4, int3, float, float3, float3,      \
                         float, float, int) __attribute__((const));
__GEN_SAMPLING(sample_level)
__GEN_SAMPLING(sample_grad)
__GEN_SAMPLING(sample)
__GEN_SAMPLING(gather)
__GEN_SAMPLING(level_of_detail)
template <typename TEXTURE> uint4 __gen_texture_size(__id, int4, int3, int) __attribute__((const));
template <typename TEXTURE, typename R> R __gen_texture_load(__id, int4, int3, int) __attribute__((pure));
template <typename TEXTURE, typename R> R __gen_texture_texel(__id, int4) __attribute__((pure));

#define __GEN_LIST(...) __VA_ARGS__

// Pads with zeros.
#define __GEN_PAD(FROM, PART)                                                  \
  template <typename T> vector<T, 4> __four(__GEN_LIST FROM x) {               \
    vector<T, 4> all = 0;                                                      \
    all.PART = x;                                                              \
    return all;                                                                \
  }
__GEN_PAD((T), x)
__GEN_PAD((vector<T, 2>), xy)
__GEN_PAD((vector<T, 3>), xyz)
template <typename T> vector<T, 4> __four(vector<T, 4> x) { return x; }

template <typename T, bool WIDE = sizeof(__scalar<T>) == 8> struct __texel {
  typedef typename __choose<__is_floating_point(__scalar<T>), float4, int4>::type __channels;
  static T __from(__channels all) { return (T)all; }
};
// A 64-bit component takes two integer channels.
template <typename T> struct __texel<T, true> {
  typedef int4 __channels;
  static T __from(int4 all) { return (T)__builtin_bit_cast(vector<__scalar<T>, 2>, all); }
};
#define __GEN_FETCH(OWNER, AT, OFFSET, LEVEL)                                  \
  __texel<T>::__from(__gen_texture_load<OWNER, typename __texel<T>::__channels>( \
      __GEN_ID(__handle), (int4)__four(AT), OFFSET, LEVEL))

// Clang binds a resource by calling a __create method. Its own way to copy a
// struct would turn the handle into an integer.
#define __GEN_BIND(NAME, METHOD, BUILTIN, ALSO)                                \
  static NAME METHOD(uint first, uint second, int size, uint index,            \
                     __decltype(+"") name) {                                   \
    NAME made;                                                                 \
    made.ALSO = made.__handle = BUILTIN(made.__handle, first, second, size, index, name); \
    return made;                                                               \
  }
#define __GEN_RESOURCE(NAME, ALSO)                                             \
  typedef NAME __self;                                                         \
  NAME() {}                                                                    \
  NAME(__decltype((__some<const NAME>::object)) other) { ALSO = __handle = other.__handle; } \
  void operator=(__decltype((__some<const NAME>::object)) other) { ALSO = __handle = other.__handle; } \
  __GEN_BIND(NAME, __createFromBinding, __builtin_hlsl_resource_handlefrombinding, ALSO) \
  __GEN_BIND(NAME, __createFromImplicitBinding, __builtin_hlsl_resource_handlefromimplicitbinding, ALSO)

//===-- Samplers ----------------------------------------------------------===//

struct SamplerState {
  __GEN_HANDLE(Sampler, __gen_texture<uint, 14, false>) __handle;
  __GEN_RESOURCE(SamplerState, __handle)
};
struct SamplerComparisonState {
  __GEN_HANDLE(Sampler, __gen_texture<uint, 14, true>) __handle;
  __GEN_RESOURCE(SamplerComparisonState, __handle)
};
typedef SamplerState sampler;

//===-- Methods -----------------------------------------------------------===//

// A method with a last optional parameter, and its form that reports that all
// was mapped. PARAMETERS is in parentheses, and the rest is the returned value.
#define __GEN_METHOD(RESULT, NAME, PARAMETERS, ...)                            \
  RESULT NAME(__GEN_LIST PARAMETERS) const { return __VA_ARGS__; }
#define __GEN_CHECKED(RESULT, NAME, PARAMETERS, ...)                           \
  RESULT NAME(__GEN_LIST PARAMETERS, out uint status) const {                  \
    status = 1;                                                                \
    return __VA_ARGS__;                                                        \
  }
#define __GEN_BOTH(...) __GEN_METHOD(__VA_ARGS__) __GEN_CHECKED(__VA_ARGS__)

// A cube has no offsets. In the parameters of any other texture, OPTIONAL gives
// one that may be left out, and REQUIRED one that may not.
#define __GEN_FLAT_OPTIONAL , __offset offset = 0
#define __GEN_FLAT_REQUIRED , __offset offset
#define __GEN_FLAT_OFFSET __four(offset).xyz
#define __GEN_CUBE_OPTIONAL
#define __GEN_CUBE_REQUIRED
#define __GEN_CUBE_OFFSET 0

#define __GEN_CALL(R, OP, OFFSET, LEVEL, DX, DY, REFERENCE, CLAMP, CHANNEL)    \
  __gen_texture_##OP<__self, __decltype(state), R>(                            \
      __GEN_ID(__handle), __GEN_ID(state.__handle), __four(at), OFFSET, LEVEL, DX, DY, REFERENCE, CLAMP, CHANNEL)
#define __GEN_FILTER(FORM, OP, LEVEL, DX, DY, CLAMP)                           \
  __texel<T>::__from(__GEN_CALL(__channels, OP, FORM##_OFFSET, LEVEL, DX, DY, 0, CLAMP, 0))
#define __GEN_COMPARE(FORM, OP, LEVEL, DX, DY, CLAMP)                          \
  __GEN_CALL(float4, OP, FORM##_OFFSET, LEVEL, DX, DY, reference, CLAMP, 0).x
#define __GEN_LOAD_AT(FORM, OP, LEVEL, ...) __GEN_FETCH(__self, at, FORM##_OFFSET, LEVEL)

// VALUE is one of the three above, and the rest are the parameters that it needs.
#define __GEN_AT_LEVEL(FORM, RESULT, NAME, VALUE, LEVEL, ...)                  \
  __GEN_METHOD(RESULT, NAME, (__VA_ARGS__ FORM##_OPTIONAL), VALUE(FORM, sample_level, LEVEL, 0, 0, 0)) \
  __GEN_CHECKED(RESULT, NAME, (__VA_ARGS__ FORM##_REQUIRED), VALUE(FORM, sample_level, LEVEL, 0, 0, 0))
#define __GEN_CLAMPED(FORM, RESULT, NAME, VALUE, OP, BIAS, DX, DY, ...)        \
  __GEN_METHOD(RESULT, NAME, (__VA_ARGS__ FORM##_OPTIONAL, float finest = 0), VALUE(FORM, OP, BIAS, DX, DY, finest)) \
  __GEN_CHECKED(RESULT, NAME, (__VA_ARGS__ FORM##_REQUIRED, float finest), VALUE(FORM, OP, BIAS, DX, DY, finest))
#define __GEN_SAMPLES(FORM, RESULT, NAME, VALUE, ...)                          \
  __GEN_AT_LEVEL(FORM, RESULT, NAME##Level, VALUE, level, __VA_ARGS__, float level) \
  __GEN_CLAMPED(FORM, RESULT, NAME, VALUE, sample, 0, 0, 0, __VA_ARGS__)       \
  __GEN_CLAMPED(FORM, RESULT, NAME##Bias, VALUE, sample, bias, 0, 0, __VA_ARGS__, float bias) \
  __GEN_CLAMPED(FORM, RESULT, NAME##Grad, VALUE, sample_grad, 0, __four(dx).xyz, \
                __four(dy).xyz, __VA_ARGS__, __direction dx, __direction dy)

#define __GEN_LEVEL_OF_DETAIL(NAME, CHANNEL)                                   \
  template <typename S> float NAME(S state, __direction at) const {            \
    return __GEN_CALL(float4, level_of_detail, 0, 0, 0, 0, 0, 0, 0)[CHANNEL];  \
  }
#define __GEN_FILTERS(FORM)                                                    \
  __GEN_SAMPLES(FORM, T, Sample, __GEN_FILTER, SamplerState state, __location at) \
  __GEN_LEVEL_OF_DETAIL(CalculateLevelOfDetail, 0)                             \
  __GEN_LEVEL_OF_DETAIL(CalculateLevelOfDetailUnclamped, 1)
#define __GEN_COMPARING SamplerComparisonState state, __location at, float reference
#ifdef __GEN_NO_COMPARISONS
#define __GEN_COMPARISONS(FORM)
#else
#define __GEN_COMPARISONS(FORM)                                                \
  __GEN_SAMPLES(FORM, float, SampleCmp, __GEN_COMPARE, __GEN_COMPARING)        \
  __GEN_AT_LEVEL(FORM, float, SampleCmpLevelZero, __GEN_COMPARE, 0, __GEN_COMPARING)
#endif

#define __GEN_FOUR(R, OFFSET, REFERENCE, CHANNEL)                              \
  __GEN_CALL(R, gather, OFFSET, 0, 0, 0, REFERENCE, 0, CHANNEL)
#define __GEN_GATHER(FORM, NAME, R, REFERENCE, CHANNEL, ...)                   \
  __GEN_METHOD(__gathered, NAME, (__VA_ARGS__ FORM##_OPTIONAL), (__gathered)__GEN_FOUR(R, FORM##_OFFSET, REFERENCE, CHANNEL)) \
  __GEN_CHECKED(__gathered, NAME, (__VA_ARGS__ FORM##_REQUIRED), (__gathered)__GEN_FOUR(R, FORM##_OFFSET, REFERENCE, CHANNEL))
// With four offsets, DXC takes each texel from a gather of its own.
template <typename T> T __diagonal(T x, T y, T z, T w) {
  x.y = y.y;
  x.z = z.z;
  x.w = w.w;
  return x;
}
#define __GEN_FLAT_GATHER(NAME, R, REFERENCE, CHANNEL, ...)                    \
  __GEN_GATHER(__GEN_FLAT, NAME, R, REFERENCE, CHANNEL, __VA_ARGS__)           \
  __GEN_BOTH(__gathered, NAME, (__VA_ARGS__, int2 first, int2 second, int2 third, int2 fourth), \
             (__gathered)__diagonal(__GEN_FOUR(R, __four(first).xyz, REFERENCE, CHANNEL), \
                                    __GEN_FOUR(R, __four(second).xyz, REFERENCE, CHANNEL), \
                                    __GEN_FOUR(R, __four(third).xyz, REFERENCE, CHANNEL), \
                                    __GEN_FOUR(R, __four(fourth).xyz, REFERENCE, CHANNEL)))
#define __GEN_CUBE_GATHER(...) __GEN_GATHER(__GEN_CUBE, __VA_ARGS__)
#define __GEN_GATHER_CHANNEL(FORM, NAME, CHANNEL)                              \
  FORM##_GATHER(Gather##NAME, __channels, 0, CHANNEL, SamplerState state, __location at) \
  FORM##_GATHER(GatherCmp##NAME, float4, reference, CHANNEL, __GEN_COMPARING)
#ifdef __GEN_NO_GATHERS
#define __GEN_RAW_GATHER
#define __GEN_GATHERS(FORM)
#else
#define __GEN_RAW_GATHER                                                       \
  __GEN_GATHER(__GEN_FLAT, GatherRaw, __channels, 0, 0, SamplerState state, __location at)
#define __GEN_GATHERS(FORM)                                                    \
  typedef vector<__scalar<T>, 4> __gathered;                                   \
  __GEN_GATHER(FORM, Gather, __channels, 0, 0, SamplerState state, __location at) \
  __GEN_GATHER(FORM, GatherCmp, float4, reference, 0, __GEN_COMPARING)         \
  __GEN_GATHER_CHANNEL(FORM, Red, 0)                                           \
  __GEN_GATHER_CHANNEL(FORM, Green, 1)                                         \
  __GEN_GATHER_CHANNEL(FORM, Blue, 2)                                          \
  __GEN_GATHER_CHANNEL(FORM, Alpha, 3)
#endif

// The results may be of any type of number.
#define __GEN_TYPES typename X, typename Y = X, typename Z = X
#define __GEN_SIZES_1 out X x
#define __GEN_SIZES_2 out X x, out Y y
#define __GEN_SIZES_3 out X x, out Y y, out Z z
#define __GEN_GIVE_1 x = all.x;
#define __GEN_GIVE_2 __GEN_GIVE_1 y = all.y;
#define __GEN_GIVE_3 __GEN_GIVE_2 z = all.z;
#define __GEN_SIZE(COUNT)                                                      \
  template <__GEN_TYPES> void GetDimensions(__GEN_SIZES_##COUNT) const {       \
    uint4 all = __gen_texture_size<__self>(__GEN_ID(__handle), 0, 0, 0);       \
    __GEN_GIVE_##COUNT                                                         \
  }
#define __GEN_SIZES(COUNT)                                                     \
  __GEN_SIZE(COUNT)                                                            \
  template <typename L, __GEN_TYPES>                                           \
  void GetDimensions(uint level, __GEN_SIZES_##COUNT, out L levels) const {    \
    uint4 all = __gen_texture_size<__self>(__GEN_ID(__handle), 0, 0, level);   \
    __GEN_GIVE_##COUNT                                                         \
    levels = all.w;                                                            \
  }

//===-- Textures ----------------------------------------------------------===//

template <typename T, int N> using __numbers = typename __choose<N == 1, T, vector<T, N> >::type;

// What mips and mips[level] are.
template <typename T, int KIND, int N> struct __mip {
  __GEN_HANDLE(SRV, __gen_texture<T, KIND>) __handle;
  uint __level;
  T operator[](__numbers<uint, N> at) const {
    return __GEN_FETCH(__mip, at, 0, __level);
  }
};
template <typename T, int KIND, int N> struct __mips {
  __GEN_HANDLE(SRV, __gen_texture<T, KIND>) __handle;
  __mip<T, KIND, N> operator[](uint level) const {
    __mip<T, KIND, N> one;
    one.__handle = __handle;
    one.__level = level;
    return one;
  }
};

#define __GEN_CHECK_TEXEL                                                      \
  static_assert(__is_arithmetic(__scalar<T>) && sizeof(__scalar<T>) * __shape<T>::size <= 16, \
                "from source, a texel must be a scalar or a vector of up to 16 bytes; " \
                "for a struct or a matrix, give gen-dxc the DXIL that DXC makes");
// A location has N numbers, of which DIMENSIONS are no layer.
#define __GEN_SAMPLED(KIND, DIMENSIONS, N)                                     \
  __GEN_CHECK_TEXEL                                                            \
  __GEN_HANDLE(SRV, __gen_texture<T, KIND>) __handle;                          \
  typedef typename __texel<T>::__channels __channels;                          \
  typedef __numbers<float, N> __location;                                      \
  typedef __numbers<float, DIMENSIONS> __direction;
#define __GEN_TEXTURE(NAME, KIND, DIMENSIONS, N, ...)                          \
  template <typename T = float4> struct NAME {                                 \
    __GEN_SAMPLED(KIND, DIMENSIONS, N)                                         \
    typedef __numbers<int, DIMENSIONS> __offset;                               \
    __mips<T, KIND, N> mips;                                                   \
    __GEN_RESOURCE(NAME, mips.__handle)                                        \
    __GEN_SIZES(N)                                                             \
    T operator[](__numbers<uint, N> at) const { return mips[0][at]; }          \
    __GEN_AT_LEVEL(__GEN_FLAT, T, Load, __GEN_LOAD_AT, at[N], vector<int, N + 1> at) \
    __GEN_FILTERS(__GEN_FLAT)                                                  \
    __VA_ARGS__                                                                \
  };
#define __GEN_CUBE_TEXTURE(NAME, KIND, N, SIZES)                               \
  template <typename T = float4> struct NAME {                                 \
    __GEN_SAMPLED(KIND, 3, N)                                                  \
    __GEN_RESOURCE(NAME, __handle)                                             \
    __GEN_SIZES(SIZES)                                                         \
    __GEN_FILTERS(__GEN_CUBE)                                                  \
    __GEN_COMPARISONS(__GEN_CUBE)                                              \
    __GEN_GATHERS(__GEN_CUBE)                                                  \
  };
#define __GEN_RW_TEXTURE(NAME, KIND, N)                                        \
  template <typename T = float4> struct NAME {                                 \
    __GEN_CHECK_TEXEL                                                          \
    __GEN_HANDLE(UAV, __gen_texture<T, KIND>) __handle;                        \
    __GEN_RESOURCE(NAME, __handle)                                             \
    __GEN_SIZE(N)                                                              \
    typedef __GEN_HANDLE(UAV, T) __buffer;                                     \
    typedef __decltype(__GEN_FIRST(__some<__buffer>::object)[0]) __reference;  \
    __reference operator[](__numbers<uint, N> at) const {                      \
      return __gen_texture_texel<__self, __reference>(__GEN_ID(__handle), (int4)__four(at)); \
    }                                                                          \
    __GEN_BOTH(T, Load, (__numbers<int, N> at), __GEN_FETCH(__self, at, 0, 0)) \
  };

#ifndef __GEN_NO_1D_TEXTURES
__GEN_TEXTURE(Texture1D, 1, 1, 1, __GEN_COMPARISONS(__GEN_FLAT))
__GEN_TEXTURE(Texture1DArray, 6, 1, 2, __GEN_COMPARISONS(__GEN_FLAT))
__GEN_RW_TEXTURE(RWTexture1D, 1, 1)
__GEN_RW_TEXTURE(RWTexture1DArray, 6, 2)
#endif

__GEN_TEXTURE(Texture2D, 2, 2, 2, __GEN_COMPARISONS(__GEN_FLAT) __GEN_GATHERS(__GEN_FLAT) __GEN_RAW_GATHER)
__GEN_RW_TEXTURE(RWTexture2D, 2, 2)

#ifndef __GEN_NO_2D_TEXTURE_ARRAYS
__GEN_TEXTURE(Texture2DArray, 7, 2, 3, __GEN_COMPARISONS(__GEN_FLAT) __GEN_GATHERS(__GEN_FLAT) __GEN_RAW_GATHER)
__GEN_RW_TEXTURE(RWTexture2DArray, 7, 3)
#endif

#ifndef __GEN_NO_3D_TEXTURES
__GEN_TEXTURE(Texture3D, 4, 3, 3)
__GEN_RW_TEXTURE(RWTexture3D, 4, 3)
#endif

#ifndef __GEN_NO_CUBES
__GEN_CUBE_TEXTURE(TextureCube, 5, 3, 2)
__GEN_CUBE_TEXTURE(TextureCubeArray, 9, 4, 3)
#endif
