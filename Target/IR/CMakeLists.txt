gen_add_component(GenIR USES_TABLES
  ExpandMemIntrinsics.cpp
  HLSL/Shader.cpp
  Pipeline.cpp)
