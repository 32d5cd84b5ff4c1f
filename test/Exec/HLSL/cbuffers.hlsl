// RUN: %exec %s -d bmg,pvc '--flags=-enable-16bit-types -fvk-use-dx-layout' %all-forms

struct Light {
  float2 Position;
  int Kinds[2];
};
cbuffer Scene : register(b0) {
  float Unused;
  uint Flag;
  double Wide;
  Light Lights[3];
  half Short;
  int64_t Long;
};
cbuffer Packed : register(b1) {
  float Late : packoffset(c2.y);
  float4 Early : packoffset(c0);
};
RWStructuredBuffer<double> Out : register(u2);

__attribute__((noinline)) float fromHelper(uint I) { return Early[I] + Lights[I].Position.y; }

[numthreads(3, 1, 1)]
void main(uint I : SV_GroupIndex) {
  int Copy[2] = Lights[I].Kinds;
  Out[I] = fromHelper(I);
  Out[3 + I] = Copy[I & 1];
  Out[6 + I] = I == 0 ? Wide : I == 1 ? (double)Short : (double)Long;
  Out[9 + I] = Late + Flag;
}

/* HOST
scene = np.zeros(192, u8)
def put(offset, value):
    scene[offset:offset + value.nbytes] = np.frombuffer(value.tobytes(), u8)
put(4, u32(7))
put(8, f64(0.1))
for i in range(3):
    put(16 + 48 * i, f32([i, 10 * i]))
    put(32 + 48 * i, i32(100 + i))
    put(48 + 48 * i, i32(200 + i))
put(148, f16(1.5))
put(152, i64(-2**40))
out = garbage(f64, 12)
run("main", 3, 3, scene, np.arange(12, dtype=f32), out)
expect(out, [0, 11, 22, 100, 201, 102, 0.1, 1.5, -2**40, 16, 16, 16])
*/
