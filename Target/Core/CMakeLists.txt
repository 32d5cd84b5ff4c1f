gen_add_component(GenCore USES_TABLES
  Footprint.cpp
  GenInstrInfo.cpp
  GenMachinePass.cpp
  GenMIRFormatter.cpp
  GenRegisterInfo.cpp
  GenSubtarget.cpp
  PhysicalCFG.cpp
  Pressure.cpp
  Timing.cpp
  Verifier.cpp)
