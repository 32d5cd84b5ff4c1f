// IR that the verifier rejects is an error at the function that has it.

// RUN: not gen-dxc -T cs_6_5 %s 2>&1 | FileCheck %s

RWStructuredBuffer<uint> Out;

template <typename T> uint take(T handle) { return 1; }

struct Holder {
  __hlsl_resource_t [[hlsl::resource_class(UAV)]] [[hlsl::contained_type(int)]] handle;
};

// CHECK: invalid-ir.hlsl:[[@LINE+2]]:6: error: Gen cannot compile this function, for which Clang emits invalid IR ({{.*}}) from source; compile the shader with DXC
[numthreads(1, 1, 1)]
void main() {
  Holder holder;
  Out[0] = take(holder.handle);
}
