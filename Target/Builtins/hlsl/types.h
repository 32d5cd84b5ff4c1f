// The names of the scalar, vector and matrix types.

// clang-format off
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

#ifndef __GEN_NO_RARE_TYPES
// These have at least the precision that they name, and 32 bits in memory
// unless 16-bit types are enabled.
typedef half min16float;
typedef half min10float;
#ifdef __HLSL_ENABLE_16_BIT
typedef int16_t min16int;
typedef uint16_t min16uint;
#else
typedef int min16int;
typedef uint min16uint;
#endif
typedef min16int min12int;
__GEN_SHAPES(min16float)
__GEN_SHAPES(min10float)
__GEN_SHAPES(min16int)
__GEN_SHAPES(min16uint)
__GEN_SHAPES(min12int)
__GEN_SHAPES(dword)
#endif
