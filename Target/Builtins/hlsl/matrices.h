// The functions on matrices.

// clang-format off
template <typename T, int R, int C> matrix<T, C, R> transpose(matrix<T, R, C> m) {
  matrix<T, C, R> result = (T)0;
  __GEN_FOR(r, R) __GEN_FOR(c, C) result[c][r] = m[r][c];
  return result;
}

// With a scalar, mul works by component. A vector is a row on the left and a
// column on the right. The longer of the two inner dimensions is cut.
template <typename A, typename B> __decltype((A)0 * (B)0) mul(A a, B b) {
  return a * b;
}
template <typename A, typename B, int K, int L>
__common<A, B> mul(vector<A, K> a, vector<B, L> b) {
  return dot(a, b);
}
template <typename A, typename B, int R, int K, int L, typename T = __common<A, B> >
vector<T, R> mul(matrix<A, R, K> m, vector<B, L> v) {
  vector<T, R> result = dot(m[0], v);
  __GEN_REST(r, R, result[r] = dot(m[r], v))
  return result;
}
template <typename A, typename B, int K, int L, int C, typename T = __common<A, B> >
vector<T, C> mul(vector<A, K> v, matrix<B, L, C> m) {
  vector<T, C> result = v[0] * m[0];
  __GEN_REST(k, (K < L ? K : L), result = v[k] * m[k] + result)
  return result;
}
template <typename A, typename B, int R, int K, int L, int C, typename T = __common<A, B> >
matrix<T, R, C> mul(matrix<A, R, K> a, matrix<B, L, C> b) {
  matrix<T, R, C> result = (T)0;
  result[0] = mul(a[0], b);
  __GEN_REST(r, R, result[r] = mul(a[r], b))
  return result;
}

// gen-dxc gives a component-wise function the elements of a matrix as a vector,
// but cannot do so for an out parameter.
template <typename T, int R, int C>
matrix<float, R, C> frexp(matrix<T, R, C> x, out matrix<float, R, C> exponent) {
  exponent = __exponent((vector<float, R * C>)x);
  return __mantissa((vector<float, R * C>)x);
}
template <typename T, typename U, int R, int C>
void asuint(matrix<T, R, C> x, out matrix<U, R, C> low, out matrix<U, R, C> high) {
  vector<uint, R * C> lows, highs;
  asuint((vector<double, R * C>)x, lows, highs);
  low = lows;
  high = highs;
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
