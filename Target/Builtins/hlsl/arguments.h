// The functions are templates that first bring their arguments to one type, by
// the rules of HLSL's operators, so that max(v, 0) and pow(v, 2) need no casts.

// clang-format off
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
// Without `with`, a function that is given a matrix cannot cut it to a scalar.
template <typename T, int R, int C> struct __shape<matrix<T, R, C> > {
  typedef matrix<T, R, C> scalar;
  static const int size = 0, bytes = sizeof(scalar);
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

#define __GEN_PURE __attribute__((const))
#define __GEN_FOR(I, N) [unroll] for (int I = 0; I < N; ++I)
// Runs a statement for each I from 1 that is below N and 4. A loop would take
// the optimiser longer, at each call.
#define __GEN_IF(I, N, K, ...) if (K < N) { const int I = K % N; __VA_ARGS__; }
#define __GEN_REST(I, N, ...)                                                  \
  __GEN_IF(I, N, 1, __VA_ARGS__) __GEN_IF(I, N, 2, __VA_ARGS__) __GEN_IF(I, N, 3, __VA_ARGS__)

// HLSL has no syntax for pointers or references, but expressions have them.
template <typename T> struct __some { static T object; };
template <typename T> T __value();
template <typename T>
using __pointer = __decltype(__builtin_addressof(__some<T>::object));
