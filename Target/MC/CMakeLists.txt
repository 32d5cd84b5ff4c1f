gen_add_component(GenMC USES_TABLES
  GenMCTargetDesc.cpp)
