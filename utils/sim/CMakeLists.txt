# The simulator shares no code with the compiler and does not use LLVM.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR
   CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22)
  message(FATAL_ERROR "The simulator uses the vector built-ins of Clang 22: "
    "configure with -DCMAKE_CXX_COMPILER=clang++-22")
endif()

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
  Engine.cpp
  Error.cpp
  Execute.cpp
  FloatALU.cpp
  Groups.cpp
  History.cpp
  Instruction.cpp
  IntegerALU.cpp
  Issue.cpp
  KernelRules.cpp
  Liveness.cpp
  LoadStore.cpp
  Message.cpp
  Numerics.cpp
  Program.cpp
  QuickAccess.cpp
  QuickDpas.cpp
  QuickFloat.cpp
  QuickForms.cpp
  QuickInteger.cpp
  Races.cpp
  Rules.cpp
  Scoreboard.cpp
  Simulator.cpp
  Texture.cpp
  Timing.cpp
  Watch.cpp)
target_compile_options(GenSim PRIVATE -ffp-contract=off -fno-math-errno)
# Wide vectors are passed only to functions that are always inlined.
target_compile_options(GenSim PRIVATE -Wno-psabi)
target_compile_options(GenSim PRIVATE -O3 -fvisibility=hidden)
target_include_directories(GenSim PUBLIC ${PROJECT_SOURCE_DIR}/utils)

add_subdirectory(image)
add_subdirectory(driver)
