// PUT records the components of a value, row by row. answers.py compares them
// with the numbers after "// =" on the same line.

StructuredBuffer<int> Numbers : register(t0);
RWStructuredBuffer<double2> Answers : register(u1);
static uint Count = 0;

// A number from 0 to 99, which the compiler knows only under -DFOLD.
#ifdef FOLD
#define N(X) int(X)
#else
#define N(X) Numbers[X]
#endif

template <typename T> void put(int Line, T X) {
  Answers[Numbers[0] + Count++] = double2(Line, X);
}
template <typename T, int C> void put(int Line, vector<T, C> V) {
  for (int I = 0; I < C; ++I)
    put(Line, V[I]);
}
template <typename T, int R, int C> void put(int Line, matrix<T, R, C> M) {
  for (int I = 0; I < R * C; ++I)
    put(Line, M[I / C][I % C]);
}
#define PUT(...) put(__LINE__, __VA_ARGS__)
