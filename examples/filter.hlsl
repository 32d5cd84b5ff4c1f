// Keeps the values above a threshold, and scales them.

cbuffer Settings : register(b0) {
  float Threshold;
  float Scale;
};
StructuredBuffer<float> Values : register(t0);
AppendStructuredBuffer<float> Kept : register(u0);

[numthreads(64, 1, 1)]
void main(uint ID : SV_DispatchThreadID) {
  uint Count, Stride;
  Values.GetDimensions(Count, Stride);
  if (ID < Count && Values[ID] > Threshold)
    Kept.Append(Values[ID] * Scale);
}
