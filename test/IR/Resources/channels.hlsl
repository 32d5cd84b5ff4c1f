// RUN: gen-dxc -T cs_6_5 -Wno-conversion -Xclang -emit-llvm %s | %gen-opt -passes=gen-lower-shader,gen-core-ir -S | FileCheck %s

// A read returns the channels up to the last one that is used.

Texture2D<float3> Colour;
Texture2D<float4> Normals[2];
SamplerState Smooth;
RWTexture2D<float4> Out;

// CHECK: call <3 x float> @llvm.gen.image.sample
// CHECK: call <2 x float> @llvm.gen.image.sample
// CHECK: call <4 x float> @llvm.gen.image.sample
[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
  Out[id] = float4(Colour[id], 1);
  Out[id + 8] = (Normals[1].SampleLevel(Smooth, id, 0) * 2).yxyx;
  Out[id + 16] = Colour.Gather(Smooth, id).x;
}
