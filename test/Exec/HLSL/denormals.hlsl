// RUN: %exec %s --flags=-enable-16bit-types --options= --options=-Od

RWStructuredBuffer<float> Floats : register(u0);
RWStructuredBuffer<half> Halves : register(u1);
RWStructuredBuffer<double> Doubles : register(u2);

[numthreads(1, 1, 1)]
void main() {
  Floats[1] = Floats[0] * 3;
  Floats[2] = sinh(Floats[0]);
  Floats[3] = Floats[0];
  Halves[0] *= 3;
  Doubles[0] *= 3;
}

/* HOST
floats, halves, doubles = u32([5, 9, 9, 9]), u16([5, 0]), u64([5])
run("main", 1, 1, floats, halves, doubles)
expect([*floats, halves[0], doubles[0]], [5, 0, 0, 5, 15, 15])
*/
