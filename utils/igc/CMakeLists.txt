# The stand-in for Intel's compiler. It must not load libLLVM: Intel's compiler
# has its own in the same process.

function(gen_has_recent_interfaces result folder)
  file(STRINGS ${folder}/ocl_igc_interface/igc_ocl_device_ctx.h lines
    REGEX GetIGCRegKeys)
  if(NOT lines)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_path(GEN_IGC_INCLUDE_DIR ocl_igc_interface/igc_ocl_device_ctx.h
  HINTS ${PROJECT_BINARY_DIR}/igc/root/usr/include PATH_SUFFIXES igc
  VALIDATOR gen_has_recent_interfaces)
if(NOT GEN_IGC_INCLUDE_DIR)
  message(WARNING "gen-intel is not built, for want of the headers of IGC 2.40 "
    "or later. Run utils/igc/get-headers ${PROJECT_BINARY_DIR}/igc.")
  # CMake then runs again.
  file(GLOB unpacked CONFIGURE_DEPENDS ${PROJECT_BINARY_DIR}/igc/versions)
  return()
endif()

add_library(GenIGC MODULE
  Build.cpp
  Elf.cpp
  Interfaces.cpp
  Modules.cpp
  Options.cpp
  RealCompiler.cpp)
target_include_directories(GenIGC SYSTEM PRIVATE
  ${GEN_IGC_INCLUDE_DIR} ${GEN_IGC_INCLUDE_DIR}/cif
  ${GEN_IGC_INCLUDE_DIR}/ocl_igc_shared/executable_format)
target_link_libraries(GenIGC PRIVATE GenCompileJob ${CMAKE_DL_LIBS})
# The real compiler defines the members of the interfaces too.
target_link_options(GenIGC PRIVATE LINKER:-z,defs LINKER:-z,nodelete
  LINKER:-soname,libigc.so.2
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(GenIGC PROPERTIES
  OUTPUT_NAME igc SUFFIX .so.2
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gen
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

configure_file(gen-intel.in ${PROJECT_BINARY_DIR}/bin/gen-intel @ONLY)
