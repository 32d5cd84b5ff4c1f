# gen-run filter.yaml filter.zebin
Shaders:
  - {Stage: Compute, Entry: main, DispatchSize: [1, 1, 1]}
Buffers:
  - {Name: Settings, Format: Float32, Data: [2.5, 10]}
  - {Name: Values, Format: Float32, Stride: 4, Data: [1, 4, 2, 4]}
  - {Name: Kept, Format: Float32, Stride: 4, FillSize: 16}
  - {Name: Wanted, Format: Float32, Stride: 4, Data: [40, 40, 0, 0]}
Results:
  - {Result: Filtered, Rule: BufferExact, Actual: Kept, Expected: Wanted}
DescriptorSets:
  - Resources:
    - Name: Settings
      Kind: ConstantBuffer
      DirectXBinding: {Register: 0, Space: 0}
    - Name: Values
      Kind: StructuredBuffer
      DirectXBinding: {Register: 0, Space: 0}
    - Name: Kept
      Kind: RWStructuredBuffer
      HasCounter: true
      DirectXBinding: {Register: 0, Space: 0}
