// A wave operation sees the lanes of its iteration, however they go on to leave.

// RUN: %exec %s --options= --options=-Od --options=-spirv '--options=-spirv -Od'
// RUN: gen-dxc -T cs_6_6 -spirv -Wno-conversion -Xclang=-emit-llvm %s | opt -passes=verify -disable-output

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

bool isNext(uint Key) { return WaveReadLaneFirst(Key) == Key; }
uint sum(uint X) { return WaveActiveSum(X); }

uint byReturn(uint Key, uint X) {
  while (true)
    if (isNext(Key))
      return WaveActiveSum(X);
}

[numthreads(16, 1, 1)]
void main(uint I : SV_GroupIndex) {
  uint Key = In[I], At = 10 * I;
  for (;;)
    if (isNext(Key)) {
      Out[At] = WaveActiveSum(I);
      break;
    }
  Out[At + 1] = byReturn(Key, I);
  for (bool Done = false; !Done;)
    if (isNext(Key)) {
      Out[At + 2] = sum(I);
      Done = true;
    }
  do {
    if (!isNext(Key))
      continue;
    Out[At + 3] = WaveActiveSum(I);
    break;
  } while (true);
  for (uint Round = 0; Round < 4; ++Round)
    if (Round == Key) {
      uint Total = 0;
      for (uint Step = 0; Step < In[16]; ++Step)
        Total += WaveActiveSum(I + Step) - Step * WaveActiveCountBits(true);
      Out[At + 4] = Total / In[16];
      break;
    }
  for (uint Round = 0;; ++Round) {
    bool Found = false;
    switch (Key - Round) {
    case 0:
      Out[At + 5] = WaveActiveSum(I);
      Found = true;
    }
    if (Found)
      break;
  }

  // After a loop the lanes are together again.
  uint Round = 0;
  while (!isNext(Key))
    ++Round;
  Out[At + 6] = WaveActiveSum(I);
  Out[At + 7] = WaveActiveMax(Round);
  uint Steps = 0;
  for (uint N = 0; N < 4; ++N) {
    if (N < Key)
      Steps += WaveActiveCountBits(true);
    Steps += 100 * WaveActiveCountBits(true);
  }
  Out[At + 8] = Steps;
  if (Key & 1)
    Out[At + 9] = WaveActiveCountBits(true) + WaveActiveSum(I);
  else
    Out[At + 9] = WaveActiveCountBits(true) + WaveActiveSum(I);
}

/* HOST
keys, out = np.append(random(u32, 16, 0, 4), u32(3)), garbage(u32, (16, 10))
run("main", 16, 16, keys, out)
keys = keys[:16]
for i, key in enumerate(keys):
    expect(out[i], [np.flatnonzero(keys == key).sum()] * 6 +
           [120, len(set(keys)) - 1, 6400 + sum((n < keys).sum() for n in range(key)),
            (np.flatnonzero(keys % 2 == key % 2) + 1).sum()])
*/
