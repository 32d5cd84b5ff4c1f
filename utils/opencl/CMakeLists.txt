# The OpenCL platform "Gen Simulator". It must not load libLLVM: a host may
# already hold another version.
add_library(GenOpenCL SHARED
  Dispatch.cpp
  Kernel.cpp
  Memory.cpp
  Platform.cpp
  Pointers.cpp
  Program.cpp
  Queue.cpp
  SpecConstants.cpp
  Transfer.cpp)
target_compile_definitions(GenOpenCL PRIVATE
  CL_TARGET_OPENCL_VERSION=300)
set(platform_definitions GEN_VERSION="${PROJECT_VERSION}")
foreach(names IN ITEMS EXTENSIONS IMAGE_EXTENSIONS FEATURES IMAGE_FEATURES)
  list(JOIN GEN_OPENCL_${names} " " text)
  list(APPEND platform_definitions GEN_OPENCL_${names}="${text}")
endforeach()
set_source_files_properties(Platform.cpp PROPERTIES
  COMPILE_DEFINITIONS "${platform_definitions}")
target_link_libraries(GenOpenCL PRIVATE GenCompileJob GenSimDriver)
target_link_options(GenOpenCL PRIVATE
  LINKER:--exclude-libs,ALL LINKER:-z,defs LINKER:-Bsymbolic)
set_target_properties(GenOpenCL PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/etc/OpenCL/vendors/gen.icd
  CONTENT "$<TARGET_FILE:GenOpenCL>\n")
configure_file(gen-sim.in ${PROJECT_BINARY_DIR}/bin/gen-sim @ONLY)
