# read-spirv, the only program that uses Khronos's translator.

set(copy ${PROJECT_BINARY_DIR}/spirv)
find_library(GEN_SPIRV_LIBRARY libLLVMSPIRVLib.so.22.1 PATHS ${copy}/lib)
if(NOT GEN_SPIRV_LIBRARY)
  message(WARNING "Gen will refuse SPIR-V: the library of SPIRV-LLVM-Translator 22 is missing. "
    "Install it, or run utils/get-spirv-translator ${copy}, and run CMake again.")
  return()
endif()
cmake_path(IS_PREFIX copy ${GEN_SPIRV_LIBRARY} is_copy)

add_executable(read-spirv read-spirv.cpp Repairs.cpp Words.cpp)
target_include_directories(read-spirv PRIVATE ..)
target_link_libraries(read-spirv PRIVATE GenLLVM)
set_target_properties(read-spirv PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/gen
  INSTALL_RPATH $ORIGIN)
install(TARGETS read-spirv DESTINATION libexec/gen)
add_dependencies(gen-clang read-spirv)
target_link_libraries(read-spirv PRIVATE ${GEN_SPIRV_LIBRARY})

if(is_copy)
  target_include_directories(read-spirv SYSTEM PRIVATE ${copy}/include)
  install(FILES ${GEN_SPIRV_LIBRARY} DESTINATION libexec/gen)
  install(FILES ${copy}/copyright DESTINATION share/doc/gen RENAME copyright.spirv-translator)
endif()
