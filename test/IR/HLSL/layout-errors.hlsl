// DEFINE: %{fail} = not gen-dxc -T cs_6_5 -Fo %t.zebin %s 2> %t.log
// DEFINE: %{check} = FileCheck %s --input-file=%t.log --check-prefix

struct Counter { uint Value; void add() { ++Value; } };
cbuffer Constants { Counter Fixed; float3 Point; };
StructuredBuffer<Counter> In;
RWByteAddressBuffer Out;

// RUN: %{fail} -DDECLARE='cbuffer B { float3x3 M : packoffset(c0); float X : packoffset(c2.z); }' && %{check}=OVERLAP
// OVERLAP: error: 'X' overlaps 'M'
// RUN: %{fail} -DDECLARE='cbuffer B { float3 V : packoffset(c0.z); }' && %{check}=STRADDLE
// STRADDLE: error: 'V' cannot start at byte 8 of its cbuffer
// RUN: %{fail} -DDECLARE='float X : packoffset(c1);' && %{check}=LOOSE
// LOOSE: error: packoffset is allowed only in a cbuffer
// RUN: %{fail} -DDECLARE='_Pragma("pack_matrix(rows)")' && %{check}=PRAGMA
// PRAGMA: error: pack_matrix takes (row_major) or (column_major)
// RUN: %{fail} -DDECLARE='tbuffer B { float X; }' && %{check}=TBUFFER
// TBUFFER: error: Gen cannot compile a tbuffer from source; compile the shader with DXC
// RUN: %{fail} -DDECLARE='StructuredBuffer<row_major float2x2> M;' && %{check}=ORDER
// RUN: %{fail} -DDECLARE='typedef row_major float2x2 M;' -DBODY='Out.Load<M>(0)' && %{check}=ORDER
// ORDER: error: Gen cannot compile a buffer of matrices that are in no struct and whose order is not the command line's
// RUN: %{fail} -spirv -DDECLARE='struct S { [[vk::offset(8)]] float X; };' && %{check}=OFFSET
// OFFSET: error: Gen cannot compile the attribute vk::offset
// RUN: %{fail} -spirv -DDECLARE='struct S { Buffer<int> B; } Global;' && %{check}=RESOURCES
// RESOURCES: error: Gen cannot compile a global struct with resources under -spirv
// RUN: %{fail} -DDECLARE='struct S { Buffer<int> B; } Global[1000][1000];' && %{check}=MANY
// MANY: error: Gen cannot compile a global struct with over 1024 resources
// RUN: %{fail} -DBODY='sizeof Point' && %{check}=SIZE
// SIZE: error: Gen cannot compile a sizeof without parentheses
// RUN: %{fail} -DBODY='Point.x = 1' && %{check}=WRITE
// RUN: %{fail} -DBODY='In[0].Value++' && %{check}=WRITE
// RUN: %{fail} -DBODY='Fixed.add()' && %{check}=WRITE
// RUN: %{fail} -DBODY='In[0].add()' && %{check}=WRITE
// WRITE: error: this {{(function )?}}writes to a buffer that is read-only

// RUN: gen-dxc -T cs_6_5 -DDECLARE='const uint X = 4;' -DBODY='Out.Store(0, X)' %s 2> %t.log | FileCheck %s
// RUN: %{check}=IGNORED
// IGNORED: warning: the initializer of 'X' is ignored, as it is not static
// CHECK: $Globals

#ifdef DECLARE
DECLARE
#endif

[RootSignature("CBV(b0), SRV(t0), UAV(u0)")]
[numthreads(1, 1, 1)]
void main() {
#ifdef BODY
  BODY;
#endif
}
