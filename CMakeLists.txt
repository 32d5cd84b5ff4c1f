cmake_minimum_required(VERSION 3.25)
project(Gen VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "An LLVM target for Intel Xe GPUs")

# As llvm/lib/Target/Gen, only the target itself is built.
if("Gen" IN_LIST LLVM_EXPERIMENTAL_TARGETS_TO_BUILD)
  include(cmake/GenInLLVM.cmake)
  return()
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE -O2)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -Wno-unused-parameter)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
include(cmake/GenExtensions.cmake)
include(cmake/GenOutsideLLVM.cmake)

add_subdirectory(TableGen)
add_subdirectory(Target)
add_subdirectory(utils)
add_subdirectory(examples)
add_subdirectory(test)
include(cmake/GenInstall.cmake)
