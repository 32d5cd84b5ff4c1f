// Declares the built-ins of Intel's extensions, which Clang's default header
// lacks. gen-clang includes it in every OpenCL source, but for the macros
// alone: it holds the declarations as a table, and declares a function when it
// is called. They must have the simple form that OpenCLBuiltins.cpp reads.
// clang-format off

#ifndef __GEN_OPENCL_H
#define __GEN_OPENCL_H
#pragma clang system_header

#define FP_FAST_FMA 1
#define FP_FAST_FMAF 1
#define FP_FAST_FMA_HALF 1

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Clang keeps these for OpenCL C 2.0, but Intel's compiler has them in 1.2.
#if __OPENCL_C_VERSION__ == 120
#pragma clang diagnostic ignored "-Wignored-pragmas"
#define __opencl_c_integer_dot_product_input_4x8bit 1
#define __opencl_c_integer_dot_product_input_4x8bit_packed 1
#endif

#ifndef __GEN_DECLARES_ON_DEMAND
#define __GEN __attribute__((overloadable, convergent))
#define __GEN_PURE __attribute__((overloadable, const))

#define __GEN_VECTORS(F, T) F(T) F(T##2) F(T##3) F(T##4) F(T##8) F(T##16)

// The same goes for ctz.
#if __OPENCL_C_VERSION__ == 120 || defined(__GEN_LISTS_ALL)
#define __GEN_CTZ(T) T __GEN_PURE ctz(T);
#define __GEN_CTZS(T) __GEN_VECTORS(__GEN_CTZ, T) __GEN_VECTORS(__GEN_CTZ, u##T)
__GEN_CTZS(char) __GEN_CTZS(short) __GEN_CTZS(int) __GEN_CTZS(long)
#endif

// Intel's compiler has native_ functions of half and double, whose scalars
// here convert to float. To declare one overload hides all that Clang has.

#define __GEN_UNARY(NAME, T) T __GEN_PURE NAME(T);
#define __GEN_BINARY(NAME, T) T __GEN_PURE NAME(T, T);
#define __GEN_NATIVE_VECTORS(F, NAME, T)                                       \
  F(NAME, T##2) F(NAME, T##3) F(NAME, T##4) F(NAME, T##8) F(NAME, T##16)
#define __GEN_NATIVE(F, NAME)                                                  \
  F(NAME, float) __GEN_NATIVE_VECTORS(F, NAME, float)                          \
  __GEN_NATIVE_VECTORS(F, NAME, half) __GEN_NATIVE_VECTORS(F, NAME, double)
__GEN_NATIVE(__GEN_UNARY, native_cos) __GEN_NATIVE(__GEN_UNARY, native_sin)
__GEN_NATIVE(__GEN_UNARY, native_tan) __GEN_NATIVE(__GEN_UNARY, native_exp)
__GEN_NATIVE(__GEN_UNARY, native_exp2) __GEN_NATIVE(__GEN_UNARY, native_exp10)
__GEN_NATIVE(__GEN_UNARY, native_log) __GEN_NATIVE(__GEN_UNARY, native_log2)
__GEN_NATIVE(__GEN_UNARY, native_log10) __GEN_NATIVE(__GEN_UNARY, native_recip)
__GEN_NATIVE(__GEN_UNARY, native_rsqrt) __GEN_NATIVE(__GEN_UNARY, native_sqrt)
__GEN_NATIVE(__GEN_BINARY, native_divide) __GEN_NATIVE(__GEN_BINARY, native_powr)

// cl_intel_bfloat16_conversions, and those of the extension for tf32 matrices.

#define __GEN_CONVERSIONS(N)                                                   \
  ushort##N __GEN_PURE intel_convert_bfloat16##N##_as_ushort##N(float##N);     \
  float##N __GEN_PURE intel_convert_as_bfloat16##N##_float##N(ushort##N);      \
  float##N __GEN_PURE intel_convert_tfloat32##N##_as_float##N(float##N);
__GEN_CONVERSIONS() __GEN_CONVERSIONS(2) __GEN_CONVERSIONS(3)
__GEN_CONVERSIONS(4) __GEN_CONVERSIONS(8) __GEN_CONVERSIONS(16)

// cl_intel_split_work_group_barrier

void __GEN intel_work_group_barrier_arrive(cl_mem_fence_flags);
void __GEN intel_work_group_barrier_wait(cl_mem_fence_flags);
#if __OPENCL_C_VERSION__ >= 200
void __GEN intel_work_group_barrier_arrive(cl_mem_fence_flags, memory_scope);
void __GEN intel_work_group_barrier_wait(cl_mem_fence_flags, memory_scope);
#endif

// cl_intel_subgroups, with its extensions for other types, local memory and
// prefetching.

#define __GEN_SHUFFLES(T)                                                      \
  T __GEN intel_sub_group_shuffle(T, uint);                                    \
  T __GEN intel_sub_group_shuffle_xor(T, uint);                                \
  T __GEN intel_sub_group_shuffle_up(T, T, uint);                              \
  T __GEN intel_sub_group_shuffle_down(T, T, uint);
#define __GEN_BROADCAST(T) T __GEN intel_sub_group_broadcast(T, uint);
#define __GEN_SCANS(T, OP)                                                     \
  T __GEN intel_sub_group_reduce_##OP(T);                                      \
  T __GEN intel_sub_group_scan_inclusive_##OP(T);                              \
  T __GEN intel_sub_group_scan_exclusive_##OP(T);
#define __GEN_NARROW(T)                                                        \
  __GEN_VECTORS(__GEN_SHUFFLES, T) __GEN_VECTORS(__GEN_BROADCAST, T)           \
  __GEN_SCANS(T, add) __GEN_SCANS(T, min) __GEN_SCANS(T, max)
__GEN_NARROW(char) __GEN_NARROW(uchar) __GEN_NARROW(short) __GEN_NARROW(ushort)
__GEN_VECTORS(__GEN_SHUFFLES, int) __GEN_VECTORS(__GEN_SHUFFLES, uint)
__GEN_VECTORS(__GEN_SHUFFLES, float)
__GEN_SHUFFLES(long) __GEN_SHUFFLES(ulong)
__GEN_SHUFFLES(double)
// The extension has only scalar half, but CLBlast shuffles vectors of it.
__GEN_VECTORS(__GEN_SHUFFLES, half)

#if defined(__IMAGE_SUPPORT__) &&                                              \
    (__OPENCL_C_VERSION__ == 200 || defined(__opencl_c_read_write_images))
#define __GEN_READ_WRITE(DECLARATIONS) DECLARATIONS
#else
#define __GEN_READ_WRITE(DECLARATIONS)
#endif

#define __GEN_BLOCK(S, T, N)                                                   \
  T##N __GEN intel_sub_group_block_read##S##N(const __global T *);             \
  T##N __GEN intel_sub_group_block_read##S##N(const __local T *);              \
  T##N __GEN intel_sub_group_block_read##S##N(__read_only image2d_t, int2);    \
  void __GEN intel_sub_group_block_write##S##N(__global T *, T##N);            \
  void __GEN intel_sub_group_block_write##S##N(__local T *, T##N);             \
  void __GEN intel_sub_group_block_write##S##N(__write_only image2d_t, int2, T##N); \
  void __GEN intel_sub_group_block_prefetch##S##N(const __global T *);         \
  __GEN_READ_WRITE(                                                            \
    T##N __GEN intel_sub_group_block_read##S##N(__read_write image2d_t, int2); \
    void __GEN intel_sub_group_block_write##S##N(__read_write image2d_t, int2, T##N);)
#define __GEN_BLOCKS(S, T)                                                     \
  __GEN_BLOCK(S, T, ) __GEN_BLOCK(S, T, 2) __GEN_BLOCK(S, T, 4) __GEN_BLOCK(S, T, 8)
__GEN_BLOCKS(, uint) __GEN_BLOCKS(_ui, uint) __GEN_BLOCKS(_ul, ulong)
__GEN_BLOCKS(_us, ushort) __GEN_BLOCK(_us, ushort, 16)
__GEN_BLOCKS(_uc, uchar) __GEN_BLOCK(_uc, uchar, 16)

// cl_intel_subgroup_2d_block_io. The arguments are the surface's base, width in
// bytes, height and pitch, the block's position, and the work-item's data.

#define __GEN_2D(NAME, T)                                                      \
  void __GEN intel_sub_group_2d_block_##NAME(const __global void *, int, int,  \
                                             int, int2, __private T *);
#define __GEN_PREFETCH(SHAPE)                                                  \
  void __GEN intel_sub_group_2d_block_prefetch_##SHAPE(const __global void *,  \
                                                       int, int, int, int2);
#define __GEN_READ(SHAPE, T) __GEN_2D(read_##SHAPE, T) __GEN_PREFETCH(SHAPE)
#define __GEN_READS(B, W, T)                                                   \
  __GEN_READ(B##_1r##W, T) __GEN_READ(B##_2r##W, T) __GEN_READ(B##_4r##W, T)   \
  __GEN_READ(B##_8r##W, T) __GEN_READ(B##_16r##W, T) __GEN_READ(B##_32r##W, T)
#define __GEN_WRITES(B, W, T)                                                  \
  __GEN_2D(write_##B##_1r##W, T) __GEN_2D(write_##B##_2r##W, T)                \
  __GEN_2D(write_##B##_4r##W, T) __GEN_2D(write_##B##_8r##W, T)
__GEN_READS(8b, 32x1c, ushort) __GEN_READS(8b, 32x2c, ushort)
__GEN_READ(8b_8r16x4c, uchar) __GEN_READ(8b_16r16x4c, uchar)
__GEN_READ(8b_32r16x4c, uchar)
__GEN_PREFETCH(8b_32r16x1c) __GEN_PREFETCH(8b_32r16x2c)
__GEN_READS(16b, 16x1c, ushort) __GEN_READS(16b, 16x2c, ushort)
__GEN_READS(32b, 8x1c, uint) __GEN_READS(32b, 8x2c, uint)
__GEN_READS(32b, 16x1c, uint)
__GEN_2D(read_transform_8b_32r16x1c, uint)
__GEN_2D(read_transform_8b_32r16x2c, uint)
__GEN_2D(read_transform_8b_32r16x4c, uint)
__GEN_2D(read_transform_16b_16r16x1c, uint)
__GEN_2D(read_transform_16b_16r16x2c, uint)
__GEN_2D(read_transform_16b_32r16x1c, uint)
__GEN_2D(read_transform_16b_32r16x2c, uint)
__GEN_2D(read_transpose_32b_16r8x1c, uint)
__GEN_2D(read_transpose_32b_32r8x1c, uint)
__GEN_WRITES(8b, 16x1c, uchar) __GEN_WRITES(8b, 32x1c, ushort)
__GEN_WRITES(16b, 16x1c, ushort) __GEN_WRITES(32b, 16x1c, uint)

// cl_intel_subgroup_matrix_multiply_accumulate, at a sub-group size of 16.

#define __GEN_MAD(NAME, A, B, ACC)                                             \
  ACC __GEN intel_sub_group_##NAME(A, B##8, ACC);                              \
  ACC##2 __GEN intel_sub_group_##NAME(A##2, B##8, ACC##2);                     \
  ACC##4 __GEN intel_sub_group_##NAME(A##4, B##8, ACC##4);                     \
  ACC##8 __GEN intel_sub_group_##NAME(A##8, B##8, ACC##8);
__GEN_MAD(i8_i8_matrix_mad_k32, short, int, int)
__GEN_MAD(i8_u8_matrix_mad_k32, short, uint, int)
__GEN_MAD(u8_i8_matrix_mad_k32, ushort, int, int)
__GEN_MAD(u8_u8_matrix_mad_k32, ushort, uint, int)
__GEN_MAD(i4_i4_matrix_mad_k64, short, int, int)
__GEN_MAD(i4_u4_matrix_mad_k64, short, uint, int)
__GEN_MAD(u4_i4_matrix_mad_k64, ushort, int, int)
__GEN_MAD(u4_u4_matrix_mad_k64, ushort, uint, int)
__GEN_MAD(f16_f16_matrix_mad_k16, short, int, float)
__GEN_MAD(f16_f16_matrix_mad_k16, short, int, half)
__GEN_MAD(bf16_bf16_matrix_mad_k16, short, int, float)
__GEN_MAD(bf16_bf16_matrix_mad_k16, short, int, short)
float __GEN intel_sub_group_tf32_tf32_matrix_mad_k8(float, float8, float);
float2 __GEN intel_sub_group_tf32_tf32_matrix_mad_k8(float, float8, float2);
float4 __GEN intel_sub_group_tf32_tf32_matrix_mad_k8(float2, float8, float4);
float8 __GEN intel_sub_group_tf32_tf32_matrix_mad_k8(float4, float8, float8);

// Gen's own query: the width, height, depth and layers of one mip level.

#ifdef __IMAGE_SUPPORT__
#define __GEN_IMAGE_SIZE(T) int4 __GEN_PURE gen_get_image_size(T, int);
#define __GEN_IMAGE_SIZES(ACCESS)                                              \
  __GEN_IMAGE_SIZE(ACCESS image1d_t) __GEN_IMAGE_SIZE(ACCESS image1d_array_t)  \
  __GEN_IMAGE_SIZE(ACCESS image2d_t) __GEN_IMAGE_SIZE(ACCESS image2d_array_t)  \
  __GEN_IMAGE_SIZE(ACCESS image1d_buffer_t)
__GEN_IMAGE_SIZES(__read_only) __GEN_IMAGE_SIZES(__write_only)
__GEN_IMAGE_SIZE(__read_only image3d_t)
#ifdef cl_khr_3d_image_writes
__GEN_IMAGE_SIZE(__write_only image3d_t)
#endif
__GEN_READ_WRITE(
  __GEN_IMAGE_SIZES(__read_write) __GEN_IMAGE_SIZE(__read_write image3d_t))
#endif

#endif // __GEN_DECLARES_ON_DEMAND
#endif
