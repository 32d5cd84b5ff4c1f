// Word N of each cbuffer holds N, so a value says where it was read.
// RUN: %exec %s --options= --options=-Od '--options=-Od -Zi'

struct Base { nointerpolation float A; };
struct Derived : Base {
  float2 B;
  float3 C;
  float D[2];
  float sum(uint I) { return A + D[I]; }
};

struct { float Value; } Loose;
row_major float2x3 Placed : register(c2);
uniform float2 Last;
namespace Inner {
float Hidden;
cbuffer Nested : register(b1) { float2 First; Derived Whole; };
float readWhole(uint I) {
  Derived Copy = Whole;
  return Copy.C.y + Whole.D[I];
}
} // namespace Inner

cbuffer Matrices : register(b2) {
  struct {} Nothing[2];
  float Before;
  float3x2 Columns;
  const float Beside;
  row_major float3x2 Rows[2];
#pragma pack_matrix(row_major)
  float2x2 ByPragma;
  column_major float2x2 ByKeyword;
  float Long[300];
};
cbuffer Offsets : register(b3) {
  float Follows;
  float3 Tail : packoffset(c1.y);
  float Head : packoffset(c1);
};
ConstantBuffer<Derived> Many[2] : register(b4);
RWStructuredBuffer<float> Out : register(u0);

float pick(float Values[300], uint I) { return Values[I]; }
float baseOf(Base B) { return B.A; }

[numthreads(1, 1, 1)]
void main(uint3 Group : SV_GroupID) {
  uint One = Group.x + 1;
  ConstantBuffer<Derived> Chosen = Many[One];
  Derived Copy = Chosen, Assigned;
  Assigned = Inner::Whole;
  float Array[2] = Many[0].D;
  float Values[] = {
      Placed[1][2], Loose.Value, Last.y, Inner::Hidden, Inner::readWhole(One),
      Columns[2][One], Beside, Rows[One][2][One], ByPragma[0][1], ByKeyword[0][1], pick(Long, 298 + One),
      Follows, Tail.x, Head,
      Chosen.sum(One), Copy.B.y, Assigned.C.z, Array[1], baseOf(Many[1]),
      (One ? Inner::First : Many[0].B).y, Long[One << 28]};
  for (uint I = 0; I < 21; ++I)
    Out[I] = Values[I];
}

/* HOST
words = [np.arange(1300, dtype=f32) for _ in range(5)]
out = garbage(f32, 21)
run("main", 1, 1, *words, 1000 + words[0], out)
expect(out, [14, 16, 18, 19, 9 + 16, 10, 11, 33, 37, 48, 52 + 4 * 299, 8, 5, 4,
             2012, 1002, 10, 12, 1000, 1, 0])
*/
