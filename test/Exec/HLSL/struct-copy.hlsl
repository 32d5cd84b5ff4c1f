// RUN: %exec %s --flags=-fvk-use-dx-layout %all-forms
// RUN: gen-dxc -T cs_6_5 -Fo %t.zebin %s
// RUN: llvm-readelf -p .ze_info %t.zebin | FileCheck %s --implicit-check-not=scratch
// RUN: gen-dxc -T cs_6_5 -Od -DDIRECT -Fo %t.zebin %s
// RUN: llvm-readelf -p .ze_info %t.zebin | FileCheck %s --implicit-check-not=scratch
// CHECK: execution_env

struct Record {
  int Tag;
  float Weights[6];
  int2 Pairs[2];
};
StructuredBuffer<Record> In : register(t0);
RWStructuredBuffer<Record> Out : register(u1);

[numthreads(16, 1, 1)]
void main(uint I : SV_GroupIndex) {
  Out[I].Weights = In[15 - I].Weights;
#ifndef DIRECT
  int2 Copy[2] = In[I].Pairs;
  Copy[1].x += 1;
  Out[I].Pairs = Copy;
#endif
}

/* HOST
x, out = random(i32, (16, 11), 0, 2**30), np.zeros((16, 11), i32)
run("main", 16, 16, x, out)
expect(out, np.hstack([0 * x[:, :1], x[::-1, 1:7], x[:, 7:] + [0, 0, 1, 0]]))
*/
