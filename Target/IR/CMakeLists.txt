gen_add_component(GenIR USES_TABLES
  ExpandMemIntrinsics.cpp
  HLSL/Bindings.cpp
  HLSL/FlattenShader.cpp
  HLSL/LowerCBuffers.cpp
  HLSL/LowerShader.cpp
  HLSL/LowerShaderIntrinsics.cpp
  HLSL/LowerShaderResources.cpp
  HLSL/RetargetShader.cpp
  HLSL/Shader.cpp
  HLSL/TypedBuffers.cpp
  Pipeline.cpp)
