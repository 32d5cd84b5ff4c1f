// Methods of const objects and of templates, and atomics on their members.

// RUN: %exec %s  --options= --options=-DFOLD --options=-Od '--options=-DFOLD -Od -Zi -spirv'
// HOST: import runpy
// HOST: runpy.run_path(__file__.parent / "Inputs/answers.py")["check"](__file__, run, expect)

#include "Inputs/answers.hlsli"

struct Counter {
  uint Value;
  uint get() { return Value; }
  void add(uint X) { InterlockedAdd(Value, X); }
};
template <typename T> struct Scaler {
  T Factor;
  T scale(T X) { return Factor * X; }
  T scale(T X, T Y) { return scale(X) + Y; }
  template <typename U> U as() { return Factor; }
  static T twice(T X) { return 2 * X; }
  static T twice(T X, T Y) { return twice(X + Y); }
  T all() { return scale(1, 2) + as<int>() + twice(1, 2); }
};
static const Counter Fixed = {3};
groupshared Counter Shared;
uint read(const Counter C) { return C.get(); }

[numthreads(1, 1, 1)]
void main() {
  PUT(Fixed.get() + read(Fixed)); // = 6
  Shared.Value = N(4);
  Shared.add(5);
  InterlockedAdd(Shared.Value.x, 1);
  PUT(Shared.get());              // = 10
  const Scaler<float> S = {N(5) / 2.0};
  PUT(S.all());                   // = 12.5
}
