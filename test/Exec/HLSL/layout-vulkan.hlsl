// Each of DXC's layouts for Vulkan. Word N of each buffer holds N.
// RUN: %exec %s --flags=-spirv --options=-DFORM=0 '--options=-DFORM=1 -fvk-use-gl-layout' \
// RUN:   '--options=-DFORM=2 -fvk-use-dx-layout' '--options=-DFORM=3 -fvk-use-scalar-layout'

struct Data {
  float A;
  float2 B;
  float C[2];
  float D;
  float2x2 E;
  float3 F;
};
ConstantBuffer<Data> Constants : register(b0);
StructuredBuffer<Data> Elements : register(t1);
RWStructuredBuffer<float> Out : register(u2);

[numthreads(1, 1, 1)]
void main() {
  Data Both[2];
  Both[0] = (Data)Constants;
  Both[1] = Elements[1];
  for (uint I = 0; I < 2; ++I) {
    float Values[] = {Both[I].B.x, Both[I].C[1], Both[I].D, Both[I].E[0][1], Both[I].F.x};
    for (uint N = 0; N < 5; ++N)
      Out[5 * I + N] = Values[N];
  }
  Out[10] = FORM;
}

/* HOST
out = garbage(f32, 11)
run("main", 1, 1, np.arange(64, dtype=f32), np.arange(64, dtype=f32), out)
expect(out[:10], [[1, 8, 12, 20, 24, 17, 20, 21, 24, 28],
                  [2, 8, 12, 20, 24, 18, 21, 22, 26, 28],
                  [1, 8, 9, 16, 20, 14, 17, 18, 21, 23],
                  [1, 4, 5, 8, 10, 14, 17, 18, 21, 23]][int(out[10])])
*/
