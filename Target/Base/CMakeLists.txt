gen_add_component(GenBase USES_TABLES
  Device.cpp
  Intrinsics.cpp
  Message.cpp
  Payload.cpp)
