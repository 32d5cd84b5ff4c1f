# The simulator shares no code with the compiler and does not use LLVM.
add_library(GenSim STATIC
  AddressSpace.cpp
  Block2D.cpp
  Branch.cpp
  CheckedRuns.cpp
  Clock.cpp
  Compaction.cpp
  Decoder.cpp
  Device.cpp
  Dpas.cpp
  DwordALU.cpp
  Error.cpp
  FloatALU.cpp
  History.cpp
  Instruction.cpp
  IntegerALU.cpp
  KernelRules.cpp
  Liveness.cpp
  LoadStore.cpp
  Message.cpp
  Numerics.cpp
  Program.cpp
  Races.cpp
  Rules.cpp
  Scoreboard.cpp
  Simulator.cpp
  Texture.cpp
  Timing.cpp
  Watch.cpp)
target_compile_options(GenSim PRIVATE -ffp-contract=off -fno-math-errno)
# The loop over instructions spans many files; together these gain an eighth.
target_compile_options(GenSim PRIVATE -O3 -flto -fvisibility=hidden)
target_link_options(GenSim INTERFACE -flto)
target_include_directories(GenSim PUBLIC ${PROJECT_SOURCE_DIR}/utils)

add_subdirectory(image)
add_subdirectory(driver)
