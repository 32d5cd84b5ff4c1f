// Structured and byte-address buffers, whose padding no store may touch.
// RUN: %exec %s '--flags=-enable-16bit-types -fvk-use-dx-layout' %all-forms

struct Record {
  half Small;                  // 0
  float3 Points[2];            // 4
  row_major int2x3 Turned;     // 28
  double Wide;                 // 56
  bool Flag;                   // 64
  uint Low : 3, High : 20;     // 68
  uint Next : 12;              // 72
  uint Count;                  // 76
  uint lowest() { return Low; }
  void raise() { High += 1; }
};
static const uint Size = sizeof(Record);
static uint Words[Size / 4];

StructuredBuffer<Record> In : register(t0);
ByteAddressBuffer Raw : register(t1);
RWStructuredBuffer<Record> Changed : register(u2);
RWByteAddressBuffer Stored : register(u3);
RWStructuredBuffer<half3> Halves : register(u4);
RWStructuredBuffer<uint> Out : register(u5);

void twice(inout float3 V) { V *= 2; }

[numthreads(4, 1, 1)]
void main(uint I : SV_GroupIndex) {
  // Each thread has a part of one element to itself.
  Changed[1].Turned[I & 1][I / 2] = 100 + I;
  InterlockedAdd(Changed[1].Count, 1);
  Halves[I] = Halves[I].zyx;
  if (I)
    return;
  Changed[0] = In[1];
  Changed[1].raise();
  twice(Changed[1].Points[1]);
  Stored.Store(8, Raw.Load<Record>(80));

  uint Status, Count, Stride;
  Record Loaded = In.Load(1, Status);
  In.GetDimensions(Count, Stride);
  uint Values[] = {sizeof(Words), sizeof(float3[2]), sizeof(Loaded.Points[0]), Count, Stride,
                   CheckAccessFullyMapped(Status), Loaded.Turned[1][0], Loaded.Flag, In[1].lowest(),
                   In[1].Next, (Count ? In[1] : Loaded).Points[1].x};
  for (uint N = 0; N < 11; ++N)
    Out[N] = Values[N];
}

/* HOST
record = np.dtype({"names": ["small", "points", "turned", "wide", "flag", "bits", "next", "count"],
                   "formats": [f16, (f32, (2, 3)), (i32, (2, 3)), f64, u32, u32, u32, u32],
                   "offsets": [0, 4, 28, 56, 64, 68, 72, 76]})
def fill(memory):
    memory.view(record)[-1] = (1.5, [[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, 12]], 0.1, 2, 5 + 8 * 9, 77, 3)
    return memory
source, changed, stored = fill(np.zeros(160, u8)), fill(garbage(u8, 160)), garbage(u8, 88)
halves, out = np.arange(12, dtype=f16), garbage(u32, 11)
want_changed, want_stored = changed.copy(), stored.copy()
fill(want_changed[:80]), fill(want_stored[8:])
want = want_changed.view(record)[1]
want["points"][1] *= 2
want["turned"][:, :2] = [[100, 102], [101, 103]]
want["bits"] += 8
want["count"] += 4
run("main", 4, 4, source, source.copy(), changed, stored, halves, out)
expect(changed, want_changed)
expect(stored, want_stored)
expect(halves.reshape(4, 3), np.arange(12).reshape(4, 3)[:, ::-1])
expect(out, [80, 24, 12, 2, 80, 1, 10, 1, 5, 77, 4])
*/
