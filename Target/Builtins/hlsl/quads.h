// The operations on the four lanes of a quad.

// clang-format off
template <typename T> T __gen_quad_read(T x, uint corner);
template <typename T> T QuadReadLaneAt(T x, uint corner) { return __gen_quad_read(x, corner); }

#define __GEN_QUAD(NAME, KIND, OPERATION)                                      \
  template <typename T> T OPERATION(T x);                                      \
  __GEN_UNARY(T, NAME, KIND, OPERATION(x))
__GEN_QUAD(QuadReadAcrossX, __common, __gen_quad_x)
__GEN_QUAD(QuadReadAcrossY, __common, __gen_quad_y)
__GEN_QUAD(QuadReadAcrossDiagonal, __common, __gen_quad_diagonal)
__GEN_QUAD(ddx_coarse, __single, __gen_coarse_x)
__GEN_QUAD(ddy_coarse, __single, __gen_coarse_y)
__GEN_QUAD(ddx_fine, __single, __gen_fine_x)
__GEN_QUAD(ddy_fine, __single, __gen_fine_y)
__GEN_UNARY(T, ddx, __single, ddx_coarse(x))
__GEN_UNARY(T, ddy, __single, ddy_coarse(x))
__GEN_UNARY(T, fwidth, __single, abs(ddx(x)) + abs(ddy(x)))

bool __gen_quad_any(bool x);
bool __gen_quad_all(bool x);
inline bool QuadAny(bool x) { return __gen_quad_any(x); }
inline bool QuadAll(bool x) { return __gen_quad_all(x); }
inline bool IsHelperLane() { return false; }
