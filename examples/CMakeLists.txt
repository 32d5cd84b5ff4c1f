# Built with Gen, or alone against an installed Gen:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.25)
project(GenExamples LANGUAGES CXX)

find_package(OpenCL REQUIRED)
add_executable(saxpy-host saxpy-host.cpp)
target_link_libraries(saxpy-host PRIVATE OpenCL::OpenCL)
set_target_properties(saxpy-host PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(PROJECT_IS_TOP_LEVEL)
  find_package(Gen REQUIRED)
  gen_add_kernel(saxpy SOURCE saxpy.cl DEVICE bmg)
endif()
