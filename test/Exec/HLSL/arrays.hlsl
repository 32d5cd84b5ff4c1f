// RUN: %exec %s -d bmg,ptl '--flags=-mllvm -gen-unbounded-array-size=3' %all-forms

StructuredBuffer<int> Open[] : register(t0);
RWStructuredBuffer<int> Counted[2] : register(u1);
RWStructuredBuffer<int> Other : register(u3);
RWStructuredBuffer<int> Out : register(u4);

[numthreads(8, 1, 1)]
void main(uint I : SV_GroupIndex) {
  // Element 1 is left unbound, and those from 3 on do not exist.
  Out[I] = Open[NonUniformResourceIndex(I)][1];
  uint Count, Stride;
  Open[NonUniformResourceIndex(I)].GetDimensions(Count, Stride);
  Out[8 + I] = Count * Stride;

  RWStructuredBuffer<int> Local[3] = {Counted[1], Other, Counted[0]};
  Out[16 + I] = Local[I % 3][0];
  uint Which = NonUniformResourceIndex(I < 3);
  Counted[Which][1 + Counted[Which].IncrementCounter()] = Which + 1;
}

/* HOST
first, second = np.full(8, 50, i32), np.full(8, 51, i32)
out, counters = garbage(i32, (3, 8)), [np.zeros(1, u32), np.zeros(1, u32)]
run("main", 8, 8, i32([1, 2]), None, i32([3, 4, 5]), first, second, i32([52]), out, *counters)
expect(out[0], [2, 0, 4, 0, 0, 0, 0, 0])
expect(out[1], [8, 0, 12, 0, 0, 0, 0, 0])
expect(out[2], [51, 52, 50, 51, 52, 50, 51, 52])
expect(counters, [[5], [3]])
expect([first, second], [[50, 1, 1, 1, 1, 1, 50, 50], [51, 2, 2, 2, 51, 51, 51, 51]])
*/
