gen_add_component(GenCore USES_TABLES
  GenInstrInfo.cpp
  GenMachinePass.cpp
  GenMIRFormatter.cpp
  GenRegisterInfo.cpp
  GenSubtarget.cpp)
