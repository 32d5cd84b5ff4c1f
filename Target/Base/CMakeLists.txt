gen_add_component(GenBase USES_TABLES
  Device.cpp
  Diagnostics.cpp
  Intrinsics.cpp
  Message.cpp
  Options.cpp
  Payload.cpp
  ShaderBinding.cpp)
