// DEFINE: %{lower} = %gen-opt -passes='function(gen-lower-shader-intrinsics),gen-lower-shader-resources' -S
// DEFINE: %{dxc} = gen-dxc -T cs_6_7 -enable-16bit-types -Wno-conversion
// RUN: %{dxc} -Xclang -emit-llvm %s | %{lower} | FileCheck %s
// RUN: %{dxc} -Xclang -emit-llvm -spirv %s | %{lower} | FileCheck %s --check-prefix=VK

// The header's names are its own, and each of its methods compiles.
// RUN: %{dxc} -DEVERY -DT=1 -DN=2 -Dat=3 -Dlevel=4 -Dstate=5 -Fo %t.zebin %s

// DEFINE: %{fail} = not %{dxc} -Fo %t.zebin %s
// RUN: %{fail} -DBODY='Texture2DMS<float> Many' 2>&1 | FileCheck %s --check-prefix=SAMPLES
// SAMPLES: error: multisampled textures are not supported
// RUN: %{fail} -DBODY='Texture2D<float2x2> Blocks' 2>&1 | FileCheck %s --check-prefix=ELEMENT
// ELEMENT: error: {{.*}}a texel must be a scalar or a vector
// RUN: %{fail} -DBODY='Texture2D None; Out[I] = None[I]' 2>&1 | FileCheck %s --check-prefix=UNBOUND
// UNBOUND: error: {{.*}}never bound
// RUN: %{fail} -DBODY='Out[I] = Counts.SampleCmpLevelZero(Shadow, 0, 0)' 2>&1 | FileCheck %s --check-prefix=COMPARE
// COMPARE: error: {{.*}}a comparison needs a floating-point texture
// RUN: %{fail} -mcpu=pvc 2>&1 | FileCheck %s --check-prefix=PVC
// PVC: error: {{.*}}pvc has no sampler

#ifdef EVERY
// The header declares these two families only if they are named.
static int Gather, SampleCmp;
template struct hlsl::Texture1D<float>;
template struct hlsl::Texture1DArray<half2>;
template struct hlsl::Texture2D<float3>;
template struct hlsl::Texture2DArray<int16_t4>;
template struct hlsl::Texture3D<double2>;
template struct hlsl::TextureCube<uint>;
template struct hlsl::TextureCubeArray<half4>;
template struct hlsl::RWTexture1D<uint64_t>;
template struct hlsl::RWTexture1DArray<int2>;
template struct hlsl::RWTexture2D<half3>;
template struct hlsl::RWTexture2DArray<bool>;
template struct hlsl::RWTexture3D<float4>;
#endif
#ifndef BODY
#define BODY
#endif

Texture2D Colour : register(t1);
TextureCube<float> Sky : register(t2);
Texture2D<uint> Counts : register(t3);
SamplerState Smooth;
SamplerComparisonState Shadow : register(s0);
RWTexture2D<float2> Out : register(u4);

// Only a sampler that the kernel works for has a description.
// CHECK: define spir_kernel void @main(
// CHECK-SAME: target("spirv.Sampler") %Shadow, target("spirv.Sampler") %Smooth,
// CHECK-SAME: target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %Colour,
// CHECK-SAME: target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) "gen-cube" %Sky,
// CHECK-SAME: target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2) %Out, <4 x i32> %Shadow.state)
// CHECK: @gen.image.sample.{{.*}} %Colour, {{.*}} %Smooth, {{.*}}, float 2.0{{.*}}, <3 x i32> <i32 1, i32 -1, i32 0>, i1 false)
// CHECK-COUNT-4: @gen.image.fetch.{{.*}} %Sky, {{.*}}, i32 0, i1 true)
// The channels beyond the element repeat the first, as DXC has them.
// CHECK: [[TEXEL:%.*]] = shufflevector {{.*}} <i32 0, i32 1, i32 0, i32 0>
// CHECK: @gen.image.write.{{.*}} %Out, {{.*}} [[TEXEL]])

// CHECK: !{!"SamplerComparisonState register(s0, space0)", !"SamplerState register(s1, space0)",
// CHECK-SAME: !"Texture2D register(t1, space0)", !"TextureCube register(t2, space0)",
// CHECK-SAME: !"RWTexture2D register(u4, space0)", !"SamplerDescription register(s0, space0)"}
// VK: !{!"SamplerComparisonState binding(0, 0)", !"Texture2D binding(1, 0)", !"TextureCube binding(2, 0)",
// VK-SAME: !"SamplerState binding(3, 0)",
[numthreads(4, 1, 1)]
void main(uint I : SV_GroupIndex) {
  BODY;
  float red = Colour.SampleLevel(Smooth, I, 2, int2(1, -1)).r;
  Out[I] = float2(red, Sky.GatherCmp(Shadow, float3(I, 1, 2), red).x);
}
