gen_add_component(GenCore USES_TABLES
  GenInstrInfo.cpp
  GenMachinePass.cpp
  GenRegisterInfo.cpp
  GenSubtarget.cpp)
