// Before HLSL 2021, &&, || and ?: work by component and skip no operand.

// RUN: %exec %s '--flags=-HV 2018' --options= --options=-Od

RWStructuredBuffer<int> Data : register(u0);

[numthreads(1, 1, 1)]
void main() {
  int2 V = int2(Data[0], Data[1]), Both = V && 2, Either = V > 9 || !V, Chosen = V ? 5 : V - 1;
  int Count = 0;
  bool Never = V.x < 0 && Count++;
  int Picked = Never ? Count += 10 : 4;
  int Results[] = {Both, Either, Chosen, Count, Picked};
  for (int I = 0; I < 8; ++I)
    Data[I] = Results[I];
}

// HOST: data = np.array([3, 0, 0, 0, 0, 0, 0, 0], i32)
// HOST: run("main", 1, 1, data)
// HOST: expect(data, [1, 0, 0, 1, 5, -1, 11, 4])
