// Initializer lists and casts take structs and arrays apart.

// RUN: %exec %s  --options= --options=-DFOLD --options=-Od '--options=-DFOLD -Od -Zi -spirv'
// HOST: import runpy
// HOST: runpy.run_path(__file__.parent / "Inputs/answers.py")["check"](__file__, run, expect)

#include "Inputs/answers.hlsli"

struct Empty {};
struct Base { int A; Empty None; };
struct Derived : Base { uint Low : 4, : 4, High : 8; float2 V; };
enum class Mode { Off, On };
struct Setting { Mode Which; bool Flag; };
typedef int Three[3];
static const float Single = {true};
static const Three Counted = {1, 2, 3};
static const float2 Pairs[] = {Counted, 4, float2(5, 6)};
static int Calls = 0;
int next() { return Calls++; }
int give(out int X) { return X = 7; }
Derived make() {
  Derived Made = {next(), 17, 2, {3, 4}};
  return Made;
}
template <typename T> struct Maker {
  float4 pad(float2 V) { return float4(V, next(), 1); }
};

[numthreads(1, 1, 1)]
void main() {
  PUT(Single);                                    // = 1
  PUT(float4(Pairs[N(1)], Pairs[2]));             // = 3 4 5 6
  Derived D = make();
  PUT(float4(D.Low, D.High, D.V) + D.A);          // = 1 2 3 4
  PUT((D.Low - 2) / 2);                           // = 2147483647
  float Flat[] = {make(), next()};
  PUT(float4(Flat[0], Flat[1], Flat[4], Flat[5])); // = 1 1 4 2
  PUT((int4)make());                              // = 3 1 2 3
  PUT(((Base)D).A + ((Derived)N(19)).Low);        // = 3
  Setting S = (Setting)int2(1, N(2));
  PUT((int2)S);                                   // = 1 1
  int X = 0;
  PUT(int3(X, give(X), X));                       // = 0 7 7
  PUT(int4(int2(X++, X++).yx, int2(X++, 0)));     // = 8 7 9 0
  Maker<int> Padder;
  PUT(Padder.pad(9));                             // = 9 9 4 1
  (Derived)next();
  PUT(Calls);                                     // = 6
  PUT(float3(D.High.xx, (bool)D.V));              // = 2 2 1
}
