// Members that follow padding, in nested structs and in copies of them.
// RUN: %exec %s --options= --options=-Od

struct Inner {
  float3 A;
  float2 B;
  float C[2];
  float D;
};
struct Outer {
  float X;
  Inner Y[2];
  float4 Z;
};
cbuffer Data : register(b0) {
  Outer One;
  Outer Many[2];
};
RWStructuredBuffer<float> Out : register(u0);

[numthreads(2, 1, 1)]
void main(uint I : SV_GroupIndex) {
  Out[I] = One.Y[1].B[I];
  Out[2 + I] = One.Y[I].D;
  Out[4 + I] = Many[I].Y[1].C[I];
  Out[6 + I] = Many[I].Z.w;
  float Copy[2];
  Copy = One.Y[I].C;
  Out[8 + I] = Copy[1];
  Inner Whole = {One.Y[1]};
  Out[10 + I] = Whole.B[I];
}

/* HOST
out = garbage(f32, 12)
run("main", 2, 2, np.arange(120, dtype=f32), out)
expect(out, [24, 25, 17, 33, 68, 112, 79, 119, 16, 32, 24, 25])
*/
