// DEFINE: %{lower} = %gen-opt -passes=gen-lower-shader-intrinsics -S
// RUN: gen-dxc -T cs_6_6 -Xclang -emit-llvm %s | %{lower} | FileCheck %s --check-prefixes=CHECK,DX
// RUN: gen-dxc -T cs_6_6 -Xclang -emit-llvm -spirv %s | %{lower} | FileCheck %s --implicit-check-not=convergencectrl

groupshared uint Out[4];

// DX: define void @main() {{.*}} !intel_reqd_sub_group_size [[WAVE:![0-9]+]]
// CHECK: [[GROUP:%.*]] = call i32 @llvm.gen.group.id.i32(i32 1)
// CHECK: [[FIRST:%.*]] = mul i32 [[GROUP]], 4
// CHECK: [[LOCAL:%.*]] = call range(i32 0, 4) i32 @llvm.gen.local.id.i32(i32 1)
// CHECK: add i32 [[FIRST]], [[LOCAL]]
// CHECK: call i32 @llvm.gen.reduce.i32.i32(i32 %{{.*}}, i32 5)
// CHECK: call void @llvm.gen.fence(i32 1, i32 0)
// CHECK-NEXT: call void @llvm.gen.barrier()
// CHECK: call i32 @llvm.gen.lane.id.i32()
// CHECK: call i32 @llvm.gen.shuffle
// CHECK-DAG: = !{i32 8, i32 4, i32 1}
// DX-DAG: [[WAVE]] = !{i32 32}
#ifdef __DIRECTX__
[WaveSize(32)]
#endif
[numthreads(8, 4, 1)]
void main(uint3 ID : SV_DispatchThreadID) {
  Out[0] = WaveActiveMax(ID.yy).x;
  GroupMemoryBarrierWithGroupSync();
  Out[1] = WaveReadLaneAt(Out[2], WaveGetLaneIndex() ^ 1);
}
