# The simulator shares no code with the compiler and does not use LLVM.
add_library(GenSim STATIC
  AddressSpace.cpp
  Device.cpp)
target_include_directories(GenSim PUBLIC ${PROJECT_SOURCE_DIR}/utils)

add_subdirectory(image)
add_subdirectory(driver)
