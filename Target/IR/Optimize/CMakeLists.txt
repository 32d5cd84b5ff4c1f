gen_add_component(GenOptimize USES_TABLES
  ChooseWidth.cpp
  ComputeLocalIDs.cpp
  FindIndirectAccesses.cpp
  LowerArguments.cpp
  LowerPointers.cpp
  MemoryAccess.cpp
  MergeAccesses.cpp
  MovePrivateMemory.cpp
  NarrowIntegers.cpp
  Pipeline.cpp
  Polynomial.cpp
  PrepareSelection.cpp
  ReduceStrength.cpp
  SimplifyFlow.cpp
  SplitAddresses.cpp
  SplitIndices.cpp)
