gen_add_component(GenInfo GenTargetInfo.cpp)

gen_add_component(GenMC USES_TABLES
  Bits.cpp
  Compaction.cpp
  DescribeMessage.cpp
  Encoder.cpp
  GenAsmBackend.cpp
  GenInstPrinter.cpp
  GenMCTargetDesc.cpp
  GenTargetStreamer.cpp
  KernelInfo.cpp
  KernelKeys.cpp)

add_subdirectory(Reader)
